"""A termbase in TBX (ISO 30042:2008, TBX-Basic), which translation tools import."""

from collections.abc import Iterator
from typing import Any

from core import __version__, progress
from core.export.tables import Files, Results
from core.export.xml_text import escaped
from core.expressions import concordance
from core.workspace.records import ACCEPTED

NO_TERMS = "There are no terms for a termbase, which cannot be empty."
_BATCH = 2000


def write(results: Results) -> Files:
    """No file if there are no terms: TBX allows no empty body."""
    if len(results.attested_terms):
        yield "terms.tbx", map(str.encode, _document(results))


def _document(results: Results) -> Iterator[str]:
    analysis, rows = results.analysis, results.attested_terms
    corpus, tokens = analysis.corpus(), analysis.tokens()
    language = escaped(tokens.language)

    def entry(number: int, term: dict[str, Any]) -> str:
        line = concordance.sentence(corpus, tokens, term["position"], term["length"])
        notes = "".join(f"<note>{escaped(note)}</note>" for note in (term["note"], term["conflict"]) if note)
        return (
            f'<termEntry id="t{number}"><langSet xml:lang="{language}"><tig><term>{escaped(term["expression"])}</term>'
            f'<descripGrp><descrip type="context">{escaped(line.left + line.keyword + line.right)}</descrip>'
            f'<admin type="source">{escaped(line.document)}</admin></descripGrp>{notes}</tig></langSet></termEntry>\n'
        )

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
        terms = results.review.table(rows[start : start + _BATCH]).to_pylist()
        yield "".join(entry(number, term) for number, term in enumerate(terms, start + 1))
    yield "</body></text>\n</martif>\n"
