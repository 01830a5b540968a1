"""Trains the tagger's network. `core/grammar/network.py` describes it."""

import random
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from phraseweave.core.grammar.network import UNITS, WIDTH, WINDOW, Network
from phraseweave.core.grammar.running_text import running_text
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.grammar.word_features import HASHED_ROWS, hashed_rows, lexicon_rows
from training.treebanks import Sentence, as_text, as_tokens
from training.word_vectors import Lexicon

_RUNS, _RUN_LENGTH = 32, 24  # a batch is so many runs of so many words
_PASSES = 12
_DECAY = 1400  # over all the steps, so that a small treebank, which has fewer, is held in more firmly
_VECTOR_SCALE = 0.6
_RARE = 10  # a word seen this often hides its form half of the time


class _Model(nn.Module):
    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors)
        self.table = nn.Parameter(torch.zeros(HASHED_ROWS, WIDTH))  # so a row that is never seen adds nothing
        self.projection = nn.Linear(vectors.shape[1], WIDTH, bias=False)
        self.hidden = nn.Conv1d(WIDTH, UNITS, WINDOW)
        self.output = nn.Linear(UNITS, len(UPOS) - 1)

    def forward(self, hashed: torch.Tensor, lexical: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
        # A rare word often hides its form, or else new words would never be practised on.
        kept = (torch.rand(hashed.shape) > 0.25).float()
        kept[..., :2] *= (torch.rand(counts.shape) > _RARE / (_RARE + counts))[..., None]
        own = nn.functional.embedding_bag(
            hashed.flatten(0, 1), self.table, mode="sum", per_sample_weights=kept.flatten(0, 1)
        )
        lexical = lexical * (torch.rand(counts.shape) > 0.15)[..., None]
        alike = self.projection(self.vectors[lexical].sum(2) * _VECTOR_SCALE)
        words = nn.functional.dropout(own.view_as(alike) + alike, 0.1)
        units = nn.functional.dropout(self.hidden(words.transpose(1, 2)).relu(), 0.1)
        return self.output(units.transpose(1, 2))


def train_network(documents: list[list[Sentence]], language: str, lexicon: Lexicon, seed: int) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # several would add in an order of their own
    hashed, lexical, counts, classes = _examples(documents, language, lexicon, seed)
    model, updates = _Model(lexicon.vectors), _PASSES * len(classes) // (_RUNS * _RUN_LENGTH)
    optimiser = torch.optim.AdamW(model.parameters(), 0.01, weight_decay=_DECAY / updates, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, updates)
    for _ in range(updates):
        runs = torch.randint(len(classes) - _RUN_LENGTH, (_RUNS, 1)) + torch.arange(_RUN_LENGTH)
        scores = model(hashed[runs], lexical[runs], counts[runs])
        wanted = classes[runs][:, WINDOW // 2 : -(WINDOW // 2)]
        loss = nn.functional.cross_entropy(
            scores.flatten(0, 1), wanted.flatten() - 1, ignore_index=-1, label_smoothing=0.05
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        table = torch.cat([model.table, model.projection(model.vectors * _VECTOR_SCALE)]).numpy()
        steps = np.maximum(np.abs(table).max(axis=1), 1e-9) / 31  # six bits are enough, and pack smaller
        return Network(
            table=np.round(table / steps[:, None]).astype(np.int8),
            steps=steps.astype(np.float16).astype(np.float32),
            keys=lexicon.keys,
            rows=lexicon.rows,
            hidden=model.hidden.weight.permute(2, 1, 0).contiguous().numpy(),
            hidden_bias=model.state_dict()["hidden.bias"].numpy(),
            output=model.state_dict()["output.weight"].numpy(),
            output_bias=model.state_dict()["output.bias"].numpy(),
        )


def _examples(documents: list[list[Sentence]], language: str, lexicon: Lexicon, seed: int) -> list[torch.Tensor]:
    """By position, through the treebank as text, as tokens, and with some sentences cased as headings are."""
    chance = random.Random(seed)
    recased = [
        [
            [replace(each, text=recase(each.text)) for each in sentence]
            for sentence in document
            if chance.random() < 0.04
        ]
        for recase in (str.upper, str.lower, lambda text: text.capitalize() if len(text) > 3 else text)
        for document in documents
    ]
    views = [
        as_text(documents, language),
        as_tokens(documents, language),
        as_text([each for each in recased if each], language),
    ]
    columns = []
    for gold in views:
        words, codes = running_text(gold.corpus, gold.tokens)
        lexical = lexicon_rows(words, lexicon.keys, lexicon.rows)
        columns.append((hashed_rows(words)[codes], lexical[codes], np.bincount(codes)[codes], gold.classes))
    return [torch.from_numpy(np.concatenate(each)).long() for each in zip(*columns, strict=True)]
