"""Every setting, with its default, its bounds and its explanation.

One frozen dataclass a stage, so that a change recomputes only what lies downstream. The command
line, the settings file, links and the dashboard's controls are all made from these fields.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import tomli_w

from core.errors import InputError

LONGEST = 12
LINE_BREAKS = {"auto": "Detect", "wrapped": "A line break is a space", "lines": "A line break ends a segment"}


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    choices: dict[str, str] | None = None  # value -> its name on screen
    bounds: tuple[float, float] | None = None


def _option(default: Any, label: str, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"option": Option(label, help, **limits)})


@dataclass(frozen=True)
class Reading:
    tokenizer: str = _option(
        "standard",
        "Word division",
        "Standard finds words and punctuation in ordinary text. Already tokenised takes each line as a "
        "segment, splits it at spaces and alters nothing.",
        choices={"standard": "Standard", "whitespace": "Already tokenised"},
    )
    # These three hold rules: "VALUE" for every file, or "FILE=VALUE" for one.
    encoding: tuple[str, ...] = _option((), "Encoding", "The encoding of text files, such as windows-1252.")
    text_column: tuple[str, ...] = _option((), "Text column", "The column of a table that holds the text.")
    line_breaks: tuple[str, ...] = _option(
        (), "Line breaks", "A single line break is a space (wrapped), or ends a segment (lines)."
    )
    duplicates: str = _option(
        "once",
        "Identical files",
        "A file that is counted twice makes every phrase in it look repeated.",
        choices={"once": "Count once", "keep": "Count every copy"},
    )


@dataclass(frozen=True)
class Tagging:
    language: str = _option(
        "auto", "Language", "Selects abbreviations, elision and function words: a code such as en, or auto."
    )
    tagger: bool = _option(
        False, "Tag and lemmatise", "Add word classes and lemmas to raw text, with an installed spaCy model."
    )


@dataclass(frozen=True)
class Subcorpus:
    where: tuple[str, ...] = _option(
        (), "Subcorpus", "Keep the documents with FIELD=VALUE, or with FIELD=LOW..HIGH for numbers."
    )


@dataclass(frozen=True)
class Units:
    unit: str = _option(
        "form",
        "Count",
        "What expressions are made of. The concordance always shows the original text.",
        choices={"form": "Word forms", "lemma": "Lemmas", "tag": "Tags", "character": "Characters"},
    )
    case: str = _option(
        "keep",
        "Capitals",
        "Whether “Member States” and “member states” are two expressions or one.",
        choices={"keep": "Keep apart", "fold": "Ignore"},
    )


@dataclass(frozen=True)
class Counting:
    max_length: int = _option(7, "Longest expression", "In words.", bounds=(2, LONGEST))


@dataclass(frozen=True)
class Scoring:
    measure: str = _option(
        "scp",
        "Glue measure",
        "Glue is how strongly words hold together: how often they occur as a whole, against how often "
        "their parts occur. SCP and Dice favour words that seldom occur apart, mutual information favours "
        "rare words, and log-likelihood frequent ones.",
        choices={
            "scp": "SCP",
            "dice": "Dice",
            "mi": "Mutual information",
            "phi2": "Phi-squared",
            "loglike": "Log-likelihood",
        },
    )


@dataclass(frozen=True)
class Selection:
    rule: str = _option(
        "strict",
        "LocalMaxs rule",
        "Strict keeps a phrase if it holds together at least as well as its shorter parts, and better than "
        "every phrase one word longer. Relaxed only asks it to beat the average of the two.",
        choices={"strict": "Strict", "relaxed": "Relaxed"},
    )
    ranking: str = _option(
        "phrases",
        "Look for",
        "Phrases are exactly what LocalMaxs keeps. Terms have no function word at either end, are ranked "
        "by how much they behave like names of concepts, and need not be local maxima.",
        choices={"phrases": "Phrases", "terms": "Terms"},
    )
    function_words: tuple[str, ...] = _option(
        (), "Function words", "Grammatical words such as “of” and “the”. Replaces the language's own list."
    )


@dataclass(frozen=True)
class Filtering:
    min_frequency: int = _option(
        2,
        "Minimum frequency",
        "Leave out expressions seen fewer times than this. Rarer phrases still count as competitors.",
        bounds=(1, 1_000_000),
    )
    fold_nested: bool = _option(
        False,
        "Fold nested expressions",
        "Put an expression under a longer one that holds at least four in five of its occurrences.",
    )
    glossary: tuple[str, ...] = _option((), "Glossary", "Terms that you already know, to be left out.")


@dataclass(frozen=True)
class Clustering:
    clusters: int = _option(
        12, "Number of clusters", "How many clusters (k) to form within each length.", bounds=(1, 100)
    )
    scaling: str = _option(
        "range",
        "Scaling",
        "How features are made comparable. By range, clusters follow the four patterns. By deviation, "
        "extreme expressions such as “of the” get clusters of their own.",
        choices={"range": "By range", "standard": "By deviation"},
    )
    seed: int = _option(0, "Random seed", "The same seed always gives the same result.", bounds=(0, 999_999))


@dataclass(frozen=True)
class Linking:
    threshold: float = _option(
        0.2,
        "Prediction threshold",
        "One word predicts another if the other comes with it at least this share of the time.",
        bounds=(0.0, 1.0),
    )


@dataclass(frozen=True)
class Settings:
    reading: Reading = Reading()
    tagging: Tagging = Tagging()
    subcorpus: Subcorpus = Subcorpus()
    units: Units = Units()
    counting: Counting = Counting()
    scoring: Scoring = Scoring()
    selection: Selection = Selection()
    filtering: Filtering = Filtering()
    clustering: Clustering = Clustering()
    linking: Linking = Linking()

    def values(self) -> dict[str, Any]:
        return {name: getattr(getattr(self, stage), name) for name, stage in _STAGE_OF.items()}

    def change(self, values: Mapping[str, Any]) -> "Settings":
        """A copy with these settings, checked. They may be text, as typed or as found in a link."""
        settings = self
        for name, value in values.items():
            if name not in OPTIONS:
                raise InputError(f"There is no setting “{name}”. The settings are: {', '.join(OPTIONS)}.")
            stage = replace(getattr(settings, _STAGE_OF[name]), **{name: _checked(name, value)})
            settings = replace(settings, **{_STAGE_OF[name]: stage})
        return settings

    def differences(self, other: "Settings") -> dict[str, Any]:
        """The values of these settings that are not `other`'s."""
        theirs = other.values()
        return {name: value for name, value in self.values().items() if value != theirs[name]}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.values())


_FIELDS = [(stage.name, each) for stage in fields(Settings) for each in fields(getattr(Settings, stage.name))]
_STAGE_OF = {each.name: stage for stage, each in _FIELDS}
OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for _, each in _FIELDS}
DEFAULTS = Settings().values()

_PRESET_CHANGES: dict[str, dict[str, Any]] = {
    "phrases": {},
    "terms": {"ranking": "terms", "case": "fold", "min_frequency": 1},
    "paper": {"scaling": "standard", "clusters": 30},
}
# Each preset sets all that any preset touches, so one can follow another.
PRESETS = {
    preset: {name: DEFAULTS[name] for other in _PRESET_CHANGES.values() for name in other} | changes
    for preset, changes in _PRESET_CHANGES.items()
}


def preset_of(settings: Settings) -> str:
    """The preset that these settings are nearest to."""
    if settings.selection.ranking == "terms":
        return "terms"
    return "paper" if _PRESET_CHANGES["paper"].items() <= settings.values().items() else "phrases"


def describe_settings(values: dict[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        if isinstance(value, tuple):
            return "none" if not value else ", ".join(value) if len(value) <= 3 else f"{len(value):,} entries"
        return (
            ("on" if value else "off") if isinstance(value, bool) else (OPTIONS[name].choices or {}).get(value, value)
        )

    return "; ".join(f"{OPTIONS[name].label}: {shown(name, value)}" for name, value in values.items())


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return {key.lower().replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not a settings file: {error}.") from error


def _checked(name: str, value: Any) -> Any:
    option, kind = OPTIONS[name], type(DEFAULTS[name])
    if kind is tuple:
        return tuple(map(str, value if isinstance(value, list | tuple) else [value]))
    text = str(value).strip().lower()
    if kind is bool:
        allowed = "true or false"
        if text in ("true", "false"):
            return text == "true"
    elif option.bounds:
        low, high = option.bounds
        allowed = f"a {'whole ' * (kind is int)}number from {low:,} to {high:,}"
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
    else:
        allowed = "one of " + ", ".join(option.choices or ())
        if not option.choices or text in option.choices:
            return text
    raise InputError(f"{name.replace('_', '-')} must be {allowed}, not “{value}”.")
