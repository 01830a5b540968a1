"""Tables of tokens, and tables of texts."""

import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.corpus.samples import FOLDER
from tests.corpus.fixtures import excel
from tests.helpers import analyse, notes, segments


def tabbed(*rows):
    return "".join((row if row.startswith(("#", "<")) else row.replace(" ", "\t")) + "\n" for row in rows)


def ten(number, form, lemma, more=""):
    return f"{number} {form} {lemma} NOUN _ _ 0 root _ _{more}"


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        (
            "a.conllulex",
            [
                "# text = x",
                ten(1, "Lamps", "lamp", " _ _"),
                ten(2, "burn", "burn", " _ _"),
                "",
                ten(1, "Oils", "oil", " _ _"),
            ],
        ),
        ("a.txt", [ten(1, "Lamps", "lamp", " *"), ten(2, "burn", "burn", " 1:VID"), "", ten(1, "Oils", "oil", " *")]),
        ("a.cupt", ["# global.columns = ID LEMMA FORM", "1 lamp Lamps", "2 burn burn", "", "1 oil Oils"]),
        ("a.conllup", ["# global.columns = FORM LEMMA", "Lamps lamp", "burn burn", "", "Oils oil"]),
        ("a.txt", ["71 5 Lamps lamp nn2", "71 6 burn burn vv0", "72 7 Oils oil nn2"]),
        ("a.tsv", ["id token pos lemma", "1 Lamps N lamp", "2 burn V burn", "1 Oils N oil"]),
        (
            "a.vrt",
            [
                "<!-- #vrt positional-attributes: pos word lemma -->",
                "<sentence>",
                "N Lamps lamp",
                "V burn burn",
                "</sentence>",
                "N Oils oil",
            ],
        ),
        ("a.vrt", ["# made by hand = no", "<s>", "Lamps NNS lamp", "burn VV <unknown>", "</s>", "Oils NNS oil"]),
        ("a.xml", ["<text><s>", "Lamps NNS lamp", "burn VV burn", "</s><s>", "Oils NNS oil", "</s></text>"]),
        ("a.conll", ["n/a_01 0 Lamps lamp N", "n/a_01 1 burn burn V", "n/a_01 0 Oils oil N"]),
        ("a.conllu", [ten(0, "Lamps", "lamp"), ten(1, "burn", "burn"), "", ten(0, "Oils", "oil")]),
        ("a.vert", ["Lamps lamp NNS", "burn - VV", "", "Oils oil NNS"]),
    ],
)
def test_token_tables(name, rows):
    assert segments({name: tabbed(*rows)}) == ["Lamps burn", "Oils"]
    assert segments({name: tabbed(*rows)}, unit="lemma") == ["lamp burn", "oil"]


def test_columns_with_spaces_between_them():
    assert segments({"a.conll": "-DOCSTART- -X- O\n\nLamps NNS O\nburn VBP O\n"}, unit="tag") == ["NNS VBP"]
    assert segments("Lamps NNS B-NP O\nburn VBP B-VP O\nFaro NNP B-NP B-LOC\n") == ["Lamps burn Faro"]


def test_a_short_row_is_named():
    assert "Line 2 lacks" in notes({"a.conllu": tabbed(ten(1, "a", "a"), "2 b")})["a.conllu"]


TOKEN = strategies.tuples(strategies.sampled_from(["a", "ção", "#", ",", "_", "New York"]), strategies.booleans())


@given(
    strategies.lists(
        strategies.lists(strategies.lists(TOKEN, min_size=1, max_size=4), min_size=1, max_size=3),
        min_size=1,
        max_size=3,
    )
)
def test_conllu_is_written_out_as_a_plain_loop_would(documents):
    source, text, words = "", b"", []
    for sentences in documents:
        source += "# newdoc\n"
        for sentence in sentences:
            for number, (form, is_glued) in enumerate(sentence, 1):
                source += f"{number}\t{form}\tl{number}\tX\t_\t_\t1\tdep\t_\t{'SpaceAfter=No' if is_glued else '_'}\n"
                root = len(text) if number == 1 else root  # noqa: F821
                if form[0].isalpha():
                    opens = number == 1 or not sentence[number - 2][0][0].isalpha()
                    words.append((len(text), form, f"l{number}", opens, root - len(text)))
                text += (form + ("\n" if number == len(sentence) else "" if is_glued else " ")).encode()
            source += "\n"
        text += b"\n\n"
    corpus = analyse({"a.conllu": source}).get(stages.LOADED)
    assert corpus.text.tobytes() == text
    assert [
        tuple(row.values())
        for row in corpus.annotations.select(["start", "form", "lemma", "opens", "head"]).to_pylist()
    ] == words


ONE, TWO = "the lamp was lit late", "we saw no oil at all"


@pytest.mark.parametrize(
    ("files", "settings", "expected"),
    [
        ({"a.csv": f"Age,Say what you made of the tour.\n31,{ONE}\n45,{TWO}"}, {}, [ONE, TWO]),
        ({"a.csv": f"What did you make of the tour?\n{ONE}\n{TWO}"}, {}, [ONE, TWO]),
        (
            {"a.csv": f'Start,Q1\nStart date,How was the tour?\n"{{""Id"":1}}","{{""Id"":2}}"\n2020-01-02,{ONE}'},
            {},
            [ONE],
        ),
        ({"a.csv": f"age,text\nunknown,{ONE}\n31,{TWO}"}, {}, [ONE, TWO]),
        ({"a.csv": f"Age, Say what you made of the tour.\n31, {ONE}\n45, {TWO}"}, {}, [ONE, TWO]),
        ({"a.txt": f"Exported\tMonday\n\nid\ttext\tn\n1\t{ONE}\t2\n2\t{TWO}\t3"}, {}, [ONE, TWO]),
        ({"a.csv": f"1,fine :)\n2,why not?\n3,{ONE}"}, {}, ["fine", "why not", ONE]),
        ({"a.csv": f"comment,{ONE}\npost,{TWO}\ncomment,{TWO}"}, {}, [ONE, TWO, TWO]),
        ({"a.csv": f"age,text\nrather not say,{ONE}\n31,{TWO}\n45,{ONE}"}, {}, [ONE, TWO, ONE]),
        ({"a.csv": f"id,How was it?\n,Open-Ended Response\n1,{ONE}\n2,{TWO}"}, {}, [ONE, TWO]),
        ({"a.tsv": "mood\twords\nup\t灯亮了。\ndown\t雾来了。\n"}, {}, ["灯 亮 了", "雾 来 了"]),
        ({"a.tsv": "".join(f"{n}\t" + "a\t" * 8 + f"{ONE}\n" for n in range(3))}, {}, [ONE] * 3),
        (
            {"a.txt": f'<doc id="1">\nLamps\n\n{ONE}\n</doc>\n<doc id="2">\n{TWO}\n</doc>'},
            {"where": "id=1"},
            ["Lamps", ONE],
        ),
        ({"a.csv": f"bad,dull tour\nfun,{ONE}\nmeh,{TWO}"}, {}, ["dull tour", ONE, TWO]),
        ({"a.csv": f"good,Lovely\nbad,{ONE}"}, {"header": "no"}, ["Lovely", ONE]),
        ({"a.csv": f"who,Words of the visitor.\nA,{ONE}"}, {"header": "a.csv=YES"}, [ONE]),
        ({"a.csv": f"title,Text\n{ONE},{TWO}"}, {}, [TWO]),
        (
            {"a.txt": f"SO\tAB\tPY\nLAMP NEWS\t{ONE}\t1990\t\nLAMP NEWS\t{TWO}\t1991\t\n".encode("utf-16")},
            {},
            [ONE, TWO],
        ),
        ({"a.txt": f"left\tright\n{ONE}\t{TWO}\n"}, {"text_column": "right"}, [TWO]),
        ({"a.txt": f"\t{ONE}\n\t{TWO}\n\t{ONE}\n"}, {}, [ONE, TWO, ONE]),
        ({"a.xlsx": excel([["text"], ["the lamp_x000D_\nwas lit late"], ["salt\noil"]])}, {}, [ONE, "salt", "oil"]),
        ({"a.csv": "text\nsalt &amp;amp; oil&#39;s taste<br />Good"}, {}, ["salt", "oil's taste", "Good"]),
        (
            {"a.csv": f"Mark (1=low),Said (a = b),Also\n1,{ONE},{TWO}\n2,{TWO},{ONE}"},
            {"text_column": "Said (a = b)", "where": "Mark (1=low)=2"},
            [TWO],
        ),
    ],
)
def test_tables_of_texts(files, settings, expected):
    assert segments(files, **settings) == expected


def test_a_guess_at_the_header_is_said():
    assert "“good, Lovely” is taken as the header" in notes({"a.csv": f"good,Lovely\nbad,{ONE}"})["a.csv"]
    assert "taken as" not in notes({"a.csv": f"id,remark\n1,{ONE}"})["a.csv"]


@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nTI  - Lamps of the coast\nPY  - 1990\nER  - \n",
        'File type = "ooTextFile"\nxmin = 0\nintervals [1]:\n  text = "lamp"\n',
        "(S (NP (DT the) (NN lamp))\n  (VP (VBD shone)\n    (ADVP (RB far))))\n",
        "@book{lamps,\n  title = {Lamps},\n  year = {1990}\n}\n",
    ],
)
def test_an_unknown_structure_is_not_taken_for_prose(text):
    assert "structured data" in notes({"a.txt": text})["a.txt"]
    assert segments({"a.txt": text}, read_as="a.txt=TXT")


@pytest.mark.parametrize(
    "text",
    [
        "KEEPER: light it\nPILOT: it is lit\nKEEPER: good\n",
        "Ships shall:\n(a) stop;\n(b) wait;\n(c) signal (twice);\n(d) go on.\n",
        "From: the sea\nTo: the land\nBy: boat\n\nA poem.\n",
        "Yes,no\nmaybe so\n",
        "Lamp Act\nThis Act covers all lamps.\n(1)\tLamps shall burn.\n(2)\tOil shall be kept.\n(3)\tFog shall lift.\n",
        "JM - Tell me more\nAB - It was long ago\nJM - Go on\nINT:And then\nRES:We left\n",
        "lamp = a thing that gives light\noil = what it burns\nfog = what hides it\n",
        "lamps,oil\nFirst, trim the wick.\nThen, light it.\nWait.\n",
    ],
)
def test_prose_with_a_regular_look_stays_prose(text):
    assert analyse(text).get(stages.LOADED).report[0]["format"] == "Text"


def test_only_an_empty_file_is_called_empty():
    said = notes({"a.txt": b"\xef\xbb\xbf\r\n", "b.csv": "id,text\n", "c.html": "<script>x</script>", "d.srt": "lamp"})
    assert [name for name, note in said.items() if "empty" in note] == ["a.txt"]
    assert all(said.values())


@pytest.mark.parametrize("line", ["Le phare éclaire déjà la côte. ", "The keeper’s lamp burned all night long. "])
def test_a_stray_byte_raises_a_doubt(line):
    (entry,) = analyse(line.encode() * 50 + b"caf\xe9 noir").get(stages.LOADED).report
    assert entry["doubtful"] and "try utf-8" in entry["note"]
    assert not analyse((FOLDER / "eau_fr.txt").read_text("utf-8").encode("cp1252")).get(stages.LOADED).report[0]["note"]
    assert not analyse(line * 50).get(stages.LOADED).report[0]["doubtful"]
