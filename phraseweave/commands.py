"""analyze, explain and network, on the Python interface. Data goes to stdout, and the rest to stderr."""

import json
import sys
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from phraseweave.core.errors import InputError, PhraseError
from phraseweave.core.runtime import progress
from phraseweave.core.settings import OPTIONS
from phraseweave.network import Network
from phraseweave.study import Study, analyze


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
        answers = [
            study.explain(each) if options.command == "explain" else _network(study, each) for each in options.phrase
        ]
    if options.json:
        print(json.dumps([each.to_dict() for each in answers], ensure_ascii=False, indent=2))
    else:
        print("\n\n".join(map(repr, answers)))


def _network(study: Study, phrase: str) -> Network | _NoNetwork:
    try:
        return study.network(phrase)
    except PhraseError as error:  # the other phrases still get their answers
        return _NoNetwork(phrase, str(error))
