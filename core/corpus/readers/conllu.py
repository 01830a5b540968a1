"""CoNLL-U treebanks."""

import io
from collections.abc import Iterator
from typing import Any

import conllu

from phraseweave.core.corpus.document import Document, Incoming, Word, annotated_document
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

# Parsing these would take most of the time.
_UNPARSED = dict.fromkeys(["feats", "head", "deps", "misc", "xpos"], lambda line, column: line[column])


def read(file: Incoming) -> list[Document]:
    groups: list[tuple[str, list[list[Word]]]] = []
    for sentence in interruptible(conllu.parse_incr(io.StringIO(file.text), field_parsers=_UNPARSED)):
        name = sentence.metadata.get("newdoc id") or sentence.metadata.get("newdoc_id")
        if name or not groups or "newdoc" in sentence.metadata:
            groups.append((name or "", []))
        groups[-1][1].append(list(_words(sentence)))
    return [annotated_document(sentences, {}, name) for name, sentences in groups]


def _words(sentence: conllu.TokenList) -> Iterator[Word]:
    for token in sentence:
        if "misc" not in token:
            raise InputError(f"The row of “{token.get('form', token['id'])}” lacks some of CoNLL-U's ten columns.")
    numbered = {token["id"]: token for token in sentence if isinstance(token["id"], int)}
    written, place_of = list[Any](), dict[str, int]()  # the tokens of the text with their words, and each word's token
    for token in sentence:
        first, link, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", token["id"])
        if link == "-" and str(last) not in place_of:  # no empty node, nor a part of a contraction already written
            place_of |= dict.fromkeys(map(str, range(first, last + 1)), len(written))
            written.append((token, [numbered[number] for number in range(first, last + 1)]))
    for token, parts in written:
        yield Word(
            token["form"],
            [_given(part["lemma"]) for part in parts],
            [_given(part["upos"]) or _given(part["xpos"]) for part in parts],
            "SpaceAfter=No" not in token["misc"],
            place_of.get(parts[0]["head"]),
            _given(parts[0]["deprel"]),
        )


def _given(value: str) -> str:
    return "" if value == "_" else value
