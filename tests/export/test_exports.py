import codecs
import io
import tracemalloc

import openpyxl
import pyarrow as pa
import pytest
from lxml import html
from translate.storage.tbx import tbxfile

from phraseweave.core import stages
from phraseweave.core.errors import LimitError
from phraseweave.core.export import FORMATS, write
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.downloads import first_file
from phraseweave.core.export.tables import Results
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, csv_rows, exported, found, from_segments, harbour

AWKWARD = [["=1+1", "x"], ["null", "NaN"], ["TRUE", "007"], ["öffentliche", "Ordnung"], ["<b>", "</script>\x01"]] * 2


def test_csv_is_legible_and_runs_nothing():
    data = to_csv(
        pa.table({"text": ["=1+1", "+a", "-b", " @c", "öffentliche Ordnung", 'a "b", c'], "number": [-1.5] * 6})
    )
    assert data.startswith(codecs.BOM_UTF8)
    assert [row["text"] for row in csv_rows(data)] == ["'=1+1", "'+a", "'-b", "' @c", "öffentliche Ordnung", 'a "b", c']
    assert csv_rows(data)[0]["number"] == "-1.5"


def test_cluster_files_partition_the_expressions():
    files = exported(Results(Review(harbour(clusters=3))), "csv")
    everything = csv_rows(files["expressions.csv"])
    assert [row["expression"] for row in everything] == list(found(harbour()))
    for cluster in csv_rows(files["clusters.csv"]):
        rows = csv_rows(files[f"clusters/length-{cluster['length']}_cluster-0{cluster['cluster']}.csv"])
        own = [row for row in everything if (row["length"], row["cluster"]) == (cluster["length"], cluster["cluster"])]
        assert [{name: row[name] for name in own[0]} for row in rows] == own
        assert [(row["expression"], row["pattern"]) for row in rows if row["is_medoid"] == "true"] == (
            [] if cluster["cluster"] == "0" else [(cluster["medoid"], cluster["pattern"])]
        )
        assert len(rows) == int(cluster["size"])


def test_xlsx_holds_strings_and_a_sheet_a_cluster():
    review = Review(
        from_segments(AWKWARD), [Decision("null NaN", "accepted", "=1+1"), Decision("TRUE 007", "", "<r>&</r>")]
    )
    book = openpyxl.load_workbook(io.BytesIO(exported(Results(review), "xlsx")["expressions.xlsx"]))
    assert book.sheetnames == ["Expressions", "Clusters", "About", "2 words, cluster 1", "2 words, cluster 0"]
    strings = {cell.value for row in book["Expressions"].iter_rows() for cell in row if cell.data_type == "s"}
    assert {"=1+1", "<r>&</r>", "=1+1 x", "null NaN", "TRUE 007"} <= strings


def test_tbx_holds_the_accepted_terms_with_context_and_source():
    decisions = [
        Decision("coast guard", "accepted"),
        Decision("sea gate", "rejected"),
        Decision("red flag", "accepted", "a & b"),
    ]
    units = tbxfile.parsestring(exported(Results(Review(harbour(), decisions)), "tbx")["terms.tbx"]).units
    assert [unit.source for unit in units] == ["coast guard", "red flag"]
    assert units[1].xmlelement.findtext(".//descrip") == "A gale warning is shown by a red flag on the old lighthouse."
    assert units[1].xmlelement.findtext(".//admin") == "harbour_en.txt"
    assert len(tbxfile.parsestring(exported(Results(Review(from_segments(AWKWARD))), "tbx")["terms.tbx"]).units) == 5


def test_a_download_holds_every_filtered_row_and_names_the_filter():
    analysis = analyse("".join(f"red{n} x{n}. " * 2 for n in range(120)) + "blue sky. " * 2)
    results = Results(Review(analysis), Listing(search="red*"))
    assert len(csv_rows(exported(results, "csv")["expressions.csv"])) == 120
    assert results.listing.file_name("csv") == "expressions-holding-red.csv"
    assert "holding “red*”" in exported(results, "tbx")["terms.tbx"].decode()


def test_the_report_is_self_contained_and_literal():
    analysis = from_segments(AWKWARD)
    page = html.fromstring(exported(Results(Review(analysis)), "html")["report.html"].decode())
    assert not page.xpath("//*[@src or @href] | //b")
    assert analysis.get(stages.CORPUS).checksum in page.xpath("string(//p)")
    assert any(cell.startswith("<b> </script>") for cell in page.xpath("//td/text()"))


@pytest.mark.parametrize("name", FORMATS)
def test_no_expressions_is_no_error(name):
    assert len(exported(Results(Review(analyse("Yes. No thanks."))), name)) >= (1 if name == "tbx" else 2)


def test_tbx_names_its_dtd_and_has_no_phrase_that_does_not_occur():
    results = Results(Review(harbour(), [Decision("zebra crossing", "accepted"), Decision("red flag", "accepted")]))
    data = exported(results, "tbx")["terms.tbx"]
    assert data.splitlines()[1] == b'<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">'
    assert [unit.source for unit in tbxfile.parsestring(data).units] == ["red flag"]


def test_tbx_is_never_empty():
    review = Review(harbour(), [Decision("coast guard", "rejected")])
    units = tbxfile.parsestring(exported(Results(review), "tbx")["terms.tbx"]).units
    assert {unit.source for unit in units} == found(harbour()).keys() - {"coast guard"}
    assert "terms.tbx" not in exported(Results(review, Listing(status="rejected")), "tbx")


def test_the_report_leads_with_accepted_expressions_and_shows_no_rejected_one():
    first, second, *_, last = found(harbour())
    review = Review(harbour(), [Decision(first, "rejected"), Decision(last, "accepted")])
    page = html.fromstring(exported(Results(review), "html")["report.html"].decode())
    leading = page.xpath("(//table)[1]//td[1]/text()")
    assert leading[:2] == [last, second]
    assert first not in leading


@pytest.mark.parametrize("name", ["xlsx", "tbx"])
def test_memory_does_not_grow_with_the_rows(name, monkeypatch):
    monkeypatch.setattr(f"phraseweave.core.export.{name}._BATCH", 100)

    def peak(rows):
        results = Results(Review(analyse("".join(f"red{n} x{n}.\n" * 2 for n in range(rows)))))
        exported(results, "csv")
        tracemalloc.start()
        assert all(len(part) for _, parts in write(results, name) for part in parts)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)
    assert peak(3000) - peak(500) < 2500 * 200  # holding them all takes over a kilobyte a row


def test_a_download_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr("phraseweave.core.export.downloads.free_memory", lambda: 1000)
    with pytest.raises(LimitError, match="of a download"):
        first_file(write(Results(Review(harbour())), "tbx"))
