"""A corpus under some settings. It works out any stage on request, once. `stages.py` declares them."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from phraseweave.core.corpus.sources import Source
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.disk_cache import DiskCache
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.runtime.memory_cache import MemoryCache
from phraseweave.core.runtime.stage import Key, Later, Need, Other, Stage, Switch
from phraseweave.core.settings import Entries, Settings

Result = TypeVar("Result")


def _source() -> Source:
    raise NotImplementedError("every analysis has its own")


SOURCE = Stage(_source)


class _Origin(NamedTuple):
    stage: Stage[Any]
    recipe: Key
    where: Entries


@dataclass(frozen=True)
class Analysis:
    """Two are equal if they give the same results from the same cache."""

    source: Source
    settings: Settings = field(default_factory=Settings)
    cache: MemoryCache = field(default_factory=MemoryCache)
    disk: DiskCache | None = None
    other: "Analysis | None" = None

    def change(self, values: Mapping[str, Any]) -> "Analysis":
        return replace(self, settings=self.settings.change(values))

    def beside(self, other: "Analysis") -> "Analysis":
        """For the stages that set two analyses side by side."""
        return replace(self, other=other)

    def get(self, stage: Stage[Result] | Switch[Result], **arguments: Any) -> Result:
        key = self.key(stage, **arguments)
        known = key in self.cache
        origin = None if self.other else _Origin(self._chosen(stage), self._recipe(stage), self.settings.where)
        result = self.cache.get(key, lambda: self._restore_or_run(self._chosen(stage), key, arguments), origin)
        for side in () if known else filter(None, [self, self.other]):
            if not side.source.exists():  # it was deleted while this was worked out
                self.cache.forget(side.source.fingerprint)
        return result

    def is_ready(self, stage: Stage[Any] | Switch[Any], **arguments: Any) -> bool:
        return self.key(stage, **arguments) in self.cache

    def release(self, stage: Stage[Any] | Switch[Any], **arguments: Any) -> None:
        self.cache.discard(self.key(stage, **arguments))

    def key(self, stage: Stage[Any] | Switch[Any], **arguments: Any) -> Key:
        """Equal for two analyses if the stage is sure to give them the same result."""
        sources, digest = self._recipe(stage)
        return Key(sources, fingerprint(digest, json.dumps(arguments, sort_keys=True)))

    @cached_property
    def _recipes(self) -> dict[Stage[Any], Key]:
        return {SOURCE: Key(frozenset([self.source.fingerprint]), self.source.fingerprint)}

    def _recipe(self, need: Need) -> Key:
        if isinstance(need, Later):
            return self._recipe(need.stage)
        if isinstance(need, Other):
            return self._second()._recipe(need.stage)
        stage = self._chosen(need)
        if stage not in self._recipes:
            needs = {name: self._recipe(each) for name, each in stage.needs.items()}
            version = stage.version() if stage.version else None
            digest = fingerprint(
                stage.name, version, self._read(stage), {name: each.digest for name, each in needs.items()}
            )
            self._recipes[stage] = Key(frozenset().union(*(each.sources for each in needs.values())), digest)
        return self._recipes[stage]

    def _outdates(self, origin: _Origin) -> bool:
        """Whether it was made from the same documents under other settings. Another subcorpus may be one that this is
        being compared with."""
        is_same_text = origin.where == self.settings.where and origin.recipe.sources == self._recipes[SOURCE].sources
        return is_same_text and self._recipe(origin.stage) != origin.recipe

    def _read(self, stage: Stage[Any]) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in stage.reads}

    def _chosen(self, stage: Stage[Result] | Switch[Result]) -> Stage[Result]:
        return stage.stages[getattr(self.settings, stage.setting)] if isinstance(stage, Switch) else stage

    def _second(self) -> "Analysis":
        assert self.other, "this stage compares two analyses"
        return self.other

    def _restore_or_run(self, stage: Stage[Result], key: Key, arguments: dict[str, Any]) -> Result:
        source, saved = self.source, stage.saved
        if saved:  # these are the slow stages, and the hungry ones
            self.cache.make_room(self._outdates)
        if not (saved and self.disk) or source.unread:  # without some files, a result is only good for now
            return self._run(stage, arguments)
        borrowed = {name: self.get(each) for name, each in saved.borrowed.items()}
        if (found := self.disk.load(key)) is not None:
            return saved.kind(**found, **borrowed)
        result = self._run(stage, arguments)
        own = {each.name: getattr(result, each.name) for each in fields(saved.kind) if each.name not in borrowed}
        self.disk.save(key, own, lambda: source.exists() and not source.unread)
        return result

    def _run(self, stage: Stage[Result], arguments: dict[str, Any]) -> Result:
        given = {name: arguments[name] for name in stage.own_arguments} | self._read(stage)
        given |= {name: self._meet(need, arguments) for name, need in stage.needs.items()}
        with progress.turn(stage.turn) if stage.turn else nullcontext():
            return stage.function(**given)

    def _meet(self, need: Need, arguments: dict[str, Any]) -> Any:
        if need is SOURCE:
            return self.source
        if isinstance(need, Later):
            return partial(self.get, need.stage)
        if isinstance(need, Other):
            return self._second().get(need.stage)
        return self.get(need, **{name: arguments[name] for name in self._chosen(need).arguments})
