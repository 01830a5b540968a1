"""Rebuilds the tagger, the corrections to the lemmas, and the network that reads spans, in core/grammar/weights/."""

import argparse
from pathlib import Path

import numpy as np

from phraseweave.core.grammar.network import WEIGHTS
from training.lemmas import learn_corrections
from training.spans import train_span_networks
from training.tagger import train_network
from training.treebanks import TREEBANKS, as_text, split
from training.word_vectors import read_lexicon

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of treebanks that docs/grammar.md lists")
parser.add_argument("models", type=Path, help="a folder that holds spaCy's medium models")
parser.add_argument("--only", nargs="+", choices=[*TREEBANKS, "spans"], default=[*TREEBANKS, "spans"])
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

for language in filter(options.only.__contains__, TREEBANKS):
    documents, _ = split(options.data, language)
    network = train_network(documents, language, read_lexicon(options.models, language), options.seed)
    lines = "\n".join(map("\t".join, sorted(learn_corrections(documents, language).items())))
    file = WEIGHTS / f"{language}.npz"
    np.savez_compressed(file, **vars(network), corrections=np.frombuffer(lines.encode(), np.uint8))
    print(f"{language}: {file.stat().st_size / 1e6:.2f} MB", flush=True)

if "spans" in options.only:  # last, as it reads the tagger's classes
    treebanks = {language: as_text(split(options.data, language)[0], language) for language in TREEBANKS}
    for language, span_network in train_span_networks(treebanks, options.seed).items():
        np.savez_compressed(WEIGHTS / "spans" / f"{language}.npz", **vars(span_network))
