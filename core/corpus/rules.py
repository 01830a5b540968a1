"""The rules for reading files: VALUE for all of them, or FILE=VALUE for one."""

import codecs
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from phraseweave.core.corpus.readers import READ_AS
from phraseweave.core.errors import RuleError
from phraseweave.core.settings import HEADERS, LINE_BREAKS, Entries, Settings

RULES = ("read_as", "encoding", "text_column", "header", "line_breaks")
CHOICES = {"read_as": {"auto": "Detect"} | READ_AS, "header": HEADERS, "line_breaks": LINE_BREAKS}


@dataclass(frozen=True)
class Rules:
    """A corpus's rules, each matched to its file."""

    rules: Mapping[str, Entries]  # by setting
    files: Collection[str]
    corpus: str  # its name, which may stand before a file's

    @classmethod
    def of(cls, settings: Settings, files: Collection[str], corpus: str) -> "Rules":
        return cls({name: getattr(settings, name) for name in RULES}, files, corpus)

    def value(self, setting: str, file: str) -> str:
        """The file's own rule wins over the general one. No file asks for the general one."""
        values = self._values[setting]
        return values.get(file) or values.get("", "")

    def for_file(self, file: str) -> dict[str, Any]:
        """By setting. What is left to be detected is empty."""
        values = {setting: self.value(setting, file) for setting in RULES}
        return values | {setting: values[setting].lower().replace("auto", "") for setting in CHOICES}

    def changed(self, setting: str, file: str, value: str) -> dict[str, Any]:
        """The setting with this file's rule replaced. No file means all; no value means detect."""
        others = self.without(setting, [file])
        return {setting: [*others, f"{file}={value}" if file else value] if value else others}

    def without(self, setting: str, files: Collection[str]) -> list[str]:
        """The setting, less its rules for these files."""
        return [rule for rule, (target, _) in self._parsed[setting].items() if target not in files]

    def check(self) -> None:
        """All that can be checked before any file is read."""
        for setting in ("encoding", *CHOICES):
            for rule, (file, value) in self._parsed[setting].items():
                if not file and "=" in value:
                    raise self._unmatched(setting, rule)
                if setting == "encoding" and not _is_encoding(value):
                    raise RuleError(f"“{rule}” names no encoding. Try utf-8, windows-1252 or utf-16.", setting, rule)
                if setting in CHOICES and value.lower() not in CHOICES[setting]:
                    message = f"{setting.replace('_', '-')} must be one of {', '.join(CHOICES[setting])}, not “{rule}”."
                    raise RuleError(message, setting, rule)

    def check_columns(self, columns: Iterable[str]) -> None:
        """A rule with = in it that names no file must be the name of a column."""
        known = {column.casefold() for column in columns}
        for rule, (file, value) in self._parsed["text_column"].items():
            if not file and "=" in value and value.strip().casefold() not in known:
                raise self._unmatched("text_column", rule)

    @cached_property
    def _parsed(self) -> dict[str, dict[str, tuple[str, str]]]:
        return {setting: {rule: self._parse(rule) for rule in self.rules[setting]} for setting in RULES}

    @cached_property
    def _values(self) -> dict[str, dict[str, str]]:
        return {setting: dict(parsed.values()) for setting, parsed in self._parsed.items()}

    def _parse(self, rule: str) -> tuple[str, str]:
        """Its file, if it names one, and its value. Either may have = in it."""
        for place in reversed([place for place, character in enumerate(rule) if character == "="]):
            if len(files := self._files_called(rule[:place])) == 1:
                return files[0], rule[place + 1 :]
        return "", rule.removeprefix("=")

    def _files_called(self, name: str) -> list[str]:
        """The file with this full name, or else those whose names end so."""
        for full in (name, name.removeprefix(f"{self.corpus}/")):
            if full in self.files:
                return [full]
        return [file for file in self.files if file.endswith(f"/{name}")]

    def _unmatched(self, setting: str, rule: str) -> RuleError:
        several = self._files_called(rule.rpartition("=")[0])
        fault = "could mean several files" if several else "matches no file"
        examples = ", ".join(sorted(several or self.files)[:3])
        message = f"The {setting.replace('_', '-')} rule “{rule}” {fault}. Name one in full, as in: {examples}."
        return RuleError(message, setting, rule)


def _is_encoding(name: str) -> bool:
    try:
        return bool(codecs.lookup(name))
    except LookupError:
        return False
