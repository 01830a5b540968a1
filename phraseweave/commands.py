"""The commands, on the Python interface. Data goes to stdout, and the rest to stderr."""

import json
import sys
from argparse import Namespace
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from phraseweave.core.corpus.rules import RULES
from phraseweave.core.errors import InputError, PhraseError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.runtime import progress
from phraseweave.core.settings import OPTIONS
from phraseweave.network import Network
from phraseweave.study import Study, analyze

if TYPE_CHECKING:
    import pandas as pd


class _Announcer(progress.Monitor):
    def __init__(self) -> None:
        self._said: set[str] = set()

    def hear(self, stage: str, fraction: float) -> None:
        if stage not in self._said:
            self._said.add(stage)
            self.remark(f"{stage}…")

    def remark(self, text: str, *, serious: bool = False) -> None:
        print(text, file=sys.stderr)


@dataclass(frozen=True)
class _NoNetwork:
    phrase: str
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {"phrase": self.phrase, "frequency": 0, "positions": [], "backward": [], "reason": self.reason}

    def __repr__(self) -> str:
        return f"{self.phrase}\n  {self.reason}"


def run(options: Namespace) -> None:
    flags = {name: getattr(options, name) for name in OPTIONS}
    study = analyze(options.paths, preset=options.preset, settings_file=options.settings, **flags)
    with progress.monitored(_Announcer()):
        if options.command == "analyze":
            if any(path.resolve() == options.out.resolve() for path in options.paths):
                raise InputError(f"{options.out} is the corpus itself. Choose another folder for --out.")
            study.export(options.out, *options.format or [])
            return
        if options.command not in ("explain", "network"):
            table = pa.Table.from_pandas(_table(study, options), preserve_index=False)
            sys.stdout.write(to_csv(table).decode("utf-8-sig"))
            return
        answers = [
            study.explain(each) if options.command == "explain" else _network(study, each) for each in options.phrase
        ]
    if options.json:
        print(json.dumps([each.to_dict() for each in answers], ensure_ascii=False, indent=2))
    else:
        print("\n\n".join(map(repr, answers)))


def _table(study: Study, options: Namespace) -> "pd.DataFrame":
    if options.command == "search":
        return study.fillers(options.query) if options.fillers else study.search(options.query)
    if options.command == "collocates" and options.relations:
        return study.relations(options.query)
    if options.command == "collocates":
        return study.collocates(options.query, options.left, options.right, unit="lemma" if options.lemmas else "form")
    if options.command == "trends" and options.query:
        return study.trend(options.query, options.by, step=options.step)
    if options.command == "trends":
        return study.trends(options.by, step=options.step)
    if not options.other and not options.other_where:
        raise InputError("Say what side B is, with --other PATH or --other-where FIELD=VALUE.")
    if not options.other:
        return study.compare(study.change(where=options.other_where))
    # What names side A's files would be an error in another corpus.
    own: dict[str, Any] = {name: [rule for rule in study.settings[name] if "=" not in rule] for name in RULES}
    own |= {"where": options.other_where or [], "fields": []}
    return study.compare(analyze(options.other, **study.settings | own))


def _network(study: Study, phrase: str) -> Network | _NoNetwork:
    try:
        return study.network(phrase)
    except PhraseError as error:  # the other phrases still get their answers
        return _NoNetwork(phrase, str(error))
