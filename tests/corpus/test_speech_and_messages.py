"""Captions, transcripts, mail and translations."""

import pytest

from phraseweave.core import stages
from tests.corpus.fixtures import mail, written
from tests.helpers import analyse, notes, segments


def captions(*cues, timing="00:01.000 --> 00:02.000"):
    return {"a.vtt": "WEBVTT\nKind: captions\n\n" + "".join(f"{timing}\n{cue}\n\n" for cue in cues)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            captions(
                " \nwe<00:01.100><c> light</c>",
                "we light\n ",
                "we light\nthe<00:01.300><c> lamp</c>",
                "the lamp\nI think",
            ),
            ["we light the lamp I think"],
        ),
        (captions("we", "we light", "we light the lamp"), ["we light the lamp"]),
        (captions("Stop!", "Stop!", "Why?", "Look there."), ["Stop", "Stop", "Why", "Look there"]),
        (captions("Light <00:01.500>the <00:01.700>lamp"), ["Light the lamp"]),
        (captions("lamp oil", timing="00:01.000\t-->\t00:02.000"), ["lamp oil"]),
        (captions("It was lit in\n1880", "Fog"), ["It was lit in 1880", "Fog"]),
        (captions("Guest 1: the lamp", "Guest 2: oil burns", "Guest 1: yes"), ["the lamp", "oil burns", "yes"]),
        (
            captions("<v Keeper>the lamp", ">> PILOT: oil [bell rings] burns", "- no\n- yes"),
            ["the lamp", "oil burns", "no", "yes"],
        ),
        (captions("<v Ana Reis>Light the</v>", "<v Ana Reis>lamp.</v>", "<v Rui>no</v>"), ["Light the lamp", "no"]),
        (
            captions("ana reis: light the", "ana reis: lamp", "iPad (2): (laughs) no"),
            ["light the lamp", "laughs", "no"],
        ),
        (captions("Let it burn", "Let it burn", "Let it burn", "All night"), [*["Let it burn"] * 3, "All night"]),
        (captions("No.", "No. Not now.", "(sighs) Why? [bell\nrings]"), ["No", "No", "Not now", "Why"]),
        (captions("قال لي: تعال", "نعم", "ثم قلت: لا"), ["قال لي", "تعال نعم ثم قلت", "لا"]),
        (captions("Remember: the lamp", "Fog", "Rain"), ["Remember", "the lamp", "Fog", "Rain"]),
        ({"a.srt": "1\n00:00:01 --> 00:00:04\nLamp oil\n2\n0:0:5,0 --> 0:0:6,0\n{\\an8}1880\n"}, ["Lamp oil 1880"]),
        ({"a.sbv": "0:00:01.000,0:00:02.000\nLamp oil\n"}, ["Lamp oil"]),
    ],
)
def test_captions(files, expected):
    assert segments(files) == expected


CHAT = """@UTF8
@Begin
@Participants:\tCHI Target_Child, FAT Father
@ID:\teng|port|CHI|2;06.|female|||Target_Child|||
*CHI:\t&-um <I see> [/] I see (th)e bo:at@c (.) \x15100_900\x15
\tthere [!] .
%mor:\tpro|I v|see
*FAT:\ta light+house [: beacon] xxx 0is big +...
@End
"""


def test_chat_keeps_what_was_said_by_speaker():
    assert segments({"a.cha": CHAT}, where=["speaker=CHI", "sex=female"]) == ["I see the boat there"]
    assert segments({"a.cha": CHAT}, where="role=Father") == ["a light-house", "big"]


def test_mail_keeps_what_the_sender_wrote():
    reply = mail("The café is shut.\n\nOn Monday the pilot wrote:\n> Is it open?\n\nUntil May.\n-- \nThe port office\n")
    page = mail('<p>Lamp <b>oil</b></p><div class="gmail_quote">Is it open?</div>', "html")
    mailbox = b"".join(b"From port@a.example Tue Mar  3 10:00:00 2020\n" + each + b"\n" for each in (reply, page))
    assert segments({"a.mbox": mailbox}, where=["subject=avís", "date=2020..2020"]) == [
        "The café is shut",
        "Until May",
        "Lamp oil",
    ]
    assert "Attachments were left out: 2" in notes({"a.mbox": mailbox})["a.mbox"]


HEADER = 'From: "a" <a@\nTo: <>, "x:;\nSubject: s\n'


@pytest.mark.parametrize(
    "rest",
    [
        "Content-Type: text/plain; charset=iso-8859-1\n\nà Noël\n\nOn Monday <r@a.example>\nwrote:\n> Why?\n\nfin\n",
        "Content-Type: text/plain; charset=latin1\n\nà Noël. fin\n\nVon: Rui\nGesendet: Montag\n\nWarum?\n",
        'Content-Type: text/html; charset=latin1\n\nà Noël<blockquote type="cite">Why?</blockquote><p>fin\n',
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=latin1\n\nà Noël\n"
        "--b\nContent-Type: image/png\n\nx\n--b\nContent-Type: text/plain; charset=nonsense\n\nfin\n--b--\n",
        "Content-Type: text/plain; charset=latin1\n\nà Noël\n\nFrom: r@a.example\nDate: x\nSubject: t\n\nfin\n",
    ],
)
def test_mail_of_other_shapes(rest):
    assert segments({"a.eml": (HEADER + rest).encode("latin-1")}) == ["à Noël", "fin"]


XLIFF = """<xliff version="1.2"><file source-language="en" target-language="pt-BR"><body><trans-unit>
<source>Light <bpt>&lt;b&gt;</bpt>the<ept>&lt;/b&gt;</ept> lamp {{ number }} now</source><note>A button</note>
<target>Acenda <g>a</g> luz</target><alt-trans><target>Ligue</target></alt-trans></trans-unit></body></file></xliff>"""


def test_one_language_of_a_translation_is_read():
    assert segments({"a.xlf": XLIFF}, language="auto") == ["Light the lamp", "now"]
    assert segments({"a.xml": XLIFF}, language="Portuguese") == ["Acenda a luz"]
    assert "no German, only English, Portuguese" in notes({"a.xlf": XLIFF}, language="de")["a.xlf"]
    assert analyse({"a.tmx": written("tmx")}, language="auto").get(stages.LANGUAGE) == "en"
    assert set(segments({"a.tmx": written("tmx")}, language="pt")) == {"aviso"}


def test_a_source_that_several_translations_share_counts_once():
    files = {"a.xlf": XLIFF, "b.xlf": XLIFF.replace("pt-BR", "gl").replace("luz", "lámpada")}
    assert segments(files) == ["Light the lamp", "now"]
