"""The built-in tagger and lemmas on documents held out from training, and its speed beside spaCy's."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import simplemma

from benchmarks.common import analysis_of, chosen, heading, row, seconds
from phraseweave.core import stages
from phraseweave.core.corpus.languages import language_name
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.grammar.layers import built_in_layers, find_lemmas
from phraseweave.core.grammar.links import CONJUNCT, MODIFIER, OBJECT, PARTICLE, PREPOSITION, find_links
from phraseweave.core.grammar.tagsets import UPOS, are_among
from training.links import gold_links
from training.treebanks import TREEBANKS, Gold, as_text, as_tokens, split

_SPACY_SAMPLE = 30  # documents


def _scores(gold: Gold) -> tuple[int, float, float, float]:
    """Words, and the shares of right classes, right lemmas, and right lemmas from the library alone."""
    layers = built_in_layers(gold.corpus, gold.tokens)
    lemmas = find_lemmas(gold.corpus, gold.tokens, layers, lambda: layers, tagger=False).lemmas.to_pylist()
    words = np.flatnonzero((gold.classes > 0) & ~are_among(gold.classes, "PUNCT"))
    forms = [counted(gold.tokens.spellings[each]) for each in gold.tokens.spelled]
    known = [(at, counted(gold.lemmas[at]).lower()) for at in words if gold.lemmas[at]]
    return (
        len(words),
        float((layers.classes == gold.classes)[words].mean()),
        float(np.mean([lemmas[at].lower() == lemma for at, lemma in known])),
        float(np.mean([simplemma.lemmatize(forms[at], gold.tokens.language).lower() == lemma for at, lemma in known])),
    )


def accuracy(data: Path) -> None:
    heading(
        "Language", "Held-out words", "Classes, raw text", "Classes, already tokenised", "Lemmas", "simplemma alone"
    )
    for language in TREEBANKS:
        _, held_out = split(data, language)
        words, classes, lemmas, alone = _scores(as_text(held_out, language))
        tokenised = _scores(as_tokens(held_out, language))[1]
        row(language_name(language), f"{words:,}", *(f"{each:.1%}" for each in (classes, tokenised, lemmas, alone)))


def relations(data: Path) -> None:
    """From raw words. A pair counts if both its words and its relation are the treebank's."""
    wanted = {
        "Verb and object": (OBJECT, ["VERB"], ["NOUN", "PROPN"]),
        "Adjective and noun": (MODIFIER, ["NOUN", "PROPN"], ["ADJ"]),
        "Verb and particle": (PARTICLE, ["VERB"], UPOS),
        "Verb and preposition": (PREPOSITION, ["VERB"], UPOS),
        "And, or": (CONJUNCT, UPOS, UPOS),
    }
    heading("F1 (pairs in the treebank)", *wanted)
    for language in TREEBANKS:
        gold = as_text(split(data, language)[1], language)
        forms = replace(gold.tokens, classes=built_in_layers(gold.corpus, gold.tokens).classes)
        sides, cells = [(gold_links(gold), gold.classes), (find_links(gold.corpus, forms), forms.classes)], []
        for kind, heads, dependents in wanted.values():
            right, found = (
                (links.kinds == kind) & are_among(classes[links.heads], *heads) & are_among(classes, *dependents)
                for links, classes in sides
            )
            same = (right & found & (sides[0][0].heads == sides[1][0].heads)).sum()
            cells.append(f"{2 * same / (right.sum() + found.sum()):.2f} ({right.sum():,})" if right.any() else "")
        row(language_name(language), *cells)


def speed(data: Path) -> None:
    """Both start from our words, with their weights loaded, and give only the classes."""
    import spacy

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    heading("On one core", "Words", "Seconds", "Words a second")
    for name in ("eu_pt", "eu_en_20m", "eu_en_2m"):
        analysis = analysis_of(data / f"{name}.zip")
        corpus, forms = analysis.get(stages.CORPUS), analysis.get(stages.FORMS)
        built_in_layers(corpus, forms)
        ours = seconds(partial(built_in_layers, corpus, forms), 3)
        row(f"Ours, {name}", f"{forms.size:,}", ours, f"{forms.size / ours:,.0f}")
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner", "senter", "lemmatizer"])
    words = [word for document in range(_SPACY_SAMPLE) for each in forms.opening(document, 4000) for word in each]
    passages = [spacy.tokens.Doc(nlp.vocab, words=words[start : start + 200]) for start in range(0, len(words), 200)]
    theirs = seconds(lambda: list(nlp.pipe(passages, batch_size=32)))
    row("spaCy's `en_core_web_sm`, part of eu_en_2m", f"{len(words):,}", theirs, f"{len(words) / theirs:,.0f}")
    print(f"\nOn eu_en_2m, ours is {forms.size / ours / (len(words) / theirs):.0f} times as fast.")
    os.sched_setaffinity(0, cores)


if __name__ == "__main__":
    for part, data in chosen(__doc__, accuracy, relations, speed):
        part(data)
