"""The network of a phrase, a cluster or a search, and webs of words."""

from collections.abc import Callable, Sequence

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.group import Group
from phraseweave.core.corpus.periods import Periods, field_named, step_for
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import PhraseError
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.networks.cases import Condition, word_cases
from phraseweave.core.networks.diagram import WORD_BARS, Box
from phraseweave.core.networks.learned import LearnedNetwork
from phraseweave.core.networks.model import Network
from phraseweave.core.networks.of_cluster import ClusterNetwork
from phraseweave.core.networks.of_phrase import PhraseNetwork
from phraseweave.core.networks.of_search import search_network
from phraseweave.core.networks.web import MEMBERS, Stretch, Web, member_stretches, weave
from phraseweave.core.networks.window_model import build_network
from phraseweave.core.queries.over_time import PERIODS
from phraseweave.core.queries.search import HITS, read_query
from phraseweave.core.runtime.stage import Later, Stage
from phraseweave.core.search.matching import Hits
from phraseweave.core.settings import DEFAULTS, FRAGMENT, LONGEST

_TRIED = 30  # expressions, for an example


def _of_phrase(index: Index, build: Callable[..., Network], ids: list[int], *, threshold: float) -> PhraseNetwork:
    return PhraseNetwork(index, ids, threshold, build)


def _of_cluster(
    index: Index, group: Group, build: Callable[..., Network], number: int, *, threshold: float, seed: int
) -> ClusterNetwork:
    if group.length == 1:
        raise PhraseError("Single words have no network. Draw the web of one of them, or look at its collocates.")
    rows = group.members_of(number)
    members, medoid = group.members.take(rows), rows.tolist().index(group.medoid_of(number))
    cases = word_cases(Occurrences.of_spans(members.tokens, index.find_all(members.words()).hits()[1], group.length))
    return ClusterNetwork(members, cases, medoid, seed, lambda ids: PhraseNetwork(index, ids, threshold, build))


def _of_search(hits: Hits, periods: Callable[..., Periods], typed: str, fields: list[str]) -> LearnedNetwork:
    """A field of numbers or dates has as many periods as a box has bars."""
    steps = [step_for(periods(field=field, step=1), WORD_BARS) for field in fields]
    return search_network(typed, hits, [periods(field=f, step=step) for f, step in zip(fields, steps, strict=True)])


def _example(index: Index, expressions: Expressions, build: Callable[..., Network]) -> str:
    """Of the commonest whole phrases of three or four words, one with fixed slots and a slot that is widely open."""
    rows = np.flatnonzero(np.isin(expressions.length, (3, 4)) & (expressions.kind != FRAGMENT))[:_TRIED]

    def lesson(row: int) -> tuple[bool, int, int]:
        network = PhraseNetwork(index, expressions.take([row]).words()[0].tolist(), DEFAULTS["threshold"], build)
        kinds = [Box(0, "", bars=bars).kind for bars in network.bars({})]
        return {"fixed", "open"} <= set(kinds), len(kinds), kinds.count("open")

    best = [max(rows.tolist(), key=lesson)] if len(rows) else np.flatnonzero(expressions.length > 1)[:1]
    return "".join(index.texts(expressions.spelled[best]).to_pylist())


_MODEL = Later(Stage(build_network, tokens=stages.COUNTED))
_OF_PHRASE = Stage(_of_phrase, index=stages.INDEX, build=_MODEL)
_OF_SEARCH = Stage(_of_search, hits=HITS, periods=Later(PERIODS))
CLUSTER_NETWORK = Stage(_of_cluster, index=stages.INDEX, group=stages.GROUP, build=_MODEL)
EXAMPLE_PHRASE = Stage(_example, index=stages.INDEX, expressions=stages.EXPRESSIONS, build=_MODEL)


def phrase_network(analysis: Analysis, phrase: str) -> PhraseNetwork:
    index = analysis.get(stages.INDEX)
    if "*" in phrase.split() and not index.tokens.readings("*"):
        raise PhraseError("A phrase has no open slot. Put a word in the place of *, or draw the network of a search.")
    if not 2 <= len(ids := _known(index, phrase)) <= LONGEST:
        raise PhraseError(f"A network needs from 2 to {LONGEST} words, and “{phrase}” has {len(ids)}.")
    return analysis.get(_OF_PHRASE, ids=ids)


def network_of_search(analysis: Analysis, typed: str, fields: Sequence[str] = ()) -> LearnedNetwork:
    query = read_query(analysis, typed)
    fields = list(dict.fromkeys(field_named(analysis.get(stages.CORPUS), each) for each in fields))
    return analysis.get(_OF_SEARCH, cql=query.cql, with_lemmas=query.needs_lemmas, typed=typed, fields=fields)


def word_web(analysis: Analysis, typed: str, grown: Sequence[str] = ()) -> Web:
    """Of one word, or of several."""
    index = analysis.get(stages.INDEX)
    if not (ids := _known(index, typed)):
        raise PhraseError("Type a word.")
    return _web(analysis, [], [*ids, *map(index.tokens.best_id, grown)], f"The strongest partners of “{typed}”")


def cluster_web(analysis: Analysis, length: int, number: int, grown: Sequence[str] = ()) -> Web:
    members = analysis.get(CLUSTER_NETWORK, length=length, number=number).members
    stretches, taken = member_stretches(members.take(slice(4 * MEMBERS)).words(), analysis.get(stages.LEXICON))
    if not taken:
        raise PhraseError("Its members only join a word to itself, so they make no web.")
    title = f"{taken} of the best among a cluster's {len(members):,} expressions"
    return _web(analysis, stretches, list(map(members.tokens.best_id, grown)), title)


def web_lines(analysis: Analysis, conditions: Sequence[Condition]) -> Occurrences:
    """Those that a figure of a web counts."""
    index = analysis.get(stages.INDEX)
    return index.occurrences([index.tokens.best_id(each.value) for each in conditions])


def _web(analysis: Analysis, stretches: list[Stretch], grown: list[int], title: str) -> Web:
    grown = [word for word in dict.fromkeys(grown) if word != UNKNOWN]
    index, lexicon = analysis.get(stages.INDEX), analysis.get(stages.LEXICON)
    return weave(index, lexicon, stretches, grown, analysis.settings.threshold, title)


def _known(index: Index, phrase: str) -> list[int]:
    if UNKNOWN in (ids := index.encode(phrase)):
        unknown = next(word for word in index.tokens.split(phrase) if not index.tokens.readings(word))
        raise PhraseError(f"“{unknown}” is not a word of this corpus. Check its spelling and capitals.")
    return ids
