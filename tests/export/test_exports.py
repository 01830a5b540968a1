import codecs
import io

import openpyxl
import pyarrow as pa
import pytest
from lxml import html
from translate.storage.tbx import tbxfile

from core.export import FORMATS
from core.export import export as export_lazily
from core.export.csv_files import to_csv
from core.export.tables import Results
from core.workspace.listing import Listing
from core.workspace.records import Decision
from core.workspace.review import Review
from tests.helpers import analyse, csv_rows, found, from_segments, harbour

AWKWARD = [["=1+1", "x"], ["null", "NaN"], ["TRUE", "007"], ["öffentliche", "Ordnung"], ["<b>", "</script>\x01"]] * 2


def export(results, name):
    return dict(export_lazily(results, name))


def test_csv_is_legible_and_runs_nothing():
    data = to_csv(
        pa.table({"text": ["=1+1", "+a", "-b", " @c", "öffentliche Ordnung", 'a "b", c'], "number": [-1.5] * 6})
    )
    assert data.startswith(codecs.BOM_UTF8)
    assert [row["text"] for row in csv_rows(data)] == ["'=1+1", "'+a", "'-b", "' @c", "öffentliche Ordnung", 'a "b", c']
    assert csv_rows(data)[0]["number"] == "-1.5"


def test_cluster_files_partition_the_expressions():
    files = export(Results(Review(harbour(clusters=3))), "csv")
    everything = csv_rows(files["expressions.csv"])
    assert [row["expression"] for row in everything] == list(found(harbour()))
    for cluster in csv_rows(files["clusters.csv"]):
        rows = csv_rows(files[f"clusters/length-{cluster['length']}_cluster-0{cluster['cluster']}.csv"])
        own = [row for row in everything if (row["length"], row["cluster"]) == (cluster["length"], cluster["cluster"])]
        assert [{name: row[name] for name in own[0]} for row in rows] == own
        assert [(row["expression"], row["pattern"]) for row in rows if row["is_medoid"] == "true"] == [
            (cluster["medoid"], cluster["pattern"])
        ]
        assert len(rows) == int(cluster["size"])


def test_xlsx_holds_strings_and_a_sheet_a_cluster():
    review = Review(from_segments(AWKWARD), [Decision("null NaN", "accepted", "=1+1")])
    book = openpyxl.load_workbook(io.BytesIO(export(Results(review), "xlsx")["expressions.xlsx"]))
    assert book.sheetnames == ["Expressions", "Clusters", "About", "2 words, cluster 1"]
    strings = {cell.value for row in book["Expressions"].iter_rows() for cell in row if cell.data_type == "s"}
    assert {"=1+1", "=1+1 x", "null NaN", "TRUE 007"} <= strings


def test_tbx_holds_the_accepted_terms_with_context_and_source():
    decisions = [
        Decision("coast guard", "accepted"),
        Decision("sea gate", "rejected"),
        Decision("red flag", "accepted", "a & b"),
    ]
    units = tbxfile.parsestring(export(Results(Review(harbour(), decisions)), "tbx")["terms.tbx"]).units
    assert [unit.source for unit in units] == ["coast guard", "red flag"]
    assert units[1].xmlelement.findtext(".//descrip") == "A gale warning is shown by a red flag on the old lighthouse."
    assert units[1].xmlelement.findtext(".//admin") == "harbour_en.txt"
    assert len(tbxfile.parsestring(export(Results(Review(from_segments(AWKWARD))), "tbx")["terms.tbx"]).units) == 5


def test_a_download_holds_every_filtered_row_and_names_the_filter():
    analysis = analyse("".join(f"red{n} x{n}. " * 2 for n in range(120)) + "blue sky. " * 2)
    results = Results(Review(analysis), Listing(search="red"))
    assert len(csv_rows(export(results, "csv")["expressions.csv"])) == 120
    assert results.listing.file_name("csv") == "expressions-containing-red.csv"
    assert "containing “red”" in export(results, "tbx")["terms.tbx"].decode()


def test_the_report_is_self_contained_and_literal():
    analysis = from_segments(AWKWARD)
    page = html.fromstring(export(Results(Review(analysis)), "html")["report.html"].decode())
    assert not page.xpath("//*[@src or @href] | //b")
    assert analysis.corpus().checksum in page.xpath("string(//p)")
    assert any(cell.startswith("<b> </script>") for cell in page.xpath("//td/text()"))


@pytest.mark.parametrize("name", FORMATS)
def test_no_expressions_is_no_error(name):
    assert len(export(Results(Review(analyse("Yes. No thanks."))), name)) >= 2
