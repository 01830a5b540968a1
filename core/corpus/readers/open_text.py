"""OpenDocument text: body, tables, frames and notes, with tracked changes accepted."""

from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import markup
from phraseweave.core.corpus.readers.markup import ASIDE, BLOCK, INLINE, RAISED, SKIP, SPACE, attributes, local_name
from phraseweave.core.corpus.readers.package import Package
from phraseweave.core.errors import InputError

_ROLES = {
    **dict.fromkeys(["p", "h", "tab", "line-break"], BLOCK),
    **dict.fromkeys(["note-body", "text-box", "custom-shape"], ASIDE),
    **dict.fromkeys(["tracked-changes", "annotation", "note-citation", "ruby-text", "hidden-text"], SKIP),
    **dict.fromkeys(["binary-data", "title", "desc", "forms", "table-of-content-source"], SKIP),
    "s": SPACE,
}


def read(file: Incoming) -> list[Document]:
    body, role = opened(file)
    return [Document(markup.running_text(body, role))]


def opened(file: Incoming) -> tuple[Any, markup.Role]:
    """The document's body, and the role of each element in it."""
    package = Package(file.data)
    if "META-INF/manifest.xml" in package.names and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise InputError("It is protected by a password. Save an open copy.")
    trees = [package.tree(name) for name in ["styles.xml"] * ("styles.xml" in package.names) + ["content.xml"]]
    styled: dict[str, str] = {}
    for properties in (each for tree in trees for each in tree.iterfind(".//{*}style/{*}text-properties")):
        look, name = attributes(properties), attributes(properties.getparent()).get("name", "")
        if look.get("display") == "none":
            styled[name] = SKIP
        elif not look.get("text-position", "0").startswith(("0", "-", "sub")):
            styled[name] = RAISED

    def role(element: Any) -> str:
        name, style = local_name(element), styled.get(attributes(element).get("style-name", ""))
        return style if style == SKIP or (style and name == "span") else _ROLES.get(name, INLINE)

    return trees[-1].find("{*}body"), role
