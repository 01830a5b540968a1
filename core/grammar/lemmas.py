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
