"""Trains the network that reads spans, on every language at once. `core/grammar/spans.py` describes it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import torch
from torch import nn

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.grammar.links import LINKS
from phraseweave.core.grammar.spans import (
    ANY_LANGUAGE,
    CAPITAL,
    FROM_FIRST,
    FROM_LAST,
    SLOTS,
    SpanNetwork,
    cues_of,
    possible_cues,
)
from phraseweave.core.grammar.tagsets import UPOS, are_among
from phraseweave.core.settings import LONGEST
from training.treebanks import Gold
from training.trees import reading_of

_WORDS, _ENDINGS = 90, 30  # cues in a language
_BATCH, _PASSES = 2048, 14
_DECAY = 0.7  # of what is a language's own
_ALL_UP_TO = 5  # words; longer spans are sampled
_MISTAGGED = 0.015  # on top of the tagger's own mistakes, which are few on the text that it learned from


@dataclass(frozen=True, kw_only=True)
class Design:
    outputs: int
    units: int
    verbs: int  # the commonest, which are cues too

    @property
    def rows(self) -> int:
        return len(UPOS) + 2 + _WORDS + _ENDINGS + self.verbs


SPANS = Design(outputs=4, units=48, verbs=0)
LINKED = Design(outputs=2 * LINKS - 1, units=64, verbs=100)


@dataclass(frozen=True)
class Labelled:
    gold: Gold
    classes: np.ndarray  # the tagger's
    spans: np.ndarray  # rows of a start, a length and the right output


@dataclass(frozen=True)
class _Examples:
    cues: list[str]
    classes: np.ndarray  # by span and slot; -1 where the slot is empty
    cued: np.ndarray
    lengths: np.ndarray
    readings: np.ndarray


class _Model(nn.Module):
    """The rows of the classes are a shared part plus each language's own, so small treebanks learn from large."""

    def __init__(self, languages: int, design: Design) -> None:
        super().__init__()
        self.design, rows, units = design, design.rows, design.units
        self.shared = nn.Parameter(0.1 * torch.randn(SLOTS * rows, units))
        self.own = nn.Parameter(torch.zeros(languages * SLOTS * rows, units))
        self.by_length = nn.Embedding(LONGEST + 1, units, _weight=torch.zeros(LONGEST + 1, units))
        self.output = nn.Linear(units, design.outputs)

    def rows(self) -> torch.Tensor:
        """By language, slot, row and unit."""
        shape = (SLOTS, self.design.rows, self.design.units)
        is_class = (torch.arange(self.design.rows) < len(UPOS))[:, None]
        return self.own.view(-1, *shape) + self.shared.view(shape) * is_class

    def forward(
        self, language: torch.Tensor, classes: torch.Tensor, cued: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        filled = classes >= 0
        mistaken = (classes > 0) & (torch.rand(classes.shape) < _MISTAGGED)
        classes = torch.where(mistaken, torch.randint(1, len(UPOS), classes.shape), classes.clamp(min=0))
        cued = len(UPOS) + cued * (torch.rand(cued.shape) > 0.2)
        base = (language[:, None] * SLOTS + torch.arange(SLOTS)) * self.design.rows
        units = nn.functional.embedding_bag(
            torch.cat([base + classes, base + cued], 1),
            self.rows().flatten(0, 2),
            mode="sum",
            per_sample_weights=filled.repeat(1, 2).float(),
        )
        return self.output((units + self.by_length(lengths)).relu())


def train_span_networks(treebanks: dict[str, Labelled], design: Design, seed: int) -> dict[str, SpanNetwork]:
    """By language, and one for any other."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # several would add in an order of their own
    examples = [_examples(each, design) for each in treebanks.values()]
    language = torch.cat([torch.full([len(each.lengths)], number) for number, each in enumerate(examples)])
    classes, cued, lengths, readings = (
        torch.from_numpy(np.concatenate([getattr(each, name) for each in examples]))
        for name in ("classes", "cued", "lengths", "readings")
    )
    model, updates = _Model(len(examples) + 1, design), _PASSES * len(language) // _BATCH
    groups = [
        {"params": [model.own], "weight_decay": _DECAY},
        {"params": [each for each in model.parameters() if each is not model.own], "weight_decay": 0.01},
    ]
    optimiser = torch.optim.AdamW(groups, 0.006, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, updates)
    for _ in range(updates):
        batch = torch.randint(len(language), (_BATCH,))
        is_any = torch.rand(_BATCH) < 0.1  # which has only the first two cues
        cues = torch.where(is_any[:, None] & (cued[batch] > 1), 0, cued[batch]).long()
        scores = model(torch.where(is_any, len(examples), language[batch]), classes[batch].long(), cues, lengths[batch])
        optimiser.zero_grad()
        nn.functional.cross_entropy(scores, readings[batch]).backward()
        optimiser.step()
        schedule.step()
    cue_lists = {name: each.cues for name, each in zip(treebanks, examples, strict=True)} | {
        ANY_LANGUAGE: ["", CAPITAL]
    }
    weights = {name: each.half().numpy() for name, each in model.state_dict().items()}
    return {
        name: SpanNetwork(
            cues=np.array(cues),
            rows=rows[:, : len(UPOS) + len(cues)],
            by_length=weights["by_length.weight"],
            output=weights["output.weight"],
            output_bias=weights["output.bias"],
        )
        for (name, cues), rows in zip(cue_lists.items(), model.rows().detach().half().numpy(), strict=True)
    }


def labelled_spans(gold: Gold, seed: int) -> np.ndarray:
    """With their readings."""
    tokens, spans, random = gold.tokens, [], np.random.default_rng(seed)
    starts = np.flatnonzero(tokens.ids != BOUNDARY)
    for length in range(2, LONGEST + 1):
        starts = starts[tokens.ids[starts + length - 1] != BOUNDARY]
        chosen = starts[random.random(len(starts)) < 0.6 ** (length - _ALL_UP_TO)]
        spans += [(start, length, reading_of(gold, start, length)) for start in chosen.tolist()]
    return np.array(spans)


def _examples(labelled: Labelled, design: Design) -> _Examples:
    tokens, (first, lengths, readings) = labelled.gold.tokens, labelled.spans.T
    last, cues = first + lengths - 1, _choose_cues(labelled.gold, design.verbs)
    before, after = first[:, None] + FROM_FIRST, last[:, None] + FROM_LAST
    places, filled = np.c_[before, after].clip(0), np.c_[before <= last[:, None], after >= first[:, None]]
    classes = labelled.classes.astype(np.int8)
    cued = cues_of(pa.array(tokens.spellings), cues).astype(np.uint8)[tokens.spelled]
    return _Examples(cues, np.where(filled, classes[places], -1), cued[places], lengths, readings)


def _choose_cues(gold: Gold, verbs: int) -> list[str]:
    words, _, endings = (each.take(gold.tokens.spelled) for each in possible_cues(pa.array(gold.tokens.spellings)))

    def commonest(cues: pa.Array, most: int, *classes: str) -> list[str]:
        return [cue for cue, _ in Counter(cues.filter(are_among(gold.classes, *classes)).to_pylist()).most_common(most)]

    return [
        "",
        CAPITAL,
        *commonest(words, _WORDS, "ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"),
        *commonest(endings, _ENDINGS, "VERB", "ADJ", "ADV", "NOUN"),
        *commonest(words, verbs, "VERB"),
    ]
