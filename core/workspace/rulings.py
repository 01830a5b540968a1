"""Decisions are saved by spelling. Under some settings several spellings are one expression."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from core.corpus.tokens import UNKNOWN
from core.expressions.index import Index
from core.workspace.records import ACCEPTED, REJECTED, Decision


@dataclass(frozen=True)
class Ruling:
    """All that was decided on one expression."""

    decisions: tuple[Decision, ...] = ()  # the latest comes last

    def spelled(self, verdict: str) -> list[str]:
        return [each.phrase for each in self.decisions if each.verdict == verdict]

    @property
    def verdict(self) -> str:
        """An acceptance is never lost to a merge."""
        return next((verdict for verdict in (ACCEPTED, REJECTED) if self.spelled(verdict)), "")

    @property
    def phrase(self) -> str:
        return self.spelled(self.verdict)[-1]

    @property
    def note(self) -> str:
        return " | ".join(dict.fromkeys(each.note for each in self.decisions if each.note))

    @property
    def conflict(self) -> str:
        accepted, rejected = (", ".join(f"“{each}”" for each in self.spelled(each)) for each in (ACCEPTED, REJECTED))
        return f"accepted as {accepted}, but rejected as {rejected}" if accepted and rejected else ""


def identity(index: Index, phrase: str) -> Hashable:
    """The same for two phrases if this index counts them as one: their ids, where it has the words."""
    ids = index.encode(phrase)
    if ids and UNKNOWN not in ids:
        return tuple(ids)
    return " ".join(map(index.tokens.normal, index.tokens.split(phrase))) or phrase


def gather(index: Index, decisions: Iterable[Decision]) -> dict[Hashable, Ruling]:
    """By identity. The one decided on last comes last."""
    rulings: dict[Hashable, Ruling] = {}
    for decision in decisions:
        key = identity(index, decision.phrase)
        rulings[key] = Ruling((*rulings.pop(key, Ruling()).decisions, decision))
    return rulings
