"""Links that carry settings to someone else."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from phraseweave.core.settings import (
    CORRECTIONS,
    DEFAULTS,
    HOW_TO_READ,
    OPTIONS,
    PRESETS,
    WORD_LISTS,
    Settings,
    preset_of,
    preset_values,
)

# These describe one corpus, and can name its files. They travel only with that corpus.
_OF_THE_CORPUS = {*HOW_TO_READ, "where", "unit"}


def link_query(settings: Settings, corpus: str | None) -> str:
    """`corpus` names one on offer. An upload has no such name."""
    preset = preset_of(settings)
    private = {"glossary", "fields", *CORRECTIONS} | (set() if corpus else _OF_THE_CORPUS)
    changes = settings.differences(Settings().change(PRESETS[preset]))
    query = ({"corpus": corpus} if corpus else {}) | {"preset": preset}
    return urlencode(query | {name: value for name, value in changes.items() if name not in private}, doseq=True)


def link_changes(query: Mapping[str, list[str]]) -> dict[str, Any]:
    """What a link sets. The rest returns to its default, except what the recipient has put work into."""
    given = {
        name: each if isinstance(DEFAULTS[name], tuple) else each[0] for name, each in query.items() if name in OPTIONS
    }
    if not given and "preset" not in query:
        return {}
    kept = {*WORD_LISTS, *CORRECTIONS} | (set() if "corpus" in query else _OF_THE_CORPUS)
    defaults = {name: value for name, value in DEFAULTS.items() if name not in kept}
    return defaults | preset_values(query.get("preset", ["phrases"])[0]) | given
