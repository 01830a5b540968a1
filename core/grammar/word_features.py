"""What the tagger knows of a word by itself: rows of its table of vectors, which are summed."""

import zlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

HASHED_ROWS = 32_768
# The first that matches is a word's shape.
_SHAPES = (
    r"^\pP+$",
    r"^\pN+$",
    r"^[\pN.,/-]+$",
    r"\pN",
    r"^\p{Lu}\.?$",
    r"^[^\p{Ll}]+$",
    r"^\p{Lu}.*\p{Lu}",
    r"^\p{Lu}",
    r"\p{Lu}",
)


def hashes(texts: pa.Array, salt: int = 0) -> np.ndarray:
    """The same on every machine."""
    encoded = texts.cast(pa.large_binary()).dictionary_encode()
    distinct = np.array([zlib.crc32(each, salt) for each in encoded.dictionary.to_pylist()], np.uint32)
    return distinct[encoded.indices.to_numpy()]


def hashed_rows(words: pa.Array) -> np.ndarray:
    """A row a word, and a column a feature. The first two columns are the word itself."""
    lower = pc.utf8_lower(words)
    shape = np.select([np.array(pc.match_substring_regex(words, each)) for each in _SHAPES], range(len(_SHAPES)), -1)
    shapes = pa.array(shape).cast(words.type)
    features = [
        lower,
        words,
        shapes,
        *(pc.utf8_slice_codeunits(lower, -size, 1 << 20) for size in range(1, 6)),
        *(pc.utf8_slice_codeunits(lower, 0, size) for size in (2, 4)),
        pc.replace_substring_regex(lower, r"^.*(-[^-]*)$|^.*('.*)$|^.*$", r"\1\2"),  # after a hyphen or an apostrophe
        pc.binary_join_element_wise(shapes, pc.utf8_slice_codeunits(lower, -2, 1 << 20), pa.scalar("", words.type)),
        pa.array(np.minimum(pc.utf8_length(words), 12)).cast(words.type),
    ]
    # A CRC's salt only shifts it, so the product mixes the bits before the top ones are taken.
    mixed = [hashes(each, salt) * np.uint32(2_654_435_761) >> 8 for salt, each in enumerate(features)]
    return (np.stack(mixed, axis=1) % HASHED_ROWS).astype(np.int32)


def lexicon_rows(words: pa.Array, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each word as written and in lower case, the row of the words that are used like it, or 0.

    `keys` are the hashes of the known words, in order, and `rows` are theirs.
    """
    wanted = np.stack([hashes(words), hashes(pc.utf8_lower(words))], axis=1)
    places = np.searchsorted(keys, wanted) % len(keys)
    return np.where(keys[places] == wanted, rows[places], 0).astype(np.int32)
