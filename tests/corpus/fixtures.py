"""The same paragraphs, written in each format."""

import csv
import io
import json
import re
import textwrap
from html import escape

import docx
import openpyxl

from phraseweave.core.corpus.samples import FOLDER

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


def pdf(pages):
    """Each page is a list of lines."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for lines in pages:
        stream = "BT /F1 10 Tf 14 TL 40 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R /Resources << "
            f"/Font << /F1 3 0 R >> >> >>"
        )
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
