"""What the forms of one word have in common: its number, gender, case, capitals, hyphens and spelling aside.

A stem need not be a word. It only has to be the same for forms that occur in this corpus.
"""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from phraseweave.core.corpus.general_use import general_shares
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.spelling import unaccented
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.grammar.tagsets import are_among

_ENDINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_POSSESSIVE = re.compile(r"(?<=\w\w)'s$|(?<=s)'$")
_SHORTEST = 3  # letters of a singular


@dataclass(frozen=True)
class Stems:
    """By id."""

    texts: list[str]
    endings: np.ndarray  # the letters by which it is inflected; 0 for a base form


def find_stems(tokens: Tokens, lexicon: Lexicon) -> Stems:
    bare = [_POSSESSIVE.sub("", word) if "'" in word else word for word in tokens.caseless]
    parts = [word.split("-") for word in bare]
    counts = Counter[str]()
    for own, count, is_function in zip(parts, tokens.counts.tolist(), lexicon.is_function.tolist(), strict=True):
        for part in () if is_function else own:
            counts[part] += count
    if tokens.lemmas or tokens.mode in ("unspaced", "character"):
        base = {}
    elif "number" in _ENDINGS.get(tokens.language, {}):
        base = _by_endings(counts, _ENDINGS[tokens.language], _class_shares(tokens), _acronyms(tokens, lexicon))
    else:
        base = _by_lemma(counts, tokens.language, _class_shares(tokens))
    spelled = _by_spelling(counts, base, _in_capitals(tokens, lexicon), tokens.language)
    stems = {part: spelled.get(stem, stem) for part in counts for stem in [base.get(part, part)]}
    texts = ["".join([stems.get(part, part) for part in own]) or word for own, word in zip(parts, bare, strict=True)]
    added = {word: max(1, len(word) - len(stem)) for word, stem in base.items()}
    return Stems(texts, np.array([sum([added.get(part, 0) for part in own]) for own in parts], np.int16))


def _class_shares(tokens: Tokens) -> dict[str, tuple[float, float]]:
    """By word: how much of it is tagged as a noun, and as a verb. Empty without word classes."""
    if not len(tokens.classes):
        return {}
    sums = [
        np.bincount(tokens.ids[are_among(tokens.classes, *each)], minlength=len(tokens.words))
        for each in (("NOUN", "PROPN"), ("VERB",))
    ]
    nouns, verbs = (each / np.maximum(tokens.counts, 1) for each in sums)
    order = np.argsort(tokens.counts, kind="stable")  # of a word's capitalisations, the commonest is written last
    return dict(
        zip(
            np.array(tokens.caseless, object)[order],
            zip(nouns[order].tolist(), verbs[order].tolist(), strict=True),
            strict=True,
        )
    )


def _acronyms(tokens: Tokens, lexicon: Lexicon) -> set[str]:
    """AIDS is no plural."""
    small = np.bincount(tokens.spelling_ids, tokens.spelling_counts * (lexicon.has_small | lexicon.is_long))
    return {
        tokens.caseless[each] for each in np.flatnonzero((2 * small < tokens.counts) & (tokens.counts > 2)).tolist()
    }


def _in_capitals(tokens: Tokens, lexicon: Lexicon) -> set[str]:
    """The words that are seldom written without a capital."""
    small = np.bincount(tokens.spelling_ids, tokens.spelling_counts * lexicon.starts_small)
    return (
        {tokens.caseless[each] for each in np.flatnonzero(10 * small < tokens.counts).tolist()}
        if tokens.language != "de"
        else set()
    )


def _by_endings(
    counts: Counter[str], rules: dict[str, str], shares: dict[str, tuple[float, float]], acronyms: set[str]
) -> dict[str, str]:
    def is_adjective(word: str) -> bool:
        return shares.get(word, (1, 0))[0] < 0.5

    invariable, base = {*rules["invariable"].split(), *acronyms}, {}
    for word in filter(None, counts):
        stem = (word not in invariable and not word.endswith("ss") and _attested(word, rules["number"], counts)) or word
        if (
            is_adjective(stem)
            and (masculine := _attested(stem, rules.get("gender", ""), counts))
            and is_adjective(masculine)
        ):
            stem = masculine
        if stem != word:
            base[word] = stem
    return base


def _attested(word: str, rules: str, counts: Counter[str]) -> str | None:
    others = (word[: -len(old)] + new for old, new in _rewrites(rules).get(word[-1], ()) if word.endswith(old))
    return next((other for other in others if len(other) >= _SHORTEST and other in counts), None)


@cache
def _rewrites(rules: str) -> dict[str, list[tuple[str, str]]]:
    """By the last letter of the ending."""
    found: dict[str, list[tuple[str, str]]] = {}
    for old, new in (rule.split(">") for rule in rules.split()):
        found.setdefault(old[-1], []).append((old, new))
    return found


def _by_lemma(counts: Counter[str], language: str, shares: dict[str, tuple[float, float]]) -> dict[str, str]:
    """Verbs stay apart, or `meeting` would join `met`."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = {"hr": "hbs", "sr": "hbs", "bs": "hbs"}.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return {}
    unknown = _ENDINGS.get(language, {}).get("unknown", "")
    lemma_of, base = partial(simplemma.lemmatize, lang=code), {}
    for word in filter(str.isalpha, counts):
        nouns, verbs = shares.get(word, (0, 0))
        written = word.title() if language == "de" and nouns > 0.5 else re.sub("σ$", "ς", word)
        if verbs < 0.5 and (lemma := lemma_of(written).casefold()) != word:
            base[word] = lemma
        elif unknown and not simplemma.is_known(written, code) and (other := _attested(word, unknown, counts)):
            base[word] = other
    return {word: base.get(stem, stem) for word, stem in base.items()}


def _by_spelling(counts: Counter[str], base: dict[str, str], in_capitals: set[str], language: str) -> dict[str, str]:
    """The other spelling of a stem. One that has only lost its accents joins the whole one, if it is no usual word or
    is written with capitals, which often have none."""
    stems = Counter[str]()
    for word, count in counts.items():
        stems[base.get(word, word)] += count
    accented = {unaccented(word): word for word, _ in reversed(stems.most_common()) if not word.isascii()}
    others = {bare: word for bare, word in accented.items() if len(bare) > 3 and bare != word and stems[bare]}
    shares = general_shares([*others, *others.values()], language) if others else None
    is_slip = [False] * len(others) if shares is None else 10 * shares[: len(others)] <= shares[len(others) :]
    others = {
        bare: word for (bare, word), slip in zip(others.items(), is_slip, strict=True) if slip or bare in in_capitals
    }
    for old, new in (rule.split(">") for rule in _ENDINGS.get(language, {}).get("spelling", "").split()):
        for word in (each for each in stems if old in each and len(each) > 4):
            if (other := word.replace(old, new)) in stems:
                others[word] = other
    return {word: others.get(other, other) for word, other in others.items()}
