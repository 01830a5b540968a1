"""Rebuilds the tagger's weights, and the corrections to the lemmas, in core/grammar/weights/."""

import argparse
from pathlib import Path

import numpy as np

from phraseweave.core.grammar.network import WEIGHTS
from training.lemmas import learn_corrections
from training.tagger import train_network
from training.treebanks import TREEBANKS, split
from training.word_vectors import read_lexicon

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of treebanks that docs/grammar.md lists")
parser.add_argument("models", type=Path, help="a folder that holds spaCy's medium models")
parser.add_argument("--only", nargs="+", choices=TREEBANKS, default=list(TREEBANKS))
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

for language in options.only:
    documents, _ = split(options.data, language)
    network = train_network(documents, language, read_lexicon(options.models, language), options.seed)
    lines = "\n".join(map("\t".join, sorted(learn_corrections(documents, language).items())))
    file = WEIGHTS / f"{language}.npz"
    np.savez_compressed(file, **vars(network), corrections=np.frombuffer(lines.encode(), np.uint8))
    print(f"{language}: {file.stat().st_size / 1e6:.2f} MB", flush=True)
