"""Which language a text is in, and the words that get special treatment in it."""

import threading
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import langcodes

from phraseweave.core.errors import InputError

NO_LANGUAGE = "und"
_SPELLING, _FUNCTION_WORDS, _NAMES = (
    tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    for name in ("languages", "function_words", "language_names")
)
_LOADING = threading.Lock()
# By the detector's code. It takes much ordinary text for these close relatives.
_DETECTED_AS = {"yue": "zh", "wuu": "zh", "ary": "ar", "arz": "ar", "no": "nb", "kik": "ki", "zxx": NO_LANGUAGE}
_TYPED_AS = {"no": "nb", "fil": "tl", "filipino": "tl", "farsi": "fa", "slovene": "sl", "mandarin": "zh"}
_DOTTED_I = str.maketrans("Iİ", "ıi")


@dataclass(frozen=True)
class Language:
    """languages.toml says what its lists mean."""

    code: str
    titles: frozenset[str]
    abbreviations: frozenset[str]
    before_numbers: frozenset[str]
    before_ordinals: frozenset[str]
    after_ordinals: frozenset[str]
    elisions: frozenset[str]
    clitics: frozenset[str]
    possessives: frozenset[str]
    links: frozenset[str]
    function_words: frozenset[str]  # with their case folded; empty where there is no list

    @property
    def has_ordinals(self) -> bool:
        return self.code in _SPELLING["ordinals"].split()


@cache
def language(code: str) -> Language:
    kinds = set(Language.__annotations__) - {"code", "function_words"}
    lists = {kind: f"{_SPELLING['any'].get(kind, '')} {_SPELLING.get(code, {}).get(kind, '')}" for kind in kinds}
    lists["function_words"] = case_folder(code)(_FUNCTION_WORDS.get(code, ""))
    return Language(code, **{kind: frozenset(words.split()) for kind, words in lists.items()})


def defining_cues(code: str) -> list[tuple[str, bool, bool]]:
    """Each with whether it follows the term, and whether it is a sure sign. The sure ones come last."""
    kinds = {
        "often_after": (True, False),
        "often_before": (False, False),
        "defining_after": (True, True),
        "defining_before": (False, True),
    }
    lists = _SPELLING.get(code, {})
    return [(cue.strip(), *kind) for name, kind in kinds.items() if name in lists for cue in lists[name].split(",")]


def case_folder(code: str) -> Callable[[str], str]:
    """In Turkish and its relatives, I is the capital of ı, and İ of i."""
    return (lambda word: word.translate(_DOTTED_I).casefold()) if code in ("tr", "az", "crh") else str.casefold


def language_code(typed: str) -> str:
    """The code for what people type: pt, pt-BR, por or Portuguese."""
    by_name = {name.casefold(): code for code, name in _NAMES.items()} | {code: code for code in _NAMES} | _TYPED_AS
    if typed.casefold() in by_name:
        return by_name[typed.casefold()]
    if langcodes.tag_is_valid(typed) and (code := langcodes.Language.get(typed).language or NO_LANGUAGE):
        return _TYPED_AS.get(code, code)
    raise InputError(f"“{typed}” names no language. Use a name, or a code such as en, pt or fr.")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def preload_detector() -> None:
    """Its model takes half a second to unpack, which can pass while files are read."""
    threading.Thread(target=detect_language, args=("a",)).start()


def detect_language(sample: str) -> str:
    if not any(map(str.isalpha, sample)):
        return NO_LANGUAGE
    with _LOADING:
        ranked = _identifier().rank(sample)
    best, probability = ranked[0]
    if probability >= 0.6 or len(sample) >= 500:
        return _DETECTED_AS.get(best, best)
    # A few words fit many languages. Prefer one whose rules are known.
    return next(code for code, _ in ranked if code in _SPELLING)


def language_names() -> dict[str, str]:
    """Code -> English name, in the order of the names."""
    return dict(sorted(_NAMES.items(), key=lambda item: item[1]))


def language_name(code: str) -> str:
    return "No language" if code == NO_LANGUAGE else _NAMES.get(code, f"Language “{code}”")
