"""Tables of any format: a row is a document, one column its text, the others its metadata."""

from collections.abc import Iterable, Sequence

import regex

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

# In a script without spaces, two characters count as a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|(?<!\S)[^\s\p{L}]{0,3}\p{L}")
TEXT_NAMES = {
    "text",
    "texts",
    "texto",
    "texte",
    "body",
    "content",
    "sentence",
    "comment",
    "comments",
    "answer",
    "review",
}
Record = dict[str, str]


def from_rows(rows: Iterable[Sequence[str]]) -> list[Record]:
    """Name the cells by the header, which may stand under a title or be missing."""
    table = [cells for row in interruptible(rows) if any(cells := [cell.strip() for cell in row])]
    used = sorted({column for row in table for column, cell in enumerate(row) if cell})
    table = [[row[column] if column < len(row) else "" for column in used] for row in interruptible(table)]
    if len(used) == 1:  # any one word may be an answer, so only a usual name is trusted under a title
        heads = [
            at for at, (cell,) in enumerate(table[:2]) if cell.lower() in TEXT_NAMES or (not at and cell.isidentifier())
        ][::-1]
    else:  # a title fills few cells; a header may leave the first one empty
        heads = [at for at, row in enumerate(table[:20]) if 2 * (1 + sum(map(bool, row[1:]))) > len(used)]
    if heads and not _is_data(table[heads[0]], table[heads[0] + 1 :][:50]):
        header, table = table[heads[0]], table[heads[0] + 1 :]
    else:
        header = [""] * len(used)
    names = distinct_names(header)
    return [dict(zip(names, row, strict=True)) for row in table if row != header]


def distinct_names(header: Iterable[str]) -> list[str]:
    names: list[str] = []
    for column, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name or 'column'} {column}")
    return names


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether what should be the header holds a sentence, or a phrase beside a value like those below."""
    longest = max(row, key=len)
    words = len(longest.split())
    others = [other for other in below if other != row]
    value = any(
        cell.isdecimal() or (cell and any(other[at] == cell for other in others)) for at, cell in enumerate(row)
    )
    return words > 25 or (words > 2 and (longest.endswith((".", "!", "。")) or value))


def to_documents(records: list[Record], file: Incoming) -> list[Document]:
    file.columns = list(dict.fromkeys(name for record in records for name in record))
    if not records:
        return []
    column = file.text_column = _text_column(records, file)
    if len(file.columns) > 1:
        file.note = f"The text is its column “{column}”."
    if empty := sum(not record.get(column) for record in records):
        file.note += f" {empty:,} of its {len(records):,} rows have nothing there."
    return [
        Document(
            record[column],
            {name: value for name, value in record.items() if name != column},
            f"row {row}",
            "auto",
        )
        for row, record in enumerate(interruptible(records), 1)
        if record.get(column)
    ]


def _text_column(records: list[Record], file: Incoming) -> str:
    if file.text_column:
        matching = [name for name in file.columns if name.casefold() == file.text_column.strip().casefold()]
        if not matching:
            raise InputError(f"It has no column “{file.text_column}”. Its columns: {', '.join(file.columns)}.")
        return matching[0]
    sample = records[:: max(1, len(records) // 300)]
    words = {name: sum(len(_WORD.findall(record.get(name, "")[:5000])) for record in sample) for name in file.columns}
    most = max(words.values(), default=0)
    if not most:
        raise InputError("None of its columns holds text.")
    plausible = [
        name
        for name, count in words.items()
        if count == most or (count >= most / 3 and count >= 3 * sum(bool(row.get(name)) for row in sample))
    ]
    if len(plausible) > 1:
        names = " and ".join(f"“{name}”" for name in plausible)
        raise InputError(f"Its columns {names} could each be the text. Choose the text column (--text-column).")
    return plausible[0]
