"""One small reader a format. To add one, write `read(Incoming) -> list[Document]` and list it here."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from phraseweave.core.corpus.document import Document, Incoming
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


TEXT = Format("Text", "plain", ".txt")
FORMATS = {
    suffix: each
    for each in [
        Format("Markdown", "markdown", ".md .markdown", to_read=15),
        Format("Word", "word", ".docx", to_analyse=0),
        Format("PDF", "pdf", ".pdf", to_analyse=0),
        Format("HTML", "html", ".html .htm .xhtml", to_analyse=2, to_read=12),
        Format("XML", "xml", ".xml .tei", to_analyse=2, to_read=12),
        Format("CSV", "delimited", ".csv"),
        Format("TSV", "delimited", ".tsv .tab"),
        Format("Excel", "excel", ".xlsx", to_read=20),
        Format("JSON", "json", ".json .jsonl .ndjson", to_analyse=4, to_read=10),
        Format("Subtitles", "subtitles", ".srt .vtt", to_analyse=6, to_read=11),
        Format("CoNLL-U", "conllu", ".conllu", to_analyse=12, to_read=20),
        Format("Vertical", "vertical", ".vert .vrt", to_analyse=25, to_read=50),
        Format("Tagged text", "tagged", ".pos", to_analyse=60, to_read=75),
        TEXT,
    ]
    for suffix in each.suffixes.split()
}

UNREADABLE = {
    suffix: reason
    for reason, suffixes in [
        ("It is in an old or unusual word-processor format. Save it as .docx.", ".doc .rtf .odt .pages"),
        ("It is in an old or unusual spreadsheet format. Save it as .xlsx or .csv.", ".xls .ods .numbers"),
        ("It is a presentation or an e-book. Save it as PDF or text.", ".ppt .pptx .epub .mobi"),
        (
            "It is a picture. Run text recognition (OCR) on it, and load the text.",
            ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg",
        ),
        ("It is sound or video. Load a transcript or subtitles.", ".mp3 .wav .m4a .mp4 .mov .avi .mkv"),
        ("It is an archive, but not a zip. Unpack it and load the files.", ".7z .rar .tar .gz .tgz .bz2 .xz"),
        ("It is a project file. Open it under Corpus › Projects, or with open_project in Python.", ".phraseweave"),
    ]
    for suffix in suffixes.split()
}


def format_of(suffix: str) -> Format:
    return FORMATS.get(suffix, TEXT)


def read_file(suffix: str, file: Incoming, *, verbatim: bool) -> tuple[str, list[Document]]:
    """The file's format, by name, and its documents. `verbatim` text is taken just as it is."""
    if suffix == ".zip":
        raise InputError("It is not a whole zip. Download or pack it again.")
    found = format_of(suffix)
    if found is TEXT:
        if verbatim:
            return "Tokenised text", [Document(file.text)]
        found = format_of(_reader(TEXT).disguised_format(file))
    return found.name, _reader(found).read(file)


def _reader(found: Format) -> ModuleType:
    return import_module(f"{__name__}.{found.module}")
