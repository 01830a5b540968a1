"""How near a network's answers are to the corpus, and how long each picture takes to work out and write."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import analysis_of, chosen, heading, row, seconds
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.samples import sample_source
from phraseweave.core.display.web_layout import lay_out_web
from phraseweave.core.export.graph_html import vis_data
from phraseweave.core.export.graph_svg import to_svg
from phraseweave.core.networks.subject import Subject
from phraseweave.core.queries import networks
from phraseweave.core.queries.sketch import prepare_search

QUERIES = ["as * as *", "{take} ... _NOUN", "_ADJ _NOUN", "* of the *", "_NOUN _ADP _DET _NOUN", "in * with *"]
WORDS = ["water", "take", "competent", "Member", "of"]


def _phrases(analysis: Analysis) -> list[str]:
    """Of each length from 2 to 6, the best ten and a random ten."""
    expressions, random, phrases = analysis.get(stages.EXPRESSIONS), np.random.default_rng(0), []
    for length in range(2, 7):
        rows = expressions.rows_of_length(length)
        phrases += expressions.take(np.r_[rows[:10], random.choice(rows[10:], 10, replace=False)]).texts.to_pylist()
    return phrases


def answers(data: Path) -> None:
    corpora = {name: analysis_of(data / f"{name}.zip") for name in ("eu_en_2m", "eu_pt")}
    heading("100 expressions of", "Answers", "Within five points", "Of those three or more words away", "Within five")
    for name, analysis in ({"State of the Union": Analysis(sample_source("state-of-the-union"))} | corpora).items():
        near, far = [], []
        for phrase in _phrases(analysis):
            network = networks.phrase_network(analysis, phrase)
            for place, word in enumerate(network.words):
                table = network.answers({place: word}).to_pandas().groupby("position")
                assert np.allclose(table[["corpus", "network"]].sum(), 1)
                for first in table.head(1).query("corpus >= 0.1 and word != '(other)'").itertuples():
                    (far if abs(first.position - 1 - place) > 2 else near).append(
                        abs(first.corpus - first.network) <= 0.05
                    )
        row(name, f"{len(near + far):,}", f"{np.mean(near + far):.1%}", f"{len(far):,}", f"{np.mean(far):.1%}")


def pictures(data: Path) -> None:
    analysis = analysis_of(data / "eu_en_2m.zip")
    stages.finish(analysis)
    prepare_search(analysis)
    clusters = [
        (n, each.number) for n in analysis.get(stages.LENGTHS) for each in analysis.get(stages.SUMMARIES, length=n)
    ]
    clicks = []

    def drawn(subject: Subject) -> None:
        to_svg(diagram := subject.diagram({}))
        box = next(box for box in diagram.boxes if box.bars)
        clicks.append(lambda: to_svg(subject.diagram({box.variable: box.bars[0].label})))

    def of_cluster(length: int, number: int) -> None:
        drawn(analysis.get(networks.CLUSTER_NETWORK, length=length, number=number))

    work = {
        "a phrase": [lambda each=each: drawn(networks.phrase_network(analysis, each)) for each in _phrases(analysis)],
        "a cluster": [partial(of_cluster, *each) for each in clusters],
        "a cluster's web": [
            lambda each=each: vis_data(lay_out_web(networks.cluster_web(analysis, *each))) for each in clusters
        ],
        "a word's web": [lambda each=each: vis_data(lay_out_web(networks.word_web(analysis, each))) for each in WORDS],
        "a search": [lambda each=each: drawn(networks.network_of_search(analysis, each)) for each in QUERIES],
        "fixing a word": clicks,
    }
    drawn(networks.network_of_search(analysis, "a * b|of *"))  # these load the libraries and kernels
    drawn(networks.phrase_network(analysis, "of a"))
    vis_data(lay_out_web(networks.word_web(analysis, "a")))
    heading("At 2M words", "Pictures", "Median (ms)", "Slowest (ms)")
    for name, each in work.items():
        times = [1000 * seconds(one) for one in list(each)]
        row(name, len(times), round(np.median(times)), round(max(times)))


if __name__ == "__main__":
    for part, data in chosen(__doc__, answers, pictures):
        part(data)
