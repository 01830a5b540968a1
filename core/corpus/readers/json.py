"""JSON and JSON Lines: a list of records, perhaps inside an object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.corpus.document import Document, Incoming
from core.corpus.readers import records
from core.errors import InputError

_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_NEXT_VALUE = re.compile(r"\S")


def read(file: Incoming) -> list[Document]:
    values = list(_values(file.text))
    items = _records_in(values[0]) if len(values) == 1 else values
    return records.to_documents([dict(_flatten(item, "")) for item in items], file)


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
    if (
        len(inner) > 1
        and all(isinstance(each, list) and len(each) == len(inner[0]) for each in inner)
        and not any(isinstance(cell, dict) for each in inner for cell in each)
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]  # a list a column
    if len(inner) > 1 and all(isinstance(each, dict) and each.keys() == inner[0].keys() for each in inner):
        return [{"key": key} | each for key, each in value.items()]
    largest = max(inner, key=lambda each: len(str(each)), default=None)
    return _records_in(largest) if isinstance(largest, list | dict) else [value]


def _flatten(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        yield name or "text", "\n\n".join(text for inner in value for _, text in _flatten(inner, name))
    elif value is not None:
        # JSON can spell half of a surrogate pair, which no text encoding can hold.
        yield name or "text", str(value).strip().encode(errors="replace").decode()
