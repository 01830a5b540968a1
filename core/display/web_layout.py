"""Where the words of a web go. Each island of linked words is laid out alone, and the islands are then packed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phraseweave.core.display.lettering import text_width
from phraseweave.core.networks.diagram import percent
from phraseweave.core.networks.web import Thread, Web

WORD_SIZE, LABEL_SIZE, WORD_HEIGHT = 15, 11.5, 25
_SHAPE = 1.45  # width to height
_FLATTENED = 0.55  # words are wide and low
_CLEARANCE = 5
_FILLS_THE_PICTURE = 20  # words; such an island is given the picture's shape


@dataclass(frozen=True)
class WebLayout:
    web: Web
    places: dict[str, tuple[float, float]]  # of the words' middles
    width: float
    height: float


def word_width(word: str) -> float:
    return text_width(word, WORD_SIZE) + 14


def label_of(thread: Thread) -> str:
    return f"{thread.between} {percent(thread.figure.share)}".strip()


def lay_out_web(web: Web) -> WebLayout:
    import networkx

    graph = networkx.Graph()
    graph.add_nodes_from(web.words)
    graph.add_edges_from((each.source, each.target, {"thread": each}) for each in web.threads)
    islands = [[word for word in web.words if word in each] for each in networkx.connected_components(graph)]
    drawn = [_island(graph, words) for words in islands]
    corners, width, height = _packed([size for _, size in drawn])
    places = {
        word: (round(float(x), 1), round(float(y), 1))
        for words, (points, _), corner in zip(islands, drawn, corners, strict=True)
        for word, (x, y) in zip(words, points + corner, strict=True)
    }
    return WebLayout(web, places, width, height)


def _island(graph: Any, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Its words' middles, from its top left corner, and its size."""
    import networkx

    own = networkx.Graph()
    own.add_nodes_from(range(len(words)))
    own.add_edges_from(sorted((words.index(a), words.index(b)) for a, b in graph.edges(words)))
    ends = np.array(own.edges, int).reshape(-1, 2)
    threads = [graph.edges[words[a], words[b]]["thread"] for a, b in ends]
    labels = [text_width(label_of(each), LABEL_SIZE) for each in threads]
    sizes = np.array([(word_width(word), WORD_HEIGHT) for word in words] + [(each + 24, 20) for each in labels])
    if len(words) <= 3 and len(ends) < len(words):
        points = _in_a_row(own, sizes[: len(words), 0], max(labels, default=0) + 34)
    else:
        points = _pushed_apart(_spread(own, ends), ends, sizes)
    firsts = np.array([1 if each.first == words[a] else -1 for each, (a, _) in zip(threads, ends, strict=True)])
    if firsts @ np.sign(points[ends[:, 1], 0] - points[ends[:, 0], 0]) < 0:  # most phrases should read to the right
        points[:, 0] *= -1
    low, high = (points - sizes[: len(words)] / 2).min(axis=0), (points + sizes[: len(words)] / 2).max(axis=0)
    return points - low, high - low


def _in_a_row(chain: Any, widths: np.ndarray, gap: float) -> np.ndarray:
    import networkx

    order, points = list(networkx.dfs_preorder_nodes(chain, min(chain, key=chain.degree))), np.zeros((len(widths), 2))
    points[order, 0] = np.cumsum(widths[order] + gap) - widths[order] / 2
    return points


def _spread(graph: Any, ends: np.ndarray) -> np.ndarray:
    """By Kamada and Kawai's method, lying on its long side."""
    import networkx

    for a, b, link in graph.edges(data=True):  # a hub needs room for all its spokes
        link["weight"] = 95 + 8 * max(graph.degree[a], graph.degree[b])
    points = np.array(list(networkx.kamada_kawai_layout(graph).values()))
    points *= graph.size("weight") / np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1).sum()
    points = points @ np.linalg.svd(points)[2].T
    width, height = np.ptp(points, axis=0)
    squeeze = np.clip(np.sqrt(_FLATTENED * height * _SHAPE / width), 0.7, 1) if len(points) > _FILLS_THE_PICTURE else 1
    return points * (squeeze, _FLATTENED / squeeze)


def _pushed_apart(points: np.ndarray, ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Until no word or label covers another. `sizes` are the words', and then those of the labels, which stand midway
    between their `ends`."""
    blend = np.vstack([np.eye(len(points)), np.eye(len(points))[ends].mean(axis=1)])
    needed = (sizes[:, None] + sizes) / 2 + _CLEARANCE
    nudge = np.sign(np.arange(len(sizes))[:, None] - np.arange(len(sizes)))[..., None] * 1e-3
    for _ in range(150):
        middles = blend @ points
        apart = middles[:, None] - middles + nudge
        overlap = needed - np.abs(apart)
        a, b = np.nonzero((overlap.min(axis=2) > 1) & (nudge[..., 0] != 0))
        aside = _off_the_links(points, ends, sizes[: len(points)])
        if not len(a) and not aside.any():
            break
        axis, push = overlap[a, b].argmin(axis=1), np.zeros_like(middles)
        np.add.at(push, (a, axis), np.sign(apart[a, b, axis]) * overlap[a, b, axis])
        points = points + (0.6 * blend.T @ push + aside).clip(-12, 12)
    return points


def _off_the_links(points: np.ndarray, ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each word, a step sideways from any other words' link that runs behind it."""
    along = points[ends[:, 1]] - points[ends[:, 0]]
    across = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True).clip(1e-6)
    offsets = points[:, None] - points[ends[:, 0]]
    share, side = (offsets * along).sum(axis=2) / (along**2).sum(axis=1).clip(1e-6), (offsets * across).sum(axis=2)
    is_behind = (share > 0.05) & (share < 0.95) & (np.abs(side) < sizes @ np.abs(across).T / 2)
    return 3 * (is_behind * np.where(side < 0, -1, 1)) @ across


def _packed(sizes: list[np.ndarray]) -> tuple[list[np.ndarray], float, float]:
    """The top left corner of each, and the size of the whole. The tallest go first, each to the highest free place."""
    padded = np.array(sizes) + np.array([26, 12])
    width = max(padded[:, 0].max(), np.sqrt(1.12 * _SHAPE * padded.prod(axis=1).sum()))
    skyline, corners = np.zeros(int(width / 8) + 2), [np.zeros(2)] * len(sizes)
    for number in np.argsort(-padded[:, 1], kind="stable"):
        columns = int(padded[number, 0] / 8) + 1
        floors = np.lib.stride_tricks.sliding_window_view(skyline, columns).max(axis=1)
        left = int(floors.argmin())
        corners[number], skyline[left : left + columns] = (
            np.array([8 * left, floors[left]]),
            floors[left] + padded[number, 1],
        )
    width, height = (np.array(corners) + sizes).max(axis=0).tolist()
    return corners, width, height
