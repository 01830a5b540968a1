"""Learns where to overrule the library's lemmas. `core/grammar/lemmas.py` describes the corrections."""

from collections import Counter, defaultdict

import numpy as np

from phraseweave.core.corpus.spelling import counted
from phraseweave.core.grammar.lemmas import KEPT_AS_WRITTEN, LONGEST_ENDING, Lemmatizer, contexts, edit_between
from phraseweave.core.grammar.tagsets import UPOS
from training.treebanks import Sentence, as_text, as_tokens

_MARGIN = 2  # words that a rule for an ending must mend, more than it spoils


def learn_corrections(documents: list[list[Sentence]], language: str) -> dict[str, str]:
    """From the widest context to the narrowest, a rule wherever it does better than those found so far."""
    corrections: dict[str, str] = {}
    lemmatizer = Lemmatizer(language, corrections)
    lemmas = _commonest_lemmas(documents, lemmatizer)
    for level in range(LONGEST_ENDING + 1, -1, -1):
        examples = defaultdict(list)
        for (word, word_class), lemma in lemmas.items():
            context = list(contexts(word, word_class, lemmatizer.proposal(word, word_class)[1]))[level]
            examples[context].append((edit_between(word, lemma), lemmatizer.lemma(word, word_class) == lemma))
        for context, found in examples.items():
            ((edit, right),) = Counter(edit for edit, _ in found).most_common(1)
            if right - sum(was_right for _, was_right in found) >= (_MARGIN if level else 1):
                corrections[context] = edit
    return corrections


def _commonest_lemmas(documents: list[list[Sentence]], lemmatizer: Lemmatizer) -> dict[tuple[str, str], str]:
    """By word and class."""
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for view in (as_text, as_tokens):
        gold = view(documents, lemmatizer.language)
        for position in np.flatnonzero(gold.classes).tolist():
            form, word_class = (
                counted(gold.tokens.spellings[gold.tokens.spelled[position]]),
                UPOS[gold.classes[position]],
            )
            lemma = form if gold.is_contraction[position] else counted(gold.lemmas[position])
            if word_class not in KEPT_AS_WRITTEN and lemma and not set(" >") & set(form + lemma):
                word, _ = lemmatizer.proposal(form, word_class)
                tallies[word, word_class][lemma if word[0].isupper() or lemma == "I" else lemma.lower()] += 1
    return {key: tally.most_common(1)[0][0] for key, tally in tallies.items()}
