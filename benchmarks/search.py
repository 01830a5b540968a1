"""Twenty queries beside spaCy's Matcher on the same tagged words, a word's page, and the list of trends."""

import statistics
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import analysis_of, chosen, heading, row, seconds
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.samples import sample_source
from phraseweave.core.counting import concordance
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.queries.completion import Predictor
from phraseweave.core.queries.over_time import trend_table
from phraseweave.core.queries.search import TEXT, collocates_of, read_query, search
from phraseweave.core.queries.sketch import prepare_search, sketch
from phraseweave.core.search.collocates import Window
from phraseweave.core.search.matching import find_hits
from phraseweave.core.search.query import Item, Test

QUERIES = [
    "market", "to", "by way of derogation", "at the * of", "* shall be *", "from * to *", "implement*", "*ment",
    "*ive *s", "import|export|transit", "{apply}", "{lay} ... down", "{inform} ... _NOUN of", "_NOUN _ADP",
    "_NOUN and _NOUN", "_AUX {be} _VERB", "not only ... but", '[tag="VERB"] [tag="DET"]? [tag="ADJ"]{1,2} [tag="NOUN"]',
    '[lemma="have"] [tag="ADV"]{0,2} [word="[a-z]+e[dn]"]', '[word="if"] []{1,6} [tag="VERB" & lemma!="have"]',
]  # fmt: skip
WORDS = ["water", "take", "competent", "state", "of"]


def _time(analysis: Analysis, typed: str) -> tuple[float, int]:
    """From the typed text to all its hits, with no result cached."""

    def find() -> int:
        query = read_query(analysis, typed)
        return len(find_hits(analysis.get(TEXT, with_lemmas=query.needs_lemmas), query))

    return seconds(find, 3), find()


def _spacy_pattern(item: Item) -> list[dict[str, Any]]:
    def conditions(condition: Any, is_negated: bool = False) -> dict[str, Any]:
        if not isinstance(condition, Test):
            return {k: v for part in condition.parts for k, v in conditions(part, condition.operator == "not").items()}
        name = {"word": "LOWER" if condition.ignores_case else "ORTH", "lemma": "LEMMA", "tag": "POS"}[
            condition.attribute
        ]
        if condition.literal is None:
            return {name: {"REGEX": f"^(?:{condition.pattern})$"}}
        return {name: {"NOT_IN": [condition.literal]} if is_negated else condition.literal}

    own = conditions(item.condition) | {"IS_SPACE": False}
    return [own] * item.least + [own | {"OP": "?"}] * (item.most - item.least)


def _spacy_documents(analysis: Analysis) -> tuple[Any, list[Any]]:
    """A line break stands for each end of a segment."""
    import spacy

    forms, vocabulary = analysis.get(stages.TAGGED_FORMS), spacy.blank("en").vocab
    lemmas = np.array(analysis.get(stages.LEMMAS).lemmas.to_pylist(), object)
    words, tags = (
        np.array(["\n", *forms.spellings[1:]], object)[forms.spelled],
        np.array(["SPACE", *UPOS[1:]])[forms.classes],
    )
    parts = np.split(np.arange(len(words)), forms.document_starts[1:])
    return vocabulary, [
        spacy.tokens.Doc(vocabulary, words[each].tolist(), pos=tags[each].tolist(), lemmas=lemmas[each].tolist())
        for each in parts
    ]


def queries(data: Path) -> None:
    from spacy.matcher import Matcher

    small, large = (analysis_of(data / f"eu_en_{size}.zip") for size in ("2m", "20m"))
    heading("Once for a corpus (s)", "The first search", "The first for a lemma", "The first sketch")
    for name, analysis in {"2M": small, "20M": large}.items():
        analysis.get(stages.TAGGED_FORMS)
        row(
            name,
            *(
                seconds(partial(step, analysis, query))
                for step, query in ((search, "a"), (search, "{a}"), (sketch, "a"))
            ),
        )
    (vocabulary, documents), ratios = _spacy_documents(small), []
    heading("Query", "Hits at 2M", "Ours (ms)", "Matcher (ms)", "Times faster", "Ours at 20M (ms)")
    for typed in QUERIES:
        matcher = Matcher(vocabulary)
        matcher.add("query", [[token for item in read_query(small, typed).items for token in _spacy_pattern(item)]])
        (ours, hits), theirs = _time(small, typed), seconds(lambda each=matcher: list(map(each, documents)))
        ratios.append(theirs / ours)
        shown = typed.replace("|", "\\|")
        row(
            f"`{shown}`",
            f"{hits:,}",
            *(f"{each:,.0f}" for each in (1e3 * ours, 1e3 * theirs, ratios[-1], 1e3 * _time(large, typed)[0])),
        )
    print(f"\nThe median query is {statistics.median(ratios):.0f} times faster.")


def pages(data: Path) -> None:
    analysis, addresses = analysis_of(data / "eu_en_2m.zip"), Analysis(sample_source("state-of-the-union"))
    prepare_search(analysis)

    def page(word: str) -> None:
        concordance.lines(analysis.get(stages.CORPUS), search(analysis, word).occurrences.take(slice(110)))
        collocates_of(analysis, word, Window(), "form")
        sketch(analysis, word).table()

    page("a")  # compiles
    listed = len(addresses.get(stages.EXPRESSIONS))
    trend_table(addresses, "year", 50)
    heading("At 2M words", "Seconds")
    row(
        f"Lines, collocates and sketch: the slowest of {', '.join(WORDS)}",
        max(seconds(partial(page, word)) for word in WORDS),
    )
    predictor, expressions = Predictor(analysis.get(stages.INDEX)), analysis.get(stages.EXPRESSIONS)
    times = [
        seconds(lambda t=f"the {each} ": (predictor.next_words(t), predictor.rests(t, expressions)), 2)
        for each in WORDS
    ]
    row("Text entry: the slowest after the same words", max(times))
    for step in (1, 5):
        row(
            f"Trends of {listed:,} expressions, in steps of {step}",
            seconds(partial(trend_table, addresses, "year", step)),
        )


if __name__ == "__main__":
    for part, data in chosen(__doc__, queries, pages):
        part(data)
