"""Decisions are saved by spelling. Under some settings several spellings are one expression."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting import concordance
from phraseweave.core.counting.occurrences import Finder
from phraseweave.core.expressions.families import Families
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision, Verdict

_BETWEEN_NOTES = " | "
_FORMS_SAMPLED = 50


@dataclass(frozen=True)
class Ruling:
    """All that was decided on one expression."""

    decisions: tuple[Decision, ...] = ()  # the latest comes last

    def spelled(self, verdict: Verdict) -> list[str]:
        return [each.phrase for each in self.decisions if each.verdict == verdict]

    @property
    def verdict(self) -> Verdict:
        """An acceptance is never lost to a merge."""
        if self.spelled(ACCEPTED):
            return ACCEPTED
        return REJECTED if self.spelled(REJECTED) else ""

    @property
    def phrase(self) -> str:
        return self.spelled(self.verdict)[-1]

    @property
    def note(self) -> str:
        return _joined(dict.fromkeys(each.note for each in self.decisions if each.note))

    @property
    def conflict(self) -> str:
        accepted, rejected = (", ".join(f"“{each}”" for each in self.spelled(each)) for each in (ACCEPTED, REJECTED))
        return f"accepted as {accepted}, but rejected as {rejected}" if accepted and rejected else ""

    def spellings(self, phrase: str) -> list[Decision]:
        """Its decisions, with this phrase's first."""
        return list({each.phrase: each for each in [Decision(phrase), *self.decisions]}.values())

    def annotated(self, phrase: str, note: str, seen: str) -> list[Decision]:
        """With `note` in place of what the user saw. What another tab wrote meanwhile stays, and each spelling
        keeps those of its own notes that are left."""
        wanted = dict.fromkeys(_notes(note) + [each for each in _notes(self.note) if each not in _notes(seen)])
        own, *others = self.spellings(phrase)
        others = [replace(each, note=_joined(n for n in _notes(each.note) if n in wanted)) for each in others]
        taken = {part for each in others for part in _notes(each.note)}
        return [replace(own, note=_joined(each for each in wanted if each not in taken)), *others]


def _notes(text: str) -> list[str]:
    return [each.strip() for each in text.split(_BETWEEN_NOTES) if each.strip()]


def _joined(notes: Iterable[str]) -> str:
    return _BETWEEN_NOTES.join(notes)


def as_written(corpus: Corpus, finder: Finder, phrase: str) -> str:
    """Where lemmas are counted, the phrase's commonest forms: a decision on those holds under any unit."""
    tokens, ids = finder.tokens, finder.encode(phrase)
    if isinstance(finder, Families) and phrase in finder.names:  # the name may be given up again
        phrase = tokens.texts(finder.citations([finder.names[phrase]]))[0].as_py()
    if not tokens.lemmas:
        return phrase
    found = finder.occurrences(ids)
    sample = found.take(slice(None, None, 1 + len(found) // _FORMS_SAMPLED))
    forms = Counter(line.keyword for line in concordance.lines(corpus, sample))
    return next((each for each, _ in forms.most_common() if finder.encode(each) == ids), phrase)


def identity(finder: Finder, phrase: str) -> Hashable:
    """The same for two phrases if this finder counts them as one: their ids, where it has the words."""
    ids = finder.encode(phrase)
    if ids and UNKNOWN not in ids:
        return tuple(ids)
    return " ".join(map(finder.tokens.normal, finder.tokens.split(phrase))) or phrase


def gather(finder: Finder, decisions: Iterable[Decision]) -> dict[Hashable, Ruling]:
    """By identity. The one decided on last comes last."""
    rulings: dict[Hashable, Ruling] = {}
    for decision in decisions:
        key = identity(finder, decision.phrase)
        rulings[key] = Ruling((*rulings.pop(key, Ruling()).decisions, decision))
    return rulings
