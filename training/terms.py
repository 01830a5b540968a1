"""Rebuilds core/ranking/term_weights/ from GENIA and the model-labelled candidates in training/term_labels/."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.lexicon import build_lexicon
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.counting.index import build_index
from phraseweave.core.expressions.acronyms import find_definitions
from phraseweave.core.expressions.regrouping import find_families
from phraseweave.core.grammar.stems import find_stems
from phraseweave.core.ranking.term_features import features, open_dossier
from phraseweave.core.ranking.term_model import TermModel, weights_file
from phraseweave.core.ranking.word_facts import word_facts
from phraseweave.core.settings import PRESETS
from training.term_corpora import LabelledCorpus, genia, model_labelled

_GENIA_SHARE = 1 / 3  # of the whole weight
_DOUBT = 0.25  # that a term which is seen once would be wanted in a glossary. It puts the central terms first.
_MEMBERS, _UNITS = 3, 32  # networks whose outputs are averaged, and the hidden units of each
_STEPS, _BATCH, _DECAY = 1500, 1024, 1e-3


@dataclass(frozen=True)
class Examples:
    groups: dict[str, np.ndarray]
    labels: np.ndarray
    weights: np.ndarray  # they sum to 1
    is_genia: bool


def examples_of(labelled: LabelledCorpus, *, tagged: bool) -> Examples:
    analysis = Analysis(from_bytes(labelled.name, labelled.texts)).change(
        PRESETS["terms"] | {"language": labelled.language}
    )
    tokens = analysis.get(stages.TOKENS)
    tokens = tokens if tagged else replace(tokens, classes=tokens.classes[:0])
    lexicon, index = (
        build_lexicon(tokens, function_words=()),
        build_index(tokens, max_length=analysis.settings.max_length),
    )
    families = find_families(
        index, find_stems(tokens, lexicon), find_definitions(analysis.get(stages.CORPUS), lexicon), lexicon
    )
    labels, weights = np.zeros(len(families.count) + 1), np.full(len(families.count) + 1, float(labelled.is_complete))
    for form, (is_term, weight) in labelled.labels.items():
        family = families.owner_of(index.encode(form))
        labels[family], weights[family] = max(is_term, labels[family]), weight
    rows = np.flatnonzero(weights[:-1] * families.count)
    # The head of the list matters most, and frequent candidates are few.
    weights = weights[rows] * np.log2(1 + families.count[rows])
    groups = features(open_dossier(families, rows, word_facts(families, lexicon), lexicon))
    labels = labels[rows] * (1 - _DOUBT / np.sqrt(families.count[rows]))
    return Examples(groups, labels, weights / weights.sum(), labelled.is_complete)


def train(examples: list[Examples], groups: list[str], seed: int) -> TermModel:
    inputs = np.vstack([np.hstack([each.groups[name] for name in groups]) for each in examples])
    labels = torch.tensor(np.concatenate([each.labels for each in examples]), dtype=torch.float32)
    sets = np.bincount([each.is_genia for each in examples], minlength=2)
    weights = np.concatenate(
        [
            each.weights * (_GENIA_SHARE / sets[1] if each.is_genia else (1 - _GENIA_SHARE) / sets[0])
            for each in examples
        ]
    )
    weights /= weights.sum()
    mean = np.average(inputs, axis=0, weights=weights)
    spread = np.sqrt(np.average((inputs - mean) ** 2, axis=0, weights=weights)).clip(0.2)
    standard, chance = torch.tensor((inputs - mean) / spread, dtype=torch.float32), np.random.default_rng(seed)
    torch.manual_seed(seed)
    layers = []
    for _ in range(_MEMBERS):
        hidden, output = torch.nn.Linear(len(mean), _UNITS), torch.nn.Linear(_UNITS, 1)
        network = torch.nn.Sequential(torch.nn.Dropout(0.1), hidden, torch.nn.ReLU(), output)
        optimiser = torch.optim.Adam(network.parameters(), 0.01, weight_decay=_DECAY)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
        for batch in chance.choice(len(labels), (_STEPS, _BATCH), p=weights):
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(
                network(standard[batch])[:, 0], labels[batch]
            ).backward()
            optimiser.step()
            schedule.step()
        layers.append([each.detach().numpy() for each in (hidden.weight, hidden.bias, output.weight[0], output.bias)])
    into, biases, outputs, offsets = map(np.concatenate, zip(*layers, strict=True))
    scale = 1 / (_MEMBERS * np.log(2))
    arrays = (mean, spread, into.T, biases, outputs * scale, offsets.sum() * scale)
    return TermModel(*(np.asarray(each, np.float32) for each in arrays))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.terms", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora that docs/terms.md lists")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    corpora = [*genia(options.data), *model_labelled(options.data)]
    for is_tagged in (True, False):
        found = [examples_of(each, tagged=is_tagged) for each in corpora]
        for names in (list(found[0].groups), [name for name in found[0].groups if name != "Keyness"]):
            np.savez_compressed(weights_file(names), **vars(train(found, names, options.seed)))
