"""What a file is, where its name says little or is wrong."""

import csv
import re
from collections import Counter

from phraseweave.core.corpus.document import Incoming
from phraseweave.core.corpus.readers.headers import TEXT_NAMES, is_evident
from phraseweave.core.errors import InputError

STRUCTURED = "structured"  # plainly no prose, and in no format that we read
_HEAD = 20_000  # characters
_CODE = {
    *(".tex", ".bib", ".ris", ".po", ".pot", ".textgrid", ".ass", ".ssa", ".ics", ".vcf", ".mrg", ".ann", ".ipynb"),
    *(".yaml", ".yml", ".toml", ".ini", ".css", ".js", ".py", ".r", ".sh", ".sql", ".ttl"),
}
_OPENINGS = {
    ".xml": r"<\?xml|(?:<!DOCTYPE |<)(?:TEI|teiCorpus|tmx|xliff)\b",
    ".html": r"(?i:<!doctype html|<html)",
    ".vtt": r"WEBVTT|(?:\d+\n)?\d+:[\d:,.]+ *--> *\d",
    ".cha": r"@(?:UTF8|Begin)\n",
    ".json": r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"',
    ".eml": r"(?:From \S+ .*\d{4}\n)?(?=(?:.+\n)*?(?i:From:.*@))(?:[A-Za-z][\w-]*:.*\n(?:[ \t].+\n)*){3,}\n",
}
_OPENING = re.compile(r"\s*(?:" + "|".join(f"(?P<{name[1:]}>{each})" for name, each in _OPENINGS.items()) + ")")
_ELEMENT = re.compile(r"\s*<([A-Za-z][\w-]*)(?:\s[^<>]*)?>")
_CONLLU_ROW = re.compile(r"\d[\d.-]*(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3,}")
_VERTICAL_ROW = re.compile(r"\S+(?:\t[^\t ]*)+|<[^>]+>|\S+(?: [^\sa-z]+){1,3} (?:O|[BI]-\S+)")
_UNSPACED_PROSE = re.compile(r"\w[。，！？]|[\u0e00-\u0e7f]{25}|[\u3040-\u9fff]{9}")
_STRUCTURED_LINE = re.compile(
    r"""\s*(?:[\w.\[\]"'-]+\s*=\s*(?:["{\[].*|\S*)\s*$  # a setting
    | [A-Z][A-Z0-9]\s\s-(?:\s|$) | [A-Z]{2,4}\s*-\s+\d+$ | %[A-Z0-9]\s  # bibliographies
    | (?:BEGIN|END):V | \\[a-zA-Z]+ | \([A-Z][A-Z$=\d-]*\s(?:\(|[^\s()]+\)) | msg(?:id|str)\s"  # LaTeX and trees
    | (?:-\s)?[a-z_]\w*\s?(?:\[\d*\])?:(?:\s\S+)?$ | Dialogue:\s\d | [{}],?$ | .*+(?:(?<=\{)|(?<=\);)))""",
    re.X,
)


def true_suffix(suffix: str, reader: str, file: Incoming) -> str:
    """The one that the file should have had. `reader` is the one that its own names."""
    if file.data.startswith((b"%PDF-", b"{\\rtf")):
        return ".pdf" if file.data.startswith(b"%") else ".rtf"
    if suffix == ".doc" and file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is in Word's old format. Save it as .docx.")
    if suffix == ".xls" and not file.data.startswith((b"\xd0\xcf\x11\xe0", b"PK", b"\x09")):  # as websites export
        return ".html" if file.text.lstrip().startswith("<") else ".csv"
    if reader not in ("plain", "vertical", "xml") and suffix not in (".tsv", ".tab"):
        return suffix
    head = file.text[:_HEAD]
    lines = [line for line in head.split("\n", 200)[: -1 if len(head) == _HEAD else None][:200] if line.strip()]
    if reader in ("plain", "delimited") and lines and _names_the_text(lines[0], file.text_column):
        return ".tsv" if "\t" in lines[0] else ".csv"
    if tabulated := _token_table(head, lines):
        return tabulated
    if reader != "plain":
        return suffix
    if opening := _OPENING.match(head):
        return f".{opening.lastgroup}"
    return STRUCTURED if suffix in _CODE else _by_lines(head, lines)


def _names_the_text(line: str, text_column: str) -> bool:
    names = [name.strip('" ').casefold() for name in re.split(r"\t" if "\t" in line else "[;,](?! )", line[:2000])]
    return len(names) > 1 and bool({text_column.casefold()} & set(names) if text_column else TEXT_NAMES & set(names))


def _token_table(head: str, lines: list[str]) -> str:
    if "\t" not in head and " O\n" not in head:
        return ""
    rows = [line for line in lines if not line.startswith("#")]
    if "# global.columns" in head or (rows and _share(_CONLLU_ROW, rows) >= 0.8):
        return ".conllu"
    tokens = [row for row in rows if not row.startswith("<")]
    is_vertical = (
        len(tokens) >= 3 and _share(_VERTICAL_ROW, tokens) >= 0.9 and not _UNSPACED_PROSE.search("\n".join(tokens))
    )
    return ".vert" if is_vertical else ""


def _by_lines(head: str, lines: list[str]) -> str:
    if tag_separator(head):
        return ".pos"
    if (element := _ELEMENT.match(head)) and head.count("</") + head.count(f"<{element[1]}") > 1:
        return ".sgml"
    for separator in "\t;,":
        if len(lines) > 1 and separator in lines[-1] + lines[len(lines) // 2] and _is_table(lines, separator):
            return ".tsv" if separator == "\t" else ".csv"
    sample = lines[:: 1 + len(lines) // 30]
    structured = len(list(filter(_STRUCTURED_LINE.match, sample)))
    return STRUCTURED if structured >= max(3, 0.6 * len(sample)) else ".txt"


def _is_table(lines: list[str], separator: str) -> bool:
    """Nearly all rows have as many cells under an evident header. Tabs need no header if no line is without them:
    numbered clauses and plays have one tab in most lines."""
    if separator != "\t" and (separator not in lines[0] or f"{separator} " in lines[0]):
        return False
    rows = (
        [line.rstrip("\t").split("\t") for line in lines]
        if separator == "\t"
        else list(csv.reader(lines, delimiter=separator))
    )
    width = Counter(map(len, rows)).most_common(1)[0][0]
    first = next(at for at, row in enumerate(rows) if len(row) == width)
    full = [row for row in rows if len(row) == width and (row[0] or width > 2)]
    if width < 2 or len(full) < max(2, 0.8 * (len(rows) - first - 1)) or first > 10:
        return False
    is_bare = separator == "\t" and min(map(len, rows)) > 1 and (width > 2 or all(row[0].isdecimal() for row in full))
    return is_bare or is_evident(full[0], full[1:])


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
