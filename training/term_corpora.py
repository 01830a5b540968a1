"""The corpora that the term ranking learns from, each with labels for some of its candidates."""

import csv
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from phraseweave.core.corpus.samples import sample_source

LABELS = Path(__file__).with_name("term_labels")
_ABSTRACTS = 200  # of GENIA, in one corpus
_WORDS = 50_000  # of a corpus on one subject, since most glossaries are made from about so much
_LONGEST_ACT = 15_000  # words
_ADDRESSES = "state-of-the-union"
# By the name of its labels: where its texts are, and the words that they are richest in. No words means all the texts.
SUBJECTS = {
    "en-waste": ("eu_en_2m", r"waste|landfill|recycl|packaging"),
    "en-energy": ("eu_en_2m", r"energy|electricity|gas\b|fuel"),
    "en-work": ("eu_en_2m", r"worker|employ|occupational"),
    "en-customs": ("eu_en_2m", r"customs|tariff|import|goods"),
    "en-nature": ("eu_en_2m", r"species|habitat|animal|marine"),
    "en-defence": (_ADDRESSES, r"nav[ya]|army|troops|enemy|military"),
    "en-money": (_ADDRESSES, r"\bbank|currency|tariff|revenue|\btax"),
    "fr-animaux": ("eu_fr", r"anima|vétérinaire|viande|bovin"),
    "fr-agriculture": ("eu_fr", r"céréale|\bvins?\b|lait|fruit|récolte|sucre"),
    "fr-transports": ("eu_fr", r"transport|véhicule|navire|pêche"),
    "fr-finances": ("eu_fr", r"financ|crédit|banque|budg|assurance"),
    "pt-animais": ("eu_pt", r"anima|veterinári|carne|bovin"),
    "pt-agricultura": ("eu_pt", r"cerea|vinho|leite|frut|colheita|açúcar"),
    "pt-transportes": ("eu_pt", r"transporte|veículo|navio|pesca"),
    "pt-all": ("eu_pt", ""),
    "fr-all": ("eu_fr", ""),
}


@dataclass(frozen=True)
class LabelledCorpus:
    name: str
    language: str
    texts: dict[str, bytes]
    labels: dict[str, tuple[bool, float]]  # by form: whether it is a term, and how many candidates it stands for
    is_complete: bool  # then what has no label is no term


def genia(data: Path) -> Iterator[LabelledCorpus]:
    with zipfile.ZipFile(data / "gold_more.zip") as archive:
        articles = etree.fromstring(archive.read("genia/GENIAcorpus3.02.xml")).findall("article")
    for start in range(0, len(articles), _ABSTRACTS):
        own = articles[start : start + _ABSTRACTS]
        texts = {f"{n}.txt": "\n".join(map(_text, each.iter("sentence"))).encode() for n, each in enumerate(own)}
        terms = (_text(term) for each in own for term in each.iter("cons") if term.get("sem", "").startswith("G#"))
        yield LabelledCorpus(f"genia-{start}", "en", texts, dict.fromkeys(terms, (True, 1.0)), True)


def _text(element: etree._Element) -> str:
    return "".join(element.itertext())


def model_labelled(data: Path) -> Iterator[LabelledCorpus]:
    for name, (source, keywords) in SUBJECTS.items():
        with (LABELS / f"{name}.tsv").open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            labels = {row["candidate"]: (row["is_term"] == "1", float(row["weight"])) for row in rows}
        yield LabelledCorpus(name, name[:2], texts_on(data, source, keywords), labels, False)


def texts_on(data: Path, source: str, keywords: str) -> dict[str, bytes]:
    if source == _ADDRESSES:
        texts = {file.name: file.read() for file in sample_source(source).files()}
    else:
        with zipfile.ZipFile(data / f"{source}.zip") as archive:
            texts = {name: archive.read(name) for name in archive.namelist()}
    if not keywords:
        return texts
    sizes = {name: len(text.split()) for name, text in texts.items()}
    richness = {name: len(re.findall(keywords, text.decode().lower())) / sizes[name] for name, text in texts.items()}
    chosen: dict[str, bytes] = {}
    for name in sorted(texts, key=lambda name: -richness[name]):
        if sum(map(sizes.__getitem__, chosen)) < _WORDS and sizes[name] < _LONGEST_ACT:
            chosen[name] = texts[name]
    return chosen
