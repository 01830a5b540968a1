"""What a file is, where its name says little or is wrong."""

import re
from collections import Counter

from phraseweave.core.corpus.document import Incoming
from phraseweave.core.errors import InputError

STRUCTURED = "structured"  # plainly no prose, and in no format that we read
_HEAD = 20_000  # characters
_CONLLU = (".conllu", ".conllup", ".conllulex", ".cupt")
_TOKEN_TABLES = (*_CONLLU, ".vert", ".vrt", ".conll", ".wlp")
_CODE = {
    *(".tex", ".bib", ".ris", ".po", ".pot", ".textgrid", ".ass", ".ssa", ".ics", ".vcf", ".mrg", ".ann", ".ipynb"),
    *(".yaml", ".yml", ".toml", ".ini", ".css", ".js", ".py", ".r", ".sh", ".sql", ".ttl"),
}
_OPENINGS = {
    ".xml": r"<\?xml|(?:<!DOCTYPE |<)(?:TEI|teiCorpus|tmx|xliff)\b",
    ".html": r"(?i:<!doctype html|<html)",
    ".vtt": r"WEBVTT|\d+\n[\d:,.]+ *--> *\d",
    ".cha": r"@(?:UTF8|Begin)\n",
    ".json": r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"',
    ".eml": r"(?:From \S+ .*\d{4}\n)?(?=(?:.+\n)*?(?i:From:.*@))(?:[A-Za-z][\w-]*:.*\n(?:[ \t].+\n)*){3,}\n",
}
_OPENING = re.compile(r"\s*(?:" + "|".join(f"(?P<{name[1:]}>{each})" for name, each in _OPENINGS.items()) + ")")
_ELEMENT = re.compile(r"\s*<([A-Za-z][\w-]*)(?:\s[^<>]*)?>")
_CONLLU_ROW = re.compile(r"\d[\d.-]*(?:\t[^\t]*){5}(?:(?:\t[^\t]*){4}|\t\d+(?:\t[^\t]*){4,})\t?")
_VERTICAL_ROW = re.compile(r"\S+(?:\t[^\t ]*)+|<[^>]+>")
_STRUCTURED_LINE = re.compile(
    r"""\s*(?:[\w.\[\]"'-]+\s*=(?!=)  # a setting
    | [A-Z][A-Z0-9]{1,3}\s+-\s | [A-Z][A-Z;=-]+:[^\s/] | %[A-Z0-9]\s  # bibliographies and calendars
    | \\[a-zA-Z]+ | \([A-Z][A-Z$=\d-]*\s(?:\(|[^\s()]+\)) | msg(?:id|str)\s"  # LaTeX, trees and catalogues
    | (?:-\s)?[a-z_]\w*\s?(?:\[\d*\])?:(?:\s\S+)?$ | Dialogue:\s\d | .*+(?:(?<=[{}])|(?<=\);|\},)))""",
    re.X,
)


def true_suffix(suffix: str, file: Incoming, *, is_text: bool) -> str:
    """The one that the file should have had. `is_text` says that its own names no other format."""
    if file.data.startswith((b"%PDF-", b"{\\rtf")):
        return ".pdf" if file.data.startswith(b"%") else ".rtf"
    if suffix == ".doc" and file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is in Word's old format. Save it as .docx.")
    if suffix == ".xls" and not file.data.startswith((b"\xd0\xcf\x11\xe0", b"PK", b"\x09")):  # as websites export
        return ".html" if file.text.lstrip().startswith("<") else ".csv"
    if not is_text and suffix not in (*_TOKEN_TABLES, ".tsv", ".tab"):
        return suffix
    head = file.text[:_HEAD]
    lines = [line for line in head.split("\n", 200)[: -1 if len(head) == _HEAD else None][:200] if line.strip()]
    tabulated = _token_table(head, lines) if "\t" in head else ""
    if not is_text:
        return tabulated or (".vert" if suffix in _TOKEN_TABLES and suffix not in _CONLLU else suffix)
    if tabulated:
        return tabulated
    if opening := _OPENING.match(head):
        return f".{opening.lastgroup}"
    if file.line_breaks:
        return ".pos" if tag_separator(head) else ".txt"
    return STRUCTURED if suffix in _CODE else _by_lines(head, lines, file.text_column)


def _token_table(head: str, lines: list[str]) -> str:
    rows = [line for line in lines if not line.startswith("#")]
    if "# global.columns" in head or (rows and _share(_CONLLU_ROW, rows) >= 0.8):
        return ".conllu"
    return ".vert" if sum("\t" in row for row in rows) >= 3 and _share(_VERTICAL_ROW, rows) >= 0.9 else ""


def _by_lines(head: str, lines: list[str], text_column: str) -> str:
    if tag_separator(head):
        return ".pos"
    if (element := _ELEMENT.match(head)) and head.count("</") + head.count(f"<{element[1]}") > 2:
        return ".html"  # whose reader takes any tags, closed or not
    if len(lines) >= 2 and (suffix := _table(lines, text_column)):
        return suffix
    sample = lines[:: 1 + len(lines) // 30]
    structured = len(list(filter(_STRUCTURED_LINE.match, sample)))
    return STRUCTURED if structured >= max(3, 0.6 * len(sample)) else ".txt"


def _table(lines: list[str], text_column: str) -> str:
    """Nearly every line has as many tabs, or else the first is a row of names."""
    if sum("\t" in line for line in lines) > len(lines) / 2:
        counts = [line.strip().count("\t") and line.count("\t") for line in lines]
        tabs = Counter(counts[1:]).most_common(1)[0][0]
        below = counts[min(counts.index(tabs), 10) :]  # under a title, and a header that may lack the last tab
        if (
            tabs
            and below.count(tabs) >= max(1 + (len(lines) > 2), 0.9 * (len(below) - 1))
            and counts.count(0) < len(lines) - 1
        ):
            return ".tsv"
    for separator in "\t;,":
        names = [name.strip('" ').casefold() for name in lines[0].split(separator, 200)]
        if len(names) > 1 and text_column and text_column.casefold() in names:
            return ".csv"
        is_header = len(names) > 1 and f"{separator} " not in lines[0] and all(map(str.isidentifier, names))
        if is_header and all(line.count(separator) >= len(names) - 1 for line in lines[1:4]):
            return ".csv"
    return ""


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    return sum(bool(pattern.fullmatch(line)) for line in lines) / len(lines)


def tag_separator(text: str) -> str | None:
    """The character that joins nearly every word to a short tag, if there is one."""
    for separator in "_/":
        if text.count(separator, 0, 2000) < 3:
            continue
        pairs = [chunk.rpartition(separator) for chunk in text[:2000].split()[:100]]
        tags = [tag for form, _, tag in pairs if form and 0 < len(tag) <= 12 and not tag.isdigit()]
        if len(tags) >= 0.9 * len(pairs):
            return separator
    return None
