"""Two tabs work on one project, in any order, against a model made of dictionaries."""

import io
import shutil
import tempfile
from copy import deepcopy
from pathlib import Path

import openpyxl
import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from hypothesis.strategies import booleans, integers, lists, sampled_from
from translate.storage.tbx import tbxfile

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.export.tables import Results
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.cluster_names import place_names
from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.library import Library
from phraseweave.core.workspace.listing import STATUSES, Listing
from phraseweave.core.workspace.workspace import Workspace
from tests.helpers import csv_rows, exported, listed
from tests.reference import localmaxs

PHRASES = ["sea gate", "Sea Gate", "SEA GATE", "low tide", "Low Tide", "red flag", "old boat"]
BASE = ["sea gate", "sea gate", "Sea Gate", "Sea Gate", "low tide", "low tide", "low tide", "red flag", "tide"]
START = {"tokenizer": "whitespace", "language": "en", "duplicates": "keep", "case": "keep", "min_frequency": 2}
START |= {"clusters": 2}
RETUNES = [{"case": "fold"}, {"case": "keep"}, {"clusters": 1}, {"clusters": 2}]
RETUNES += [{"min_frequency": each} for each in (1, 2, 3)]
tabs, phrases, extra_files = integers(0, 1), sampled_from(PHRASES), sampled_from(["b.txt", "c.txt"])
verdicts = sampled_from(["accepted", "rejected"])


def encoded(lines):
    return "\n".join(lines).encode()


class TwoTabs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.workspace = Workspace.of(Library(self.folder), "mine")
        self.id = self.workspace.upload("Mine", {"a.txt": encoded(BASE)}, Settings().change(START)).id
        self.model = {"settings": dict(START), "files": {"a.txt": BASE}, "decisions": {}, "names": {}}
        self.past, self.future = [], []
        self.tabs = [None, None]
        for tab in (0, 1):
            self.look(tab)

    def teardown(self):
        self.workspace.library.tidy()
        shutil.rmtree(self.folder)

    def step(self, **parts):
        if (after := self.model | parts) != self.model:
            self.past, self.future, self.model = [*self.past, self.model], [], deepcopy(after)

    def current(self):
        return Editor(self.workspace, self.workspace.project(self.id))

    @rule(tab=tabs)
    def look(self, tab):
        """A tab is drawn. Until it is again, it acts on what it saw then."""
        editor = self.current()
        review = editor.review()
        review.analysis.get(stages.EXPRESSIONS)
        self.tabs[tab] = {
            "editor": editor,
            "folded": self.model["settings"]["case"] == "fold",
            "files": self.model["files"],
            "rows": listed(review),
            "notes": {phrase: review.ruling_on(phrase).note for phrase in PHRASES},
            "steps": editor.next_steps(),
        }

    def seen(self, tab):
        if self.tabs[tab]["files"] != self.model["files"]:  # its corpus may have left the cache
            self.look(tab)
        return self.tabs[tab]

    def decided(self, tab, chosen, verdict, overwrite):
        seen, decisions = self.seen(tab), dict(self.model["decisions"])
        seen["editor"].decide(chosen, verdict=verdict, overwrite=overwrite)
        key = str.lower if seen["folded"] else str
        for phrase in chosen:
            same = {each: decisions.get(each, ("", "")) for each in [phrase, *decisions] if key(each) == key(phrase)}
            if overwrite or not any(old for old, _ in same.values()):
                for each, (_, note) in same.items():
                    decisions[each] = (verdict, note)
        self.step(decisions={phrase: each for phrase, each in decisions.items() if any(each)})
        self.look(tab)

    @rule(tab=tabs, phrase=phrases, verdict=sampled_from(["accepted", "rejected", ""]))
    def decide(self, tab, phrase, verdict):
        self.decided(tab, [phrase], verdict, True)

    @rule(tab=tabs, phrase=phrases, note=sampled_from(["", "check", "a & b"]))
    def annotate(self, tab, phrase, note):
        """The model only knows which notes must be there: which spelling has which is checked elsewhere."""
        seen = self.seen(tab)
        key, old = str.lower if seen["folded"] else str, seen["notes"][phrase]

        def notes(decisions):
            return {
                part for each, (_, text) in decisions.items() if key(each) == key(phrase) for part in text.split(" | ")
            }

        seen["editor"].annotate(phrase, note, old)
        before, after = (
            self.model["decisions"],
            {each.phrase: (each.verdict, each.note) for each in self.current().decisions()},
        )
        assert notes(after) - {""} == (notes(before) - set(old.split(" | ")) | {note}) - {""}
        for each in before.keys() | after.keys():
            compared = slice(1 if key(each) == key(phrase) else 2)
            assert before.get(each, ("", ""))[compared] == after.get(each, ("", ""))[compared]
        self.step(decisions=after)
        self.look(tab)

    @rule(tab=tabs, verdict=verdicts, overwrite=booleans())
    def decide_on_all(self, tab, verdict, overwrite):
        self.decided(tab, self.seen(tab)["rows"], verdict, overwrite)

    @rule(tab=tabs, change=sampled_from(RETUNES))
    def retune(self, tab, change):
        self.tabs[tab]["editor"].change(change)
        self.step(settings=self.model["settings"] | change)
        self.look(tab)

    @rule(tab=tabs, name=sampled_from(["Places", "Tides", "Others"]))
    def name(self, tab, name):
        editor = self.seen(tab)["editor"]
        group = editor.analysis.get(stages.GROUP, length=2)
        members = group.members.take(group.members_of(1)).texts.to_pylist()
        others = {each: held for each, held in self.model["names"].items() if set(held) != set(members)}
        given = [each for each in editor.review().names if each.name == name]
        if given and (2, 1) not in place_names(editor.analysis, given):
            with pytest.raises(InputError, match="another cluster"):
                editor.name_cluster(2, 1, name)
        else:
            editor.name_cluster(2, 1, name)
            self.step(names=others | {name: members})
            assert editor.review().cluster_names[2, 1] == name
        self.look(tab)

    @rule(tab=tabs, file=extra_files, lines=lists(phrases, min_size=1, max_size=4))
    def add_or_replace(self, tab, file, lines):
        if self.model["files"].get(file) != lines:
            self.tabs[tab]["editor"].add_files({file: encoded(lines)}, replace=True)
            self.step(files=self.model["files"] | {file: lines})
            self.look(tab)

    @rule(tab=tabs, file=extra_files)
    def remove(self, tab, file):
        self.tabs[tab]["editor"].remove_files([file])
        self.step(files={name: lines for name, lines in self.model["files"].items() if name != file})
        self.look(tab)

    @rule(tab=tabs, redo=booleans())
    def undo_or_redo(self, tab, redo):
        editor, offered = self.tabs[tab]["editor"], self.tabs[tab]["steps"][redo]
        act, source, target = (editor.redo, self.future, self.past) if redo else (editor.undo, self.past, self.future)
        if offered and offered == editor.next_steps()[redo]:
            act(offered)
            target.append(self.model)
            self.model = source.pop()
        elif offered:
            with pytest.raises(InputError, match="Nothing was"):
                act(offered)
        self.look(tab)

    @rule()
    def restart(self):
        self.workspace.library.tidy()
        self.workspace = Workspace.of(Library(self.folder), "mine")
        for tab in (0, 1):
            self.look(tab)

    @rule()
    def travel(self):
        copy = self.workspace.import_project(self.workspace.export_project(self.tabs[0]["editor"].project), "a")
        self.assert_stored(Editor(self.workspace, copy))
        self.workspace.delete(copy)

    def expected(self, status):
        """Verdict and frequency, by the phrase as it is counted."""
        values = self.model["settings"]
        key = str.lower if values["case"] == "fold" else str
        lines = [key(line) for lines in self.model["files"].values() for line in lines]
        options = {"measure": "scp", "rule": "strict", "max_length": 7, "min_frequency": values["min_frequency"]}
        extracted = localmaxs.extract([line.split() for line in lines], **options)
        rows = dict.fromkeys(extracted, "")
        for verdict in ("rejected", "accepted"):
            rows |= {key(phrase): verdict for phrase, (each, _) in self.model["decisions"].items() if each == verdict}
        wanted = {
            phrase: (verdict, lines.count(phrase))
            for phrase, verdict in rows.items()
            if (phrase in extracted or verdict == "accepted" if status == "all" else status == (verdict or "undecided"))
        }
        return key, wanted

    @rule(tab=tabs, status=sampled_from(list(STATUSES)))
    def export(self, tab, status):
        files = exported(Results(self.tabs[tab]["editor"].now().review(), Listing(status=status)), "csv", "xlsx", "tbx")
        screen, (key, wanted) = listed(self.current().review(), status=status), self.expected(status)
        rows = csv_rows(files["expressions.csv"])
        assert [row["expression"] for row in rows] == screen
        assert {key(row["expression"]): (row.get("decision", ""), int(row["frequency"])) for row in rows} == wanted
        sheet = openpyxl.load_workbook(io.BytesIO(files["expressions.xlsx"]))["Expressions"]
        assert [row[0] for row in sheet.values][1:] == screen
        verdict = "accepted" if self.expected("accepted")[1] else ""
        terms = [unit.source for unit in tbxfile.parsestring(files["terms.tbx"]).units] if "terms.tbx" in files else []
        assert terms == [each for each in screen if wanted[key(each)][0] == verdict and wanted[key(each)][1]]

    def assert_stored(self, editor):
        review, files = editor.review(), editor.analysis.source.files()
        assert {each.phrase: (each.verdict, each.note) for each in review.decisions} == self.model["decisions"]
        assert {each.name: list(each.members) for each in review.names} == self.model["names"]
        assert editor.project.settings == Settings().change(self.model["settings"])
        assert {file.name: file.read().decode().split("\n") for file in files} == self.model["files"]

    @invariant()
    def nothing_is_lost_and_the_screen_is_right(self):
        editor = self.current()
        self.assert_stored(editor)
        assert tuple(map(bool, editor.next_steps())) == (bool(self.past), bool(self.future))
        review = editor.review()
        for status in STATUSES:
            key, wanted = self.expected(status)
            rows = review.table(Listing(status=status).rows(review)).to_pylist()
            assert sorted((key(row["expression"]), (row["decision"], row["frequency"])) for row in rows) == sorted(
                wanted.items()
            )


TestTwoTabs = TwoTabs.TestCase
# Shrinking a failure would take many minutes.
TestTwoTabs.settings = settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate])
