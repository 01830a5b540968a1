"""XML: all its text, in one document or several."""

from html.entities import html5
from typing import Any

from lxml import etree

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import tei, translations
from phraseweave.core.corpus.readers.markup import attributes, local_name, parse_xml
from phraseweave.core.corpus.readers.xml_text import NOT_TEXT, document_of, has_own_text

_LONGEST_ENTITY = 200  # characters


def read(file: Incoming) -> list[Document]:
    root = parse_xml(file.text.lstrip().encode(), "utf-8")
    _expand_entities(root, file)
    if local_name(root) in ("tmx", "xliff"):
        return translations.from_tree(root, file)
    if works := [work for work in root.iter("{*}TEI", "{*}TEI.2") if work.find("{*}text") is not None]:
        return [document_of(tei.bodies(work), attributes(work) | tei.fields(work)) for work in works]
    parts = [child for child in root if local_name(child) not in ("", *NOT_TEXT)]
    are_documents = all(local_name(part) in ("doc", "document", "text", "article") for part in parts)
    parts = parts if parts and are_documents and not has_own_text(root) else [root]
    return [document_of([part], attributes(part), part.get("id", "")) for part in parts]


def _expand_entities(root: Any, file: Incoming) -> None:
    """Those that the file itself defines as a little plain text, until they have doubled it. Nothing is fetched."""
    declarations = root.getroottree().docinfo.internalDTD
    defined = {each.name: each.content for each in declarations.entities()} if declarations is not None else {}
    room, left = len(file.data) + 10_000, set()
    for entity in list(root.iter(etree.Entity)):
        text = defined.get(entity.name)
        if text is not None and len(text) <= min(room, _LONGEST_ENTITY) and "<" not in text and "&" not in text:
            room -= len(text)
            entity.addprevious(holder := etree.Comment())  # it shows nothing, and takes the entity's tail
            holder.tail = text + (entity.tail or "")
            entity.getparent().remove(entity)
        elif f"{entity.name};" not in html5:
            left.add(entity.text)
    if left:
        file.doubt(f"It uses entities that could not be expanded, such as {min(left)}. Each ends a segment.")
