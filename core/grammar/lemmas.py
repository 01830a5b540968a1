"""Lemmas: the simplemma library's, set right by the word's class.

The library sees only the form, and so takes the noun `meeting` for `meet`. Corrections learned from the treebanks
say, by class and ending, what to do instead. An edit is written `ing>e`: take off one ending, and put on another.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from os.path import commonprefix

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.grammar import network
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime import progress

KEPT_AS_WRITTEN = ("PROPN", "NUM", "SYM", "X", "PUNCT")
LONGEST_ENDING = 4
_CONTRACTION = re.compile(r"\w['’]\w")


@dataclass(frozen=True)
class Lemmatizer:
    language: str
    corrections: Mapping[str, str]  # an edit, by context

    def lemma(self, form: str, word_class: str) -> str:
        import simplemma

        if word_class in KEPT_AS_WRITTEN or not form:
            return form
        word, proposed = self.proposal(form, word_class)
        if _CONTRACTION.search(word):  # its first word alone would make `do` of `don't`
            return word
        for level, context in enumerate(contexts(word, word_class, proposed)):
            if (edit := self.corrections.get(context)) and word.endswith(edit.partition(">")[0]):
                lemma = _edited(word, edit)
                # A rule for an ending would otherwise make `recycl` of `recycling`.
                if not level or lemma == word or simplemma.is_known(lemma, self.language):
                    return lemma
        return _edited(word, proposed)

    def proposal(self, form: str, word_class: str) -> tuple[str, str]:
        """The word without a sentence's or a heading's capitals, and the library's edit of it."""
        import simplemma

        is_capital = self.language == "de" and word_class == "NOUN"
        word = form.lower()
        if is_capital:
            word = form.title() if form.isupper() else form[0].upper() + form[1:]
        found = simplemma.lemmatize(word, self.language) if ">" not in word else word
        return word, edit_between(word, found[0].upper() + found[1:] if is_capital else found.lower())


def built_in_lemmas(forms: Tokens, classes: np.ndarray) -> pa.Array:
    """Once for each distinct form and class."""
    weights = network.load_weights(forms.language)
    corrections = dict(line.split("\t") for line in weights["corrections"].tobytes().decode().split("\n"))
    lemmatizer = Lemmatizer(forms.language, corrections)
    pairs = pa.array(
        forms.spelled.astype(np.int64) * len(UPOS) + _with_settled_names(forms, classes)
    ).dictionary_encode()
    progress.report("Finding lemmas")
    lemmas = [
        lemmatizer.lemma(counted(forms.spellings[form]), UPOS[code]) if form != BOUNDARY else ""
        for form, code in progress.interruptible(divmod(each, len(UPOS)) for each in pairs.dictionary.to_pylist())
    ]
    return pa.array(lemmas).dictionary_encode().take(pairs.indices)


def _with_settled_names(forms: Tokens, classes: np.ndarray) -> np.ndarray:
    """A spelling is a name everywhere or nowhere, or else `Member States` would have two lemmas and half its count.

    It is one if it has a capital, and is mostly tagged as one or, outside German, mostly stands inside a segment.
    """
    name, noun = UPOS.index("PROPN"), UPOS.index("NOUN")
    words = np.flatnonzero(forms.ids != BOUNDARY)
    spelled, spellings = forms.spelled[words], forms.spelling_array
    is_title = np.array(pc.match_substring_regex(spellings, r"^\p{Lu}.*\p{Ll}")) & (forms.language != "de")
    votes = (classes[words] == name) | (is_title[spelled] & (forms.ids[words - 1] != BOUNDARY))
    is_name = np.bincount(spelled, votes - 0.5, len(spellings)) > 0
    is_name &= np.array(pc.match_substring_regex(spellings, r"\p{Lu}"))
    settled = np.where(classes == name, noun, classes)
    settled[words[is_name[spelled]]] = name
    return settled


@cache
def library_version() -> str:
    return version("simplemma")


def edit_between(word: str, lemma: str) -> str:
    shared = len(commonprefix([word, lemma]))  # noqa: RUF071 - letter by letter is meant
    return f"{word[shared:]}>{lemma[shared:]}"


def _edited(word: str, edit: str) -> str:
    off, _, on = edit.partition(">")
    return word.removesuffix(off) + on or word


def contexts(word: str, word_class: str, proposed: str) -> Iterator[str]:
    """The narrowest first: the word itself, and then ever shorter endings under the same proposal."""
    yield f"{word_class} {word}"
    for size in range(LONGEST_ENDING, -1, -1):
        yield f"{word_class} {proposed} -{word[max(0, len(word) - size) :]}"
