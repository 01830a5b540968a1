"""The network of a search. Its cases are the hits, and its variables their open slots and any fields."""

from collections.abc import Sequence

import numpy as np

from phraseweave.core.corpus.periods import Periods
from phraseweave.core.errors import PhraseError
from phraseweave.core.grammar.tagsets import CLASS_NAMES
from phraseweave.core.networks.cases import Cases, Variable, words_at
from phraseweave.core.networks.learned import LearnedNetwork
from phraseweave.core.search.fillers import count_fillers, open_items
from phraseweave.core.search.matching import Hits
from phraseweave.core.search.query import ANY_WORD, Item, Test

MOST_VARIABLES = 8
_NAMED_STRETCHES = 2000  # the commonest fillers of a gap; rarer ones are all (other)


def search_network(typed: str, hits: Hits, fields: Sequence[Periods]) -> LearnedNetwork:
    items, variables, titles = hits.query.items, {item: _slot(hits, item) for item in open_items(hits)}, {}
    if not len(hits):
        raise PhraseError("Nothing matches this query.")
    if not variables or len(variables) + len(fields) < 2:
        raise PhraseError("A network needs two open slots, as in “as * as *”, or one slot and a field.")
    if len(variables) + len(fields) > MOST_VARIABLES:
        raise PhraseError(f"A network can have up to {MOST_VARIABLES} open slots and fields.")
    documents = hits.occurrences.documents()
    for place, periods in enumerate(fields, len(items)):
        variables[place] = Variable(periods.field, periods.of_document[documents] + 1, ["", *periods.labels])
        titles[place] = periods.field
    about = f"Each box is an open slot of the query{' or a field of the documents' * bool(fields)}."
    boxes = titles | dict(enumerate(map(_title, items)))
    return LearnedNetwork(typed, about, boxes, Cases(hits.occurrences, variables), list(titles))


def _slot(hits: Hits, item: int) -> Variable:
    found, name = hits.occurrences.only(hits.slots_of(item)), f"slot {item + 1}"
    if found.positions.shape[1] == 1 and found.positions.all():
        return words_at(found.tokens, found.positions[:, 0], name)
    fillers = count_fillers(hits, [item])
    labels = ["", *fillers.table(slice(_NAMED_STRETCHES))["filler"].to_pylist()]
    return Variable(name, np.where(fillers.filler_of < _NAMED_STRETCHES, fillers.filler_of + 1, 0), labels)


def _title(item: Item) -> str:
    if not item.is_open:
        return item.spelling or ""
    if item.condition == ANY_WORD:
        return "any word" if item.most == 1 else "a gap"
    if isinstance(test := item.condition, Test) and test.literal and test.attribute != "word":
        return f"{{{test.literal}}}" if test.attribute == "lemma" else CLASS_NAMES.get(test.literal, test.literal)
    return test.pattern.replace(".*", "*") if isinstance(test, Test) else item.cql
