"""Everything that a user can do to a project. Each action is one step of its history."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.rules import RULES, Rules
from phraseweave.core.errors import InputError, SaveError
from phraseweave.core.queries.kinds import judge_kinds
from phraseweave.core.settings import CORRECTIONS, Kind, Settings, describe_settings, split_correction, split_pair
from phraseweave.core.workspace import uploads
from phraseweave.core.workspace.cluster_names import new_name, place_names
from phraseweave.core.workspace.parts import Parts
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, SERVED, UPLOAD, Decision, Project, Step, Verdict
from phraseweave.core.workspace.review import Review
from phraseweave.core.workspace.rulings import Ruling, as_written, gather, identity
from phraseweave.core.workspace.store import DELETED
from phraseweave.core.workspace.workspace import OFFER, Workspace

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
            # Entries that another tab has added were not seen, so they were not removed.
            for name in values.keys() & {"glossary", *CORRECTIONS}:
                seen = {*getattr(self.project.settings, name), *getattr(after, name)}
                unseen = [entry for entry in getattr(before, name) if entry not in seen]
                after = after.change({name: [*getattr(after, name), *unseen]})
            if "function_words" in after.differences(before).keys() & before.differences(self.project.settings):
                raise InputError("The function words have just been changed in another tab. Please edit them again.")
            if after != before:
                parts.set_settings(after)
                parts.record(f"set {describe_settings(after.differences(before))}")

    def decide(
        self, phrases: Sequence[str], *, verdict: Verdict | None = None, note: str | None = None, overwrite: bool = True
    ) -> None:
        """What is not given stays as it is. So do earlier verdicts and notes, unless `overwrite`."""

        def decided(ruling: Ruling, phrase: str) -> list[Decision]:
            if not overwrite and (ruling.note if verdict is None else ruling.verdict):
                return []
            new = {"verdict": verdict, "note": note if overwrite or not ruling.note else None}
            given: dict[str, Any] = {name: value for name, value in new.items() if value is not None}
            return [replace(each, **given) for each in ruling.spellings(phrase)]

        self._rule_on(phrases, decided, _VERBS[verdict])

    def annotate(self, phrase: str, note: str, seen: str) -> None:
        """`seen` is the note that the user edited."""
        self._rule_on([phrase], lambda ruling, saved_as: ruling.annotated(saved_as, note, seen), _VERBS[None])

    def _rule_on(self, phrases: Sequence[str], rule: Callable[[Ruling, str], list[Decision]], verb: str) -> None:
        finder, corpus = self.analysis.get(stages.FINDER), self.analysis.get(stages.CORPUS)
        wanted = {identity(finder, each): (each, as_written(corpus, finder, each)) for each in phrases}
        with self._edit() as parts:
            rulings, changed = gather(finder, parts.decisions()), []
            for key, (shown, saved_as) in wanted.items():
                if decisions := rule(rulings.get(key, Ruling()), saved_as):
                    changed.append(shown)
                for decision in decisions:
                    parts.set_decision(decision)
            parts.record(f"{verb} {_some(changed, 'expressions')}")

    def correct_kind(self, phrase: str, kind: Kind) -> None:
        """Choosing our own kind takes a correction back."""
        finder, corpus = self.analysis.get(stages.FINDER), self.analysis.get(stages.CORPUS)
        (judgement,) = judge_kinds(self.analysis, [ids := finder.encode(phrase)])
        own = [] if judgement and judgement.found == kind else [f"{as_written(corpus, finder, phrase)}={kind}"]
        with self._edit() as parts:
            settings = parts.settings()
            others = [each for each in settings.corrected_kinds if finder.encode(split_correction(each)[0]) != ids]
            parts.set_settings(settings.change({"corrected_kinds": [*others, *own]}))
            parts.record(f"set the kind of “{phrase}” to {kind}")

    def merge_terms(self, one: str, other: str) -> None:
        finder, (one, other) = self.analysis.get(stages.FINDER), map(self._attested, (one, other))
        if finder.encode(one) == finder.encode(other):
            raise InputError(f"“{one}” and “{other}” are one term already.")
        self._regroup(
            f"merge “{one}” and “{other}”", lambda settings: {"regroup": [*settings.regroup, f"{one}={other}"]}
        )

    def split_form(self, form: str) -> None:
        """A form by which a term was merged takes the merge back, and so leaves with its own other forms."""
        encode = self.analysis.get(stages.INDEX).encode

        def without(settings: Settings) -> dict[str, Any]:
            merges = [
                each for each in settings.regroup if "=" in each and encode(form) in map(encode, split_pair(each))
            ]
            return {"regroup": [each for each in settings.regroup if each not in merges] + [form] * (not merges)}

        self._regroup(f"split off “{form}”", without)

    def rename_term(self, form: str, name: str) -> None:
        """No name gives ours back."""
        finder, form, name = self.analysis.get(stages.FINDER), self._attested(form), " ".join(name.split())
        if len(finder.occurrences(finder.encode(name))) and finder.encode(name) != finder.encode(form):
            raise InputError(f"“{name}” is another term of this corpus. Merge the two, or choose another name.")

        def renamed(settings: Settings) -> dict[str, Any]:
            others = [each for each in settings.rename if finder.encode(split_pair(each)[0]) != finder.encode(form)]
            return {"rename": others + [f"{form}={name}"] * bool(name)}

        self._regroup(f"rename “{form}”", renamed)

    def _attested(self, typed: str) -> str:
        """As the corpus has it."""
        finder, index = self.analysis.get(stages.FINDER), self.analysis.get(stages.INDEX)
        if not len(finder.occurrences(ids := finder.encode(typed := " ".join(typed.split())))):
            raise InputError(f"“{typed}” does not occur in this corpus.")
        if len(ids) > self.project.settings.max_length:
            raise InputError(f"“{typed}” is longer than the longest expression allowed.")
        ids = index.encode(typed) if index.count(index.encode(typed)) else ids
        return index.tokens.text_of(ids)

    def _regroup(self, description: str, changes: Callable[[Settings], dict[str, Any]]) -> None:
        with self._edit() as parts:
            parts.set_settings(parts.settings().change(changes(parts.settings())))
            parts.record(description)

    def add_phrase(self, typed: str) -> None:
        finder = self.analysis.get(stages.FINDER)
        if not len(finder.occurrences(finder.encode(typed))):
            raise InputError(f"“{typed}” does not occur in this corpus, so it cannot be added.")
        self.decide([self.review().spelling(typed)], verdict=ACCEPTED)

    def copy_decisions(self, other: Project) -> int:
        """Fill in the verdicts and notes that are missing here. Returns how many phrases gained one."""
        theirs = Editor(self.workspace, other).decisions()
        with self._edit() as parts:
            own, changed = {each.phrase: each for each in parts.decisions()}, []
            key = str.casefold if parts.settings().case == "fold" else str
            judged = {key(each.phrase) for each in own.values() if each.verdict}
            for each in theirs:
                before = own.get(each.phrase, Decision(each.phrase))
                verdict = before.verdict if key(each.phrase) in judged else each.verdict
                after = Decision(each.phrase, verdict, before.note or each.note)
                if after != before:
                    parts.set_decision(after)
                    changed.append(each.phrase)
            parts.record(f"copy the decisions on {_some(changed, 'expressions')} from {other.label}")
        return len(changed)

    def name_cluster(self, length: int, cluster: int, name: str) -> None:
        """It replaces only a name that was given to these very members. One that the cluster has merely
        taken over waits for its own to come back."""
        new = new_name(self.analysis, name, length, cluster)
        if any(
            each.name == name and each.number != cluster for each in self.analysis.get(stages.SUMMARIES, length=length)
        ):
            raise InputError(f"“{name}” is the name of another cluster of this length.")
        with self._edit() as parts:
            for each in parts.names():
                if each.name != name and set(each.members) == set(new.members):
                    parts.remove_name(each.name)
                elif each.name == name and (length, cluster) not in place_names(self.analysis, [each]):
                    raise InputError(f"“{name}” is the name of another cluster, under these or other settings.")
            parts.set_name(new)
            parts.record(f"name a cluster “{name}”")

    def forget_name(self, name: str) -> None:
        with self._edit() as parts:
            parts.remove_name(name)
            parts.record(f"forget the name “{name}”")

    def add_files(self, new: Mapping[str, bytes], *, folder: str = "", replace: bool = False) -> None:
        """`folder` is the one that held them. Where a name is taken, both files are kept unless `replace`."""
        self.workspace.admit(new, 0)
        members = uploads.unpacked(new)

        def merge(files: dict[str, bytes]) -> tuple[dict[str, bytes], str, list[str]]:
            files = uploads.unpacked(files)
            merged = uploads.merge(files, uploads.fit_in(files, members, folder, self.project.name), replace=replace)
            done = [
                f"{verb} {_some(each, 'files')}"
                for verb, each in {"add": merged.added, "replace": merged.replaced}.items()
                if each
            ]
            if not done:
                raise InputError("The project has those files already. Nothing was changed.")
            return merged.files, " and ".join(done), merged.replaced

        self._edit_files(merge)

    def remove_files(self, names: Sequence[str]) -> None:
        self._edit_files(lambda files: (uploads.unpacked(files, names), f"remove {_some(names, 'files')}", []))

    def _edit_files(self, edit: Callable[[dict[str, bytes]], tuple[dict[str, bytes], str, list[str]]]) -> None:
        """`edit` gives the new files, a description, and the names of those that it replaced."""
        if self.project.kind != UPLOAD:
            raise InputError("Only an uploaded corpus can be edited here.")
        project, store = self.now().project, self.workspace.store
        before = store.upload(project.origin)
        after, description, replaced = edit(before)  # outside the transaction, which holds up every other user
        known = uploads.names_in(before)
        self.workspace.admit(after, sum(len(data) for name, data in after.items() if before.get(name) != data))
        with self._edit() as parts:
            if parts.origin() != project.origin:
                raise InputError("The files have just been changed in another tab. Nothing was changed: try again.")
            parts.set_settings(_without_rules(parts.settings(), known, known - after.keys(), replaced, project.name))
            parts.set_files(after)
            parts.record(description)
        self.workspace.library.tidy()

    def relink(self, place: str) -> None:
        """Point a project on a served corpus at one on offer, by name. The owner may also give a path."""
        offer = self.workspace.library.offers.get(place)
        typed = place.strip().strip('"')  # as Windows copies a path
        if offer and offer.kind == SERVED:
            path = Path(offer.origin)
        elif self.workspace.is_owner and typed and os.path.exists(Path(typed).expanduser()):  # noqa: PTH110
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


def _without_rules(settings: Settings, files: set[str], gone: set[str], replaced: list[str], corpus: str) -> Settings:
    """A file's rules go with it. Its successor may be in another encoding, but is likely to be laid out alike."""
    rules = Rules.of(settings, files, corpus)
    changes = {name: rules.without(name, {*gone, *replaced} if name == "encoding" else gone) for name in RULES}
    stale = {f"file={name}" for name in gone}
    return settings.change(changes | {"where": [each for each in settings.where if each not in stale]})


def _some(names: Sequence[str], plural: str) -> str:
    return f"“{names[0]}”" if len(names) == 1 else f"{len(names):,} {plural}"
