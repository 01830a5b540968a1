import json
import random

import pytest

from phraseweave.core import stages
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.errors import InputError
from tests.corpus.fixtures import PARAGRAPHS, WRITERS, delimited, excel, pdf, rows, written
from tests.helpers import analyse, count, found, notes, segments, zipped

CLEAN = segments(written("txt"))


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_text(suffix):
    assert segments({f"notices.{suffix.upper()}": written(suffix)}) == CLEAN


@pytest.mark.parametrize(
    "suffix",
    ["conllu", "vert", "pos", "pdf", "html", "tei", "tsv", "csv", "json", "jsonl", "srt", "rtf", "eml", "cha", "tmx"],
)
def test_a_format_saved_as_txt_is_recognised(suffix):
    assert segments({"notices.txt": written(suffix)}) == CLEAN


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_loses_no_other(suffix):
    data, chance = written(suffix), random.Random(0)
    for attempt in range(12):
        cut = chance.randrange(len(data))
        damaged = data[:cut] + (chance.randbytes(30) + data[cut + 30 :]) * (attempt % 2)
        analysis = analyse({f"a.{suffix}": damaged, "b.txt": "quiet cove. quiet cove."})
        assert count(analysis, "quiet cove") == 2
        entry = analysis.get(stages.LOADED).report[0]
        assert entry["note"] or not entry["skipped"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    text = (FOLDER / "eau_fr.txt").read_text(encoding="utf-8")
    saved = zipped({"a.txt": text.replace("\n", line_end).encode(encoding)})
    assert found(analyse({"a.zip": saved}, language="fr")) == found(analyse(text, language="fr"))


def test_an_encoding_can_be_set_for_one_file():
    files = {"a.txt": "žlutý kůň".encode("iso-8859-2"), "b.txt": "café noir"}
    assert segments(files, encoding="a.txt=iso-8859-2") == ["žlutý kůň", "café noir"]
    assert "choose its encoding" in notes(files, encoding="utf-8")["a.txt"]


def test_a_late_accent_is_not_missed():
    assert count(analyse("plain words. " * 30_000 + "café noir"), "café noir") == 1


TABLE = rows(PARAGRAPHS)


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": delimited([["Harbour notices"], [], TABLE[0], ["", "", ""], *TABLE[1:], []], ";")},
        {"a.csv": delimited([["Notices, 1990", "", ""], *TABLE])},
        {"a.csv": "sep=|\n" + delimited(TABLE, "|")},
        {"a.csv": delimited(TABLE[1:])},
        {"a.csv": delimited([["", *TABLE[0]], *([number, *row] for number, row in enumerate(TABLE[1:]))])},
        {"a.csv": delimited([[row[1]] for row in TABLE])},
        {"a.csv": "text\n" + "\n".join(PARAGRAPHS)},
        {"a.xlsx": excel([["Harbour notices"], [], *([None, *row] for row in TABLE)])},
    ],
)
def test_tables_as_people_save_them(files):
    assert segments(files) == CLEAN


def test_a_row_with_too_many_cells_is_named():
    assert (
        "Row 3 has 3 cells"
        in notes({"a.csv": "id,text\n1,one two three\n2,salt, pepper and oil\n3,four five six\n"})["a.csv"]
    )


def test_two_plausible_text_columns_need_a_choice():
    files = {"a.csv": "source,Target\nthe sea gate is shut,a comporta está fechada\n"}
    with pytest.raises(InputError, match=r"“source” and “Target”.*--text-column"):
        analyse(files).get(stages.CORPUS)
    assert segments(files, text_column="target") == ["a comporta está fechada"]


def test_columns_folders_and_attributes_select_a_subcorpus():
    assert analyse({"a.csv": written("csv")}, where=["YEAR=1991"]).get(stages.CORPUS).names[:2] == [
        "a.csv, row 2",
        "a.csv, row 4",
    ]
    assert (
        len(analyse({"a.xlsx": written("xlsx")}, where=["year=..1990", "place=north wall"]).get(stages.CORPUS).names)
        == 4
    )
    folders = {"all.zip": zipped({"top/old/a.txt": "one", "top/new/b.txt": "two", "top/mid/c.txt": "six"})}
    assert segments(folders, where=["folder=new", "folder=old"]) == ["two", "one"]
    vertical = {
        "a.vert": '<doc id="a" genre="law">\nlaws\tNNS\tlaw-n\n</doc>\n'
        '<doc id="b" genre="news">\nfoxes\tNNS\tfox-n\n<g/>\n.\tSENT\t.-x\n</doc>'
    }
    assert segments(vertical, where="genre=news", unit="lemma") == ["fox"]
    assert analyse(vertical, where="genre=news").get(stages.CORPUS).excerpt(0, 6) == "foxes."
    assert analyse({"a.xml": written("tei")}).get(stages.CORPUS).fields["title"] == ["Port notes"]
    with pytest.raises(InputError, match="no field “era”"):
        analyse(folders, where="era=x").get(stages.CORPUS)


def test_words_that_look_like_values_stay_words():
    table = [["text", "id"], *([f"{word} {word} and so on", word] for word in ("null", "NaN", "None", "TRUE", "007"))]
    for files in ({"a.csv": delimited(table)}, {"a.xlsx": excel(table)}):
        assert analyse(files).get(stages.CORPUS).fields["id"] == ["007", "NaN", "None", "TRUE", "null"]


def test_a_pdf_joins_hyphenated_words():
    page = ["The report sets out the whole of the environ-", "mental policy of the harbour for next year."]
    assert count(analyse({"a.pdf": pdf([page])}), "environmental policy") == 1


def test_what_cannot_be_read_says_what_to_do():
    reasons = notes(
        {"scan.pdf": pdf([[]]), "old.doc": b"\xd0\xcf\x11\xe0", "a.png": b"\x89PNG", "empty.txt": b"", "b.zip": b"PK"}
    )
    assert "OCR" in reasons["scan.pdf"]
    assert "OCR" in reasons["a.png"]
    assert "Save it as .docx" in reasons["old.doc"]
    assert "empty" in reasons["empty.txt"]
    assert "not a whole zip" in reasons["b.zip"]


def test_gutenberg_licence_is_not_text():
    book = (
        "This eBook is free.\n\n*** START OF THE PROJECT GUTENBERG EBOOK THE\nHARBOUR ***\n\nThe tide rose.\n\n"
        "End of Project Gutenberg's Harbour\n\n*** END OF THE PROJECT GUTENBERG EBOOK THE HARBOUR ***\nLicence terms"
    )
    assert segments(book) == ["The tide rose"]


def test_xml_entities_are_never_fetched_and_never_multiply(tmp_path):
    (tmp_path / "private").write_text("fetched")
    declarations = f'<!ENTITY a "pepper"><!ENTITY b "&a; &a;"><!ENTITY f SYSTEM "{(tmp_path / "private").as_uri()}">'
    files = {"a.xml": f'<!DOCTYPE t [{declarations}]><t kind="&a;"><p>salt &amp; oil &a; &b; and &f; caf&#233;</p></t>'}
    assert segments(files) == ["salt", "oil pepper", "and", "café"]
    assert analyse(files).get(stages.CORPUS).fields == {"kind": ["pepper"]}
    assert "could not be expanded, such as &b;" in notes(files)["a.xml"]
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert "not well-formed" in notes({"a.xml": f'<!DOCTYPE t [<!ENTITY e0 "ha">{nested}]><t a="&e9;">b</t>'})["a.xml"]
    many = {"a.xml": f'<!DOCTYPE t [<!ENTITY e "{"word " * 40}">]><t>{"&e;" * 2000}</t>'}
    assert len(analyse(many).get(stages.CORPUS).text) < 25_000


def test_tei_takes_the_edited_reading():
    body = (
        '<p>a <choice><sic>teh</sic><corr>the</corr></choice> har<lb break="no"/>bour<pb/>wall<note>a note</note></p>'
    )
    assert segments({"a.xml": f"<TEI><text><front>Title</front><body>{body}</body></text></TEI>"}) == [
        "a the harbour wall",
        "a note",
    ]


CONTRACTION = "".join(
    "\t".join([*row.split(), "_", "_", "0", "dep", "_", "_"]) + "\n"
    for row in [
        "1 Portas porta NOUN",
        "2-3 do _ _",
        "2 de de ADP",
        "3 o o DET",
        "3.1 é ser AUX",
        "4 mar mar NOUN",
        "5 . . PUNCT",
    ]
)


@pytest.mark.parametrize(
    ("unit", "expected"), [("form", "Portas do mar"), ("lemma", "porta de o mar"), ("tag", "NOUN ADP DET NOUN")]
)
def test_contractions_in_conllu(unit, expected):
    analysis = analyse({"a.conllu": CONTRACTION}, unit=unit)
    assert segments({"a.conllu": CONTRACTION}, unit=unit) == [expected]
    tokens = analysis.get(stages.TOKENS)
    assert analysis.get(stages.CORPUS).excerpt(tokens.starts[1], tokens.ends[tokens.size]) == "Portas do mar"


def test_annotated_and_raw_files_mix():
    files = {"a.txt": "cais do mar", "b.conllu": CONTRACTION, "c.txt": "sal/N do/P mar/N ./."}
    assert segments(files) == ["cais do mar", "Portas do mar", "sal do mar"]


ONE, TWO, SIX = "the sea gate opens at dawn", "fog again", "boats wait outside"


@pytest.mark.parametrize(
    "value",
    [
        {"train": [{"text": ONE}, {"text": TWO}], "test": [{"text": SIX}]},
        {"a": {"text": ONE, "year": 1}, "b": {"text": TWO}, "c": {"text": SIX}},
        {"a": [ONE, TWO], "b": [SIX]},
        {"d1": ONE, "d2": TWO, "d3": SIX},
        {"id": {"0": 1, "1": 2, "2": 3}, "text": {"0": ONE, "1": TWO, "2": SIX}},
        {"id": [1, 2, 3], "text": [ONE, TWO, SIX]},
        {"title": "Notes", "body": f"{ONE}. {TWO}. {SIX}.", "meta": {"place": "North Wall", "address": "x" * 99}},
        {"result": {"count": 3, "items": [ONE, TWO, SIX]}},
    ],
)
def test_json_of_any_usual_shape_keeps_all_its_text(value):
    assert segments({"a.json": json.dumps(value)}) == [ONE, TWO, SIX]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", f"answer\n{ONE}.\nNone\n{SIX}", [ONE, "None", SIX]),
        ("a.csv", f"Survey of 1990\n\ntext\n{ONE}", [ONE]),
        ("a.csv", f"pos,{ONE}\nneg,{TWO}\npos,{SIX}", [ONE, TWO, SIX]),
        ("a.csv", f"Well, {ONE}\nYes, {TWO}\n{SIX}", ["Well", ONE, "Yes", TWO, SIX]),
        ("a.csv", f"id, text\n1, {ONE}\n2, {SIX}", [ONE, SIX]),
        ("a.tsv", f'id\ttext\n1\t"{ONE}\n2\t{TWO}\n3\t{SIX}"', [ONE, TWO, SIX]),
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\nSalt&nbsp;air\n\nNOTE x\n\nid\n00:03.000 --> 00:04.000\nFog",
            ["Salt air", "Fog"],
        ),
        ("a.xml", '<s><w>the</w><rs><w>red</w></rs> <w>har\n <lb break="no"/>bour</w></s>', ["the red harbour"]),
        ("a.html", "<p>the 19<sup>th</sup> boat<sup>2</sup> sank", ["the 19th boat sank"]),
    ],
)
def test_text_is_neither_lost_nor_invented(name, text, expected):
    assert segments({name: text}) == expected


def test_a_chosen_encoding_outlasts_a_stray_byte():
    analysis = analyse("café noir. ".encode() + b"\xe9", encoding="utf-8")
    assert count(analysis, "café noir") == 1
    assert "1 of its characters" in analysis.get(stages.LOADED).report[0]["note"]


def test_a_pdf_keeps_numbered_headings_and_narrow_columns():
    column = [
        "The rules were agreed by the European",
        "Union and by all of the harbours of the",
        "North Sea in the spring of that year.",
    ]
    pages = [
        ["Article 1", *["A wide line of the abstract " * 3] * 2, "Introduction", *column, "End.", "1"],
        ["Article 7", "Tides.", "2"],
    ]
    analysis = analyse({"a.pdf": pdf(pages)})
    assert [count(analysis, each) for each in ("European Union", "Article 7", "Introduction The", "2")] == [1, 1, 0, 0]
