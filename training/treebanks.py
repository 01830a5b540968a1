"""The treebanks, as documents, and as corpora whose every word has its right class and lemma."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np

from phraseweave.core.corpus.corpus import Corpus, CorpusBuilder
from phraseweave.core.corpus.document import Document
from phraseweave.core.corpus.tokenizing import tokenize_forms
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.grammar.tagsets import UPOS

TREEBANKS = {
    "en": ["treebanks.zip/en_ewt.conllu"],
    "pt": ["treebanks.zip/pt_bosque.conllu"],
    "fr": ["treebanks_more.zip/fr_gsd.conllu"],
    "es": ["treebanks_more.zip/es_gsd.conllu"],
    "de": ["treebanks_more.zip/de_gsd.conllu"],
    "nl": ["treebanks_more.zip/nl_alpino.conllu", "treebanks_more.zip/nl_lassysmall.conllu"],
}
_STAND_IN_DOCUMENT = 20  # sentences, where a treebank marks no documents


@dataclass(eq=False)
class Word:
    form: str
    lemma: str
    upos: str
    subtyped: str  # its relation to its head, such as compound:prt
    head: "Word | None" = field(default=None, repr=False)
    dependents: list["Word"] = field(default_factory=list, repr=False)

    @property
    def relation(self) -> str:
        return self.subtyped.partition(":")[0]


@dataclass(frozen=True)
class Written:
    """A stretch of text with no space in it. A contraction has several words."""

    text: str
    words: list[Word]
    space_after: bool


Sentence = list[Written]


@dataclass(frozen=True)
class Gold:
    corpus: Corpus
    tokens: Tokens
    classes: np.ndarray  # by position: its code of UPOS
    lemmas: list[str]  # "" where the treebank has none for just that token
    is_contraction: np.ndarray
    words: list[list[Word]]  # the treebank's, of which a token may have several


def split(data: Path, language: str) -> tuple[list[list[Sentence]], list[list[Sentence]]]:
    """The documents to train on, and every tenth, which is held out."""
    documents = [document for name in TREEBANKS[language] for document in _documents(data, name)]
    return [each for number, each in enumerate(documents) if number % 10 != 9], documents[9::10]


def as_text(documents: Sequence[list[Sentence]], language: str) -> Gold:
    """As its authors wrote it, and divided by our own tokenizer."""
    return _gold(documents, language, verbatim=False)


def as_tokens(documents: Sequence[list[Sentence]], language: str) -> Gold:
    """As the treebank divides it, a sentence a line, for `--tokenizer whitespace`."""
    spaced = [
        [[Written(word.form, [word], True) for each in sentence for word in each.words] for sentence in document]
        for document in documents
    ]
    return _gold(spaced, language, verbatim=True)


def _gold(documents: Sequence[list[Sentence]], language: str, *, verbatim: bool) -> Gold:
    builder, starts, written = CorpusBuilder(), [], list[Written]()
    for number, document in enumerate(documents):
        pieces, offset = [], builder.size
        for sentence in document:
            is_heading = sentence[-1].words[-1].upos != "PUNCT"
            for each in sentence:
                gap = " " if each.space_after else ""
                if each is sentence[-1]:
                    gap = "\n" if verbatim or is_heading else " "
                starts.append(offset)
                written.append(each)
                pieces.append(each.text + gap)
                offset += len(pieces[-1].encode())
        builder.add(Document("".join(pieces), name=str(number)), 0, number)
    corpus = builder.build([])
    tokens = tokenize_forms(corpus, language, tokenizer="whitespace" if verbatim else "standard")
    classes, lemmas = np.zeros(len(tokens.ids), np.uint8), [""] * len(tokens.ids)
    firsts, ends = np.searchsorted(starts, tokens.starts, "right") - 1, np.searchsorted(starts, tokens.ends)
    is_contraction, words = np.zeros(len(tokens.ids), bool), [list[Word]()] * len(tokens.ids)
    for position in np.flatnonzero(tokens.ids).tolist():
        parts = written[firsts[position] : ends[position]]
        words[position] = [word for each in parts for word in each.words]
        word = _main_word(words[position])
        classes[position] = UPOS.index(word.upos)
        if len(words[position]) > 1:
            is_contraction[position] = not any(each.text == "-" for each in parts)
        elif tokens.ends[position] - tokens.starts[position] == len(parts[0].text.encode()):
            lemmas[position] = word.lemma
    return Gold(corpus, tokens, classes, lemmas, is_contraction, words)


def _main_word(words: list[Word]) -> Word:
    """Of a compound with hyphens, its head. Of anything else, its first word."""
    if not any(word.form == "-" for word in words[1:]):
        return words[0]
    return next((each for each in words if each.head not in words and each.form != "-"), words[0])


def _documents(data: Path, name: str) -> Iterator[list[Sentence]]:
    archive, _, member = name.partition("/")
    with zipfile.ZipFile(data / archive) as opened:
        blocks = io.TextIOWrapper(opened.open(member), "utf-8").read().strip().split("\n\n")
    numbers = np.cumsum(["# newdoc" in block for block in blocks])
    if not numbers[-1]:
        numbers = np.arange(len(blocks)) // _STAND_IN_DOCUMENT
    for _, group in groupby(zip(numbers, blocks, strict=True), key=lambda each: each[0]):
        yield [_sentence(block) for _, block in group]


def _sentence(block: str) -> Sentence:
    sentence, covered, heads = Sentence(), 0, dict[Word, int]()
    for line in block.split("\n"):
        if line.startswith("#"):
            continue
        number, form, lemma, upos, _, features, head, relation, _, misc = line.split("\t")
        if "." in number:  # an empty node
            continue
        if "-" in number or int(number) > covered:
            sentence.append(Written(form, [], "SpaceAfter=No" not in misc))
            covered = int(number.split("-")[-1])
        if "-" not in number:
            word = Word(form, _plain_lemma(form, lemma, features), upos, relation)
            sentence[-1].words.append(word)
            heads[word] = int(head)
    words = list(heads)
    for word in filter(heads.get, words):
        word.head = words[heads[word] - 1]
        word.head.dependents.append(word)
    return sentence


def _plain_lemma(form: str, lemma: str, features: str) -> str:
    """None where the treebank mends a mistake, spells out an abbreviation, or adds a particle from elsewhere.
    Dutch treebanks put _ between the parts of a compound."""
    first, _, rest = lemma.partition("_")
    if (
        lemma == "_"
        or "Typo=Yes" in features
        or "Abbr=Yes" in features
        or (rest and first.lower()[:3] not in form.lower())
    ):
        return ""
    return lemma.replace("_", "")
