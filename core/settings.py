"""Every setting, with its default, its bounds and its explanation.

The command line, the settings file, links, Python's keywords and the dashboard's controls are all made from
these fields. A stage reads one by naming it as a keyword-only parameter.
"""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, get_args

import tomli_w

from phraseweave.core.errors import InputError

LONGEST = 12
LINE_BREAKS = {"auto": "Detect", "wrapped": "A line break is a space", "lines": "A line break ends a segment"}
HEADERS = {"auto": "Detect", "yes": "The first row names the columns", "no": "The first row is data"}

Tokenizer = Literal["standard", "whitespace"]
Duplicates = Literal["once", "paragraphs", "keep"]
Unit = Literal["form", "lemma", "tag", "character"]
Case = Literal["keep", "fold"]
MeasureName = Literal["scp", "dice", "mi", "phi2", "loglike"]
Rule = Literal["strict", "relaxed"]
Ranking = Literal["phrases", "terms", "bundles", "verbs"]
Scaling = Literal["range", "standard"]
ClusterBy = Literal["grammar", "statistics"]
Preset = Literal["phrases", "terms", "bundles", "verbs", "paper"]
Kind = Literal[
    "name", "noun phrase", "verb + particle", "verb + noun", "locution", "binomial", "formula", "grammar", "fragment",
    "single word",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)  # by code
FRAGMENT = KINDS.index("fragment")
Entries = tuple[str, ...]


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    choices: Mapping[str, str] | None = None  # each value's name on screen
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Settings:
    tokenizer: Annotated[
        Tokenizer,
        Option(
            "Word division",
            "Standard finds words and punctuation in ordinary text. Already tokenised takes each line as a "
            "segment, splits it at spaces and alters nothing.",
            choices={"standard": "Standard", "whitespace": "Already tokenised"},
        ),
    ] = "standard"
    # These five hold rules: "VALUE" for every file, or "FILE=VALUE" for one.
    read_as: Annotated[
        Entries, Option("Format", "What a file is, where that was guessed wrongly: txt, csv, vert…")
    ] = ()
    encoding: Annotated[Entries, Option("Encoding", "The encoding of text files, such as windows-1252.")] = ()
    text_column: Annotated[Entries, Option("Text column", "The column of a table that holds the text.")] = ()
    header: Annotated[Entries, Option("Header", "Whether the first row of a table names its columns: yes or no.")] = ()
    line_breaks: Annotated[
        Entries, Option("Line breaks", "A single line break is a space (wrapped), or ends a segment (lines).")
    ] = ()
    fields: Annotated[
        Entries, Option("Fields", "A table with a row a file, whose other columns become fields of its documents.")
    ] = ()
    duplicates: Annotated[
        Duplicates,
        Option(
            "Repeated text",
            "A file that is counted twice makes every phrase in it look repeated. So do notices and formulas that "
            "recur as whole paragraphs.",
            choices={
                "once": "Count each file once",
                "paragraphs": "Count each paragraph once",
                "keep": "Count every copy",
            },
        ),
    ] = "once"
    language: Annotated[
        str, Option("Language", "Selects abbreviations, elision and function words: a code such as en, or auto.")
    ] = "auto"
    tagger: Annotated[
        bool,
        Option(
            "Tag with spaCy",
            "Take word classes and lemmas from an installed spaCy model. It is far slower than the built-in tagger.",
        ),
    ] = False
    where: Annotated[
        Entries, Option("Subcorpus", "Keep the documents with FIELD=VALUE, or with FIELD=LOW..HIGH for numbers.")
    ] = ()
    unit: Annotated[
        Unit,
        Option(
            "Count",
            "What expressions are made of. The concordance always shows the original text.",
            choices={"form": "Word forms", "lemma": "Lemmas", "tag": "Tags", "character": "Characters"},
        ),
    ] = "form"
    case: Annotated[
        Case,
        Option(
            "Capitals",
            "Whether “Member States” and “member states” are two expressions or one.",
            choices={"keep": "Keep apart", "fold": "Ignore"},
        ),
    ] = "keep"
    min_length: Annotated[
        int, Option("Shortest expression", "In words. Only terms can be single words.", bounds=(1, LONGEST))
    ] = 2
    max_length: Annotated[int, Option("Longest expression", "In words.", bounds=(2, LONGEST))] = 7
    measure: Annotated[
        MeasureName,
        Option(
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
        ),
    ] = "scp"
    rule: Annotated[
        Rule,
        Option(
            "LocalMaxs rule",
            "Strict keeps a phrase if it holds together at least as well as its shorter parts, and better than "
            "every phrase one word longer. Relaxed only asks it to beat the average of the two.",
            choices={"strict": "Strict", "relaxed": "Relaxed"},
        ),
    ] = "strict"
    ranking: Annotated[
        Ranking,
        Option(
            "Look for",
            "Phrases are exactly what LocalMaxs keeps. Terms are words and noun phrases, each with its variants, "
            "ranked by how much they behave like names of concepts. Bundles are whatever is "
            "frequent and widespread. Verbs come with their particle, object or prepositional phrase, split or not.",
            choices={"phrases": "Phrases", "terms": "Terms", "bundles": "Bundles", "verbs": "Verbs"},
        ),
    ] = "phrases"
    function_words: Annotated[
        Entries, Option("Function words", "Grammatical words such as “of” and “the”. Replaces the language's own list.")
    ] = ()
    min_frequency: Annotated[
        int,
        Option(
            "Minimum frequency",
            "Leave out expressions seen fewer times than this. Rarer phrases still count as competitors.",
            bounds=(1, 1_000_000),
        ),
    ] = 2
    min_per_million: Annotated[
        float,
        Option("Minimum per million", "Leave out expressions that are rarer, per million words.", bounds=(0.0, 1e6)),
    ] = 0.0
    min_documents: Annotated[
        int,
        Option(
            "Minimum documents",
            "Leave out expressions found in fewer documents than this, such as the names of one novel.",
            bounds=(1, 1_000_000),
        ),
    ] = 1
    fold_nested: Annotated[
        bool,
        Option(
            "Fold nested expressions",
            "Put an expression under a longer one that holds at least four in five of its occurrences.",
        ),
    ] = False
    glossary: Annotated[Entries, Option("Terms to leave out", "A glossary of terms that you already know.")] = ()
    corrected_kinds: Annotated[
        Entries, Option("Corrected kinds", "Give an expression a kind of your choice, as in: bona fide=locution.")
    ] = ()
    regroup: Annotated[
        Entries, Option("Regrouped terms", "TERM=TERM merges two families, and a FORM alone leaves its own. In order.")
    ] = ()
    rename: Annotated[Entries, Option("Renamed", "A term and its new name, as in: trusts=trust.")] = ()
    cluster_by: Annotated[
        ClusterBy,
        Option(
            "Cluster by",
            "Grammar sets fragments aside, and groups the rest by kind as well as by how their words predict each "
            "other. Statistics uses only the paper's features.",
            choices={"grammar": "Grammar", "statistics": "Statistics"},
        ),
    ] = "grammar"
    clusters: Annotated[
        int, Option("Number of clusters", "How many clusters (k) to form within each length.", bounds=(1, 100))
    ] = 12
    scaling: Annotated[
        Scaling,
        Option(
            "Scaling",
            "How features are made comparable. By range, clusters follow the four patterns. By deviation, "
            "extreme expressions such as “of the” get clusters of their own.",
            choices={"range": "By range", "standard": "By deviation"},
        ),
    ] = "range"
    seed: Annotated[int, Option("Random seed", "The same seed always gives the same result.", bounds=(0, 999_999))] = 0
    threshold: Annotated[
        float,
        Option(
            "Prediction threshold",
            "One word predicts another if the other comes with it at least this share of the time.",
            bounds=(0.0, 1.0),
        ),
    ] = 0.2

    @property
    def keeps_singles(self) -> bool:
        """All that the early stages need of the minimum frequency, so that moving it seldom reaches them."""
        return self.min_frequency == 1

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def change(self, values: Mapping[str, Any]) -> "Settings":
        """A copy with these settings, checked. They may be text, as typed or as found in a link."""
        for name in values:
            if name not in OPTIONS:
                raise InputError(f"There is no setting “{name}”. The settings are: {', '.join(OPTIONS)}.")
        return replace(self, **{name: _checked(name, value) for name, value in values.items()})

    def differences(self, other: "Settings") -> dict[str, Any]:
        """The values of these settings that are not `other`'s."""
        theirs = other.values()
        return {name: value for name, value in self.values().items() if value != theirs[name]}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.values())


OPTIONS: dict[str, Option] = {name: get_args(kind)[1] for name, kind in Settings.__annotations__.items()}
DEFAULTS = Settings().values()
WORD_LISTS = ("function_words", "glossary", "fields")  # the user's own work, which may come from a file
CORRECTIONS = ("corrected_kinds", "regroup", "rename")  # the same, made a row at a time
# These describe a corpus's files, and not what is looked for in them.
HOW_TO_READ = (
    "tokenizer",
    "read_as",
    "encoding",
    "text_column",
    "header",
    "line_breaks",
    "fields",
    "duplicates",
    "language",
    "tagger",
)

_PRESET_CHANGES: dict[Preset, dict[str, Any]] = {
    "phrases": {},
    "terms": {"ranking": "terms", "case": "fold", "min_frequency": 1, "min_length": 1},
    "bundles": {"ranking": "bundles", "case": "fold", "cluster_by": "statistics"}
    | {"min_length": 3, "max_length": 6, "min_per_million": 20.0, "min_documents": 5},
    "verbs": {"ranking": "verbs", "case": "fold", "unit": "lemma"},
    "paper": {"cluster_by": "statistics", "scaling": "standard", "clusters": 30},
}
_ALWAYS_SET = ("ranking", "case", "min_frequency", "cluster_by", "scaling", "clusters")  # so one can follow another
PRESETS = {
    preset: {name: DEFAULTS[name] for name in _ALWAYS_SET} | changes for preset, changes in _PRESET_CHANGES.items()
}


def preset_of(settings: Settings) -> Preset:
    """Of the presets with these settings' ranker, the last that they meet in full, or else the first."""
    alike = [name for name, values in PRESETS.items() if values["ranking"] == settings.ranking]
    met = [name for name in alike if _PRESET_CHANGES[name].items() <= settings.values().items()]
    return met[-1] if met else alike[0]


def preset_values(name: str, leaving: Settings | None = None) -> dict[str, Any]:
    """What the preset of `leaving` set returns to its default."""
    undone = {each: DEFAULTS[each] for each in PRESETS[preset_of(leaving)]} if leaving else {}
    for preset, values in PRESETS.items():
        if preset == str(name).lower():
            return undone | values
    raise InputError(f"preset must be one of {', '.join(PRESETS)}, not “{name}”.")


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


def split_correction(entry: str) -> tuple[str, Kind]:
    """The phrase and the kind of PHRASE=KIND."""
    phrase, _, typed = entry.rpartition("=")
    for kind in KINDS:
        if phrase.strip() and kind.replace(" ", "") == "".join(typed.lower().split()):
            return phrase.strip(), kind
    raise InputError(f"corrected-kinds must be PHRASE=KIND, not “{entry}”. The kinds are: {', '.join(KINDS)}.")


def split_pair(entry: str) -> tuple[str, str]:
    one, _, other = (" ".join(each.split()) for each in entry.partition("="))
    if not (one and other):
        raise InputError(f"“{entry}” must be two terms with = between them, as in: car=motor car.")
    return one, other


def _checked(name: str, value: Any) -> Any:
    option, kind = OPTIONS[name], type(DEFAULTS[name])
    if kind is tuple:
        entries = _entries(value)
        if name in ("regroup", "rename"):
            return tuple("=".join(split_pair(each)) if "=" in each or name == "rename" else each for each in entries)
        return tuple("=".join(split_correction(each)) for each in entries) if name == "corrected_kinds" else entries
    is_whole = isinstance(value, float) and value.is_integer()  # as every number from R is
    text = str(int(value) if is_whole else value).strip().lower()
    if kind is bool:
        allowed = "true or false"
        if text in ("true", "false"):
            return text == "true"
    elif option.bounds:
        low, high = option.bounds
        allowed = f"a {'whole number' if kind is int else 'number'} from {low:,} to {high:,}"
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


def _entries(value: Any) -> Entries:
    if isinstance(value, Mapping):  # such as {"year": 1990}
        return tuple(f"{key}={each}" for key, entries in value.items() for each in _entries(entries))
    return tuple(map(str, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))
