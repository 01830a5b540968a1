"""Trains the network that reads spans, on every language at once. `core/grammar/spans.py` describes it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import torch
from torch import nn

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.grammar.layers import built_in_layers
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

_UNITS = 48
_WORDS, _ENDINGS = 90, 30  # cues in a language
_ROWS = len(UPOS) + 2 + _WORDS + _ENDINGS
_BATCH, _PASSES = 2048, 14
_DECAY = 0.7  # of what is a language's own
_ALL_UP_TO = 5  # words; longer spans are sampled
_MISTAGGED = 0.015  # on top of the tagger's own mistakes, which are few on the text that it learned from


@dataclass(frozen=True)
class _Examples:
    cues: list[str]
    classes: np.ndarray  # by span and slot; -1 where the slot is empty
    cued: np.ndarray
    lengths: np.ndarray
    readings: np.ndarray


class _Model(nn.Module):
    """The rows of the classes are a shared part plus each language's own, so small treebanks learn from large."""

    def __init__(self, languages: int) -> None:
        super().__init__()
        self.shared = nn.Parameter(0.1 * torch.randn(SLOTS * _ROWS, _UNITS))
        self.own = nn.Parameter(torch.zeros(languages * SLOTS * _ROWS, _UNITS))
        self.by_length = nn.Embedding(LONGEST + 1, _UNITS, _weight=torch.zeros(LONGEST + 1, _UNITS))
        self.output = nn.Linear(_UNITS, 4)

    def rows(self) -> torch.Tensor:
        """By language, slot, row and unit."""
        is_class = (torch.arange(_ROWS) < len(UPOS))[:, None]
        return self.own.view(-1, SLOTS, _ROWS, _UNITS) + self.shared.view(SLOTS, _ROWS, _UNITS) * is_class

    def forward(
        self, language: torch.Tensor, classes: torch.Tensor, cued: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        filled = classes >= 0
        mistaken = (classes > 0) & (torch.rand(classes.shape) < _MISTAGGED)
        classes = torch.where(mistaken, torch.randint(1, len(UPOS), classes.shape), classes.clamp(min=0))
        cued = len(UPOS) + cued * (torch.rand(cued.shape) > 0.2)
        base = (language[:, None] * SLOTS + torch.arange(SLOTS)) * _ROWS
        units = nn.functional.embedding_bag(
            torch.cat([base + classes, base + cued], 1),
            self.rows().flatten(0, 2),
            mode="sum",
            per_sample_weights=filled.repeat(1, 2).float(),
        )
        return self.output((units + self.by_length(lengths)).relu())


def train_span_networks(treebanks: dict[str, Gold], seed: int) -> dict[str, SpanNetwork]:
    """By language, and one for any other."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # several would add in an order of their own
    examples = [_examples(gold, np.random.default_rng(seed)) for gold in treebanks.values()]
    language = torch.cat([torch.full([len(each.lengths)], number) for number, each in enumerate(examples)])
    classes, cued, lengths, readings = (
        torch.from_numpy(np.concatenate([getattr(each, name) for each in examples]))
        for name in ("classes", "cued", "lengths", "readings")
    )
    model, updates = _Model(len(examples) + 1), _PASSES * len(language) // _BATCH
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


def _examples(gold: Gold, random: np.random.Generator) -> _Examples:
    tokens, spans = gold.tokens, []
    starts = np.flatnonzero(tokens.ids != BOUNDARY)
    for length in range(2, LONGEST + 1):
        starts = starts[tokens.ids[starts + length - 1] != BOUNDARY]
        chosen = starts[random.random(len(starts)) < 0.6 ** (length - _ALL_UP_TO)]
        spans += [(start, length, reading_of(gold, start, length)) for start in chosen.tolist()]
    first, lengths, readings = np.array(spans).T
    last, cues = first + lengths - 1, _choose_cues(gold)
    before, after = first[:, None] + FROM_FIRST, last[:, None] + FROM_LAST
    places, filled = np.c_[before, after].clip(0), np.c_[before <= last[:, None], after >= first[:, None]]
    classes = built_in_layers(gold.corpus, tokens).classes.astype(np.int8)
    cued = cues_of(pa.array(tokens.spellings), cues).astype(np.uint8)[tokens.spelled]
    return _Examples(cues, np.where(filled, classes[places], -1), cued[places], lengths, readings)


def _choose_cues(gold: Gold) -> list[str]:
    words, _, endings = (each.take(gold.tokens.spelled) for each in possible_cues(pa.array(gold.tokens.spellings)))

    def commonest(cues: pa.Array, most: int, *classes: str) -> list[str]:
        return [cue for cue, _ in Counter(cues.filter(are_among(gold.classes, *classes)).to_pylist()).most_common(most)]

    return [
        "",
        CAPITAL,
        *commonest(words, _WORDS, "ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"),
        *commonest(endings, _ENDINGS, "VERB", "ADJ", "ADV", "NOUN"),
    ]
