"""Our own tagger: a small neural network over a window of words. `training/` makes its weights.

A word's vector is a sum of rows of a table. The vectors of the window feed one layer of rectified units, and
that the word classes. The first layer is multiplied out once for each distinct word and place in the window,
so a word of the text costs only a few additions of rows and one small product.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from phraseweave.core.grammar.word_features import HASHED_ROWS, hashed_rows, lexicon_rows
from phraseweave.core.runtime.kernels import kernel, unordered_kernel
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

WEIGHTS = Path(__file__).with_name("weights")
WIDTH, WINDOW, UNITS = 32, 7, 128  # numbers in a word's vector; words that are seen at once; rectified units
_BLOCK = 1_000_000  # words, whose distinct ones are multiplied out together


@dataclass(frozen=True)
class Network:
    table: np.ndarray  # whole numbers: the hashed rows, and then the lexicon's
    steps: np.ndarray  # by row of the table: what one of its units is worth
    keys: np.ndarray  # the lexicon: see `lexicon_rows`
    rows: np.ndarray
    hidden: np.ndarray  # by place in the window, number of the vector, and unit
    hidden_bias: np.ndarray
    output: np.ndarray  # by class and unit
    output_bias: np.ndarray

    def tag(self, words: pa.Array, codes: np.ndarray) -> np.ndarray:
        """For each code of a running text, its code of UPOS."""
        lexical = HASHED_ROWS + lexicon_rows(words, self.keys, self.rows)
        vectors = _sum_rows(self.table, self.steps, np.c_[hashed_rows(words), lexical])
        reach, classes = WINDOW // 2, np.empty(len(codes), np.uint8)
        padded = np.pad(codes, reach, "edge")
        hidden = np.ascontiguousarray(np.hstack(list(self.hidden)))

        def tag_block(block: slice) -> None:
            local = pa.array(padded[block.start : block.stop + 2 * reach]).dictionary_encode()
            sums = np.zeros((len(local.dictionary), *self.hidden.shape[::2]), np.float32)  # NumPy's pages are larger
            _multiply_out(vectors, local.dictionary.to_numpy(), hidden, sums.reshape(len(sums), hidden.shape[1]))
            _classify(local.indices.to_numpy(), sums, self.hidden_bias, self.output, self.output_bias, classes[block])

        parallel_map(tag_block, slices(len(codes), CORES * (1 + len(codes) // (CORES * _BLOCK))), "Tagging")
        return classes


@cache
def languages() -> list[str]:
    """Those that have weights."""
    return sorted(file.stem for file in WEIGHTS.glob("*.npz"))


@cache
def load_weights(language: str) -> dict[str, np.ndarray]:
    with np.load(WEIGHTS / f"{language}.npz", allow_pickle=False) as arrays:
        return dict(arrays)


def load_network(language: str) -> Network:
    return Network(**{name: load_weights(language)[name] for name in Network.__annotations__})


@kernel
def _sum_rows(table: np.ndarray, steps: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each word, the sum of its `rows` of the table, each times its step."""
    vectors = np.zeros((len(rows), table.shape[1]), np.float32)
    for word in range(len(rows)):
        for row in rows[word]:
            for i in range(table.shape[1]):
                vectors[word, i] += steps[row] * table[row, i]
    return vectors


@unordered_kernel
def _multiply_out(vectors: np.ndarray, words: np.ndarray, hidden: np.ndarray, sums: np.ndarray) -> None:
    """Add to a row of `sums` for each of these `words` its vector times `hidden`."""
    for row in range(len(words)):
        vector, own = vectors[words[row]], sums[row]
        for i in range(0, WIDTH, 4):  # four rows in one pass
            a, b, c, d = hidden[i], hidden[i + 1], hidden[i + 2], hidden[i + 3]
            w, x, y, z = vector[i], vector[i + 1], vector[i + 2], vector[i + 3]
            for unit in range(len(own)):
                own[unit] += w * a[unit] + x * b[unit] + y * c[unit] + z * d[unit]


@unordered_kernel
def _classify(
    codes: np.ndarray, sums: np.ndarray, bias: np.ndarray, output: np.ndarray, output_bias: np.ndarray, out: np.ndarray
) -> None:
    """Fill `out` with the best class for the window that starts at each of `codes`.

    `sums` is by code, place in the window and unit. The other arrays are the network's.
    """
    units, scores = np.zeros((4, UNITS), np.float32), np.empty((len(output), 4), np.float32)
    for start in range(0, len(out), 4):  # four words share each reading of the output's weights
        for at in range(start, min(start + 4, len(out))):
            # Written out, so that the processor adds the seven rows in one pass.
            a, b, c, d = sums[codes[at], 0], sums[codes[at + 1], 1], sums[codes[at + 2], 2], sums[codes[at + 3], 3]
            e, f, g = sums[codes[at + 4], 4], sums[codes[at + 5], 5], sums[codes[at + 6], 6]
            for i in range(UNITS):
                units[at - start, i] = max(bias[i] + a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i], np.float32(0))
        for number in range(len(output)):
            w = x = y = z = output_bias[number]
            for i in range(UNITS):
                weight = output[number, i]
                w, x = w + weight * units[0, i], x + weight * units[1, i]
                y, z = y + weight * units[2, i], z + weight * units[3, i]
            scores[number, 0], scores[number, 1], scores[number, 2], scores[number, 3] = w, x, y, z
        for at in range(start, min(start + 4, len(out))):
            best, chosen = np.float32(-1e30), 0
            for number in range(len(output)):
                score = scores[number, at - start]
                best, chosen = max(best, score), number if score > best else chosen
            out[at] = chosen + 1
