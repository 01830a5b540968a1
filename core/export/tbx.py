"""A termbase in TBX (ISO 30042:2008, TBX-Basic), which translation tools import."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core import __version__, stages
from phraseweave.core.counting import concordance
from phraseweave.core.export.tables import Files, Results
from phraseweave.core.export.xml_text import escaped
from phraseweave.core.expressions.forms import BETWEEN_VARIANTS
from phraseweave.core.runtime import progress
from phraseweave.core.workspace.records import ACCEPTED
from phraseweave.core.workspace.review import Review

NO_TERMS = "There are no terms for a termbase, which cannot be empty."
_BATCH = 2000
_PARTS_OF_SPEECH = {  # by the word classes; the first that fits
    "properNoun": "(?:ADJ )*PROPN(?: (?:PROPN|ADP|DET|CCONJ|ADJ))*",
    "adjective": "(?:ADV )?ADJ",
    "adverb": "ADV",
    "noun": "(?:ADV |X |NUM )?(?:ADJ |NOUN |PROPN |X )*(?:NOUN|PROPN)(?: .*)?",
    "verb": "VERB(?: .*)?",
}


def write(results: Results) -> Files:
    """No file if there are no terms: TBX allows no empty body."""
    if len(results.attested_terms):
        yield "terms.tbx", map(str.encode, _document(results))


def _document(results: Results) -> Iterator[str]:
    analysis, rows = results.analysis, results.attested_terms
    language = escaped(analysis.get(stages.TOKENS).language)
    kind = "Accepted terms" if len(results.review.rows(ACCEPTED)) else "Expressions"
    about = f"{kind} of {analysis.source.name} ({results.listing.describe()}), from Phraseweave {__version__}."
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n'
        f'<martif type="TBX-Basic" xml:lang="{language}">\n'
        f"<martifHeader><fileDesc><sourceDesc><p>{escaped(about)}</p></sourceDesc></fileDesc>"
        '<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc></martifHeader>\n<text><body>\n'
    )
    for start in range(0, len(rows), _BATCH):
        progress.report("Writing the termbase", start / len(rows))
        for number, term in enumerate(_terms(results.review, rows[start : start + _BATCH]), start + 1):
            yield f'<termEntry id="t{number}"><langSet xml:lang="{language}">{_forms(term)}</langSet></termEntry>\n'
    yield "</body></text>\n</martif>\n"


def _terms(review: Review, rows: np.ndarray) -> list[dict[str, Any]]:
    """Each with an example: its family's best, or else the sentence of any occurrence."""
    table = review.table(rows).select(["expression", "tag_pattern", "kind", "note", "conflict"])
    terms = pa.table(dict(zip(table.column_names, table.columns, strict=True)) | review.term_columns(rows)).to_pylist()
    lacking = [place for place, term in enumerate(terms) if not term.get("example")]
    lines = concordance.sentences(review.analysis.get(stages.CORPUS), review.examples(rows[lacking]))
    for place, line in zip(lacking, lines, strict=True):
        terms[place] |= {"example": line.left + line.keyword + line.right, "example_document": line.document}
    return terms


def _forms(term: dict[str, Any]) -> str:
    """The term, and then its variants and its acronym."""
    kind = "noun phrase" if term["kind"] == "name" and term["expression"].islower() else term["kind"]
    grammar = _note("partOfSpeech", _part_of_speech(term["tag_pattern"] or "", kind, "variants" in term))
    acronym = term.get("acronym")
    in_full = _note("termType", "fullForm") if acronym and acronym != term["expression"] else ""
    notes = "".join(f"<note>{escaped(note)}</note>" for note in (term["note"], term["conflict"]) if note)
    first = (
        f"<tig><term>{escaped(term['expression'])}</term>{grammar}{in_full}"
        f'<descripGrp><descrip type="context">{escaped(term["example"])}</descrip>'
        f'<admin type="source">{escaped(term["example_document"])}</admin></descripGrp>{notes}</tig>'
    )
    spellings = {term["expression"].lower(): term["expression"]}  # a termbase has no use for other capitals
    for form in term.get("variants", "").split(BETWEEN_VARIANTS):
        spellings.setdefault(form.lower(), form)
    types = dict.fromkeys(spellings.values(), "variant") | {acronym: "acronym"}
    return first + "".join(
        f"<tig><term>{escaped(form)}</term>{grammar}{_note('termType', type)}</tig>"
        for form, type in types.items()
        if form and form != term["expression"]
    )


def _note(type: str, value: str) -> str:
    return f'<termNote type="{type}">{value}</termNote>'


@cache
def _part_of_speech(tag_pattern: str, kind: str, is_term: bool) -> str:
    """One of the six that TBX-Basic allows."""
    has_noun = is_term and kind != "name" and re.search("NOUN|PROPN", tag_pattern)  # as "riding horse" has
    if kind == "noun phrase" or has_noun:
        return "noun"
    return next((name for name, pattern in _PARTS_OF_SPEECH.items() if re.fullmatch(pattern, tag_pattern)), "other")
