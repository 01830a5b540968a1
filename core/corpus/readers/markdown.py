"""Markdown: the text as it would be shown, without link addresses and code blocks."""

from markdown_it import MarkdownIt

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.html import visible_text
from phraseweave.core.runtime import progress


def read(file: Incoming) -> list[Document]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.add_render_rule("fence", lambda *_: "")
    parser.block.ruler.before("table", "stop", _stop_if_cancelled)
    parser.inline.ruler.before("text", "stop", _stop_if_cancelled)
    return [Document(visible_text(parser.render(file.text)))]


def _stop_if_cancelled(*_: object) -> bool:
    """A rule that matches nothing."""
    progress.check()
    return False
