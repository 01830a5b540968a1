"""CoNLL-U treebanks, and the formats that add columns to it or name their own: CoNLL-U Plus and .cupt."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.annotations import Annotated, by_value, rewritten
from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.token_rows import Rows, matching
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.threads import parallel_map

_USUAL_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_OWN_COLUMNS = re.compile(r"^# *global\.columns *=(.*)", re.M)
_NEW_DOCUMENT = re.compile(r"# *newdoc(?:[ _]id *= *(.*))?")
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")  # a word's, or the range of a contraction. An empty node's has a period.


def read(file: Incoming) -> list[Document]:
    declared = _OWN_COLUMNS.search(file.text, 0, 20_000)
    places = {name: place for place, name in enumerate((declared[1].upper() if declared else _USUAL_COLUMNS).split())}
    if "FORM" not in places:
        raise InputError("Its global.columns names no FORM.")
    rows = Rows(file.utf8)
    openings = rows.column(0)
    is_comment = matching(openings, "^#") & ((rows.widths < len(places)) | (places["FORM"] > 0))  # or else # is a word
    is_blank = matching(openings, "^$")
    lines = np.flatnonzero(~is_comment & ~is_blank)
    if len(short := lines[rows.widths[lines] < len(places)]):
        raise InputError(f"Line {short[0] + 1:,} lacks some of its {len(places)} columns, with tabs between them.")
    opens_document = matching(openings, f"^{_NEW_DOCUMENT.pattern}$")
    names = [_NEW_DOCUMENT.sub(r"\1", each) for each in openings.filter(opens_document).to_pylist()]
    ids = rows.column(places.get("ID"), lines)
    firsts, lasts = by_value(ids, _first, int), by_value(ids, _last, int)
    if "ID" not in places:
        firsts, lasts = lines + 1, np.zeros_like(lasts)
    lines, firsts, lasts = (each[firsts >= 0] for each in (lines, firsts, lasts))
    sentences = np.cumsum(is_blank)[lines] + np.cumsum((np.diff(firsts, prepend=0) < 0) & (firsts <= 1))
    # A contraction's row is followed by those of its words.
    is_word, order = lasts == 0, np.arange(len(lines))
    is_written = ~is_word | (order > np.maximum.accumulate(np.where(is_word, -1, order + lasts - firsts + 1)))
    words, tokens = lines[is_word], (np.cumsum(is_written) - 1)[is_word]
    leaders = np.searchsorted(tokens, tokens)  # a contraction is linked as its first word is
    wanted = dict.fromkeys(["FORM", "MISC"], lines[is_written]) | dict.fromkeys(
        ["LEMMA", "UPOS", "XPOS", "HEAD"], words
    )
    wanted["DEPREL"] = words[leaders]
    forms, misc, *others = parallel_map(lambda name: rows.column(places.get(name), wanted[name]), wanted)
    lemmas, universal, own, heads, relations = (rewritten(each, lambda cell: cell * (cell != "_")) for each in others)
    is_untagged = matching(universal, "^$")
    annotated = Annotated(
        forms=forms,
        sentences=sentences[is_written],
        documents=np.cumsum(opens_document)[lines[is_written]],
        is_glued=matching(misc, "SpaceAfter=No"),
        lemmas=lemmas,
        tags=pc.if_else(is_untagged, own.cast(pa.string()), universal.cast(pa.string()))
        if is_untagged.any()
        else universal,
        tokens=tokens,
        heads=_heads(heads, firsts[is_word], sentences[is_word], tokens)[leaders],
        relations=relations,
    )
    return annotated.written_out([(name, {}) for name in ["", *names]])


def _first(id: str) -> int:
    return int(found[1]) if (found := _ID.fullmatch(id)) else -1


def _last(id: str) -> int:
    return int(found[2] or 0) if (found := _ID.fullmatch(id)) else 0


def _heads(given: pa.Array, ids: np.ndarray, sentences: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """By word: the token that it hangs on, or -1."""
    heads = by_value(given, _first, int)
    words = (np.arange(len(ids)) + heads - ids).clip(0, len(ids) - 1)
    return np.where((ids[words] == heads) & (sentences[words] == sentences), tokens[words], -1)
