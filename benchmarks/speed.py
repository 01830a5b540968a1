"""Speed and memory, through the command line and the browser, beside Colibri Core and kmedoids."""

import itertools
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np

from benchmarks import browser
from benchmarks.common import analysis_of, chosen, heading, row, run_command, seconds
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.clustering import form_clusters
from phraseweave.core.clusters.coordinates import scale
from phraseweave.core.clusters.points import prepare_points
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.queries.corpus_tables import word_table
from tests.corpus.fixtures import PARAGRAPHS, WRITERS, written

_COLIBRI = """
import colibricore, sys, time
start = time.perf_counter()
encoder = colibricore.ClassEncoder()
encoder.build(sys.argv[1])
encoder.encodefile(sys.argv[1], sys.argv[1] + ".dat")
options = colibricore.PatternModelOptions(mintokens=2, maxlength=8)
colibricore.UnindexedPatternModel().train(sys.argv[1] + ".dat", options)
print(time.perf_counter() - start)
"""


def _colibri(corpus: Path, scratch: Path) -> float:
    """It is given text that is already tokenised, and only counts."""
    tokens, file = analysis_of(corpus).get(stages.TOKENS), scratch / "tokens.txt"
    pieces = np.array(["\n", *(f"{word} " for word in tokens.words[1:])], object)
    file.write_text("".join(pieces[tokens.ids[1:]]).replace(" \n", "\n"), encoding="utf-8")
    return float(
        subprocess.run([sys.executable, "-c", _COLIBRI, file], capture_output=True, check=True).stdout.split()[-1]
    )


def extraction(data: Path, scratch: Path) -> None:
    stages.finish(analysis_of(data / "eu_pt.zip"))  # compiles the kernels and loads the libraries
    heading(
        "Corpus",
        "Colibri counts (s)",
        "Scored candidates (s)",
        "Times faster",
        "`analyze` (s)",
        "Times faster",
        "Peak (GB)",
    )
    for name, repeats in {"eu_pt": 3, "eu_en_2m": 3, "eu_en_20m": 1}.items():
        corpus = data / f"{name}.zip"
        scoring = seconds(lambda corpus=corpus: analysis_of(corpus).get(stages.CANDIDATES), repeats)
        runs = [run_command("analyze", corpus, "--out", scratch / f"{name}-{each}") for each in range(3)]
        whole, peak = sorted(runs)[1]
        peer = _colibri(corpus, scratch)
        row(name, peer, scoring, f"{peer / scoring:.1f}", whole, f"{peer / whole:.1f}", peak)
    tiny = [run_command("analyze", FOLDER / "harbour_en.txt", "--out", scratch / "tiny") for _ in range(5)]
    row("a file of 300 words", "", "", "", sorted(tiny)[2][0], "", sorted(tiny)[2][1])


def exports(data: Path, scratch: Path) -> None:
    heading("`analyze` on 2M words", "`phrases` (s)", "Peak (GB)", "`terms` (s)", "Peak (GB)")
    for format in ("csv", "xlsx", "tbx"):
        arguments = ("analyze", data / "eu_en_2m.zip", "--out", scratch / format, "--format", format, "--preset")
        row(f"`--format {format}`", *run_command(*arguments, "phrases"), *run_command(*arguments, "terms"))


def pam(data: Path, _: Path) -> None:
    import kmedoids
    from scipy.spatial.distance import cdist

    features = (
        analysis_of(data / "eu_en_2m_tokens.zip", tokenizer="whitespace").get(stages.GROUP, length=2).features.matrix()
    )
    heading(
        f"{len(features):,} bigrams",
        "k",
        "fasterpam with its matrix (s)",
        "Its loss",
        "Ours (s)",
        "Times faster",
        "Our loss",
    )
    for scaling, k in itertools.product(("range", "standard"), (5, 12, 30, 60)):
        scaled, results = scale(features, features, scaling), []
        peer = seconds(
            lambda s=scaled, k=k, out=results: out.append(kmedoids.fasterpam(cdist(s, s), k, random_state=0).loss)
        )
        ours = seconds(
            lambda s=scaling, k=k, out=results: out.append(
                form_clusters(prepare_points(scale(features, features, s), seed=0), k, seed=0).distances.sum()
            ),
            3,
        )
        row(scaling, k, peer, f"{results[0]:,.1f}", ours, f"{peer / ours:.0f}", f"{results[1] / results[0] - 1:+.2%}")


def readers(_: Path, __: Path) -> None:
    heading("Format", "60,000 words (s)", "600,000 words (s)", "Ratio")
    for suffix in WRITERS:
        times = []
        for copies in (1, 200, 2000):  # the first only loads the library
            paragraphs = [
                each.replace("the", f"the{'abcdefghij'[copy % 10]}", 1) for copy in range(copies) for each in PARAGRAPHS
            ]
            source = from_bytes("", {f"a.{suffix}": written(suffix, paragraphs)})
            times.append(seconds(lambda source=source: Analysis(source).get(stages.CORPUS), 3 if copies < 2000 else 1))
        row(suffix, f"{times[1]:.3f}", f"{times[2]:.3f}", f"{times[2] / times[1]:.1f}")


def annotated(data: Path, scratch: Path) -> None:
    """The same 2M words in each form."""
    words = word_table(analysis_of(data / "eu_en_2m.zip")).to_pandas()
    words["number"] = (words.groupby("segment").cumcount() + 1).astype(str)
    tab = "\t"
    rows = {
        "conllu": words.number
        + tab
        + words.form
        + tab
        + words.lemma
        + tab
        + words.tag
        + "\t_\tNumber=Sing\t1\tdep\t_\t_",
        "vert": words.form + tab + words.tag + tab + words.lemma,
        "pos": words.form + "_" + words.tag,
        "txt": words.form,
    }
    segments = {suffix: each.groupby(words.segment).agg(list) for suffix, each in rows.items()}
    texts = {
        "conllu": "".join("# sent_id = x\n" + "\n".join(each) + "\n\n" for each in segments["conllu"]),
        "vert": "".join("<s>\n" + "\n".join(each) + "\n</s>\n" for each in segments["vert"]),
        **{suffix: "\n".join(map(" ".join, segments[suffix])) for suffix in ("pos", "txt")},
    }
    for suffix, text in texts.items():
        (scratch / f"all.{suffix}").write_text(text, encoding="utf-8")
    (scratch / "small").mkdir()
    for number, part in enumerate(np.array_split(np.array(texts["txt"].split("\n"), object), 30_000)):
        (scratch / "small" / f"{number}.txt").write_text("\n".join(part), encoding="utf-8")
    heading("2M words as", "Read (words a second)", "`analyze` (s)", "Against plain text", "Peak (GB)")
    names = {"all.txt": "plain text", "all.conllu": "CoNLL-U", "all.vert": "vertical", "all.pos": "tagged text"}
    plain = 0.0
    for name, label in (names | {"small": "30,000 files"}).items():
        reading = seconds(lambda name=name: analysis_of(scratch / name).get(stages.CORPUS), 3)
        whole, peak = sorted(run_command("analyze", scratch / name, "--out", scratch / "out") for _ in range(3))[1]
        row(label, f"{len(words) / reading / 1e6:.1f}M", whole, f"{whole / (plain := plain or whole):.1f}", peak)


def awkward(data: Path, scratch: Path) -> None:
    prose = analysis_of(data / "eu_en_20m.zip").get(stages.CORPUS).excerpt(0, 100_000_000)
    passage = " ".join(PARAGRAPHS) * 3
    cases = {
        "one word a million times": lambda share: {"a.txt": "tax " * (1_000_000 // share)},
        "2M words with no punctuation": lambda share: {"a.txt": re.sub(r"\W+", " ", prose[: 13_000_000 // share])},
        "a passage 1,000 times": lambda share: {"a.txt": f"{passage}\n" * (1000 // share)},
        "100,000 tiny files": lambda share: {
            f"{n}.txt": prose[100 * n : 100 * n + 100] for n in range(100_000 // share)
        },
        "a 100 MB line": lambda share: {"a.txt": prose[: len(prose) // share].replace("\n", " ")},
    }
    heading("`analyze` on", "A tenth of it (s)", "All (s)", "Peak (GB)")
    for name, make in cases.items():
        results = []
        for share in (10, 1):
            with zipfile.ZipFile(scratch / "awkward.zip", "w") as archive:
                for file, text in make(share).items():
                    archive.writestr(file, text)
            results.append(run_command("analyze", scratch / "awkward.zip", "--out", scratch / "out"))
        row(name, results[0][0], *results[1])


def hundred_million(data: Path, scratch: Path) -> None:
    """Five copies of the 20M corpus, each with its letters shifted along the alphabet."""
    folder, letters = scratch / "eu_en_100m", b"abcdefghijklmnopqrstuvwxyz"
    folder.mkdir()
    with zipfile.ZipFile(data / "eu_en_20m.zip") as archive:
        for copy, (number, name) in itertools.product(range(5), enumerate(archive.namelist())):
            shifted = letters[copy:] + letters[:copy]
            table = bytes.maketrans(letters + letters.upper(), shifted + shifted.upper())
            (folder / f"{copy}-{number}.txt").write_bytes(archive.read(name).translate(table))
    heading("100M words", "Seconds", "Peak (GB)")
    row("`analyze`", *run_command("analyze", folder, "--out", scratch / "out", "--language", "en"))
    browser.interactions([folder], scratch, "&language=en")  # which the shifted letters hide


def dashboard(data: Path, scratch: Path) -> None:
    browser.interactions([data / f"{name}.zip" for name in ("eu_pt", "eu_en_2m", "eu_en_20m")], scratch)


def launch(_: Path, scratch: Path) -> None:
    browser.launch(scratch)


def classroom(data: Path, scratch: Path) -> None:
    from benchmarks.classroom import simulate

    simulate(data / "eu_en_2m.zip", scratch)


if __name__ == "__main__":
    parts = (extraction, exports, pam, readers, annotated, awkward, launch, dashboard, classroom, hundred_million)
    for part, data in chosen(__doc__, *parts):
        with tempfile.TemporaryDirectory() as temporary:
            part(data, Path(temporary))
