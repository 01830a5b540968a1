"""Word classes and lemmas from an installed spaCy model, run over our own words."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.languages import language_name
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.errors import InputError
from phraseweave.core.grammar.layers import Layers
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.arrays import frozen

_PASSAGE = 200  # words that the tagger sees at once, extended to the end of their segment
# The languages that spaCy 3.8 publishes a model for.
_PUBLISHED = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh".split()  # noqa: SIM905


def installed_model(code: str) -> str | None:
    models = [each.name for each in entry_points(group="spacy_models") if each.name.startswith(f"{code}_")]
    return min(models) if models and find_spec("spacy") else None


@cache
def model_versions() -> list[tuple[str, str]]:
    return sorted((each.name, each.dist.version) for each in entry_points(group="spacy_models") if each.dist)


def how_to_install(code: str) -> str:
    if code not in _PUBLISHED:
        return (
            f"Neither Phraseweave nor spaCy has a tagger for {language_name(code)}. To work with its lemmas or tags, "
            "load text that has them, such as CoNLL-U or a vertical file."
        )
    model = f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"
    return (
        "This needs spaCy and its model for the language. In Phraseweave's folder "
        f'run: pip install ".[tagger]" and then: python -m spacy download {model}'
    )


def spacy_layers(corpus: Corpus, forms: Tokens) -> Layers:
    model = installed_model(forms.language)
    if not model:
        raise InputError(how_to_install(forms.language))
    progress.report("Loading the tagger")
    import spacy

    nlp = spacy.load(model, exclude=["parser", "ner", "senter"])
    passages = ((spacy.tokens.Doc(nlp.vocab, words=pieces), places) for pieces, places in _passages(corpus, forms))
    classes, lemma_of = np.zeros(len(forms.ids), np.uint8), np.zeros(len(forms.ids), np.int32)
    lemmas = {"": 0}
    for passage, places in nlp.pipe(passages, as_tuples=True, batch_size=32):
        progress.report("Tagging", places[0][0] / len(forms.ids))
        for position, at in places:
            token = passage[at]
            classes[position] = UPOS.index(token.pos_ if token.pos_ in UPOS[1:] else "X")
            lemma_of[position] = lemmas.setdefault(token.lemma_ or token.text, len(lemmas))
    return Layers(frozen(classes), pa.DictionaryArray.from_arrays(lemma_of, list(lemmas)))


def _passages(corpus: Corpus, forms: Tokens) -> Iterator[tuple[list[str], list[tuple[int, int]]]]:
    """Runs of words with their punctuation, which the tagger needs, and each word's position and place in its run."""
    pieces: list[str] = []
    places: list[tuple[int, int]] = []
    for position in np.flatnonzero(forms.ids != BOUNDARY).tolist():
        places.append((position, len(pieces)))
        pieces.append(counted(forms.spellings[forms.spelled[position]]))
        closes = forms.ids[position + 1] == BOUNDARY
        if closes:
            end = int(forms.ends[position])
            following = int(forms.starts[position + 2]) or end + 1
            pieces += list("".join(corpus.excerpt(end, following).split())[:3]) or ["\n"]
        if len(places) >= (_PASSAGE if closes else 5 * _PASSAGE):
            yield pieces, places
            pieces, places = [], []
    if places:
        yield pieces, places
