"""Whether a table has a header, and where."""

import regex

TEXT_NAMES = {
    *("text", "texts", "texto", "texte", "body", "content", "sentence", "comment", "comments", "answer", "review"),
}
_VALUE = regex.compile(r"[-+]?\d[\d.,:/T -]*[%Z]?")
_NAME = regex.compile(r"(?i)(?!(?:n/?a|nan|none|null|unknown|missing)$)\W*\p{L}")
_SURVEY_TOOLS = regex.compile(r'(?:Open-Ended )?Response$|\{"\w*Id"')
_QUESTION = regex.compile(r"(?:[?？]|\w:)[\s*]*$|^(?:Q?\d+[.):]? )?(?:Please|Describe|Explain|Tell us)\b")
Table = list[list[str]]  # with no empty row or column


def header_row(table: Table, choice: str) -> int | None:
    """Its place. The rows above it are a title. `choice` is yes, no, or anything else for a guess."""
    if choice == "no" or not table:
        return None
    if len(table[0]) == 1:  # any one word may be an answer, so only a usual name is trusted under a title
        named = [at for at, (cell,) in enumerate(table[:2]) if cell.lower() in TEXT_NAMES]
        first, below = table[0][0], [row[0] for row in table[1:51]]
        is_header = choice == "yes" or first.isidentifier() or _asks(first, below)
        return named[-1] if named else 0 if is_header else None
    # A title fills few cells; a header may leave the first one empty.
    full = (at for at, row in enumerate(table[:20]) if 2 * (1 + sum(map(bool, row[1:]))) > len(row))
    at = next(full, 0)
    return at if choice == "yes" or _is_header(table[at], table[at + 1 :]) else None


def further_rows(table: Table, at: int) -> int:
    """How many more rows the header has, as those of survey tools do: they too have no numbers where the rest has."""
    body = table[min(at + 3, len(table) - 1) :][:50]
    columns = [place for place, cells in enumerate(zip(*body, strict=True)) if _holds_values(list(cells))]

    def is_more(row: list[str]) -> bool:
        are_names = [bool(_NAME.match(row[place])) for place in columns]
        is_telling = any(_QUESTION.search(cell) or _SURVEY_TOOLS.match(cell) for cell in row)
        return not any(_VALUE.fullmatch(row[place]) for place in columns) and (is_telling or sum(are_names) > 1)

    return [*map(is_more, table[at + 1 : at + 3]), False].index(False) if columns else 0


def _holds_values(cells: list[str]) -> bool:
    return any(cells) and all(map(_VALUE.fullmatch, filter(None, cells)))


def is_evident(header: list[str], below: Table) -> bool:
    """A name above numbers or dates or, unless the row is like the rest, a usual name or a question above answers."""
    columns = _columns(header, below)
    if any(_holds_values(cells) and not any(map(str.isdigit, cell)) for cell, cells in columns):
        return True
    is_named = any(cell.lower() in TEXT_NAMES or _asks(cell, cells) for cell, cells in columns)
    return is_named and not any(cell in cells or _holds_values([cell, *cells]) for cell, cells in columns)


def _is_header(row: list[str], below: Table) -> bool:
    """Unless it holds a sentence, or a phrase beside a value like those below."""
    if is_evident(row, below):
        return True
    longest, columns = max(row, key=len), _columns(row, below)
    words = longest.split()
    is_like_rest = any(_VALUE.fullmatch(cell) or cell in cells for cell, cells in columns)
    is_phrase = len(words) > 1 and longest[0].islower() and not TEXT_NAMES & set(words)
    # A label such as pos, above others of its length.
    is_label = any(len(cells) > 1 and {len(each) for each in cells} == {len(cell)} for cell, cells in columns)
    if len(words) > 25 or (is_phrase and (is_like_rest or is_label)):
        return False
    return not (len(words) > 2 and (longest.endswith((".", "!", "。")) or is_like_rest))


def _columns(row: list[str], below: Table) -> list[tuple[str, list[str]]]:
    """Each of its cells, with the first of those under it."""
    others = [each for each in below[:50] if each != row]
    return [(cell, [each[at] for each in others if each[at]]) for at, cell in enumerate(row) if cell]


def _asks(cell: str, below: list[str]) -> bool:
    """A question, above what are not."""
    return bool(below and _QUESTION.search(cell)) and 5 * sum(bool(_QUESTION.search(each)) for each in below) < len(
        below
    )
