"""What word processors, typesetters and editors put around and between the words."""

import pytest

from phraseweave.core import stages
from tests.corpus.fixtures import epub, open_document, pdf, word_with, written
from tests.helpers import analyse, notes, segments


def tei(body, header="", before=""):
    return {
        "a.xml": f'{before}<TEI xmlns="http://www.tei-c.org/ns/1.0" n="4"><teiHeader>{header}</teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>the light-<lb/>\n  house lamp</p>", ["the lighthouse lamp"]),
        ('<p>a light-<lb break="no"/>house, a light¬<pb/><fw>7</fw><lb/>house</p>', ["a lighthouse"] * 2),
        ("<p>low-tide, low-<lb/>tide</p>", ["low-tide"] * 2),
        ("<p>the lamp<note>Lit in 1880.</note> oil</p><p>Fog</p>", ["the lamp oil", "Fog", "Lit in 1880"]),
        (
            "<u>the <incident><desc>bell rings</desc></incident> lamp <index><term>x</term></index>oil</u>",
            ["the lamp oil"],
        ),
        ("<p>a l<choice>\n <sic>u</sic>\n <corr>a</corr>\n</choice>mp<note>So</note>fell</p>", ["a lamp fell", "So"]),
        ("<p>a <app><rdg>red</rdg><rdg>tall</rdg></app> lamp</p>", ["a red lamp"]),
        ("<p>a <app>\n<rdg>red</rdg>\n<lem>tall</lem><note>so B</note></app> lamp</p>", ["a tall lamp"]),
        ("<p>a <choice><unclear>lamp</unclear><unclear>lump</unclear></choice> fell</p>", ["a lamp fell"]),
        ("<sp><speaker>KEEPER</speaker><l>light <stage>turning</stage> it</l></sp>", ["light it", "turning"]),
        ('<p>the lamp<hi rend="sup">4</hi> oil <gap><desc>two words</desc></gap> burns</p>', ["the lamp oil", "burns"]),
    ],
)
def test_tei_text(body, expected):
    assert segments(tei(body)) == expected


def test_other_xml_keeps_what_tei_would_leave_out():
    assert segments({"a.xml": "<shop><item><desc>lamp oil</desc></item></shop>"}) == ["lamp oil"]


def test_an_entity_costs_neither_its_word_nor_the_attributes():
    files = tei('<p>light<lb break="no"/>house of &town;</p>', before='<!DOCTYPE TEI [<!ENTITY town "Faro">]>')
    assert segments(files, where="n=4") == ["lighthouse of Faro"]


def test_tei_words_bring_their_lemmas_and_tags():
    words = '<w lemma="zorb" pos="NOUN">Lam<lb break="no"/>ps</w><w lemma="quill" msd="UPosTag=VERB">lit</w>'
    files = tei(f'<s>{words}<pc>,</pc><w lemma="be" pos="AUX">were</w></s><s>{words}</s>')
    assert segments(files) == ["Lamps lit", "were", "Lamps lit"]
    assert segments(files, unit="lemma") == ["zorb quill", "be", "zorb quill"]
    assert segments(files, unit="tag")[0] == "NOUN VERB"


def test_the_tei_header_gives_fields():
    header = """<sourceDesc><bibl><date>2019</date></bibl>
    <bibl type="firstEdition"><date when="1880"/></bibl></sourceDesc>
    <textDesc><authorGender xmlns="urn:x" key="F"/><timeSlot xmlns="urn:x" key="T3"/></textDesc>
    <textClass><catRef scheme="#genre" target="#novel"/>
    <keywords><term>sea</term><term>fog</term></keywords></textClass>"""
    fields = analyse(tei("<p>lamp oil</p>", header), where="date=1880").get(stages.CORPUS).metadata[0]
    assert fields == {
        "n": "4",
        "date": "1880",
        "authorGender": "F",
        "timeSlot": "T3",
        "genre": "novel",
        "keywords": "sea, fog",
    }


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


UP = '<vertAlign val="superscript"/>'
LAMP, OIL = run("the lamp "), run("oil")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"<p>{LAMP}{run('unseen ', '<vanish/>')}{OIL}</p>", ["the lamp oil"]),
        (f"<p>{LAMP}<del><r><br/><noBreakHyphen/><delText>x</delText></r></del>{OIL}</p>", ["the lamp oil"]),
        (f"<p><pPr><rPr><del/></rPr></pPr>{LAMP}</p><p>{OIL}</p>", ["the lamp oil"]),
        (
            f"<p>{LAMP}<r><pict><txbxContent><p>{run('A box')}</p></txbxContent></pict></r>{OIL}</p>",
            ["the lamp oil", "A box"],
        ),
        (f"<p><r><ruby><rt>{run('うみ')}</rt><rubyBase>{run('海')}</rubyBase></ruby></r></p>", ["海"]),
        (f"<p>{run('lamp')}{run('4,', UP)}{run('5', UP)}{run(' oil')}</p>", ["lamp oil"]),
        (f"<p>{run('9 km')}{run('2', UP)}{run(' by the 4')}{run('th', UP)}</p>", ["9 km² by the 4th"]),
    ],
)
def test_word_text(body, expected):
    assert segments({"a.docx": word_with(body)}) == expected


def test_strict_ooxml():
    strict = word_with(f"<p>{LAMP}{OIL}</p>", "http://purl.oclc.org/ooxml/wordprocessingml/main")
    assert segments({"a.docx": strict}) == ["the lamp oil"]


NOTED = "<note><note-citation>1</note-citation><note-body><p>A note</p></note-body></note>"
STYLES = """<style name="H"><text-properties display="none"/></style>
<style name="U"><text-properties text-position="super"/></style>"""


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.odt": open_document(
                f'<p>café{NOTED}<s/><span style-name="H">x </span>lamp<span style-name="U">2</span> oil</p>', STYLES
            )
        },
        {"a.rtf": r"{\rtf1 caf\'e9{\footnote{\b A} note} {\v x }lamp\super 2\nosupersub  {\deleted y }oil}"},
        {"a.doc": r"{\rtf1 caf\u233? {\field{\*\fldinst{HYPERLINK x}}{\fldrslt lamp}} oil\par A note}"},
        {"a.html": '<p>café <i style="display: none">x</i>lamp<a href="#n">2</a> oil</p></body></html><p>A note'},
        {"a.epub": epub(['<p>café <span class="pagenum">[7]</span>lamp<sup>[2]</sup> oil</p>', "<p>A note</p>"])},
    ],
)
def test_notes_and_hidden_text_in_other_formats(files):
    assert segments(files) == ["café lamp oil", "A note"]


def test_a_locked_book_is_reported():
    lock = '<encryption><CipherReference URI="a/c%200.x"/></encryption>'
    assert "DRM" in notes({"a.epub": epub(["<p>x</p>"], encryption=lock)})["a.epub"]


def test_html_that_says_latin_1_means_its_superset():
    assert segments({"a.html": b'<meta charset="iso-8859-1"><p>the keeper\x92s caf\xe9'}) == ["the keeper’s café"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.html": "<pre>Free to all\n\n*** START OF THIS PROJECT GUTENBERG EBOOK LAMPS ***\n</pre><p>lamp oil</p>"
            "<pre>\n*** END OF THIS PROJECT GUTENBERG EBOOK LAMPS ***\n\nTerms of use</pre>"
        },
        {"a.txt": "Free to all\n\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\nlamp oil\n"},
    ],
)
def test_gutenberg_licences_of_other_forms(files):
    assert segments(files) == ["lamp oil"]


def test_a_raised_number_in_a_pdf_is_no_part_of_its_word():
    raised = "/F1 6 Tf 4 Ts ({}) Tj /F1 10 Tf 0 Ts"
    page = f"40 800 Td (lamp) Tj {raised.format('1,2')} ( oil on 9 m) Tj {raised.format(2)} ( of B12) Tj"
    assert segments({"a.pdf": pdf([page])}) == ["lamp oil on 9 m² of B12"]


def test_columns_that_are_drawn_row_by_row():
    rows = [
        ("The keeper of the lamp lived on the", "Ships no longer need a light since"),
        ("rock with his dog.", "they have radar now."),
    ]
    page = " ".join(
        f"1 0 0 1 {40 + 250 * x} {800 - 12 * y} Tm ({cell}) Tj"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )
    assert segments({"a.pdf": pdf([page])}) == [" ".join(column)[:-1] for column in zip(*rows, strict=True)]


@pytest.mark.parametrize("step", [1, -1])
def test_arabic_in_whichever_order_it_was_drawn(step):
    text = "ميناء قديم منذ 1880 هنا"
    seen = text.replace("1880", "0881")[::-1]
    codes = dict(zip(sorted(set(filter(str.isalpha, text))), "abdeghnop", strict=True))  # these are as wide as digits
    drawn = [f"1 0 0 1 {40 + 5.56 * x} 800 Tm ({codes.get(letter, letter)}) Tj" for x, letter in enumerate(seen)]
    assert segments({"a.pdf": pdf([" ".join(drawn[::step])], {code: letter for letter, code in codes.items()})}) == [
        text
    ]


@pytest.mark.parametrize("first", [0xE000, 0xC0])
def test_a_pdf_of_gibberish_gets_advice(first):
    letters = {chr(ord("a") + place): chr(first + place) for place in range(26)}
    assert (
        "gibberish. Run text recognition"
        in notes({"a.pdf": pdf([["a faded beach cafe kept the lamp lit"]], letters)})["a.pdf"]
    )


@pytest.mark.parametrize("suffix", ["rtf", "odt", "epub", "xls", "ods", "eml", "cha", "tmx", "xlf", "docx"])
@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_file_that_is_cut_off_is_reported(suffix, share):
    data = written(suffix)
    cut = data[: int(len(data.rstrip(b"\0")) * share)]
    (entry,) = analyse({f"a.{suffix}": cut}).get(stages.LOADED).report
    assert (entry["skipped"] or entry["doubtful"]) and "empty" not in entry["note"]
