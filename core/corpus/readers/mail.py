"""Mail, singly or in a mailbox: what each sender wrote, without quotations, signatures and attachments."""

import email
import email.policy
import re
from email.errors import CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, InvalidBase64PaddingDefect
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.html import visible_text
from phraseweave.core.runtime.progress import interruptible

_NEXT_MESSAGE = re.compile(rb"^From \S+ .*\d{4}.*\n(?=[\w-]+:)", re.M)
_PADDED = re.compile(rb"(=|^Content-Transfer-Encoding: *\S+)[ \t]+$", re.M)
_QUOTED = re.compile(r"(?:^.*\b(?:wrote|writes|écrit|schrieb|escreveu|escribió|schreef)\b.*:\s*\n)?(?:^>.*\n?)+", re.M)
_REST = re.compile(r"^(?:-- $| ?-{3,} ?Original Message ?-{3,}|(?:_{10,}\n+)?From: .*\n(?:Sent|Date): )", re.M | re.I)
_QUOTED_HTML = re.compile(r'<blockquote[^>]*type="?cite|<div[^>]*class="gmail_quote', re.I)
_CUT_OFF = (CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, InvalidBase64PaddingDefect)


def read(file: Incoming) -> list[Document]:
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Mail may be padded on its way, which hides an encoding's name and the = that joins two lines.
    sources = filter(bytes.strip, _NEXT_MESSAGE.split(_PADDED.sub(rb"\1", data)))
    messages = [email.message_from_bytes(each, policy=email.policy.default) for each in interruptible(sources)]
    documents = [_document(each, file) for each in interruptible(messages)]
    if any(isinstance(fault, _CUT_OFF) for each in messages for part in each.walk() for fault in part.defects):
        file.doubt("A message in it breaks off before its end.")
    if attached := sum(part.is_attachment() for each in messages for part in each.walk()):
        file.notes.append(f"Attachments were left out: {attached:,}.")
    return documents


def _document(message: Any, file: Incoming) -> Document:
    fields = {name: _legible(message[name]) for name in ("from", "to", "subject") if message[name]}
    if sent := getattr(message["date"], "datetime", None):
        fields["date"] = sent.date().isoformat()
    body = message.get_body(("plain", "html"))
    if body is None or not (content := body.get_payload(decode=True)):
        return Document("")
    part = Incoming(content, _chosen_or_declared(file, body))
    text = part.text
    if part.is_doubtful and not file.is_doubtful:
        file.doubt(part.notes[0])
    if body.get_content_subtype() == "html":
        return Document(visible_text(_QUOTED_HTML.split(text)[0]), fields)
    if body.get_param("format") == "flowed":  # a line that ends in a space goes on
        text = re.sub(r"(?<!^--) \n(?!>)", "" if body.get_param("delsp") == "yes" else " ", text, flags=re.M)
    own = _QUOTED.sub("\n", _REST.split(re.sub(r"(?m)^>From ", "From ", text))[0])
    return Document(own, fields, line_breaks="auto")


def _chosen_or_declared(file: Incoming, body: Any) -> str:
    """Mail programs say ASCII and Latin-1 of much that is neither, so those are left to be detected."""
    declared = body.get_content_charset("")
    return file.encoding or ("" if declared in ("us-ascii", "iso-8859-1", "unknown-8bit") else declared)


def _legible(header: object) -> str:
    return str(header).encode(errors="replace").decode()
