"""Rebuilds core/grammar/weights/: the tagger, the corrections to the lemmas, and the networks of spans and links."""

import argparse
from pathlib import Path

import numpy as np

from phraseweave.core.grammar.layers import built_in_layers
from phraseweave.core.grammar.network import WEIGHTS
from phraseweave.core.grammar.spans import ANY_LANGUAGE
from training.lemmas import learn_corrections
from training.links import allowed_pairs, labelled_pairs, usual_particles
from training.spans import LINKED, SPANS, Labelled, labelled_spans, train_span_networks
from training.tagger import train_network
from training.treebanks import TREEBANKS, as_text, split
from training.word_vectors import read_lexicon

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of treebanks that docs/grammar.md lists")
parser.add_argument("models", type=Path, help="a folder that holds spaCy's medium models")
parser.add_argument("--only", nargs="+", choices=[*TREEBANKS, "spans", "links"], default=[*TREEBANKS, "spans", "links"])
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

for language in filter(options.only.__contains__, TREEBANKS):
    documents, _ = split(options.data, language)
    network = train_network(documents, language, read_lexicon(options.models, language), options.seed)
    lines = "\n".join(map("\t".join, sorted(learn_corrections(documents, language).items())))
    file = WEIGHTS / f"{language}.npz"
    np.savez_compressed(file, **vars(network), corrections=np.frombuffer(lines.encode(), np.uint8))
    print(f"{language}: {file.stat().st_size / 1e6:.2f} MB", flush=True)

# These two come last, as they read the tagger's classes.
golds = {language: as_text(split(options.data, language)[0], language) for language in TREEBANKS}
tagged = {language: (gold, built_in_layers(gold.corpus, gold.tokens).classes) for language, gold in golds.items()}
if "spans" in options.only:
    labelled = {name: Labelled(*each, labelled_spans(each[0], options.seed)) for name, each in tagged.items()}
    for language, weights in train_span_networks(labelled, SPANS, options.seed).items():
        np.savez_compressed(WEIGHTS / "spans" / f"{language}.npz", **vars(weights))
if "links" in options.only:
    allowed = {name: allowed_pairs([each]) for name, each in tagged.items()}
    allowed[ANY_LANGUAGE] = allowed_pairs(list(tagged.values()))
    labelled = {
        name: Labelled(*each, labelled_pairs(*each, allowed[name] | allowed[ANY_LANGUAGE]))
        for name, each in tagged.items()
    }
    for language, weights in train_span_networks(labelled, LINKED, options.seed).items():
        particles = usual_particles(golds[language]) if language in golds else np.array([], str)
        file = WEIGHTS / "links" / f"{language}.npz"
        np.savez_compressed(file, **vars(weights), allowed=allowed[language], particles=particles)
