"""Tagged text: word_TAG or word/TAG, a sentence a line."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.annotations import Annotated, rewritten
from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.recognition import tag_separator
from phraseweave.core.errors import InputError


def read(file: Incoming) -> list[Document]:
    if not (separator := tag_separator(file.text)):
        raise InputError("Its words are not written as word_TAG or word/TAG.")
    lines = pc.ascii_split_whitespace(pa.array(file.text.split("\n"), pa.large_string()))
    is_word = pc.not_equal(lines.flatten(), "")
    chunks = lines.flatten().filter(is_word).dictionary_encode()
    annotated = Annotated(
        forms=rewritten(chunks, lambda chunk: chunk.rpartition(separator)[0] or chunk),
        tags=rewritten(chunks, lambda chunk: chunk.rpartition(separator)[2] if separator in chunk[1:] else "X"),
        sentences=lines.value_parent_indices().filter(is_word).to_numpy(),
        documents=np.zeros(len(chunks), np.int8),
    )
    return annotated.written_out([("", {})])
