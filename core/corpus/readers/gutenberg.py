"""Project Gutenberg's books, without the header and licence that it has wrapped them in over the years."""

import re

from phraseweave.core.corpus.document import Incoming

_HEADER = 40_000  # characters; the old "small print" takes up to half of them
_START = re.compile(
    r"\*\*\* ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT[^\n]{0,80}\*END\*",
    re.I,
)
_END = re.compile(
    r"\*\*\* ?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG|\*\*\* ?START:? FULL LICENSE"
    r"|^End of(?: the| this)? Project Gutenberg|\*+ ?START\W*THE SMALL PRINT|^\**The Legal Small Print",
    re.M | re.I,
)
_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This e-?(?:text|book) was (?:prepared|produced)).*?\n\n", re.S
)


def without_licence(text: str, file: Incoming) -> str:
    if "*" not in text[:_HEADER] or not (start := _START.search(text, 0, _HEADER)):
        return text
    file.notes.append("Project Gutenberg's header and licence were left out.")
    end = _END.search(text, start.end())
    book = text[start.end() : end.start() if end else None]
    credit = _CREDIT.match(book, 0, 600)
    return book[credit.end() if credit else 0 :].strip()
