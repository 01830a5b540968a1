"""The same paragraphs, written in each format."""

import csv
import email.message
import io
import json
import re
import textwrap
from html import escape

import docx
import openpyxl
import xlwt

from phraseweave.core.corpus.samples import FOLDER
from tests.helpers import zipped

PARAGRAPHS = (FOLDER / "harbour_en.txt").read_text(encoding="utf-8").strip().split("\n\n")


def _saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word(paragraphs):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running head"
    for paragraph in paragraphs[:-1]:
        document.add_paragraph(paragraph[:7]).add_run(paragraph[7:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = paragraphs[-1]
    return _saved(document)


def rows(paragraphs):
    return [
        ["year", "text", "place"],
        *([1990 + number % 2, each, "North Wall"] for number, each in enumerate(paragraphs)),
    ]


def delimited(table, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(table)
    return buffer.getvalue()


def excel(table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    return _saved(book)


def old_excel(table):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Notices")
    for number, row in enumerate(table):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    return _saved(book)


def word_with(body, namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main"):
    """The least that a Word file needs, around this XML."""
    link = '<Relationship Type="http://a.example/officeDocument" Target="/word/main.xml"/>'
    main = f'<document xmlns="{namespace}"><body>{body}</body></document>'
    return zipped({"_rels/.rels": f"<Relationships>{link}</Relationships>", "word/main.xml": main})


def open_document(body, styles=""):
    return zipped(
        {"content.xml": f"<content><automatic-styles>{styles}</automatic-styles><body>{body}</body></content>"}
    )


def open_spreadsheet(table):
    cells = ("".join(f"<table-cell><p>{escape(str(cell))}</p></table-cell>" for cell in row) for row in table)
    rest = '<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>'
    body = "".join(f"<table-row>{each}</table-row>" for each in cells)
    return open_document(f'<spreadsheet><table name="Notices">{body}{rest}</table></spreadsheet>')


def epub(chapters, **more):
    """They are stored backwards."""
    items = "".join(
        f'<item id="c{n}" href="c%20{n}.x" media-type="application/xhtml+xml"/>' for n in range(len(chapters))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    pages = {f"a/c {n}.x": f"<html><head><title/></head><body>{each}</body></html>" for n, each in enumerate(chapters)}
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a/book.opf"/></container>',
            "a/book.opf": f"<package><metadata><creator>The port</creator></metadata>{items}{spine}</package>",
            **dict(reversed(pages.items())),
            **{f"META-INF/{name}.xml": text for name, text in more.items()},
        }
    )


def mail(text, subtype="plain"):
    message = email.message.EmailMessage()
    message["From"], message["Subject"], message["Date"] = "port@a.example", "Avís", "Tue, 3 Mar 2020 10:00:00 +0000"
    message.set_content(text, subtype, cte="quoted-printable")
    message.add_attachment(b"an attached note", "text", "plain", filename="note.txt")
    return message.as_bytes()


def pdf(pages, letters=None):
    """Each page is a list of lines, or else its drawing as text. `letters` says what the font's codes stand for."""
    mapped = f"/ToUnicode {4 + 2 * len(pages)} 0 R" if letters else ""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {mapped} >>",
    ]
    for lines in pages:
        stream = "BT /F1 10 Tf 14 TL 40 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        stream = f"BT /F1 10 Tf {lines} ET" if isinstance(lines, str) else stream
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R /Resources << "
            f"/Font << /F1 3 0 R >> >> >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    if letters:
        pairs = " ".join(f"<{ord(code):02x}> <{ord(letter):04x}>" for code, letter in letters.items())
        stream = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        stream += f"{len(letters)} beginbfchar {pairs} endbfchar endcmap"
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    parts, offsets, size = ["%PDF-1.4\n"], [], 9
    for number, each in enumerate(objects, 1):
        offsets.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{each}\nendobj\n")
        size += len(parts[-1])
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    return (
        f"{''.join(parts)}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{size}\n%%EOF".encode()
    )


def _tokens(paragraph):
    return re.findall(r"\w+|\S", paragraph)


def _records(paragraphs):
    head, *body = rows(paragraphs)
    return [dict(zip(head, row, strict=True)) for row in body]


def _elements(paragraphs, inline):
    return "".join(
        f"<p>{escape(each[:5])}<{inline}>{escape(each[5:9])}</{inline}>{escape(each[9:])}</p>\n" for each in paragraphs
    )


WRITERS = {
    "txt": "\n\n".join,
    "md": lambda ps: (
        f"# {ps[0]}\n\n```\nsome code\n```\n\n"
        + "\n\n".join(ps[1:]).replace("sea gate", "[sea](http://a.example) *gate*")
    ),
    "docx": word,
    "pdf": lambda ps: pdf(
        [["Harbour Gazette", *textwrap.wrap(each, 80), f"Page {number}"] for number, each in enumerate(ps, 1)]
    ),
    "html": lambda ps: (
        f"<html><head><title>No text</title></head><body><nav>Home page</nav><script>var a</script>{_elements(ps, 'b')}"
    ),
    "xml": lambda ps: f"<notices>{_elements(ps, 'term')}</notices>",
    "tei": lambda ps: (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Port notes</title></titleStmt>'
        f"</fileDesc></teiHeader><text><body><div>{_elements(ps, 'hi')}</div></body></text></TEI>"
    ),
    "csv": lambda ps: delimited(rows(ps)),
    "tsv": lambda ps: delimited(rows(ps), "\t"),
    "xlsx": lambda ps: excel(rows(ps)),
    "xls": lambda ps: old_excel(rows(ps)),
    "ods": lambda ps: open_spreadsheet(rows(ps)),
    "odt": lambda ps: open_document(_elements(ps, "span")),
    "epub": lambda ps: epub([_elements(ps[:2], "b"), _elements(ps[2:], "i")]),
    "rtf": lambda ps: r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\header A running head}" + "\\par\n".join(ps) + "}",
    "eml": lambda ps: mail("\n\n".join(ps)),
    "cha": lambda ps: "@UTF8\n@Begin\n" + "".join(f"*HAR:\t{each}\n%com:\tno text\n" for each in ps) + "@End\n",
    "tmx": lambda ps: (
        '<tmx><header srclang="en-GB"/><body>'
        + "".join(
            f'<tu><tuv xml:lang="pt"><seg>aviso</seg></tuv><tuv xml:lang="en-GB"><seg>{escape(each)}</seg></tuv></tu>'
            for each in ps
        )
        + "</body></tmx>"
    ),
    "xlf": lambda ps: (
        '<xliff version="2.0" srcLang="en" trgLang="pt"><file>'
        + "".join(
            f"<unit><segment><source>{escape(each)}</source><target>aviso</target></segment></unit>" for each in ps
        )
        + "</file></xliff>"
    ),
    "json": lambda ps: json.dumps({"version": 1, "items": _records(ps)}),
    "jsonl": lambda ps: "\n".join(map(json.dumps, _records(ps))),
    "srt": lambda ps: "".join(
        f"{number}\n00:00:01,000 --> 00:00:02,000\n<i>{textwrap.fill(each)}</i>\n\n"
        for number, each in enumerate(ps, 1)
    ),
    "conllu": lambda ps: "".join(
        "".join(
            f"{number}\t{token}\t{token.lower()}\tX\t_\t_\t0\tdep\t_\t_\n"
            for number, token in enumerate(_tokens(each), 1)
        )
        + "\n"
        for each in ps
    ),
    "vert": lambda ps: "".join(
        "<s>\n" + "".join(f"{token}\tNN\t{token.lower()}\n" for token in _tokens(each)) + "</s>\n" for each in ps
    ),
    "pos": lambda ps: "\n".join(" ".join(f"{token}_NN" for token in _tokens(each)) for each in ps),
}


def written(suffix, paragraphs=PARAGRAPHS):
    data = WRITERS[suffix](paragraphs)
    return data.encode() if isinstance(data, str) else data
