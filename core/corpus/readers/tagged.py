"""Tagged text: word_TAG or word/TAG, a sentence a line."""

from phraseweave.core.corpus.document import Document, Incoming, Word, annotated_document
from phraseweave.core.errors import InputError


def separator_of(text: str) -> str | None:
    """The character that joins nearly every word to a short tag, if there is one."""
    chunks = text[:2000].split()[:100]
    for separator in "_/":
        if text.count(separator, 0, 2000) < 3:
            continue
        pairs = [chunk.rpartition(separator) for chunk in chunks]
        tags = [tag for form, _, tag in pairs if form and 0 < len(tag) <= 12 and not tag.isdigit()]
        if len(tags) >= 0.9 * len(chunks):
            return separator
    return None


def read(file: Incoming) -> list[Document]:
    text = file.text
    separator = separator_of(text)
    if not separator:
        raise InputError("Its words are not written as word_TAG or word/TAG.")
    sentences = ([_word(chunk, separator) for chunk in line.split()] for line in text.split("\n"))
    return [annotated_document(sentences, {})]


def _word(chunk: str, separator: str) -> Word:
    form, _, tag = chunk.rpartition(separator)
    return Word(form, [""], [tag]) if form else Word(chunk, [""], ["X"])
