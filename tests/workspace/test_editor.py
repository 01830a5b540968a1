import pytest

from phraseweave.cli import main
from phraseweave.core import stages
from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.settings import PRESETS, Settings
from phraseweave.core.workspace import uploads
from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.records import Decision
from tests.helpers import conllu, csv_rows, found, listed, segments, zipped

TEXT = b"sea gate. low tide. red flag. " * 2
CLUSTERED = "".join(f"x{n} y{n}. " * 2 for n in range(6)) + "".join(
    f"p{n} q{n}. " * 5 + f"q{n}. " * 40 for n in range(3)
)


@pytest.fixture
def editor(workspace):
    return Editor(workspace, workspace.upload("Mine", {"a.txt": TEXT}))


def files_of(editor):
    return [entry["file"] for entry in editor.now().analysis.get(stages.LOADED).report]


def test_bulk_actions_touch_only_undecided_rows_unless_told_otherwise(editor):
    everything = list(found(editor.analysis))
    editor.now().decide(["sea gate"], verdict="accepted", note="mine")  # in another tab
    editor.decide(["low tide"], note="also mine")
    editor.decide(everything, verdict="rejected", note="bulk", overwrite=False)
    assert set(editor.decisions()) == {
        Decision("sea gate", "accepted", "mine"),
        Decision("low tide", "rejected", "also mine"),
        Decision("red flag", "rejected", "bulk"),
    }
    editor.decide(everything, verdict="rejected")
    assert len(listed(editor.review(), status="rejected")) == 3


def test_one_history_undoes_and_redoes_everything_and_says_what(editor):
    def state():
        now = editor.now()
        return now.project.settings, now.decisions(), now.review().names, files_of(now)

    actions = {
        "accept “sea gate”": lambda: editor.decide(["sea gate"], verdict="accepted"),
        "set Number of clusters: 3": lambda: editor.change({"clusters": 3}),
        "reject 2 expressions": lambda: editor.decide(["sea gate", "low tide"], verdict="rejected"),
        "name a cluster “Pairs”": lambda: editor.name_cluster(2, 1, "Pairs"),
        "add “b.txt”": lambda: editor.add_files({"b.txt": b"old boat"}),
        "remove “a.txt”": lambda: editor.remove_files(["a.txt"]),
    }
    states = [state()]
    for act in actions.values():
        act()
        states.append(state())
    for description, before in reversed(list(zip(actions, states, strict=False))):
        step, _ = editor.next_steps()
        assert step.description == description
        editor.undo(step)
        assert state() == before
    assert editor.next_steps()[0] is None
    for after in states[1:]:
        editor.redo(editor.next_steps()[1])
        assert state() == after


def test_undo_never_undoes_another_step_than_it_offered(editor):
    editor.change({"clusters": 3})
    offered, _ = editor.next_steps()
    editor.decide(["sea gate"], verdict="accepted")
    with pytest.raises(InputError, match="Nothing was undone"):
        editor.undo(offered)
    assert len(editor.decisions()) == 1


def test_a_stale_tab_keeps_glossary_terms_that_it_never_saw(editor):
    editor.change({"glossary": ["sea gate", "low tide"]})
    stale = editor.now()
    editor.now().change({"glossary": ["sea gate", "low tide", "red flag"]})
    stale.change({"glossary": ["low tide"]})
    assert editor.now().project.settings.glossary == ("low tide", "red flag")


def test_naming_the_cluster_that_took_another_over_keeps_both_names(workspace):
    editor = Editor(workspace, workspace.upload("Mine", {"a.txt": CLUSTERED.encode()}))

    def at(k):
        editor.change({"clusters": k, "cluster_by": "statistics"})
        return editor.now()

    at(2).name_cluster(2, 1, "Pairs")
    assert at(1).review().cluster_names == {(2, 1): "Pairs"}
    at(1).name_cluster(2, 1, "Evrything")
    at(1).name_cluster(2, 1, "Everything")
    assert at(1).review().cluster_names == {(2, 1): "Everything"}
    assert at(2).review().cluster_names == {(2, 1): "Pairs"}
    assert [each.name for each in at(2).review().names] == ["Pairs", "Everything"]
    at(1).name_cluster(2, 1, "Pairs")  # it fits this cluster too
    assert [each.name for each in at(1).review().names] == ["Pairs"]


def test_an_added_phrase_joins_the_list_as_the_corpus_spells_it(workspace):
    editor = Editor(workspace, workspace.upload("Mine", {"a.txt": TEXT + b"Old Boat"}))
    editor.change({"case": "fold"})
    editor.now().add_phrase("old  boat")
    assert listed(editor.review())[-1] == "Old Boat"
    with pytest.raises(InputError, match="does not occur"):
        editor.add_phrase("boat gate")


def test_a_zips_members_are_replaced_and_removed_by_the_names_shown(workspace):
    editor = Editor(workspace, workspace.upload("Mine", {"all.zip": zipped({"a.txt": TEXT, "x/b.txt": "old boat"})}))
    editor.decide(["sea gate"], verdict="accepted")
    editor.change({"encoding": ["utf-8", "x/b.txt=utf-8"]})
    editor.add_files({"a.txt": b"high water"})
    assert files_of(editor) == ["a (2).txt", "a.txt", "x/b.txt"]
    editor.add_files({"a.txt": b"dry dock. dry dock."}, replace=True)
    editor.remove_files(["x/b.txt", "a (2).txt"])
    assert files_of(editor) == ["a.txt"]
    assert editor.now().project.settings.encoding == ("utf-8",)
    assert listed(editor.now().review()) == ["dry dock", "sea gate"]


def test_a_stale_tab_never_reads_later_files_as_its_own(editor):
    stale = editor.analysis
    editor.add_files({"b.txt": b"old boat"})
    with pytest.raises(InputError, match="files have changed"):
        stale.get(stages.LOADED)


def test_added_files_count_towards_a_visitors_limit(editor, monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_VISITOR_MB", "1")
    editor.add_files({"b.txt": b"b " * 300_000})
    with pytest.raises(LimitError, match="for each visitor"):
        editor.add_files({"b.txt": b"c " * 300_000}, replace=True)


def test_copied_decisions_fill_gaps_and_overwrite_nothing(editor, workspace):
    other = Editor(workspace, workspace.upload("Other", {"a.txt": TEXT}))
    other.decide(["sea gate", "low tide"], verdict="accepted", note="theirs")
    editor.decide(["sea gate"], verdict="rejected")
    assert editor.copy_decisions(other.project) == 2
    assert editor.decisions() == [
        Decision("sea gate", "rejected", "theirs"),
        Decision("low tide", "accepted", "theirs"),
    ]


def test_an_empty_paste_is_refused():
    with pytest.raises(InputError, match="no text"):
        uploads.of_text(" \n")


def test_a_folder_upload_replays_on_the_command_line(workspace, tmp_path):
    sent = {
        "corpus/a.txt": b"sea\ngate\nsea\ngate",
        "corpus/old/a.txt": b"low\ntide\nlow\ntide",
        "corpus/.git/config": TEXT,
    }
    upload = uploads.of_folder(sent.items())
    assert (upload.name, segments(upload.files)[-1]) == ("corpus", "tide")
    editor = Editor(workspace, workspace.upload(upload.name, upload.files))
    assert files_of(editor) == ["a.txt", "old/a.txt"]
    editor.change({"line_breaks": "a.txt=wrapped"})
    for name, data in (sent | {"settings.toml": editor.now().project.settings.to_toml().encode()}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    main(["analyze", f"{tmp_path}/corpus", f"--settings={tmp_path}/settings.toml", f"--out={tmp_path}/out"])
    replayed = [row["expression"] for row in csv_rows((tmp_path / "out/expressions.csv").read_bytes())]
    assert replayed == list(found(editor.now().analysis)) == ["sea gate"]


@pytest.mark.parametrize(
    ("have", "sent", "expected"),
    [
        ("2019/a 2020/a", "2021/a", "2019/a 2020/a *2021/a"),  # a new period
        ("c/2019/a c/2020/a", "2021/a", "c/2019/a c/2020/a *c/2021/a"),
        ("2019/a", "2020/a", "2019/a *2020/a"),
        ("2019/a 2020/a", "2020/a", "2019/a *2020/a"),  # a corrected one
        ("c/a c/b", "c/a", "*c/a c/b"),
        ("a b", "Mine/a", "*a b"),  # the corpus's own folder again
        ("c/a c/b", "a", "*c/a c/b"),  # one file, without its folder
        ("2019/a 2020/b", "a", "*2019/a 2020/b"),
        ("c/2019/a c/2020/b", "z", "c/2019/a c/2020/b *c/z"),
    ],
)
def test_new_files_take_the_place_that_is_meant(have, sent, expected, workspace):
    editor = Editor(workspace, workspace.upload("Mine", {name: name.encode() for name in have.split()}))
    upload = (uploads.of_folder if "/" in sent else uploads.of_files)([(sent, b"new")])
    editor.add_files(upload.files, folder=upload.folder, replace=True)
    files = editor.now().analysis.source.files()
    assert " ".join(f"*{each.name}" if each.read() == b"new" else each.name for each in files) == expected


def test_a_replacement_that_could_mean_two_files_is_refused(workspace):
    editor = Editor(workspace, workspace.upload("Mine", {"2019/a.txt": b"one", "2020/a.txt": b"two"}))
    with pytest.raises(InputError, match=r"2019/a\.txt or 2020/a\.txt"):
        editor.add_files({"a.txt": b"new"}, replace=True)


def test_a_replaced_file_loses_its_encoding(editor):
    editor.change({"encoding": "a.txt=windows-1252"})
    editor.add_files({"a.txt": "má ação. má ação.".encode()}, replace=True)
    assert list(found(editor.now().analysis)) == ["má ação"]


def test_a_file_that_no_history_holds_leaves_the_store(editor, tmp_path):
    editor.add_files({"b.txt": b"a secret"})
    editor.undo(editor.next_steps()[0])
    editor.change({"clusters": 3})
    assert b"a secret" not in (tmp_path / "home/projects.sqlite").read_bytes()


def test_a_folder_upload_leaves_out_earlier_results():
    sent = {"c/a.txt": TEXT, "c/out/x.csv": TEXT, "c/out/b.txt": TEXT, "c/out/.phraseweave-results": b'{"x.csv": ""}'}
    assert list(uploads.of_folder(sent.items()).files) == ["a.txt", "out/b.txt"]


def test_a_stale_tab_overwrites_neither_notes_nor_function_words(editor):
    editor.now().annotate("sea gate", "theirs", "")
    editor.annotate("sea gate", "mine", "")
    assert editor.decisions() == [Decision("sea gate", "", "mine | theirs")]
    editor.now().change({"function_words": ["sea"]})
    with pytest.raises(InputError, match="another tab"):
        editor.change({"function_words": ["low"]})


def test_editing_a_merged_note_leaves_each_spelling_its_own(editor):
    editor.annotate("Sea Gate", "one", "")
    editor.annotate("sea gate", "two", "")
    editor.change({"case": "fold"})
    editor.now().annotate("sea gate", "one | three", "one | two")
    assert editor.decisions() == [Decision("Sea Gate", "", "one"), Decision("sea gate", "", "three")]


def test_a_copied_verdict_does_not_overrule_another_spellings(editor, workspace):
    other = Editor(workspace, workspace.upload("Other", {"a.txt": TEXT}))
    other.decide(["Sea Gate"], verdict="accepted")
    editor.change({"case": "fold"})
    editor.decide(["sea gate"], verdict="rejected")
    assert editor.copy_decisions(other.project) == 0


def test_what_is_accepted_under_lemmas_is_found_under_forms(workspace):
    text = conllu(*["milhões/milhão de/de contos/conto"] * 2).encode()
    editor = Editor(workspace, workspace.upload("Mine", {"a.conllu": text}, Settings().change({"unit": "lemma"})))
    editor.decide(["milhão de conto"], verdict="accepted")
    assert editor.decisions() == [Decision("milhões de contos", "accepted")]


def test_a_corrected_kind_is_saved_undone_and_kept_from_another_tab(editor):
    editor.correct_kind("sea gate", "name")
    editor.correct_kind("low tide", "locution")  # from a tab that has not seen the first
    editor.correct_kind("sea gate", "formula")
    editor.change({"corrected_kinds": []})  # as a settings file would
    assert editor.now().project.settings.corrected_kinds == ("low tide=locution", "sea gate=formula")
    assert listed(editor.now().review(), kind="formula") == ["sea gate"]
    editor.now().correct_kind("sea gate", "noun phrase")  # which was ours
    assert editor.now().project.settings.corrected_kinds == ("low tide=locution",)
    assert editor.next_steps()[0].description == "set the kind of “sea gate” to noun phrase"
    editor.undo(editor.next_steps()[0])
    assert listed(editor.now().review(), kind="formula") == ["sea gate"]


def test_splitting_off_a_merged_term_gives_each_its_own_forms_back(editor):
    editor.add_files({"cars.txt": b"The motor car is fast. A car is red. Two cars stop. The motor cars stop."})
    editor.now().change(PRESETS["terms"] | {"language": "en"})
    before = found(editor.now().analysis)
    editor.now().merge_terms("car", "motor car")
    assert len(found(editor.now().analysis)) == len(before) - 1
    editor.now().split_form("motor car")
    assert found(editor.now().analysis) == before
