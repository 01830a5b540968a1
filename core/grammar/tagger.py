"""Tags and lemmas for raw text, from an installed spaCy model run over our own words."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.corpus import Corpus, annotation_table
from phraseweave.core.corpus.document import Annotation
from phraseweave.core.corpus.languages import language
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokenizing import has_layer
from phraseweave.core.corpus.words import Words, split_words
from phraseweave.core.errors import InputError
from phraseweave.core.runtime import progress
from phraseweave.core.settings import Tokenizer, Unit

_PASSAGE = 200  # words that the tagger sees at once, extended to the end of their segment


def installed_model(code: str) -> str | None:
    models = [each.name for each in entry_points(group="spacy_models") if each.name.startswith(f"{code}_")]
    return min(models) if models and find_spec("spacy") else None


@cache
def model_versions() -> list[tuple[str, str]]:
    return sorted((each.name, each.dist.version) for each in entry_points(group="spacy_models") if each.dist)


def how_to_install(code: str) -> str:
    model = f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"
    return (
        "Tags and lemmas for raw text need spaCy and its model for the language. In Phraseweave's folder "
        f'run: pip install ".[tagger]" and then: python -m spacy download {model}'
    )


def brings_layers(corpus: Corpus) -> bool:
    return has_layer(corpus, "lemma") and has_layer(corpus, "tag")


def with_tags_if_wanted(
    corpus: Corpus, language_code: Callable[[], str], tagged: Callable[..., Corpus], *, tagger: bool, unit: Unit
) -> Corpus:
    wanted = tagger or (unit in ("lemma", "tag") and not has_layer(corpus, unit))
    return tagged(language_code=language_code()) if wanted and not brings_layers(corpus) else corpus


def tag_corpus(corpus: Corpus, language_code: str, *, tokenizer: Tokenizer) -> Corpus:
    """The corpus with every document annotated. One that brings tags and lemmas keeps its own."""
    model = installed_model(language_code)
    if not model:
        raise InputError(how_to_install(language_code))
    progress.report("Loading the tagger")
    import spacy

    nlp = spacy.load(model, exclude=["parser", "ner", "senter"])
    words = split_words(corpus, tokenizer, language(language_code))
    table = corpus.annotations
    owner = corpus.document_at(table["start"].to_numpy())
    complete = np.zeros(len(corpus.names), bool)
    complete[owner[(table["lemma"].to_numpy() != "") & (table["tag"].to_numpy() != "")]] = True
    wanted = np.flatnonzero(~complete[corpus.document_at(words.starts)])

    passages = (
        (spacy.tokens.Doc(nlp.vocab, words=pieces), places) for pieces, places in _passages(corpus, words, wanted)
    )
    tables, done = [table.filter(complete[owner])], 0
    for passage, places in nlp.pipe(passages, as_tuples=True, batch_size=32):
        progress.report("Tagging", done / len(wanted))
        tables.append(annotation_table([_annotation(words, number, passage[at]) for number, at in places]))
        done += len(places)
    annotations = pa.concat_tables(tables).sort_by("start").combine_chunks()
    return replace(corpus, annotations=annotations, annotated=np.ones(len(corpus.names), bool))


def _passages(corpus: Corpus, words: Words, wanted: np.ndarray) -> Iterator[tuple[list[str], list[tuple[int, int]]]]:
    """Runs of words with their punctuation, which the tagger needs, and where each word stands."""
    pieces: list[str] = []
    places: list[tuple[int, int]] = []
    for number in wanted.tolist():
        places.append((number, len(pieces)))
        pieces.append(counted(words.types[words.codes[number]]))
        if words.closes[number]:
            end = int(words.ends[number])
            following = int(words.starts[number + 1]) if number + 1 < len(words.starts) else end + 1
            pieces += list("".join(corpus.excerpt(end, following).split())[:3]) or ["\n"]
        if len(places) >= (_PASSAGE if words.closes[number] else 5 * _PASSAGE) or number == wanted[-1]:
            yield pieces, places
            pieces, places = [], []


def _annotation(words: Words, number: int, token: Any) -> Annotation:
    opens = number == 0 or bool(words.closes[number - 1])
    form = words.types[words.codes[number]]
    return Annotation(
        int(words.starts[number]),
        int(words.ends[number]),
        form,
        token.lemma_,
        token.pos_ or token.tag_,
        opens,
    )
