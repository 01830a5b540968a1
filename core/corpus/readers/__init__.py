"""One small reader a format. To add one, write `read(Incoming) -> list[Document]` and list it here."""

from importlib import import_module
from types import ModuleType

from core.corpus.document import Document, Incoming
from core.errors import InputError

# suffix -> (name on screen, module). Modules load on demand: their libraries are slow to import.
FORMATS = {
    suffix: (name, module)
    for name, module, suffixes in [
        ("Markdown", "markdown", ".md .markdown"),
        ("Word", "word", ".docx"),
        ("PDF", "pdf", ".pdf"),
        ("HTML", "html", ".html .htm .xhtml"),
        ("XML", "xml", ".xml .tei"),
        ("CSV", "delimited", ".csv"),
        ("TSV", "delimited", ".tsv .tab"),
        ("Excel", "excel", ".xlsx"),
        ("JSON", "json", ".json .jsonl .ndjson"),
        ("Subtitles", "subtitles", ".srt .vtt"),
        ("CoNLL-U", "conllu", ".conllu"),
        ("Vertical", "vertical", ".vert .vrt"),
        ("Tagged text", "tagged", ".pos"),
        ("Text", "plain", ".txt"),
    ]
    for suffix in suffixes.split()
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
        ("It is a project file. Open it on the Projects page.", ".phraseweave"),
    ]
    for suffix in suffixes.split()
}


def read_file(suffix: str, file: Incoming, *, verbatim: bool) -> tuple[str, list[Document]]:
    """The file's format, by name, and its documents. `verbatim` text is taken just as it is."""
    if suffix == ".zip":
        raise InputError("It is not a whole zip. Download or pack it again.")
    if FORMATS.get(suffix, FORMATS[".txt"]) == FORMATS[".txt"]:
        if verbatim:
            return "Tokenised text", [Document(file.text)]
        suffix = _reader(".txt").disguised_format(file)
    return FORMATS[suffix][0], _reader(suffix).read(file)


def _reader(suffix: str) -> ModuleType:
    return import_module(f"{__name__}.{FORMATS[suffix][1]}")
