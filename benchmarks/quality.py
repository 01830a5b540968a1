"""The reference counts, the paper's examples, term extraction on ACTER, and text entry."""

import io
import zipfile
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import analysis_of, chosen, heading, row
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.patterns import PATTERNS, link_patterns
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.queries.completion import Predictor, keypad
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision
from phraseweave.core.workspace.review import Review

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


def _members(archive: Path, folder: str = "") -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in sorted(opened.namelist()) if folder in name and name[-1] != "/"}


def _rankings(analysis: Analysis) -> dict[str, list[str]]:
    from nltk import BigramAssocMeasures, BigramCollocationFinder

    tokens = analysis.get(stages.TOKENS)
    stop, words = {"", *analysis.get(stages.LEXICON).function_words}, [tokens.words[each] for each in tokens.ids]
    finder = BigramCollocationFinder.from_words(words)
    finder.apply_word_filter(stop.__contains__)
    grams = Counter(
        tokens.join(gram)
        for n in range(2, 6)
        for gram in (words[start : start + n] for start in range(len(words) - n))
        if all(gram) and gram[0] not in stop and gram[-1] not in stop
    )
    return {
        "NLTK bigrams, log-likelihood, stop list": [
            tokens.join(each) for each, _ in finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)
        ],
        "2- to 5-grams with no function word at an edge, by frequency": [each for each, _ in grams.most_common()],
        "Phraseweave terms": analysis.get(stages.EXPRESSIONS).texts.to_pylist(),
    }


def terms(data: Path) -> None:
    scores: dict[str, dict[str, list[tuple[float, float]]]] = {}
    reviews = []
    for language, domain in ((language, domain) for language in ("en", "fr") for domain in ("corp", "equi")):
        (listing,) = _members(data / "acter.zip", f"{language}/{domain}/terms.tsv").values()
        gold = {term for line in io.StringIO(listing.decode()) if " " in (term := line.split("\t")[0].lower())}
        analysis = Analysis(from_bytes(domain, _members(data / "acter.zip", f"{language}/{domain}/texts/"))).change(
            PRESETS["terms"]
        )

        def precision(ranked: list[str], gold: set[str] = gold) -> float:
            return fmean(counted(each).lower() in gold for each in ranked)

        for name, ranked in _rankings(analysis).items():
            scores.setdefault(name, {}).setdefault(language, []).append(
                (precision(ranked[:100]), precision(ranked[: len(gold)]))
            )
        ranked = analysis.get(stages.EXPRESSIONS).texts.to_pylist()
        review = Review(
            analysis, [Decision(each, ACCEPTED if precision([each]) else REJECTED) for each in ranked[:100]]
        )
        learned = [ranked[each] for each in Listing(status="undecided", sort="learned").rows(review)[:100]]
        own = scores["Phraseweave terms"][language][-1]
        reviews.append((f"{language}, {domain}", *own, precision(ranked[100:200]), precision(learned)))
    heading("Ranking", "English P@100", "R-precision", "French P@100", "R-precision")
    for name, by_language in scores.items():
        row(name, *(f"{fmean(each):.3f}" for found in by_language.values() for each in zip(*found, strict=True)))
    heading("Corpus", "P@100", "R-precision", "Next 100, fixed ranking", "Next 100, after reviewing 100")
    for each in [*reviews, ("mean", *map(fmean, list(zip(*reviews, strict=True))[1:]))]:
        row(*each)


def text_entry(data: Path, typed_segments: int = 600, keyed_segments: int = 8000, offered: int = 3) -> None:
    """Every tenth document is held out. Taking a suggestion costs one key and brings its space."""
    files = _members(data / "eu_en_2m.zip")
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
    for part, data in chosen(__doc__, reference_counts, paper_examples, terms, text_entry):
        part(data)
