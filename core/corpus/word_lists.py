"""Lists of words or terms that users type, or load from a file."""

import re

from phraseweave.core.corpus.added_fields import parse_fields
from phraseweave.core.corpus.document import Incoming
from phraseweave.core.errors import InputError

_FIRST_CELL = re.compile(r'"([^"]*)"|[^\t;,]*')


def parse_function_words(text: str) -> tuple[str, ...]:
    """Any separator will do, since an entry is one word."""
    return tuple(dict.fromkeys(re.findall(r'[^\s,;"]+', text)))


def parse_glossary(text: str) -> tuple[str, ...]:
    """A term a line. Of a table, the first column."""
    cells = (_FIRST_CELL.match(line.strip()) for line in text.splitlines())
    terms = (" ".join((cell[1] or cell[0]).split()) for cell in cells if cell)
    return tuple(dict.fromkeys(filter(None, terms)))


LIST_PARSERS = {"function_words": parse_function_words, "glossary": parse_glossary, "fields": parse_fields}


def list_text(data: bytes, name: str) -> str:
    try:
        return Incoming(data).text if data else ""
    except InputError as error:
        raise InputError(f"{name} is not plain text. Save it as .txt or .csv, in UTF-8.") from error
