"""What leaves the product, as other programs see it."""

import csv
import os
import shutil
import subprocess

import pytest
from lxml import etree

from phraseweave.core.export.tables import Results
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.records import ACCEPTED, Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, exported

TEXT = """The öffentliche Ordnung holds. The öffentliche Ordnung wins. We use the tidal flow gauge (TFG).
The TFG reads <high> & low. Tidal flow gauges break. They said TRUE 007. They said TRUE 007. The @pilot calls."""
NOTES = {"öffentliche Ordnung": "=1+1", "tidal flow gauge": 'a "b" <c> & _x0041_\nd', "TRUE 007": "007"}
# The structure of TBX-Basic, as far as an entry without definitions, links and history can use it.
STRUCTURE = """
<!ELEMENT martif (martifHeader, text)> <!ATTLIST martif type (TBX-Basic) #REQUIRED xml:lang CDATA #REQUIRED>
<!ELEMENT martifHeader (fileDesc, encodingDesc?)> <!ELEMENT fileDesc (sourceDesc+)> <!ELEMENT sourceDesc (p+)>
<!ELEMENT encodingDesc (p+)> <!ELEMENT p (#PCDATA)> <!ATTLIST p type (XCSURI) #IMPLIED>
<!ELEMENT text (body)> <!ELEMENT body (termEntry+)>
<!ELEMENT termEntry (langSet+)> <!ATTLIST termEntry id ID #IMPLIED>
<!ELEMENT langSet (tig+)> <!ATTLIST langSet xml:lang CDATA #REQUIRED>
<!ELEMENT tig (term, termNote*, (descripGrp | note)*)> <!ELEMENT term (#PCDATA)> <!ELEMENT note (#PCDATA)>
<!ELEMENT termNote (#PCDATA)> <!ATTLIST termNote type (partOfSpeech | termType) #REQUIRED>
<!ELEMENT descripGrp (descrip, admin?)>
<!ELEMENT descrip (#PCDATA)> <!ATTLIST descrip type (context) #REQUIRED>
<!ELEMENT admin (#PCDATA)> <!ATTLIST admin type (source) #REQUIRED>
"""
VALUES = {
    "partOfSpeech": {"noun", "verb", "adjective", "adverb", "properNoun", "other"},
    "termType": {"fullForm", "acronym", "abbreviation", "shortForm", "variant", "phrase"},
}


def results(preset, is_reviewed=True):
    decisions = [Decision(phrase, ACCEPTED, note) for phrase, note in NOTES.items() if is_reviewed]
    return Results(Review(analyse(TEXT, **PRESETS[preset]), decisions))


@pytest.mark.parametrize("preset", ["phrases", "terms"])
@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_termbase_keeps_the_rules_of_tbx_basic(preset, is_reviewed, tmp_path):
    (tmp_path / "structure.dtd").write_text(STRUCTURE)
    root = etree.fromstring(exported(results(preset, is_reviewed), "tbx")["terms.tbx"])
    etree.DTD(str(tmp_path / "structure.dtd")).assertValid(root)
    for term in root.iter("tig"):
        notes = [(each.get("type"), each.text) for each in term.iter("termNote")]
        assert all(value in VALUES[kind] for kind, value in notes)
        assert len(dict(notes)) == len(notes) and "partOfSpeech" in dict(notes)
    forms = [each.text for each in root.iter("term")]
    assert all(forms) and len(set(forms)) == len(forms)


def test_an_entry_holds_its_whole_family():
    root = etree.fromstring(exported(results("terms"), "tbx")["terms.tbx"])
    (entry,) = root.xpath("//termEntry[.//term='TFG']")
    assert [[each.text for each in term.iter("term", "termNote")] for term in entry.iter("tig")] == [
        ["tidal flow gauge", "noun", "fullForm"],
        ["TFG", "noun", "acronym"],
        ["Tidal flow gauges", "noun", "variant"],
    ]


@pytest.mark.skipif(not shutil.which("soffice") and not os.environ.get("CI"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_libreoffice_shows_what_was_written(format, tmp_path):
    own, file = results("terms"), tmp_path / f"expressions.{format}"
    file.write_bytes(exported(own, format)[file.name])
    options = [f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    options += ["--infilter=CSV:44,34,76"] if format == "csv" else []  # as its import dialogue proposes
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76"  # with commas and quotation marks, in UTF-8
    subprocess.run(
        ["soffice", *options, "--convert-to", as_csv, "--outdir", tmp_path / "seen", file],
        check=True,
        capture_output=True,
    )
    with (tmp_path / "seen/expressions.csv").open(encoding="utf-8-sig", newline="") as stream:
        seen = list(csv.DictReader(stream))
    written, guard = own.expressions().to_pydict(), "'" * (format == "csv")
    assert [each["expression"] for each in seen] == written["expression"]
    assert [int(each["frequency"]) for each in seen] == written["frequency"]
    assert [each["score"] and float(each["score"]) for each in seen] == pytest.approx(
        ["" if each is None else each for each in written["score"]], abs=1e-3
    )
    notes = {each["expression"]: each["note"] for each in seen if each["note"]}
    assert notes["öffentliche Ordnung"] == f"{guard}=1+1"
    assert notes["tidal flow gauge"] == NOTES["tidal flow gauge"]
    assert notes["TRUE 007"] == "007" or format == "csv"  # where no type can be given


def test_a_termbase_has_no_variant_that_differs_only_in_its_capitals():
    text = "The sea gate is shut. Sea gate keepers rest. The sea gates open. We saw the sea gate."
    root = etree.fromstring(exported(Results(Review(analyse(text, **PRESETS["terms"]))), "tbx")["terms.tbx"])
    (entry,) = root.xpath("//termEntry[.//term = 'sea gate']")
    assert [each.text for each in entry.iter("term")] == ["sea gate", "sea gates"]
