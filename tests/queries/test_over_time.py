import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import phraseweave as pw
from phraseweave.cli import main
from phraseweave.core.queries.examples import SPLIT, example_queries
from phraseweave.core.queries.search import search
from tests.helpers import analyse, csv_rows

PHRASES = ["sea gate", "low tide", "red flag"]


def study_of(field, **settings):
    texts = [f"sea gate. {'low tide. ' * place}" for place in range(len(field))]
    return pw.analyze(pd.DataFrame({"when": field, "text": texts}), language="en", text_column="text", **settings)


@given(st.dictionaries(st.integers(1900, 1930), st.tuples(*[st.integers(0, 3)] * 3, st.integers(1, 2)), min_size=3))
def test_trends_agree_with_scipy(counts):
    years, rows = np.array(sorted(counts)), np.array([counts[year] for year in sorted(counts)])
    texts = ["".join(f"{text}. " * n for text, n in zip([*PHRASES, "so on"], row, strict=True)) for row in rows]
    study = pw.analyze(
        pd.DataFrame({"year": years, "text": texts}), language="en", duplicates="keep", text_column="text"
    )
    trends = study.trends("year").set_index("expression")
    assert trends.q.tolist() == pytest.approx(stats.false_discovery_control(trends.p))
    for column, phrase in enumerate(PHRASES):
        rates = rows[:, column] * 1e6 / (2 * rows.sum(axis=1))
        assert study.trend(phrase, by="YEAR").per_million.tolist() == pytest.approx(rates)
        if phrase in trends.index:
            p = stats.kendalltau(years, rates, method="asymptotic").pvalue if np.ptp(rates) else 1
            slope = stats.theilslopes(rates / rates.mean(), years).slope
            assert (trends.slope[phrase], trends.p[phrase]) == pytest.approx((slope, p))


@pytest.mark.parametrize(
    ("field", "step", "values"),
    [
        (["1999", "2003", "2001", "2021"], 10, ["1990–1999", "2000–2009", "2020–2029"]),
        (["1999", "n.d.", "2001", ""], 1, ["1999", "2001"]),
        (["3 March 1990", "1995-04-01", "April 2, 1995", "05/06/2001"], 1, ["1990", "1995", "2001"]),
        (["2020-03-01", "2020-03-31", "2021-01-02"], 1, ["2020-03", "2021-01"]),
        (["01/03/2020", "31/03/2020", "02.01.2021"], 1, ["2020-03", "2021-01"]),
        (["03/01/2020", "03/31/2020", "01/02/2021"], 3, ["2020-01–2020-03", "2021-01–2021-03"]),
        (["Whig", "tory", "whig"], 1, ["tory", "Whig"]),
    ],
)
def test_periods_of_numbers_dates_and_names(field, step, values):
    assert study_of(field).trend("sea", by="when", step=step).value.tolist() == values


@pytest.mark.parametrize(
    ("field", "by", "said"),
    [
        (["01/03/2020", "02/04/2020", "03/05/2020"], "when", "days or months"),
        (["a", "b", "c"], "when", "neither numbers nor dates"),
        (["1", "2"], "when", "three periods"),
        (["1", "2"], "year", "no field “year”"),
    ],
)
def test_a_field_that_gives_no_trend_says_why(field, by, said):
    with pytest.raises(pw.InputError, match=said):
        study_of(field).trends(by)


def test_dates_can_be_chosen_by_a_range_of_years_or_months():
    study = study_of(["3 March 1990", "1995-04-01", "1995-06-01", "2 May 2001"])
    assert len(study.change(where="when=1991..2000").search("sea")) == 2
    assert len(study.change(where="when=1995-05..").search("sea")) == 2


@pytest.mark.parametrize(
    ("files", "split"),
    [
        (
            {"a.csv": "text,id,year\nsea gate one,9,1990\nsea gate two,3,2000\nsea gate and many more,1,2010\n"},
            ("year=1990..2000", "year=2010..2010"),
        ),
        (
            {"a.csv": "text,date\nsea gate one,2020-01-05\nsea gate two,2020-07-05\n"},
            ("date=2020-01..2020-01", "date=2020-07..2020-07"),
        ),
        ({"x/a.txt": "sea gate", "y/b.txt": "the low tide", "y/c.txt": "red"}, ("folder=y", "folder=x")),
        ({"a.txt": "sea gate", "b.txt": "the low tide"}, ("file=b.txt", "file=a.txt")),
    ],
)
def test_a_comparison_opens_on_two_sides_that_differ(files, split):
    analysis = analyse(files)
    assert analysis.get(SPLIT) == tuple((each,) for each in split)
    assert all(len(search(analysis.change({"where": each}), "*a*|*e*")) for each in split)


@pytest.mark.parametrize("sample", ["harbour", "horta", "eau"])
def test_the_search_page_opens_on_an_example_with_hits(sample):
    analysis = pw.analyze(f"sample:{sample}")._analysis
    hits = [len(search(analysis, query)) for query in example_queries(analysis)]
    assert all(hits[:2])


@pytest.fixture
def letters(tmp_path):
    (tmp_path / "texts/old").mkdir(parents=True)
    for name, repeats in {"old/één.txt": 1, "two.txt": 2, "three.txt": 3, "four.txt": 4}.items():
        (tmp_path / "texts" / name).write_text("The sea gate is shut. " * repeats + "It rains.", encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    "table",
    [
        "file,year\nold/één.txt,1990\ntwo.txt,1991\nthree.txt,1992\n",
        "My letters;\n\nYear;Name\n1990;ÉÉN\n;\n1991;Two\n1992;three\n1993;lost\n",
        "name\tyear\r\nold\\één.txt\t1990\r\n./two.txt\t 1991 \r\nthree\t1992\r\nthree\t1992\r\n",
    ],
)
def test_fields_come_from_a_table_however_it_was_saved(letters, table):
    (letters / "fields.csv").write_text(table, encoding="utf-8-sig", newline="")
    study = pw.analyze(letters / "texts", fields=letters / "fields.csv", language="en")
    assert study.trend("gate", by="year")[["value", "frequency"]].values.tolist() == [
        ["1990", 1],
        ["1991", 2],
        ["1992", 3],
    ]
    assert study.files().set_index("file").note["four.txt"] == "The table of fields has no row for it."
    study.export(letters / "out")
    replayed = pw.analyze(letters / "texts", settings_file=letters / "out/settings.toml", where="year=1991")
    assert len(replayed.search("gate")) == 2


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("file,year\nnone.txt,1990\n", "names this corpus's files"),
        ("file,year\ntwo,1\ntwo.txt,2\n", "two different rows"),
        ("file\ntwo\n", "one more column"),
    ],
)
def test_a_table_of_fields_that_does_not_fit_says_why(letters, table, said):
    (letters / "fields.csv").write_text(table)
    with pytest.raises(pw.InputError, match=said):
        pw.analyze(letters / "texts", fields=letters / "fields.csv").search("gate")


def test_the_commands_print_pythons_tables(letters, capsys):
    (letters / "fields.csv").write_text("file,year\néén,1990\ntwo,1991\nthree,1992\nfour,1993\n", encoding="utf-8-sig")
    study = pw.analyze(letters / "texts", fields=letters / "fields.csv", language="en")
    early, late = study.change(where="year=..1991"), study.change(where="year=1992..")
    for arguments, table in [
        (["search", "--query=sea *"], study.search("sea *")),
        (["search", "--query=sea *", "--fillers"], study.fillers("sea *")),
        (["collocates", "--query=gate", "--left=1", "--lemmas"], study.collocates("gate", 1, unit="lemma")),
        (["collocates", "--query=gate", "--relations"], study.relations("gate")),
        (["trends", "--by=year"], study.trends("year")),
        (["trends", "--by=year", "--query=gate", "--step=2"], study.trend("gate", "year", step=2)),
        (["compare", "--where=year=..1991", "--other-where=year=1992.."], early.compare(late)),
    ]:
        assert main([*arguments, "--fields", str(letters / "fields.csv"), "--language=en", str(letters / "texts")]) == 0
        rows = csv_rows(capsys.readouterr().out.encode())
        assert list(rows[0]) == list(table.columns)
        assert [row[table.columns[0]] for row in rows] == table.iloc[:, 0].tolist()
    assert early.compare(late)[["documents_a", "documents_b"]].iloc[0].tolist() == [2, 2]


def test_leaving_a_preset_undoes_only_what_it_set():
    study = pw.analyze("sample:harbour", max_length=4, unit="tag")
    assert study.change(preset="terms").settings["max_length"] == 4
    assert study.change(preset="bundles").change(preset="phrases").settings == study.change(max_length=7).settings


def test_a_range_of_days():
    study = study_of(["31/01/2020", "1 February 2020", "2020-04-30", "2020-05-01"], where="when=2020-02-01..2020-04-30")
    assert study.search("sea gate")["when"].tolist() == ["1 February 2020", "2020-04-30"]


def test_the_first_comparison_stays_within_the_subcorpus_and_ignores_case():
    rows = ["a b c d e f,Press,x", "b c d e f,press,x", "c d,law,x", "d e f g h i j k l m n,novel,y"]
    analysis = analyse({"a.csv": "\n".join(["text,genre,part", *rows])}, text_column="text", where="part=x")
    assert [[each.lower() for each in side] for side in analysis.get(SPLIT)] == [
        ["part=x", "genre=press"],
        ["part=x", "genre=law"],
    ]


def test_fields_from_a_dataframe(tmp_path):
    (tmp_path / "a.txt").write_text("sea gate")
    study = pw.analyze(tmp_path, fields=pd.DataFrame({"name": ["a.txt"], "year": [1990]}))
    assert study.trend("sea", "year")["value"].tolist() == ["1990"]
