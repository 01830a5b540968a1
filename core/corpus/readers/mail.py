"""Mail, singly or in a mailbox: what each sender wrote, without quotations, signatures and attachments."""

import codecs
import email
import email.errors
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, InvalidBase64PaddingDefect
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.html import visible_text
from phraseweave.core.runtime.progress import interruptible

# A mailbox's line between two messages, or else the full header of the next one that was pasted in.
_NEXT_MESSAGE = re.compile(
    rb"^From \S+ .*\d{4}.*\n(?=[\w-]+:)"
    rb"|(?<=\n\n)(?=From: .*@.*\n(?:(?:To|Cc|Date|Subject): .*\n){2,}\n)",
    re.M,
)
_PADDED = re.compile(rb"(=|^Content-Transfer-Encoding: *\S+)[ \t]+$", re.M)
_WROTE = r"\b(?:wrote|writes|écrit|schrieb|escreveu|escribió|schreef)\b.*:\s*\n"
_QUOTED = re.compile(rf"(?:^(?:(?:On|Le|Am|Em|El|Op) .*\n)?.*{_WROTE})?(?:^>.*\n?)+", re.M)
_REST = re.compile(
    r"^(?:-- $| ?-{3,} ?Original Message ?-{3,}"
    r"|(?:From|Von|De|Van) ?: .*\n(?:Sent|Gesendet|Envoyé|Enviad[ao]|Verzonden)\b)",
    re.M | re.I,
)
_QUOTING_TAG = re.compile(r'<(blockquote(?=[^>]*type="?cite)|div(?=[^>]*class="gmail_(?:quote|signature)))', re.I)
_CUT_OFF = (CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, InvalidBase64PaddingDefect)
_MEANT = {"iso-8859-1": "windows-1252", "windows-874": "cp874", "us-ascii": ""}  # by what mail programs declare


def read(file: Incoming) -> list[Document]:
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Mail may be padded on its way, which hides an encoding's name and the = that joins two lines.
    sources = filter(bytes.strip, _NEXT_MESSAGE.split(_PADDED.sub(rb"\1", data)))
    messages = list(map(email.message_from_bytes, interruptible(sources)))
    parts = [part for each in messages for part in each.walk()]
    if not data.endswith(b"\n") or any(isinstance(fault, _CUT_OFF) for part in parts for fault in part.defects):
        file.doubt("Its last line or one of its parts breaks off, so it may be incomplete.")
    if attached := sum(part.get_content_disposition() == "attachment" for part in parts):
        file.notes.append(f"Attachments were left out: {attached:,}.")
    return [
        Document("\n\n".join(_texts(each, file)), _fields(each), line_breaks="auto") for each in interruptible(messages)
    ]


def _fields(message: Message) -> dict[str, str]:
    """One that is malformed is left out."""
    fields = {}
    for name in filter(message.get, ("from", "to", "subject", "date")):
        with suppress(ValueError, LookupError, TypeError, email.errors.MessageError):
            value = str(make_header(decode_header(message[name])))
            fields[name] = (
                parsedate_to_datetime(value).date().isoformat() if name == "date" else " ".join(value.split())
            )
    return fields


def _texts(part: Any, file: Incoming) -> Iterator[str]:
    """Of alternatives, the first that says anything."""
    if part.get_content_disposition() == "attachment" or part.get_content_maintype() == "message":
        return
    if part.is_multipart():
        texts = (text for each in part.get_payload() if (text := "\n\n".join(_texts(each, file))).strip())
        yield from [next(texts, "")] if part.get_content_subtype() == "alternative" else texts
    elif part.get_content_type() in ("text/plain", "text/html") and (content := part.get_payload(decode=True)).strip():
        body = Incoming(content, file.encoding or _declared(part))
        yield (
            visible_text(_QUOTING_TAG.sub(r"<\1 hidden", body.text))
            if "html" in part.get_content_type()
            else _own(body.text, part)
        )
        if body.is_doubtful and not file.is_doubtful:
            file.doubt(body.notes[0])


def _own(text: str, part: Message) -> str:
    if part.get_param("format") == "flowed":  # a line that ends in a space goes on
        text = re.sub(r"(?<!^--) \n(?!>)", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    return _QUOTED.sub("\n", _REST.split(re.sub(r"(?m)^>From ", "From ", text))[0])


def _declared(part: Message) -> str:
    """Empty if it has to be detected."""
    declared = part.get_content_charset("")
    with suppress(LookupError):
        return codecs.lookup(_MEANT.get(declared, declared)).name
    return ""
