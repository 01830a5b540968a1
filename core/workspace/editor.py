"""Everything that a user can do to a project. Each action is one step of its history."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from core.analysis import Analysis
from core.corpus.rules import Rules
from core.errors import InputError, SaveError
from core.settings import Settings, describe_settings
from core.workspace import uploads
from core.workspace.cluster_names import new_name
from core.workspace.parts import Parts
from core.workspace.records import ACCEPTED, REJECTED, SERVED, UPLOAD, Decision, Project, Step
from core.workspace.review import Review
from core.workspace.rulings import Ruling, gather, identity
from core.workspace.store import DELETED
from core.workspace.workspace import OFFER, Workspace

_VERBS = {ACCEPTED: "accept", REJECTED: "reject", "": "clear the decision on", None: "change the note on"}


@dataclass(frozen=True)
class Editor:
    """`project` is as a page last saw it. Another tab may have changed it since."""

    workspace: Workspace
    project: Project

    @cached_property
    def analysis(self) -> Analysis:
        return self.workspace.analysis(self.project)

    def now(self) -> Self:
        """With the settings and the corpus that are stored at this moment."""
        if project := self.workspace.project(self.project.id):
            return replace(self, project=project)
        raise InputError(DELETED)

    def review(self) -> Review:
        """With the decisions and names that are stored at this moment."""
        with self.workspace.store.read(self.project.id) as parts:
            decisions, names = parts.decisions(), parts.names()
        return Review(self.analysis, decisions, names)

    def decisions(self) -> list[Decision]:
        """As they were saved, which needs no corpus."""
        with self.workspace.store.read(self.project.id) as parts:
            return parts.decisions()

    def previous_settings(self) -> Settings | None:
        with self.workspace.store.read(self.project.id) as parts:
            return parts.previous_settings()

    def next_steps(self) -> tuple[Step | None, Step | None]:
        """What Undo would undo, and Redo redo."""
        with self.workspace.store.read(self.project.id) as parts:
            return parts.next_steps()

    def undo(self, step: Step) -> None:
        with self._edit() as parts:
            parts.reverse(step, undo=True)

    def redo(self, step: Step) -> None:
        with self._edit() as parts:
            parts.reverse(step, undo=False)

    def change(self, values: Mapping[str, Any]) -> None:
        with self._edit() as parts:
            before = parts.settings()
            after = before.change(values)
            if "glossary" in values:  # terms that another tab has added were not seen, so they were not removed
                seen = {*self.project.settings.filtering.glossary, *after.filtering.glossary}
                unseen = [term for term in before.filtering.glossary if term not in seen]
                after = after.change({"glossary": [*after.filtering.glossary, *unseen]})
            if after != before:
                parts.set_settings(after)
                parts.record(f"set {describe_settings(after.differences(before))}")

    def decide(
        self, phrases: Sequence[str], *, verdict: str | None = None, note: str | None = None, overwrite: bool = True
    ) -> None:
        """What is not given stays as it is. So do earlier verdicts and notes, unless `overwrite`."""
        index = self.analysis.index()
        keys = {identity(index, phrase): phrase for phrase in phrases}
        with self._edit() as parts:
            rulings, changed = gather(index, parts.decisions()), []
            for key, phrase in keys.items():
                ruling = rulings.get(key, Ruling())
                if not overwrite and (ruling.note if verdict is None else ruling.verdict):
                    continue
                new = {"verdict": verdict, "note": note if overwrite or not ruling.note else None}
                given = {name: value for name, value in new.items() if value is not None}
                saved = {each.phrase: each for each in [Decision(phrase), *ruling.decisions]}
                for decision in saved.values():
                    parts.set_decision(replace(decision, **given))
                changed.append(phrase)
            parts.record(f"{_VERBS[verdict]} {_some(changed, 'expressions')}")

    def add_phrase(self, typed: str) -> None:
        if not self.analysis.index().count(self.analysis.index().encode(typed)):
            raise InputError(f"“{typed}” does not occur in this corpus, so it cannot be added.")
        self.decide([self.review().spelling(typed)], verdict=ACCEPTED)

    def copy_decisions(self, other: Project) -> int:
        """Fill in the verdicts and notes that are missing here. Returns how many phrases gained one."""
        theirs = Editor(self.workspace, other).decisions()
        with self._edit() as parts:
            own, changed = {each.phrase: each for each in parts.decisions()}, []
            for each in theirs:
                before = own.get(each.phrase, Decision(each.phrase))
                after = Decision(each.phrase, before.verdict or each.verdict, before.note or each.note)
                if after != before:
                    parts.set_decision(after)
                    changed.append(each.phrase)
            parts.record(f"copy the decisions on {_some(changed, 'expressions')} from {other.label}")
        return len(changed)

    def name_cluster(self, length: int, cluster: int, name: str) -> None:
        """It replaces only a name that was given to these very members. One that the cluster has merely
        taken over waits for its own to come back."""
        new = new_name(self.analysis, name, length, cluster)
        with self._edit() as parts:
            for each in parts.names():
                if set(each.members) == set(new.members):
                    parts.remove_name(each.name)
                elif each.name == name:
                    raise InputError(f"“{name}” is the name of another cluster, under these or other settings.")
            parts.set_name(new)
            parts.record(f"name a cluster “{name}”")

    def forget_name(self, name: str) -> None:
        with self._edit() as parts:
            parts.remove_name(name)
            parts.record(f"forget the name “{name}”")

    def add_files(self, new: Mapping[str, bytes], *, replace: bool = False) -> None:
        """Where a name is taken by a different file, both are kept unless `replace`."""
        self.workspace.admit(new, 0)
        members = uploads.unpacked(new)

        def merge(files: dict[str, bytes]) -> tuple[dict[str, bytes], str]:
            merged = uploads.merge(uploads.unpacked(files), members, replace=replace)
            done = {"add": merged.added, "replace": merged.replaced}
            if not any(done.values()):
                raise InputError("The project has those files already. Nothing was changed.")
            return merged.files, " and ".join(f"{verb} {_some(each, 'files')}" for verb, each in done.items() if each)

        self._edit_files(merge)

    def remove_files(self, names: Sequence[str]) -> None:
        self._edit_files(lambda files: (uploads.unpacked(files, names), f"remove {_some(names, 'files')}"))

    def _edit_files(self, edit: Callable[[dict[str, bytes]], tuple[dict[str, bytes], str]]) -> None:
        if self.project.kind != UPLOAD:
            raise InputError("Only an uploaded corpus can be edited here.")
        project, store = self.now().project, self.workspace.store
        before = store.upload(project.origin)
        after, description = edit(before)  # outside the transaction, which holds up every other user
        known = uploads.names_in(before)
        self.workspace.admit(after, sum(len(data) for name, data in after.items() if before.get(name) != data))
        with self._edit() as parts:
            if parts.origin() != project.origin:
                raise InputError("The files have just been changed in another tab. Nothing was changed: try again.")
            settings, gone = parts.settings(), known - after.keys()
            where = [each for each in settings.subcorpus.where if each not in {f"file={name}" for name in gone}]
            parts.set_settings(
                settings.change(Rules(settings.reading, known, project.name).without(gone) | {"where": where})
            )
            parts.set_files(after)
            parts.record(description)
        self.workspace.library.tidy()

    def relink(self, place: str) -> None:
        """Point a project on a served corpus at one on offer, by name. The owner may also give a path."""
        offer = self.workspace.library.offers.get(place)
        typed = place.strip().strip('"')  # as Windows copies a path
        if offer and offer.kind == SERVED:
            path = Path(offer.origin)
        elif self.workspace.is_owner and typed and Path(typed).expanduser().exists():
            path = Path(typed).expanduser().resolve()
        else:
            raise InputError(f"There is no corpus at “{place}”.")
        with self._edit() as parts:
            parts.set_origin(str(path))
            parts.record(f"point the project at {path.name}")

    @contextmanager
    def _edit(self) -> Iterator[Parts]:
        project = self.now().project
        if project.id.startswith(OFFER):
            raise SaveError("Nothing can be saved now, perhaps because the disk is full. You can still read.")
        with self.workspace.store.edit(project.id) as parts:
            yield parts


def _some(names: Sequence[str], plural: str) -> str:
    return f"“{names[0]}”" if len(names) == 1 else f"{len(names):,} {plural}"
