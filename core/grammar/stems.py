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
    is_inflected: np.ndarray


def find_stems(tokens: Tokens, lexicon: Lexicon) -> Stems:
    bare = [_POSSESSIVE.sub("", word) if "'" in word else word for word in tokens.caseless]
    parts = [word.split("-") for word in bare]
    counts = Counter[str]()
    for own, count, is_function in zip(parts, tokens.counts.tolist(), lexicon.is_function.tolist(), strict=True):
        for part in () if is_function else own:
            counts[part] += count
    if tokens.lemmas or tokens.mode in ("unspaced", "character"):
        base = {}
    elif tokens.language in _ENDINGS:
        base = _by_endings(counts, _ENDINGS[tokens.language], _class_shares(tokens))
    else:
        base = _by_lemma(counts, tokens.language, _class_shares(tokens))
    spelled = _by_spelling(
        counts, base, _in_capitals(tokens, lexicon), _ENDINGS.get(tokens.language, {}).get("spelling", "")
    )
    stems = {part: spelled.get(stem, stem) for part in counts for stem in [base.get(part, part)]}
    texts = ["".join([stems.get(part, part) for part in own]) or word for own, word in zip(parts, bare, strict=True)]
    is_inflected = [any(map(base.__contains__, own)) for own in parts]
    return Stems(texts, np.array(is_inflected) | (np.array(bare, object) != np.array(tokens.caseless, object)))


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


def _in_capitals(tokens: Tokens, lexicon: Lexicon) -> set[str]:
    """The words that are seldom written without a capital."""
    small = np.bincount(tokens.spelling_ids, tokens.spelling_counts * lexicon.starts_small)
    return (
        {tokens.caseless[each] for each in np.flatnonzero(10 * small < tokens.counts).tolist()}
        if tokens.language != "de"
        else set()
    )


def _by_endings(counts: Counter[str], rules: dict[str, str], shares: dict[str, tuple[float, float]]) -> dict[str, str]:
    def attested(word: str, kind: str) -> str | None:
        others = (
            word[: -len(old)] + new
            for old, new in _rewrites(rules.get(kind, "")).get(word[-1], ())
            if word.endswith(old)
        )
        return next((other for other in others if len(other) >= _SHORTEST and other in counts), None)

    def is_adjective(word: str) -> bool:
        return shares.get(word, (1, 0))[0] < 0.5

    invariable, base = set(rules["invariable"].split()), {}
    for word in filter(None, counts):
        stem = (word not in invariable and not word.endswith("ss") and attested(word, "number")) or word
        if is_adjective(stem) and (masculine := attested(stem, "gender")) and is_adjective(masculine):
            stem = masculine
        if stem != word:
            base[word] = stem
    return base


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
    lemma_of, base = partial(simplemma.lemmatize, lang=code), {}
    for word in filter(str.isalpha, counts):
        nouns, verbs = shares.get(word, (0, 0))
        written = word.title() if language == "de" and nouns > 0.5 else re.sub("σ$", "ς", word)
        if verbs < 0.5 and (lemma := lemma_of(written).casefold()) != word:
            base[word] = lemma
    return base


def _by_spelling(counts: Counter[str], base: dict[str, str], in_capitals: set[str], rules: str) -> dict[str, str]:
    """The other spelling of a stem. One that has only lost its accents joins the whole one, if it is far rarer or
    is written with capitals, which often have none."""
    stems = Counter[str]()
    for word, count in counts.items():
        stems[base.get(word, word)] += count
    accented = {unaccented(word): word for word, _ in reversed(stems.most_common()) if not word.isascii()}
    others = {
        bare: word
        for bare, word in accented.items()
        if len(bare) > 3 and stems[bare] and (bare in in_capitals or 10 * stems[bare] < stems[word])
    }
    for old, new in (rule.split(">") for rule in rules.split()):
        for word in (each for each in stems if old in each and len(each) > 5):
            if (other := word[:3] + word[3:].replace(old, new)) != word and other in stems:
                others[word] = other
    return {word: others.get(other, other) for word, other in others.items()}
