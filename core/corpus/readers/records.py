"""Tables of any format: a row is a document, one column its text, the others its metadata."""

from collections.abc import Iterable, Mapping, Sequence

import regex

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.line_breaks import breaks_mid_sentence
from phraseweave.core.corpus.readers.headers import further_rows, header_row, is_evident
from phraseweave.core.corpus.readers.plain import unescaped
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

# In a script without spaces, two characters count as a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|(?<!\S)[^\s\p{L}]{0,3}\p{L}")
Record = dict[str, str]


def from_rows(rows: Iterable[Sequence[str]], file: Incoming) -> list[Record]:
    """Name the cells by the header, which may stand under a title or be missing."""
    table = [cells for row in interruptible(rows) if any(cells := [cell.strip() for cell in row])]
    used = sorted({column for row in table for column, cell in enumerate(row) if cell})
    table = [[row[column] if column < len(row) else "" for column in used] for row in interruptible(table)]
    at = header_row(table, file.header)
    header = [""] * len(used) if at is None else table[at]
    if table and not file.header and (at is None or not is_evident(header, table[at + 1 :])):
        quoted = ", ".join(filter(None, table[at or 0]))[:60]
        taken, other = ("text", "yes") if at is None else ("the header", "no")
        file.notes.append(f"The row “{quoted}” is taken as {taken}. If it is not, set the header (--header {other}).")
    first = 0 if at is None else at + 1
    if at is not None and not file.header and (more := further_rows(table, at)):
        first += more
        header = max(table[at:first], key=lambda row: len(set(row) - {""}))
        file.notes.append(f"Its header is taken to have {more + 1} rows. If it has one, set the header (--header yes).")
    names = distinct_names(" ".join(name.split()) for name in header)
    return [dict(zip(names, row, strict=True)) for row in table[first:] if row != header]


def from_sheets(sheets: Mapping[str, Iterable[Sequence[str]]], file: Incoming) -> list[Document]:
    tables = {title: records for title, rows in sheets.items() if (records := from_rows(rows, file))}
    rows = [row | ({"sheet": title} if len(tables) > 1 else {}) for title in tables for row in tables[title]]
    documents = to_documents(rows, file)
    if left_out := [title for title in tables if file.text_column not in tables[title][0]]:
        file.notes.append(f"Sheets with no column “{file.text_column}” were left out: {', '.join(left_out)}.")
    return documents


def distinct_names(header: Iterable[str]) -> list[str]:
    names: list[str] = []
    for column, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name or 'column'} {column}")
    return names


def to_documents(records: list[Record], file: Incoming) -> list[Document]:
    file.columns = list(dict.fromkeys(name for record in records for name in record))
    if not records:
        return []
    column = file.text_column = _text_column(records, file)
    if len(file.columns) > 1:
        file.notes.append(f"The text is its column “{column}”.")
    if empty := sum(not record.get(column) for record in records):
        file.notes.append(f"{empty:,} of its {len(records):,} rows have nothing there.")
    return [
        Document(
            unescaped(record[column]),
            {name: value for name, value in record.items() if name != column},
            f"row {row}",
            "wrapped" if breaks_mid_sentence(record[column]) else "auto",
        )
        for row, record in enumerate(interruptible(records), 1)
        if record.get(column)
    ]


def _text_column(records: list[Record], file: Incoming) -> str:
    if file.text_column:
        matching = [name for name in file.columns if name.casefold() == " ".join(file.text_column.split()).casefold()]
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
    plausible = [name for name in plausible if name.lower() == "text"] or plausible
    if len(plausible) > 1:
        names = " and ".join(f"“{name}”" for name in plausible)
        raise InputError(f"Its columns {names} could each be the text. Choose the text column (--text-column).")
    return plausible[0]
