"""The reference counts, the paper's examples, and text entry."""

from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import analysis_of, chosen, heading, members, row
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.patterns import PATTERNS, link_patterns
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.queries.completion import Predictor, keypad
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import PRESETS

# The bigrams that Noncheva, Silva and Lopes (2003, section 4.2) give for each of their patterns.
PAPER_EXAMPLES = [
    "Ferro Rodrigues, Solbes Mira, Bernhard FRIEDMANN, PINTO PIZARRO, Arctic Oceans, Bahamas Bermuda, Grand Duchy, "
    "Great Britain, United Kingdom, cathode ray, megaelectron volt, prima facie, tetra acetate, photochemical "
    "oxidants, suture stapler, bituminous shale, speech therapist, explosive atmospheres, vinyl chloride, arbitral "
    "tribunal, laid down",
    "it is, must be, they are, arrange for, published in, Coliform bacteria, Milk-based beverages, Q-L relationships, "
    "Arable crops, Labrador coast, Corinth Canal, Tarapoto Process, UKAEA Windscale, READY-TO-USE PAINTS, Devon "
    "Island, Nicosia Charter, Ross Sea, whale products, vertebrate animals, verifiable criteria",
    "shall send, be elaborated, in particular, for example, World War, Ozone Layer, Wild Fauna, guide dogs, sensitive "
    "detector, telecommunications terminal, sugar beet, German Democratic, ISIC Nomenclature, bare ropes, traffic "
    "arteries, social affairs, commercial whaling",
    "as regards, at least, has been, are not, European Communities, appropriate modifications, appropriate fashion, "
    "social acceptability, social forces, social spheres, new constructions, new apparatus, national focal",
]


def reference_counts(data: Path) -> None:
    analysis = analysis_of(data / "eu_en_2m_tokens.zip", tokenizer="whitespace")
    features = analysis.get(stages.GROUP, length=2).features
    heading("Tokenised corpus", "Count")
    row(
        "tokens; repeated n-grams",
        f"{analysis.get(stages.TOKENS).size:,}; {len(analysis.get(stages.CANDIDATES).glue):,}",
    )
    row("strict, by length", "; ".join(f"{each:,}" for each in analysis.get(stages.LENGTHS).values()))
    row("relaxed", f"{len(analysis.change({'rule': 'relaxed'}).get(stages.EXPRESSIONS)):,}")
    for found in (explain(analysis, phrase) for phrase in ("laid down", "referred to in")):
        assert found.contest
        row(f"`{found.phrase}`", f"f {found.frequency:,}, glue {found.contest.phrase.glue:.6f}")
    patterns = np.bincount(link_patterns(features.forward, features.backward, 0.2)[:, 0])
    row("bigram patterns 1 to 4", "; ".join(f"{each:,}" for each in patterns))


def paper_examples(data: Path) -> None:
    analysis = analysis_of(data / "eu_en_2m.zip", **PRESETS["paper"])
    group = analysis.get(stages.GROUP, length=2)
    index, tally, rare = analysis.get(stages.INDEX), Counter[str](), []
    heading("Example", "Paper", "Frequency", "Extracted", "Forward", "Backward", "Our pattern")
    for pattern, examples in zip(PATTERNS, PAPER_EXAMPLES, strict=True):
        for phrase in examples.split(", "):
            found = explain(analysis, phrase)
            if found.frequency < 2:
                rare.append(phrase)
                continue
            forward, backward = found.frequency / index.tokens.counts[index.encode(phrase)]
            ours = PATTERNS[link_patterns(forward, backward, 0.2)]
            tally.update({"repeated": 1, "extracted": found.kept, "same": found.kept and ours == pattern})
            name = ours.name if ours == pattern else f"**{ours.name}**"
            row(
                phrase, pattern.name, f"{found.frequency:,}", "yes" if found.kept else "**no**", forward, backward, name
            )
    print(f"\n{dict(tally)}; {len(rare)} occur once or never.")
    print(
        "Smallest clusters:",
        [
            group.members.take(group.members_of(each.number)).texts.to_pylist()
            for each in analysis.get(stages.SUMMARIES, length=2)
            if each.size <= 5
        ],
    )


def text_entry(data: Path, typed_segments: int = 600, keyed_segments: int = 8000, offered: int = 3) -> None:
    """Every tenth document is held out. Taking a suggestion costs one key and brings its space."""
    files = members(data / "eu_en_2m.zip")
    held_out = {name: files.pop(name) for name in list(files)[::10]}
    index = Analysis(from_bytes("training", files)).change({"case": "fold"}).get(stages.INDEX)
    test = Analysis(from_bytes("test", held_out)).change({"case": "fold"}).get(stages.TOKENS)
    segments = [each for document in range(len(held_out)) for each in test.opening(document, 10**7)]
    chosen = np.random.default_rng(0).permutation(len(segments))[:keyed_segments]
    sample = [[word.casefold() for word in segments[each]] for each in chosen]
    heading("Model", "Keystrokes saved", "Of keystrokes", "Keypad words right", "Of words")
    models = {
        "word frequency": Predictor(index, reach=0, beam=1),
        "bigram, word by word": Predictor(index, reach=1, beam=1),
        "bigram, with our search": Predictor(index, reach=1),
        "Phraseweave": Predictor(index),
    }
    for name, predictor in models.items():
        keys, unaided, right = 0, 0, []
        for segment in sample[:typed_segments]:
            for place, word in enumerate(segment):
                before = "".join(f"{each} " for each in segment[:place])
                offers = (predictor.next_words(before + word[:typed], offered) for typed in range(len(word)))
                hits = (typed for typed, each in enumerate(offers) if word in [one.text.casefold() for one in each])
                keys, unaided = keys + 1 + next(hits, len(word)), unaided + 1 + len(word)
        for segment in sample:
            resolved = predictor.resolve([keypad(word) for word in segment], "keypad")
            right += [
                each.word.casefold() == word for each, word in zip(resolved, segment, strict=True) if word.isalpha()
            ]
        row(name, f"{1 - keys / unaided:.1%}", f"{unaided:,}", f"{fmean(right):.2%}", f"{len(right):,}")


if __name__ == "__main__":
    for part, data in chosen(__doc__, reference_counts, paper_examples, text_entry):
        part(data)
