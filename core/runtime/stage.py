"""How a stage is declared. `Analysis` runs stages, and derives every cache key from these declarations.

A stage is a plain function, whose signature is most of its declaration:

    def prepare(features, length, *, scaling, seed)
    POINTS = Stage(prepare, features=FEATURES)

- A keyword-only parameter is a setting, by name. The function is given no others, so it cannot read one that
  its key lacks.
- A parameter named in the declaration is the result of the stage that it needs.
- Any other is an argument, which the caller gives: `analysis.get(POINTS, length=3)`. Arguments are passed on
  to the stages that are needed. They are numbers, text, or lists of those.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from phraseweave.core.runtime.progress import Work
from phraseweave.core.settings import Settings

Result = TypeVar("Result")


class Key(NamedTuple):
    sources: frozenset[str]  # the fingerprints of the corpora that the result is made from
    digest: str


@dataclass(frozen=True)
class Saved:
    """The result, a dataclass, also goes to disk. `borrowed` fields are not written, but come from their stages.

    The others are arrays or tables, or else values that come back from JSON as they were: no tuples, and no
    keys but text. A stage of two analyses is not saved.
    """

    kind: type
    borrowed: Mapping[str, "Stage[Any] | Switch[Any]"] = field(default_factory=dict)


class Stage(Generic[Result]):
    def __init__(
        self,
        function: Callable[..., Result],
        *,
        saved: Saved | None = None,
        turn: Work | None = None,
        version: Callable[[], object] | None = None,
        **needs: "Need",
    ) -> None:
        """With `turn`, it waits for room to run. `version` is that of any weights from outside this package."""
        self.function, self.saved, self.turn, self.version, self.needs = function, saved, turn, version, needs
        self.name = f"{function.__module__}.{function.__qualname__}"
        if "<" in self.name:
            raise TypeError(f"{self.name} has no name of its own, which its key needs.")
        parameters = inspect.signature(function).parameters
        self.reads = [name for name, each in parameters.items() if each.kind is each.KEYWORD_ONLY]
        if unknown := [name for name in self.reads if not hasattr(Settings, name)]:
            raise TypeError(f"{self.name} reads {unknown[0]}, which is no setting.")
        self.own_arguments = [name for name in parameters if name not in self.reads and name not in needs]
        inherited = (need.arguments for need in needs.values() if isinstance(need, Stage))
        self.arguments: set[str] = set(self.own_arguments).union(*inherited)


@dataclass(frozen=True, eq=False)
class Switch(Generic[Result]):
    """Whichever of these stages a setting chooses."""

    setting: str
    stages: Mapping[Any, Stage[Result]]


@dataclass(frozen=True)
class Later:
    """A need that is passed as a function, to be called with that stage's arguments if the result is wanted."""

    stage: Stage[Any] | Switch[Any]


@dataclass(frozen=True)
class Other:
    """A need that is met by the second analysis of a pair: see `Analysis.beside`."""

    stage: Stage[Any] | Switch[Any]


Need = Stage[Any] | Switch[Any] | Later | Other
