"""JSON and JSON Lines: a list of records, perhaps inside an object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import records
from phraseweave.core.corpus.readers.headers import TEXT_NAMES
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_NEXT_VALUE = re.compile(r"\S")


def read(file: Incoming) -> list[Document]:
    values = list(interruptible(_values(file.text)))
    items = _records_in(values[0]) if len(values) == 1 else values
    return records.to_documents([dict(_flatten(item, "")) for item in interruptible(items)], file)


def _values(text: str) -> Iterator[Any]:
    end = 0
    while start := _NEXT_VALUE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(f"It is not valid JSON: {error}.") from error
        yield value


def _records_in(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    inner = list(value.values())
    kinds = set(map(type, inner)) if len(inner) > 1 else set()
    if kinds == {dict} and all(key.isdecimal() for key in inner[0]):  # pandas: columns, by row number
        return [{name: column.get(row) for name, column in value.items()} for row in inner[0]]
    if (
        kinds == {list}
        and len(set(map(len, inner))) == 1
        and not any(isinstance(cell, dict) for each in inner for cell in each)
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]  # a list a column
    if kinds == {dict} and set.intersection(*map(set, inner)):  # records, by their ids
        return [{"key": key, **record} for key, each in value.items() for record in _as_records(each)]
    if kinds == {str} and not TEXT_NAMES & set(map(str.lower, value)) and all(map(_spaces, inner)):
        return [{"key": key, "text": each} for key, each in value.items()]
    # Otherwise the records are in its branches, unless it has more to say itself.
    branches = {key: each for key, each in value.items() if isinstance(each, list | dict) and _spaces(each)}
    if _spaces(branches) <= _spaces(value) / 2:
        return [value]
    named = len(branches) > 1
    return [({"key": key} if named else {}) | record for key, each in branches.items() for record in _as_records(each)]


def _as_records(value: Any) -> list[dict[str, Any]]:
    return [each if isinstance(each, dict) else {"text": each} for each in _records_in(value)]


def _spaces(value: Any) -> int:
    """A measure of running text. Beyond ASCII a script may need no spaces, so length stands in."""
    return sum(text.count(" ") + (not text.isascii()) * len(text) // 10 for _, text in _flatten(value, ""))


def _flatten(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        yield name or "text", "\n\n".join(text for inner in value for _, text in _flatten(inner, name))
    elif value is not None:
        # JSON can spell half of a surrogate pair, which no text encoding can hold.
        yield name or "text", str(value).strip().encode(errors="replace").decode()
