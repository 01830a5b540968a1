"""The commands, on the Python interface. Data goes to stdout, and the rest to stderr."""

import json
import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from phraseweave.core.corpus.rules import RULES
from phraseweave.core.errors import InputError, PhraseError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.runtime import progress
from phraseweave.core.settings import OPTIONS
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

    def remark(self, text: str, warning: type[Warning] | None = None) -> None:
        print(text, file=sys.stderr)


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
        answer = _explanation if options.command == "explain" else _network
        answers = [answer(study, phrase, options) for phrase in options.phrase]
    print(json.dumps(answers, ensure_ascii=False, indent=2) if options.json else "\n\n".join(map(str, answers)))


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


def _explanation(study: Study, phrase: str, options: Namespace) -> dict[str, Any] | str:
    return study.explain(phrase).to_dict() if options.json else repr(study.explain(phrase))


def _network(study: Study, phrase: str, options: Namespace) -> dict[str, Any] | str:
    given = {position.strip(): word for position, _, word in (each.partition("=") for each in options.given)}
    if not all(position.isdecimal() and word for position, word in given.items()) or len(given) < len(options.given):
        raise InputError("--given takes a position and a word, as in --given 2=soon, once for each position.")
    try:
        network = study.network(phrase)
    except PhraseError as error:  # the other phrases still get their answers
        absent = {"phrase": phrase, "frequency": 0, "positions": [], "backward": [], "reason": str(error)}
        return absent if options.json else f"{phrase}\n  {error}"
    return network.to_dict(given) if options.json else network.describe(given)
