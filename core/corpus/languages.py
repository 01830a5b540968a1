"""Which language a text is in, and the words that get special treatment in it."""

import threading
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import langcodes
import stop_words

from phraseweave.core.errors import InputError

_KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_LOADING = threading.Lock()
_LISTED_AS = {"yue": "zh", "wuu": "zh", "no": "nb", "ary": "ar", "arz": "ar"}


@dataclass(frozen=True)
class Language:
    code: str
    titles: frozenset[str]
    abbreviations: frozenset[str]
    before_numbers: frozenset[str]
    elisions: frozenset[str]
    links: frozenset[str]
    function_words: frozenset[str]  # empty where there is no list


@cache
def language(code: str) -> Language:
    def listed(kind: str) -> frozenset[str]:
        return frozenset(f"{_KNOWN['any'].get(kind, '')} {_KNOWN.get(code, {}).get(kind, '')}".split())

    words = listed("function_words") or stop_words.safe_get_stop_words(code)
    return Language(
        code,
        **{kind: listed(kind) for kind in ("titles", "abbreviations", "before_numbers", "elisions", "links")},
        function_words=frozenset(word.casefold() for word in words),
    )


def language_code(typed: str) -> str:
    """The code for what people type: pt, pt-BR, por or Portuguese."""
    by_name = {name.casefold(): code for code, name in language_names().items()}
    if typed in by_name:
        return by_name[typed]
    if langcodes.tag_is_valid(typed) and (code := langcodes.Language.get(typed).language):
        return code
    raise InputError(f"“{typed}” names no language. Use a code such as en, pt or fr.")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def preload_detector() -> None:
    """Its model takes half a second to unpack, which can pass while files are read."""
    threading.Thread(target=detect_language, args=("",)).start()


def detect_language(sample: str) -> str:
    with _LOADING:
        ranked = _identifier().rank(sample)
    best, probability = ranked[0]
    if probability >= 0.6 or len(sample) >= 500:
        return _LISTED_AS.get(best, best)
    # A few words fit many languages. Prefer one whose rules are known.
    return next(code for code, _ in ranked if code in _KNOWN)


@cache
def language_names() -> dict[str, str]:
    """Code -> English name, for the languages that have rules or a list of function words."""
    names = {code: name.title() for code, name in stop_words.LANGUAGE_MAPPING.items()}
    names |= {code: table["name"] for code, table in _KNOWN.items() if "name" in table}
    return dict(sorted(names.items(), key=lambda item: item[1]))


def language_name(code: str) -> str:
    return language_names().get(code, f"Language “{code}”")
