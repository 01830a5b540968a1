"""One small reader a format. To add one, write `read(Incoming) -> list[Document]` and list it here."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.recognition import STRUCTURED, true_suffix
from phraseweave.core.errors import InputError

MEMORY_PER_BYTE = 13  # the whole analysis at its peak, for each byte of text


@dataclass(frozen=True)
class Format:
    name: str  # on screen
    module: str  # loaded on demand: the libraries are slow to import
    suffixes: str
    # Bytes of memory for each byte of a file: to analyse what it holds, and while it alone is read.
    to_analyse: int = MEMORY_PER_BYTE
    to_read: int = 0
    is_zipped: bool = False


TEXT = Format("Text", "plain", ".txt")
FORMATS = {
    suffix: each
    for each in [
        Format("Markdown", "markdown", ".md .markdown", to_read=15),
        Format("Word", "word", ".docx .docm", to_analyse=0, is_zipped=True),
        Format("ODT", "open_text", ".odt", to_analyse=0, is_zipped=True),
        Format("RTF", "rtf", ".rtf", to_analyse=0, to_read=12),
        Format("PDF", "pdf", ".pdf", to_analyse=0),
        Format("EPUB", "epub", ".epub", to_analyse=0, is_zipped=True),
        Format("HTML", "html", ".html .htm .xhtml", to_analyse=2, to_read=12),
        Format("SGML", "sgml", ".sgml .sgm"),
        Format("XML", "xml", ".xml .tei", to_analyse=2, to_read=12),
        Format("Translations", "translations", ".tmx .xlf .xliff .sdlxliff .mqxliff .mxliff", to_analyse=2, to_read=12),
        Format("CSV", "delimited", ".csv"),
        Format("TSV", "delimited", ".tsv .tab"),
        Format("Excel", "excel", ".xlsx .xlsm", to_read=20, is_zipped=True),
        Format("Old Excel", "excel", ".xls", to_read=20),
        Format("ODS", "open_spreadsheet", ".ods", to_read=20, is_zipped=True),
        Format("JSON", "json", ".json .jsonl .ndjson", to_analyse=4, to_read=10),
        Format("Subtitles", "subtitles", ".srt .vtt .sbv", to_analyse=6, to_read=11),
        Format("Mail", "mail", ".eml .mbox", to_analyse=2, to_read=10),
        Format("CHAT", "chat", ".cha", to_analyse=6, to_read=10),
        Format("CoNLL-U", "conllu", ".conllu .conllup .conllulex .cupt", to_analyse=6, to_read=14),
        Format("Vertical", "vertical", ".vert .vrt .conll .wlp", to_analyse=16, to_read=20),
        Format("Tagged text", "tagged", ".pos", to_analyse=28, to_read=28),
        TEXT,
    ]
    for suffix in each.suffixes.split()
}

# What `--read-as` takes: the first suffix of each format.
READ_AS = {each.suffixes.split()[0][1:]: each.name for each in reversed(FORMATS.values())}

UNREADABLE = {
    suffix: reason
    for reason, suffixes in [
        ("It is in an unusual word-processor format. Save it as .docx.", ".pages .wpd"),
        ("It is in an unusual spreadsheet format. Save it as .xlsx or .csv.", ".numbers .xlsb"),
        ("It is a presentation or an e-book. Save it as PDF or text.", ".ppt .pptx .odp .mobi .azw3"),
        ("It is in Outlook's own format. Save the messages as .eml.", ".msg .pst"),
        (
            "It is a picture. Run text recognition (OCR) on it, and load the text.",
            ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg",
        ),
        ("It is sound or video. Load a transcript or subtitles.", ".mp3 .wav .m4a .mp4 .mov .avi .mkv"),
        ("It is an archive of a kind that cannot be opened. Unpack it and load the files.", ".7z .rar .zst"),
        ("It is a project file. Open it under Corpus › Projects, or with open_project in Python.", ".phraseweave"),
    ]
    for suffix in suffixes.split()
}


def format_of(suffix: str) -> Format:
    return FORMATS.get(suffix, TEXT)


def read_file(suffix: str, file: Incoming, *, verbatim: bool) -> tuple[str, list[Document]]:
    """The file's format, by name, and its documents. `verbatim` text is taken just as it is."""
    if format_of(suffix) is TEXT and verbatim and not file.read_as:
        return "Tokenised text", [Document(file.text)]
    suffix = f".{file.read_as}" if file.read_as else true_suffix(suffix, format_of(suffix).module, file)
    if suffix == STRUCTURED:
        raise InputError(
            "It is structured data or code, in a format that Phraseweave does not know. Export its text. If it is "
            "prose after all, read it as text (--read-as txt)."
        )
    return format_of(suffix).name, _reader(format_of(suffix).module).read(file)


@cache
def _reader(module: str) -> ModuleType:
    return import_module(f"{__name__}.{module}")
