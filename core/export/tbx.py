"""A termbase in TBX (ISO 30042:2008, TBX-Basic), which translation tools import."""

import numpy as np

from core import __version__
from core.export.tables import Files, Results
from core.export.xml_text import escaped
from core.expressions import concordance
from core.workspace.records import ACCEPTED, REJECTED


def write(results: Results) -> Files:
    """The accepted terms if any were reviewed, and otherwise all."""
    analysis, review = results.analysis, results.review
    index, corpus, rows = analysis.index(), analysis.corpus(), results.rows
    reviewed = any(each.verdict in (ACCEPTED, REJECTED) for each in review.decisions)
    if reviewed:
        rows = rows[np.isin(rows, review.rows(ACCEPTED))]
    found = analysis.expressions().take(rows)
    notes = [review.by_row[row].note if row in review.by_row else "" for row in rows.tolist()]
    terms = list(zip(found.texts.to_pylist(), found.position.tolist(), found.length.tolist(), notes, strict=True))
    for each, ids in results.added:
        if each.verdict == ACCEPTED or not reviewed:
            terms.append((each.phrase, int(next(iter(index.occurrences(ids)), 0)), len(ids), each.note))

    language, entries = escaped(index.tokens.language), []
    for number, (term, position, length, note) in enumerate(terms, 1):
        details = f"<note>{escaped(note)}</note>" * bool(note)
        if position:
            line = concordance.sentence(corpus, index.tokens, position, length)
            details = (
                f'<descripGrp><descrip type="context">{escaped(line.left + line.keyword + line.right)}</descrip>'
                f'<admin type="source">{escaped(line.document)}</admin></descripGrp>{details}'
            )
        entries.append(
            f'<termEntry id="t{number}"><langSet xml:lang="{language}"><tig>'
            f"<term>{escaped(term)}</term>{details}</tig></langSet></termEntry>\n"
        )
    kind = "Accepted terms" if reviewed else "Expressions"
    about = f"{kind} of {analysis.source.name} ({results.listing.describe()}), from Phraseweave {__version__}."
    document = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX-Basic" xml:lang="{language}">\n'
        f"<martifHeader><fileDesc><sourceDesc><p>{escaped(about)}</p></sourceDesc></fileDesc>"
        '<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc></martifHeader>\n'
        f"<text><body>\n{''.join(entries)}</body></text>\n</martif>\n"
    )
    yield "terms.tbx", document.encode()
