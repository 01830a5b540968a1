"""A termbase in TBX (ISO 30042:2008, TBX-Basic), which translation tools import."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from phraseweave.core import __version__, stages
from phraseweave.core.counting import concordance
from phraseweave.core.export.tables import Files, Results
from phraseweave.core.export.xml_text import escaped
from phraseweave.core.runtime import progress
from phraseweave.core.workspace.records import ACCEPTED

NO_TERMS = "There are no terms for a termbase, which cannot be empty."
_BATCH = 2000


def write(results: Results) -> Files:
    """No file if there are no terms: TBX allows no empty body."""
    if len(results.attested_terms):
        yield "terms.tbx", map(str.encode, _document(results))


def _document(results: Results) -> Iterator[str]:
    analysis, rows = results.analysis, results.attested_terms
    corpus, tokens = analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)
    language = escaped(tokens.language)

    def entry(number: int, term: dict[str, Any], line: concordance.Line) -> str:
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
        batch = rows[start : start + _BATCH]
        contexts = concordance.sentences(corpus, results.review.examples(batch))
        yield "".join(map(entry, count(start + 1), results.review.table(batch).to_pylist(), contexts))
    yield "</body></text>\n</martif>\n"
