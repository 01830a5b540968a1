"""From a corpus to its tokens, for any unit: forms, lemmas, tags or characters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.gaps import Words
from phraseweave.core.corpus.languages import language
from phraseweave.core.corpus.scanner import Mode
from phraseweave.core.corpus.spelling import counted, legible
from phraseweave.core.corpus.tokens import BOUNDARY, PADDING, Tokens
from phraseweave.core.corpus.words import split_words
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.threads import parallel_map
from phraseweave.core.settings import Case, Tokenizer, Unit

Layer = tuple[list[str], np.ndarray]  # distinct values, and a code for each word or type


def tokenize(corpus: Corpus, language_code: str, unit: Unit, *, tokenizer: Tokenizer) -> Tokens:
    """With their case kept. Lemmas and tags must be the corpus's own."""
    mode: Mode = "character" if unit == "character" else tokenizer
    tags: Layer | None = None
    if mode == "character" or not corpus.annotated.any():
        words = split_words(corpus, mode, language(language_code))
    else:
        words, tags = _annotated_words(corpus, unit, mode)
        if not corpus.annotated.all():
            words, tags = _merge(words, split_words(corpus, mode, language(language_code)), corpus), None
    if not len(words.codes):
        raise InputError(f"There are no words in {', '.join(corpus.names[:5])}.")
    tokens = _lay_out(corpus, words, tags, language_code)
    if unit != "lemma":
        return tokens
    # Each annotation is a token, and a contraction's share their start.
    starts, ids = corpus.annotations["start"].to_numpy(), tokens.ids[tokens.ids != BOUNDARY]
    firsts = np.flatnonzero(np.r_[True, starts[1:] != starts[:-1]])
    readings = pa.LargeListArray.from_arrays(np.r_[firsts, len(ids)], pa.array(ids).cast(pa.string()))
    return _with_readings(tokens, corpus.annotations["form"].take(firsts), pc.binary_join(readings, " "))


def tokenize_forms(corpus: Corpus, language_code: str, *, tokenizer: Tokenizer) -> Tokens:
    return tokenize(corpus, language_code, "form", tokenizer=tokenizer)


def tokenize_characters(corpus: Corpus, language_code: str) -> Tokens:
    return tokenize(corpus, language_code, "character", tokenizer="standard")


def relabel(corpus: Corpus, forms: Tokens, labels: pa.Array, *, are_lemmas: bool) -> Tokens:
    """The forms' positions, with these to count in their place: a dictionary array, by position."""
    positions = np.flatnonzero(forms.ids != BOUNDARY)
    closes = forms.ids[positions + 1] == BOUNDARY
    codes = labels.indices.to_numpy()[positions]
    words = Words(
        labels.dictionary.to_pylist(), codes, forms.starts[positions], forms.ends[positions], closes, forms.mode
    )
    tokens = replace(_lay_out(corpus, words, None, forms.language), tags=forms.tags, tag_names=forms.tag_names)
    if not are_lemmas:
        return tokens
    spellings = pa.DictionaryArray.from_arrays(forms.spelled[positions], forms.spellings)
    return _with_readings(tokens, spellings, pa.array(tokens.ids[positions]))


def fold_case(tokens: Tokens, *, case: Case) -> Tokens:
    if case == "keep":
        return tokens
    words, id_of = ordered(list(map(tokens.fold, tokens.words)))
    lemmas: dict[str, dict[tuple[int, ...], None]] = {}
    for form, readings in tokens.lemmas.items():
        lemmas.setdefault(tokens.fold(form), {}).update(dict.fromkeys(tuple(id_of[each].tolist()) for each in readings))
    return replace(
        tokens,
        ids=frozen(id_of[tokens.spelled]),
        words=words,
        spelling_ids=id_of,
        folded=True,
        lemmas={form: list(map(list, readings)) for form, readings in lemmas.items()},
    )


def _lay_out(corpus: Corpus, words: Words, tags: Layer | None, language_code: str) -> Tokens:
    # Position 0 is a boundary too, so that kernels may look one place back.
    cuts = np.r_[0, np.flatnonzero(words.closes[:-1]) + 1, np.full(PADDING, len(words.codes))]
    is_word = np.ones(len(words.codes) + len(cuts), bool)
    is_word[cuts + np.arange(len(cuts))] = False

    def lay_out(values: np.ndarray) -> np.ndarray:
        laid = np.zeros(len(is_word), values.dtype)
        laid[is_word] = values
        return frozen(laid)

    counts = np.bincount(words.codes, minlength=len(words.types))
    verbatim = words.mode == "whitespace"
    # "Mr" is no word of a corpus that only has "Mr.". Such types fall in with the boundary.
    types = [each if count else "" for each, count in zip(words.types, counts.tolist(), strict=True)]
    exact, exact_of = ordered(types if verbatim else list(map(counted, types)))
    spellings = list(exact)
    for code in np.argsort(counts, kind="stable").tolist() if not verbatim else ():
        if "'" in exact[exact_of[code]]:  # shown with the apostrophe that the corpus prefers
            spellings[exact_of[code]] = legible(words.types[code])
    spelled, starts, ends = parallel_map(lay_out, [exact_of.take(words.codes), words.starts, words.ends])
    first_words = np.searchsorted(words.starts, corpus.offsets.astype(np.uint32))
    tag_names, tag_of = ordered(tags[0] if tags else [])
    return Tokens(
        ids=spelled,
        spelled=spelled,
        starts=starts,
        ends=ends,
        tags=lay_out(tag_of[tags[1]]) if tags else frozen(np.zeros(0, np.int32)),
        classes=frozen(np.zeros(0, np.uint8)),
        words=exact,
        spellings=spellings,
        tag_names=tag_names,
        spelling_ids=np.arange(len(exact)),
        spelling_counts=np.bincount(exact_of, counts, len(exact)),
        document_starts=frozen(first_words[:-1] + np.searchsorted(cuts, first_words[:-1], side="right")),
        document_sizes=frozen(np.diff(first_words)),
        segments=len(cuts) - PADDING,
        language=language_code,
        mode=words.mode,
        folded=False,
        lemmas={},
    )


def ordered(strings: Sequence[str]) -> Layer:
    """The distinct strings in order, after the boundary's empty one, and each string's place among them."""
    encoded = pa.array(["", *strings], pa.large_string()).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return encoded.dictionary.take(order).to_pylist(), places[encoded.indices.to_numpy()[1:]]


def has_layer(corpus: Corpus, layer: str) -> bool:
    """Whether every document brings lemmas, or tags."""
    if not corpus.annotated.all():
        return False
    filled = pc.not_equal(corpus.annotations[layer], "").to_numpy()
    return bool(np.bincount(corpus.document_at(corpus.annotations["start"].to_numpy()), filled).all())


def _annotated_words(corpus: Corpus, unit: Unit, mode: Mode) -> tuple[Words, Layer | None]:
    table = corpus.annotations
    starts, ends = (table[name].to_numpy().astype(np.uint32) for name in ("start", "end"))
    opens = table["opens"].to_numpy()
    tags = pc.if_else(pc.equal(table["tag"], ""), "X", table["tag"]).combine_chunks()
    if unit == "form":
        # A contraction counts as written, like raw text, and carries the tags of all its parts.
        firsts = np.flatnonzero(np.r_[True, starts[1:] != starts[:-1]])
        tags = pc.binary_join(pa.LargeListArray.from_arrays(np.r_[firsts, len(starts)], tags), "+")
        values, starts, ends, opens = table["form"].take(firsts), starts[firsts], ends[firsts], opens[firsts]
    else:
        values = tags if unit == "tag" else pc.if_else(pc.equal(table["lemma"], ""), table["form"], table["lemma"])
    words = Words(*_encode(values), starts, ends, np.r_[opens[1:], True], mode)
    return words, _encode(tags) if has_layer(corpus, "tag") else None


def _with_readings(tokens: Tokens, forms: pa.Array, readings: pa.Array) -> Tokens:
    """For each form in the text, its reading: the id of its lemma, or several with spaces between."""
    pairs = pa.table({"form": forms, "ids": readings})
    counts = pairs.group_by(["form", "ids"], use_threads=False).aggregate([([], "count_all")])
    found: dict[str, list[list[int]]] = {}
    for row in counts.take(np.argsort(-counts["count_all"].to_numpy(), kind="stable")).to_pylist():
        known, reading = found.setdefault(tokens.normal(row["form"]), []), list(map(int, str(row["ids"]).split()))
        if reading not in known:
            known.append(reading)
    return replace(tokens, lemmas=found)


def _encode(values: pa.Array | pa.ChunkedArray) -> Layer:
    encoded = (
        pa.chunked_array(values if isinstance(values, pa.ChunkedArray) else [values])
        .combine_chunks()
        .dictionary_encode()
    )
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def _merge(annotated: Words, scanned: Words, corpus: Corpus) -> Words:
    """The annotated documents' own words, and the scanner's for the rest."""
    raw = ~corpus.annotated[corpus.document_at(scanned.starts)]
    scanned = replace(scanned, codes=scanned.codes + len(annotated.types))
    columns = {
        name: np.r_[getattr(annotated, name), getattr(scanned, name)[raw]]
        for name in ("codes", "starts", "ends", "closes")
    }
    order = np.argsort(columns["starts"], kind="stable")
    used, columns["codes"] = np.unique(columns["codes"], return_inverse=True)
    types = annotated.types + scanned.types
    return Words(
        [types[code] for code in used],
        **{name: each[order] for name, each in columns.items()},
        mode=scanned.mode,
    )


def pool_tokens(first: Tokens, second: Tokens) -> Tokens:
    """Two corpora's tokens, one after the other, under one vocabulary. They point into no text."""
    spellings, spelling_of = ordered(first.spellings + second.spellings)
    words, id_of = ordered(first.words + second.words)
    spelled = np.r_[spelling_of[first.spelled], spelling_of[len(first.spellings) :][second.spelled]]
    spelling_ids = np.zeros(len(spellings), np.int32)
    spelling_ids[spelling_of] = id_of[np.r_[first.spelling_ids, len(first.words) + second.spelling_ids]]
    nothing = frozen(np.zeros(0, np.int32))
    return replace(
        first,
        ids=frozen(spelling_ids[spelled]),
        spelled=frozen(spelled),
        starts=nothing,
        ends=nothing,
        tags=nothing,
        classes=frozen(
            np.r_[first.classes, second.classes] if len(first.classes) and len(second.classes) else first.classes[:0]
        ),
        origins=np.r_[first.origins, second.origins],
        lemmas={},
        words=words,
        spellings=spellings,
        spelling_ids=spelling_ids,
        spelling_counts=np.bincount(spelling_of, np.r_[first.spelling_counts, second.spelling_counts]),
        document_starts=frozen(np.r_[first.document_starts, len(first.ids) + second.document_starts]),
        document_sizes=frozen(np.r_[first.document_sizes, second.document_sizes]),
        segments=first.segments + second.segments,
    )
