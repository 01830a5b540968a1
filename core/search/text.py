"""Text as the matcher reads it. Tokens that agree in word, tags and lemma share a type, so a condition is tried once
for each type and reaches the millions of tokens by a look-up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.languages import language
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokenizing import Layer, fold_case
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.corpus.words import words_in
from phraseweave.core.grammar.layers import Layers
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime.arrays import frozen, text_pieces


@dataclass(frozen=True)
class Text:
    """Its layers are `word`, `tag` (UPOS), `own tag` and `lemma`, where those are known. The word of a type that is no
    word is the punctuation there."""

    tokens: Tokens  # which say how typed text is divided
    types: np.ndarray  # by position
    is_word: np.ndarray  # by type
    layers: dict[str, Layer]  # by type

    @classmethod
    def of(cls, tokens: Tokens, is_word: np.ndarray, layers: Mapping[str, Layer]) -> "Text":
        """The arrays are by position. In the first layer, a word has a code of its own, which no punctuation has."""
        (first, (words, types)), *others = layers.items()
        word_is_word = np.zeros(len(words), bool)
        word_is_word[types] = is_word
        by_type = {first: np.arange(len(words))}
        for name, (values, codes) in others:
            pairs = types * np.array(len(values), np.int64 if len(by_type[first]) * len(values) >= 2**31 else np.int32)
            pairs += codes
            encoded = pa.array(pairs).dictionary_encode()
            earlier, own = np.divmod(encoded.dictionary.to_numpy(), len(values))
            by_type = {each: column[earlier] for each, column in by_type.items()} | {name: own}
            types = encoded.indices.to_numpy()
        described = {name: (layers[name][0], codes) for name, codes in by_type.items()}
        return cls(tokens, frozen(types), word_is_word[by_type[first]], described)

    @cached_property
    def counts(self) -> np.ndarray:
        """By type."""
        return np.bincount(self.types, minlength=len(self.is_word))

    def values(self, layer: str, *, folded: bool) -> pa.Array:
        """The distinct ones, as they are counted."""
        if (layer, folded) not in self._values:
            values = map(counted, self.layers[layer][0])
            self._values[layer, folded] = pa.array(map(self.tokens.fold, values) if folded else values, pa.string())
        return self._values[layer, folded]

    @cached_property
    def _values(self) -> dict[tuple[str, bool], pa.Array]:
        return {}

    def has_word(self, typed: str) -> bool:
        """Whatever its case."""
        return self.tokens.fold(counted(typed)) in self._words

    @cached_property
    def _words(self) -> set[str]:
        return {counted(word) for word in self.tokens.caseless[1:]}

    def split(self, typed: str) -> list[str]:
        """A chunk with no space in it, divided as the corpus was. An abbreviation keeps its period."""
        if self.tokens.mode == "whitespace" or self.has_word(typed):
            return [typed]
        words = words_in(typed, self.tokens.mode, language(self.tokens.language))
        return [f"{word}." if f"{word}." in typed and self.has_word(f"{word}.") else word for word in words]

    def tag_named(self, typed: str) -> str | None:
        names = [name for layer in ("tag", "own tag") if layer in self.layers for name in self.layers[layer][0] if name]
        return typed if typed in names else next((name for name in names if name.lower() == typed.lower()), None)


def corpus_text(corpus: Corpus, forms: Tokens, lemmas: Callable[[], Layers], with_lemmas: bool) -> Text:
    """Its tokens have their case folded, which is how hits are counted."""
    is_word, words = forms.ids != BOUNDARY, forms.spelled.copy()
    marks, mark_of = _punctuation(corpus, forms)
    words[~is_word] = len(forms.spellings) + mark_of
    layers = {"word": (forms.spellings + marks, words)} | tag_layers(forms, slice(None))
    if with_lemmas:
        layers["lemma"] = lemma_layer(lemmas(), slice(None))
    return Text.of(fold_case(forms, case="fold"), is_word, layers)


def tag_layers(tokens: Tokens, positions: slice | np.ndarray) -> dict[str, Layer]:
    layers = {"tag": (UPOS, tokens.classes[positions])} if len(tokens.classes) else {}
    has_own = len(tokens.tags) and tokens.tag_names != UPOS
    return layers | ({"own tag": (tokens.tag_names, tokens.tags[positions])} if has_own else {})


def lemma_layer(layers: Layers, positions: slice | np.ndarray) -> Layer:
    return layers.lemmas.dictionary.to_pylist(), layers.lemmas.indices.to_numpy()[positions]


def _punctuation(corpus: Corpus, forms: Tokens) -> Layer:
    """For each boundary, what stands between its two words, without spaces."""
    boundaries = np.flatnonzero(forms.ids == BOUNDARY)[: forms.segments + 1]
    gaps = text_pieces(
        corpus.text, forms.ends[boundaries - 1], np.r_[forms.starts[boundaries[:-1] + 1], len(corpus.text)]
    )
    encoded = gaps.dictionary_encode()
    marks = pc.replace_substring_regex(encoded.dictionary, r"[\s\pZ]+", "").to_pylist()
    padding = np.full(len(forms.ids) - forms.size - len(boundaries), len(marks))
    return [*marks, ""], np.r_[encoded.indices.to_numpy(), padding]
