"""Each expression's kind. The first rule that it meets decides, and says why. docs/kinds.md has the outline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phraseweave.core.expressions.clues import AFTER, BEFORE, Clues
from phraseweave.core.grammar.spans import NOMINAL, OTHER, VERBAL
from phraseweave.core.runtime.threads import CORES, parallel_map, slices
from phraseweave.core.settings import KINDS, Kind

Condition = Callable[[Clues], np.ndarray]
_AT_ONCE = 100_000  # expressions, to spare memory


@dataclass(frozen=True)
class Rule:
    kind: Kind
    is_met: Condition
    reason: str  # {before} and {after} are its commonest neighbours


_FOR_SINGLE_WORDS = [
    Rule("name", lambda clues: clues.shaped("P") & clues.capitalised, "It is a proper noun."),
    Rule("single word", lambda clues: clues.sets.length == 1, "It is written as one word."),
]


def deciding_rules(clues: Clues) -> tuple[Sequence[Rule], np.ndarray]:
    """The rules, and for each set the place of the one that decides."""
    for_text = _WITH_CLASSES if len(clues.tokens.classes) else _WITHOUT_CLASSES
    first, *others = rules = _FOR_LINKED_VERBS if len(clues.tokens.origins) else for_text
    places, is_word = np.zeros(len(clues.sets), np.uint8), clues.sets.length == 1
    rows = np.flatnonzero(~first.is_met(clues) & ~is_word)  # which is quick, and settles half of a large corpus
    rest = clues.take(rows)
    places[rows] = 1 + np.argmax([rule.is_met(rest) for rule in others], axis=0)
    if is_word.any():
        words = clues.take(is_word)
        places[is_word] = len(rules) + np.argmax([rule.is_met(words) for rule in _FOR_SINGLE_WORDS], axis=0)
    return [*rules, *_FOR_SINGLE_WORDS], places


def find_kinds(clues: Clues) -> np.ndarray:
    """For each set, a place in KINDS."""

    def find(rows: slice) -> np.ndarray:
        rules, places = deciding_rules(clues.take(rows))
        return np.array([KINDS.index(rule.kind) for rule in rules], np.uint8)[places]

    parts = slices(len(clues.sets), max(CORES, len(clues.sets) // _AT_ONCE))
    return np.concatenate(parallel_map(find, parts, "Telling phrases from fragments"))


# A shape is a regular expression with a letter a word:
#   N noun   P proper noun   A adjective   V verb   R adverb   F foreign   M number   K reference, as in "Annex II"
#   D determiner   O pronoun   X auxiliary   C conjunction   S subordinator   T particle ("to")   J interjection
#   I preposition   L one that links nouns ("of")
# n, p, a, v, r and f are function words of those classes ("one", "same", "not"). Without classes, W is a content
# word and w a function word.
_NOUNS = "[DOa]?[Dan]?(?:[AaNPFMKV]|[Rr][AV])*[NPF][NPFAMK]*"  # with no preposition inside
_NOUN_PHRASE = f"(?:[AN]C)?{_NOUNS}(?:[ILCD]{_NOUNS}|[ILC][MK]|CA|[Rr]A)*"
_FUNCTION = "[ILXCSDOTnpavrf]"
_CONTENT = "[NPFAVR]"
_LARGE = 1_000_000  # words
_VERB_LAST, _CAPITAL_NOUNS = ("de", "nl"), ("de",)


def _is_whole(clues: Clues) -> np.ndarray:
    """The longer it is, the surer this must be. Varied neighbours earn the benefit of the doubt."""
    needed = np.array([0, 0, 0.5, 0.6, 0.8])[np.minimum(clues.sets.length, 4)]
    return clues.whole >= np.where(clues.is_free, needed - 0.15, needed)


def _whole(shape: str, reading: int | None = None) -> Condition:
    return lambda clues: clues.shaped(shape) & _is_whole(clues) & (reading is None or clues.reading == reading)


def _is_fixed(clues: Clues) -> np.ndarray:
    """As "as well as" is, and "pelo menos"."""
    acts_as_one = _whole("[ILSRrav][ILSRraDOT]*[ILSrRa]", OTHER)(clues) & clues.shaped(f"{_FUNCTION}+|.+[ILS]")
    return (acts_as_one & clues.is_free) | (_whole("I[nar]")(clues) & (clues.sets.count >= 3))


def _is_borrowed(clues: Clues) -> np.ndarray:
    """As "bona fide" is. In a short text, any two words may happen never to part."""
    never_part = (clues.apart <= 0.05) & (clues.sets.count >= 10) & (clues.tokens.size >= _LARGE)
    return _whole("FF+")(clues) | (never_part & clues.shaped(f"{_CONTENT}{{2}}") & ~clues.capitalised)


def _is_cut(clues: Clues) -> np.ndarray:
    return clues.is_tied(BEFORE, "NPAF") | clues.is_tied(AFTER, "NPF")


def _is_binomial(clues: Clues) -> np.ndarray:
    alike = clues.shaped("[NP]C[NP]|ACA|VCV|[Rr]C[Rr]|ICI") & (clues.whole >= 0.5)
    is_set = (clues.kept_to >= 0.5) & (clues.habits.documents >= 2) & ~_is_cut(clues) & (clues.whole >= 0.3)
    return alike | (clues.shaped("[NPAaVRrIO]C[NPAaVRrIO]") & (is_set | (clues.is_free & (clues.whole >= 0.25))))


def _cuts_nouns(side: int) -> Condition:
    shape, neighbours = ("[NPAF].*", "NPAF") if side == BEFORE else (".*[NPAF]", "NPF")

    def is_met(clues: Clues) -> np.ndarray:
        is_chance = (clues.sets.length == 2) & (clues.sets.count == 2)
        return clues.is_tied(side, neighbours) & clues.shaped(shape) & (clues.reading != VERBAL) & ~is_chance

    return is_met


def _lacks_preposition(clues: Clues) -> np.ndarray:
    """As "same time" does, and "lieu of gold"."""
    is_chance = (clues.sets.length <= 3) & (clues.sets.count == 2)
    return clues.is_tied(BEFORE, "IL") & clues.shaped("N[IL].*N|[Da]?a.*") & ~clues.capitalised & ~is_chance


def _lacks_complement(clues: Clues) -> np.ndarray:
    """As "after the lapse" does. "Of" may take several forms, as in "au cours de", "du" and "des"."""
    is_term = clues.shaped("NIN") & clues.is_free  # "entry into force"
    goes_on = clues.is_tied(AFTER, "IL") | ((clues.before_link >= 0.9) & (clues.sets.count >= 3))
    return goes_on & clues.shaped("[IL]D?A?[NR]|[^IL].*IN|.+DA?N") & ~clues.capitalised & ~is_term


def _hangs_on_noun(clues: Clues) -> np.ndarray:
    return clues.shaped("L[DO]?[AaM]?[NF]A?") & (clues.after_noun >= 0.75)


def _cuts_name(clues: Clues) -> np.ndarray:
    return clues.is_tied(AFTER, "C") & clues.shaped("[NP]+[IL]D?[NP]+") & clues.capitalised


def _is_name(clues: Clues) -> np.ndarray:
    has_proper = clues.shaped("A*P.*" if clues.tokens.language in _CAPITAL_NOUNS else ".*P.*")
    is_title = ~clues.in_capitals & clues.shaped(".*[AN].*N") & (clues.tokens.language not in _CAPITAL_NOUNS)
    return clues.capitalised & (has_proper | is_title) & _whole(_NOUN_PHRASE, NOMINAL)(clues)


def _is_noun_phrase(clues: Clues) -> np.ndarray:
    with_verb = _whole("NT?V", NOMINAL)(clues) & ~(
        clues.is_tied(AFTER, "ILTD") & ~clues.is_free
    )  # "lessons learned", "right to vote"
    return with_verb | _whole(f"{_NOUN_PHRASE}|MM", NOMINAL)(clues)


def _is_prepositional(clues: Clues) -> np.ndarray:
    closed = _whole("[IL][DO]?[AaM]?[NF]A?|[IL]D?[AaRr]A?|M?Nr")(clues) & (
        (clues.sets.count >= clues.sets.length) | clues.shaped("I[Aa]N")
    )
    closed &= ~clues.shaped("L.*") | clues.is_free  # most that start with "of" hang on a noun before them
    return closed | (_whole("[IL]D?[Aa]?[NAR](?:[ILTS]|[IL]N)")(clues) & clues.is_free)


def _has_particle(clues: Clues) -> np.ndarray:
    """With an adverb between, as in "do away with", it must recur: most such adverbs are incidental."""
    governs = clues.shaped("[VAR][IL]") & clues.is_free & (clues.kept_to >= 0.3) & (clues.whole >= 0.2)
    with_adverb = _whole("[Vv][Rr][ILT]")(clues) & (clues.sets.count >= 4)
    return governs | with_adverb | _whole("[VAv][ILT]|[Vv]I[ILT]|[Vv][Rr]")(clues)


def _has_object(clues: Clues) -> np.ndarray:
    verb_last = "|[IL]?D?A?NT?V" if clues.tokens.language in _VERB_LAST else ""
    return _whole(f"[Vv][IL]?{_NOUNS}(?:L{_NOUNS})?|[Vv]D?A?N[IL]|VA{verb_last}", VERBAL)(clues)


def _is_adjectival(clues: Clues) -> np.ndarray:
    """As "free of charge" is, and "as soon as possible"."""
    return _whole("A[IL]N|I?[Rr]{0,2}[SI]A")(clues) & (clues.whole >= 0.8) & ~clues.is_tied(BEFORE, "IrS")


def _is_formula(clues: Clues) -> np.ndarray:
    is_clause = (
        _whole("[DOJNPAV].*[NPOARrV]", VERBAL)(clues) & clues.shaped("[^V].*[XVv].*|.*O.*") & ~clues.shaped(".*X.?V")
    )
    frame = _whole("OX[Rr]?[VA]|OV[IL][OV]|OXTV", VERBAL)(clues) & clues.is_free & (clues.habits.documents >= 8)
    return frame | (is_clause & (clues.alone >= 0.5) & (clues.habits.documents >= 3))


def _deserves_doubt(clues: Clues) -> np.ndarray:
    """Content words that are whole now and then, in several documents, or that seldom occur apart."""
    is_pair = clues.shaped(f"{_CONTENT}[NPFAR]")
    is_spread = (clues.habits.documents >= 2) & clues.shaped(f"{_CONTENT}[NPFAR]|[NP]L[NP]")
    is_spread |= clues.shaped("[AN]N") & ~clues.capitalised
    recurs = is_spread | (clues.is_free & (is_pair | clues.shaped("[NPAV]+[IL]?D?[NPA]?[NP]|NTV")))
    is_bound = is_pair & (clues.apart <= 0.5) & ~clues.capitalised
    stands_alone = (clues.alone >= 0.5) & clues.shaped("[NPFA][NPFAV]")
    return ~_is_cut(clues) & (
        is_bound | stands_alone | (recurs & ((clues.whole >= 0.25) | (clues.whole * clues.sets.count >= 15)))
    )


def _is_doubtful_noun(clues: Clues) -> np.ndarray:
    return _deserves_doubt(clues) & ((clues.reading == NOMINAL) | (clues.apart <= 0.2))


def _is_set_phrase(clues: Clues) -> np.ndarray:
    recurs = clues.is_free & (clues.sets.count >= 8) & (clues.whole >= 0.3)
    shaped = clues.shaped("I.*[NI]|N[IL]N|[RrC][^XVv]*[Rr]|SV|A[IL]N") & (clues.sets.length <= 4)
    stands_alone = (clues.alone >= 0.75) & (clues.habits.documents >= 2) & clues.shaped("[ITD].{0,2}[VAI]|OXTV")
    governs = clues.shaped("R[IL]") & (clues.kept_to >= 0.5)  # "conformément à"
    is_frame = clues.is_free & (clues.sets.count >= 30) & (governs | clues.shaped("INT|[RrI][Rr][SI]"))  # "in order to"
    return (
        is_frame
        | (recurs & shaped)
        | (stands_alone & (clues.whole >= 0.85))
        | (_deserves_doubt(clues) & (clues.reading == OTHER))
    )


def _in_passage(shortest: int) -> Rule:
    return Rule(
        "fragment",
        lambda clues: (clues.sets.length >= shortest) & (clues.passage >= 5) & (~clues.capitalised | clues.in_capitals),
        "It occurs only inside one repeated passage.",
    )


_ALWAYS_AFTER = "It nearly always comes after “{before}”, which belongs to it."
_ALWAYS_BEFORE = "It is nearly always followed by “{after}”, which belongs to it."
_ONLY_FUNCTION = "It is made of grammatical words alone."
_WITH_CLASSES = (
    _in_passage(4),
    Rule("locution", _is_fixed, "Its words act as one conjunction, preposition or adverb."),
    Rule("binomial", _is_binomial, "It joins two words by a conjunction."),
    Rule("grammar", lambda clues: clues.shaped(f"{_FUNCTION}{{2}}|X+[Tr]?X*v?"), _ONLY_FUNCTION),
    Rule("grammar", _whole("X+[TRr]?X*[Vv]|T[XR]?[Vv]", VERBAL), "It is a form of a verb, with its auxiliaries."),
    Rule("fragment", _cuts_nouns(BEFORE), _ALWAYS_AFTER),
    Rule("fragment", _cuts_nouns(AFTER), _ALWAYS_BEFORE),
    Rule("fragment", _cuts_name, _ALWAYS_BEFORE),
    Rule("name", _is_name, "It is a noun phrase that is written with capitals."),
    Rule("fragment", _lacks_preposition, _ALWAYS_AFTER),
    Rule("fragment", _lacks_complement, "It nearly always goes on with a preposition, most often “{after}”."),
    Rule("binomial", _whole("A?NCA?N|NA?CNA?|DNCDN"), "It joins two noun phrases by a conjunction."),
    Rule("locution", _is_borrowed, "Its words are foreign, or occur nowhere else, as those of a borrowed phrase do."),
    Rule("fragment", _hangs_on_noun, "It mostly completes a noun before it, as “of the article” does."),
    Rule("locution", _is_prepositional, "It is a short phrase built on a preposition or an adverb."),
    Rule("noun phrase", _is_noun_phrase, "It is a noun with its modifiers."),
    Rule(
        "verb + particle",
        _has_particle,
        "It is a verb or an adjective, with its particle or preposition.",
    ),
    Rule("verb + noun", _has_object, "It is a verb with its complement."),
    Rule("formula", _is_formula, "It is a clause that stands as it is in several documents."),
    Rule("locution", _whole("R[AVRr]|r[AR]"), "It is an adverb with the word that it modifies."),
    Rule("locution", _is_adjectival, "It is a short phrase built on an adjective."),
    Rule("noun phrase", _is_doubtful_noun, "Its words hold together well enough to have the benefit of the doubt."),
    Rule("locution", _is_set_phrase, "It recurs as a set phrase, and has the benefit of the doubt."),
    Rule(
        "fragment", lambda clues: ~_is_whole(clues), "Where it stands, some of its words belong with words outside it."
    ),
    Rule("fragment", lambda clues: clues.shaped(".*"), "Its word classes make no complete phrase of any kind."),
)
_FOR_LINKED_VERBS = (
    Rule("verb + noun", lambda clues: clues.shaped("[Vv].?[NnK]"), "It is a verb with the noun that hangs on it."),
    Rule("verb + particle", lambda clues: clues.shaped("[Vv]."), "It is a verb with its particle."),
    Rule("fragment", lambda clues: clues.shaped(".*"), "It is a prepositional phrase without its verb."),
)
_WITHOUT_CLASSES = (
    _in_passage(3),
    Rule("grammar", lambda clues: clues.shaped("w{2,3}"), _ONLY_FUNCTION),
    Rule("fragment", lambda clues: clues.is_tied(BEFORE, "W"), _ALWAYS_AFTER),
    Rule("fragment", lambda clues: clues.is_tied(AFTER, "W"), _ALWAYS_BEFORE),
    Rule(
        "locution",
        lambda clues: clues.shaped("w+Ww?") & clues.is_free & (clues.kept_to >= 0.4),
        "Its content word is mostly found with these function words, among varied neighbours.",
    ),
    Rule("fragment", lambda clues: clues.shaped("w.*|.*w"), "It has a function word at one end."),
    Rule("fragment", lambda clues: clues.shaped("K.*|.*www.*"), "It starts with a number, or spans several phrases."),
    Rule("name", lambda clues: clues.capitalised, "Its content words are written with capitals."),
    Rule(
        "fragment",
        lambda clues: (clues.sets.length > 4) & ~clues.is_free,
        "It is long, and its neighbours vary little.",
    ),
    Rule(
        "noun phrase",
        lambda clues: clues.shaped(".*"),
        "It has content words at both ends. This language has no tagger, so the kind is only the likeliest.",
    ),
)
