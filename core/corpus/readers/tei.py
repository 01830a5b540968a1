"""What is particular to TEI: the body is the text, and the header gives the fields."""

from typing import Any

from phraseweave.core.corpus.readers.markup import local_name, plain_text

# When it was written or first printed says more than when it was scanned.
_DATES = [
    "creation//{*}date",
    "sourceDesc//{*}bibl[@type='firstEdition']//{*}date",
    "sourceDesc//{*}bibl[@type='printSource']//{*}date",
    "sourceDesc//{*}date",
    "settingDesc//{*}date",
]
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore")


def bodies(work: Any) -> list[Any]:
    outermost = work.xpath(".//*[local-name()='body'][not(ancestor::*[local-name()='body'])]")
    return outermost or work.findall("{*}text")


def fields(work: Any) -> dict[str, str]:
    def all_at(path: str) -> list[Any]:
        return work.findall(f"{{*}}teiHeader//{{*}}{path}")

    found = {name: plain_text(each) for name in ("title", "author") for each in all_at(f"titleStmt/{{*}}{name}")[:1]}
    dates = (_value(each, *_DATE_ATTRIBUTES) for path in _DATES for each in all_at(path))
    found["date"] = next(filter(None, dates), "")
    found |= {local_name(each): _value(each, "key", "type", "mode", "value") for each in all_at("textDesc/*")}
    for each in all_at("textClass/*"):
        terms = [plain_text(term) for term in each.iter("{*}term", "{*}item")] or [_value(each, "target")]
        scheme = _last_part(each.get("scheme", "")) or local_name(each)
        classes = [_last_part(term) if each.get("target") else term for term in terms]
        found[scheme] = ", ".join(filter(None, [found.get(scheme), *classes]))
    return {name: value for name, value in found.items() if value}


def _value(element: Any, *names: str) -> str:
    return next(filter(None, map(element.get, names)), "") or plain_text(element)


def _last_part(pointers: str) -> str:
    return " ".join(each.rstrip("/").replace("#", "/").rpartition("/")[2] for each in pointers.split())
