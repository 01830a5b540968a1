"""Terms against the gold lists of ACTER and ACL RD-TEC, and beside JATE."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import chosen, heading, members, row, run_command, seconds
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.forms import BETWEEN_VARIANTS
from phraseweave.core.queries.terms import WORTH_READING
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision
from phraseweave.core.workspace.review import Review

_JATE_MODELS = {"en": "en_core_web_sm", "fr": "fr_core_news_md"}
_JATE = """
import json, sys, jate
from jate.api import _ALGORITHM_NAMES
found = jate.compare(sys.argv[1], algorithms=list(_ALGORITHM_NAMES), model=sys.argv[2])
print(json.dumps({name: [[t.frequency, t.string, sorted(t.surface_forms)] for t in found[name]] for name in found}))
"""


@dataclass(frozen=True)
class Gold:
    name: str
    language: str
    texts: dict[str, bytes]
    terms: set[str]

    def analysis(self, **settings: object) -> Analysis:
        return Analysis(from_bytes(self.name, self.texts)).change(PRESETS["terms"] | settings)

    def precisions(self, ranked: Iterable[str]) -> tuple[float, float]:
        """Among the first hundred forms, and among as many as the gold list has."""
        hits = [each in self.terms for each in dict.fromkeys(counted(each).lower() for each in ranked)]
        return sum(hits[:100]) / 100, sum(hits[: len(self.terms)]) / len(self.terms)

    def phrases(self) -> "Gold":
        return Gold(self.name, self.language, self.texts, {each for each in self.terms if " " in each})


def _golds(data: Path) -> Iterator[Gold]:
    folders = [("acter.zip", f"{language}/{domain}") for language in ("en", "fr") for domain in ("corp", "equi")]
    for archive, folder in [*folders, ("gold_more.zip", "rdtec")]:
        (listing,) = members(data / archive, f"{folder}/terms.tsv").values()
        terms = {counted(line.split("\t")[0]).lower() for line in listing.decode().splitlines()}
        yield Gold(folder, "fr" if "fr" in folder else "en", members(data / archive, f"{folder}/texts/"), terms)


def _families(analysis: Analysis) -> list[tuple[list[str], float]]:
    """Each one's forms and its chance, in the list's order."""
    table = Results(Review(analysis)).expressions().select(["expression", "variants", "chance"]).to_pydict()
    return [
        ([name, *filter(None, (others or "").split(BETWEEN_VARIANTS))], chance)
        for name, others, chance in zip(*table.values(), strict=True)
    ]


def all_terms(data: Path) -> None:
    heading(
        "Corpus",
        "P@100",
        "R-precision",
        "Said to be worth reading",
        "Said to be terms",
        "Are terms",
        "Of as many after them",
    )
    for gold in _golds(data):
        families = _families(gold.analysis())
        is_term = [any(counted(form).lower() in gold.terms for form in forms) for forms, _ in families]
        chances = [chance for _, chance in families if chance >= WORTH_READING]
        shares = (fmean(chances), fmean(is_term[: len(chances)]), fmean(is_term[len(chances) : 2 * len(chances)]))
        first, overall = gold.precisions(form for forms, _ in families for form in forms)
        row(
            gold.name,
            first,
            f"{overall:.3f}",
            f"{len(chances):,} of {len(families):,}",
            *(f"{each:.0%}" for each in shares),
        )


def _baselines(analysis: Analysis) -> dict[str, list[str]]:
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
    }


def phrases(data: Path) -> None:
    """With `--min-length 2`, against ACTER's terms that contain a space."""
    scores: dict[str, list[tuple[float, float]]] = {}
    reviews = []
    for gold in [each.phrases() for each in _golds(data)][:4]:
        analysis = gold.analysis(min_length=2)
        families = [forms for forms, _ in _families(analysis)]
        rankings = _baselines(analysis) | {
            "Phraseweave, citation forms": [forms[0] for forms in families],
            "Phraseweave, all forms with a space": [form for forms in families for form in forms if " " in form],
        }
        for name, ranked in rankings.items():
            scores.setdefault(name, []).append(gold.precisions(ranked))
        is_term = np.array([any(counted(form).lower() in gold.terms for form in forms) for forms in families])
        decided = [Decision(families[each][0], ACCEPTED if is_term[each] else REJECTED) for each in range(100)]
        learned = Listing(status="undecided", sort="learned").rows(Review(analysis, decided))[:100]
        reviews.append((gold.name, *(float(is_term[each].mean()) for each in (slice(100), slice(100, 200), learned))))
    heading("Ranking", "English P@100", "R-precision", "French P@100", "R-precision")
    for name, found in scores.items():
        row(name, *(f"{each:.3f}" for each in np.reshape(found, (2, 2, 2)).mean(axis=1).ravel()))
    heading("Corpus", "First 100 families", "Next 100, fixed ranking", "Next 100, after reviewing 100")
    for each in [*reviews, ("mean", *map(fmean, list(zip(*reviews, strict=True))[1:]))]:
        row(*each)


def _unpacked(texts: dict[str, bytes], folder: Path) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts.values()):
        (folder / f"{number}.txt").write_bytes(text)
    return folder


def jate_quality(data: Path) -> None:
    """Its best of every algorithm, with a minimum frequency of 1 or 2, and of its lemmas or all their forms."""
    heading("Corpus", "JATE's best R-precision", "With", "Ours", "Times as high")
    for gold in list(_golds(data))[:4]:
        with tempfile.TemporaryDirectory() as scratch:
            command = [
                sys.executable,
                "-c",
                _JATE,
                _unpacked(gold.texts, Path(scratch, "texts")),
                _JATE_MODELS[gold.language],
            ]
            found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
        best, name = max(
            (
                gold.precisions(
                    form
                    for count, lemma, forms in terms
                    if count >= least
                    for form in (forms if is_expanded else [lemma])
                )[1],
                name,
            )
            for name, terms in found.items()
            for least in (1, 2)
            for is_expanded in (False, True)
        )
        ours = gold.precisions(form for forms, _ in _families(gold.analysis()) for form in forms)[1]
        row(gold.name, f"{best:.3f}", name, f"{ours:.3f}", ours / best)


def speed(data: Path) -> None:
    heading("`analyze`", "Phrases (s)", "Terms (s)", "Ratio", "Terms' peak (GB)")
    for name in ("eu_pt", "eu_en_2m", "eu_en_20m"):
        with tempfile.TemporaryDirectory() as out:
            runs = [
                [
                    run_command("analyze", data / f"{name}.zip", "--preset", preset, "--out", Path(out, preset))
                    for preset in ("phrases", "terms")
                ]
                for _ in range(3)
            ]
        (plain, _), (terms, peak) = np.median(runs, axis=0).tolist()
        row(name, plain, terms, terms / plain, peak)


def jate_speed(data: Path) -> None:
    """On the acts cut into pieces of 50 lines: with whole ones, JATE runs out of 24 GB of memory."""
    acts = {name: text.splitlines(keepends=True) for name, text in members(data / "eu_en_2m.zip").items()}
    pieces = {
        f"{name} {start}": b"".join(lines[start : start + 50])
        for name, lines in acts.items()
        for start in range(0, len(lines), 50)
    }
    with tempfile.TemporaryDirectory() as scratch:
        texts = _unpacked(pieces, Path(scratch, "texts"))
        ours, _ = run_command("analyze", texts, "--preset", "terms", "--out", Path(scratch, "out"))
        command = [Path(sys.executable).with_name("jate"), "corpus", texts, "--output", "csv"]
        theirs = seconds(lambda: subprocess.run(command, capture_output=True, check=True))
    heading("2M words, whole process", "JATE, C-value (s)", "Ours (s)", "Times faster")
    row("eu_en_2m", theirs, ours, round(theirs / ours))


if __name__ == "__main__":
    for part, data in chosen(__doc__, all_terms, phrases, speed, jate_quality, jate_speed):
        part(data)
