"""EPUB books: their chapters, in the order of reading."""

import posixpath
from urllib.parse import unquote

from lxml import etree

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.gutenberg import without_licence
from phraseweave.core.corpus.readers.html import visible_text
from phraseweave.core.corpus.readers.markup import BLOCK, plain_text
from phraseweave.core.corpus.readers.package import Package
from phraseweave.core.errors import InputError

_FIELDS = {"title": "title", "author": "creator", "date": "date"}
_ENCRYPTION = "META-INF/encryption.xml"


def read(file: Incoming) -> list[Document]:
    package = Package(file.data)
    index = package.tree("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book = package.tree(index)
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(item.get("href"))))
        for item in book.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    chapters = list(dict.fromkeys(paths[id] for item in book.iter("{*}itemref") if (id := item.get("idref")) in paths))
    locked = package.tree(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package.names else []
    if {unquote(each.get("URI", "")) for each in locked} & set(chapters):
        raise InputError("It is protected against copying (DRM). Load an open copy.")
    text = BLOCK.join(visible_text(_as_html(package, each)) for each in chapters)
    found = {field: book.find(f".//{{*}}metadata//{{*}}{name}") for field, name in _FIELDS.items()}
    fields = {field: plain_text(element) for field, element in found.items() if element is not None}
    return [Document(without_licence(text, file), fields)]


def _as_html(package: Package, chapter: str) -> str:
    """In XHTML `<title/>` is empty, where in HTML it would swallow the page."""
    try:
        return etree.tostring(package.tree(chapter), method="html", encoding="unicode")
    except InputError:  # e-readers forgive that too
        return Incoming(package.read(chapter)).text
