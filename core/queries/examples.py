"""What a page opens on: queries and a comparison that suit the corpus in hand."""

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.periods import as_numbers, ordered_fields
from phraseweave.core.corpus.subcorpus import Condition
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.errors import InputError
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.queries.search import has_lemmas, search
from phraseweave.core.runtime.arrays import equal_rows, first_of_each
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.search.query import escaped
from phraseweave.core.search.syntax import as_typed
from phraseweave.core.settings import Entries

_SAMPLE = 300_000  # positions
_ENOUGH_HITS = 200


def _example_queries(forms: Tokens, with_lemmas: bool) -> dict[str, str]:
    """Each with what it shows. The first is a frame, if the corpus repeats one."""
    word, places, examples = forms.words[_commonest_noun(forms)], _sampled(forms), {}
    noun = as_typed(word)
    if frame := _richest_frame(forms, places):
        examples[frame] = "* is any one word"
    examples |= {noun: "a word, whatever its case", f"{as_typed(word[:4])}*": "part of a word"}
    if len(forms.classes):
        examples |= {"_ADJ|_NOUN _CCONJ _ADJ|_NOUN": "word classes; | is either"}
    if len(forms.classes) and with_lemmas:
        examples[f"_VERB ... {{{noun}}}"] = "... is up to four words, and { } any form of a lemma"
    examples[f'[word="{escaped(word)}"%c] []{{1,2}} [word=".{{8,}}"]'] = "CQL, with regular expressions"
    return examples


def _sampled(tokens: Tokens) -> np.ndarray:
    step = 1 + len(tokens.ids) // _SAMPLE
    return np.flatnonzero(tokens.ids[::step]) * step


def _commonest_noun(tokens: Tokens) -> int:
    """Or else the commonest long word, or any."""
    places = _sampled(tokens)
    ids, is_noun = tokens.ids[places], len(tokens.classes) > 0 and tokens.classes[places] == UPOS.index("NOUN")
    is_long = np.array([len(word) > 3 and word.isalpha() for word in tokens.words])[ids]
    return int(
        np.bincount(
            next(
                (each for each in (ids[is_long & is_noun], ids[is_long], ids[np.flatnonzero(is_noun)]) if len(each)),
                ids,
            )
        ).argmax()
    )


def _richest_frame(forms: Tokens, places: np.ndarray) -> str:
    """The four words, or else three, whose last but one has the most different fillers."""
    for length in (4, 3):
        grams = forms.ids[places[:, None] + np.arange(length)]
        grams = grams[grams.all(axis=1)]
        grams = grams[first_of_each(equal_rows(grams))]
        frames = equal_rows(np.delete(grams, length - 2, axis=1))
        if len(frames) and np.bincount(frames).max() > 2:
            words = [as_typed(forms.words[each]) for each in grams[np.argmax(frames == np.bincount(frames).argmax())]]
            return " ".join([*words[:-2], "*", words[-1]])
    return ""


def _meaningful_split(corpus: Corpus, *, where: Entries) -> tuple[Entries, Entries]:
    """Within the subcorpus. If that cannot be split, the second side is empty."""
    if not (halves := _halves(corpus)):
        return where, ()
    kept = [each for each in where if Condition.parse(each, corpus.fields).field != halves[0].field]
    return (*kept, str(halves[0])), (*kept, str(halves[1]))


def _halves(corpus: Corpus) -> list[Condition]:
    """The earlier half of the text and the later; or else the two largest values of a field; or else two files."""
    sizes, ordered = np.diff(corpus.offsets), ordered_fields(corpus)
    for field in ordered:
        try:
            numbers, unit = as_numbers(field, corpus.fields[field])
        except InputError:
            continue
        own = np.array([numbers.get(value, np.nan) for value in corpus.values_of(field)])
        places, place_of = np.unique(own[~np.isnan(own)], return_inverse=True)
        if len(places) > 1:
            shares = np.cumsum(np.bincount(place_of, sizes[~np.isnan(own)]))
            cut = np.abs(shares[:-1] - shares[-1] / 2).argmin()
            early = Condition.between(field, places[0], places[cut], unit)
            late = Condition.between(field, places[cut + 1], places[-1], unit)
            return [early, late]
    for field in sorted(corpus.fields, key=lambda name: (name == "file", len(corpus.fields[name]))):
        spelled = {value.casefold(): value for value in corpus.fields[field]}
        values, value_of = np.unique([value.casefold() for value in corpus.values_of(field)], return_inverse=True)
        largest = [each for each in values[np.argsort(-np.bincount(value_of, sizes), kind="stable")] if each]
        if len(largest) > 1:
            return [Condition(field, spelled[each]) for each in largest[:2]]
    return []


_QUERIES = Stage(_example_queries, forms=stages.TAGGED_FORMS)
_NOUN = Stage(_commonest_noun, tokens=stages.COUNTED)
SPLIT = Stage(_meaningful_split, corpus=stages.CORPUS)


def example_queries(analysis: Analysis) -> dict[str, str]:
    return analysis.get(_QUERIES, with_lemmas=has_lemmas(analysis))


def example_word(analysis: Analysis) -> str:
    """The commonest noun, as the list counts it."""
    tokens = analysis.get(stages.COUNTED)
    return tokens.shown[analysis.get(_NOUN)] if tokens.segments else ""


def example_pattern(analysis: Analysis) -> str:
    """A query with two open slots."""
    forms = analysis.get(stages.TAGGED_FORMS)
    if forms.language == "en" and len(search(analysis, "as * as *")) >= _ENOUGH_HITS:
        return "as * as *"
    is_tagged = len(forms.classes) and len(search(analysis, "_NOUN _ADP _NOUN"))
    return "_NOUN _ADP _NOUN" if is_tagged else f"* {as_typed(forms.words[forms.counts[1:].argmax() + 1])} *"
