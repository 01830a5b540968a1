"""analyze, explain and network. Data goes to stdout; progress and warnings go to stderr."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from core import progress
from core.analysis import Analysis
from core.corpus.samples import from_arguments
from core.corpus.word_lists import LIST_PARSERS, list_text
from core.errors import InputError
from core.export import export
from core.export.folder import ResultsFolder
from core.export.tables import Results
from core.export.tbx import NO_TERMS
from core.glossary import CHARACTERS_AS_UNITS, NO_EXPRESSIONS
from core.network_view import phrase_view
from core.networks.structure import Family, learn_families
from core.networks.summaries import factorisation, fewer_clusters
from core.settings import OPTIONS, PRESETS, Settings, parse_toml
from core.why import absence, explain
from core.workspace.review import Review


def run(options: Namespace) -> None:
    analysis = Analysis(from_arguments(options.paths), _settings(options))
    if options.command == "analyze":
        if any(path.resolve() == options.out.resolve() for path in options.paths):
            raise InputError(f"{options.out} is the corpus itself. Choose another folder for --out.")
        folder = ResultsFolder(options.out, options.format or ["csv"], analysis.settings)
        folder.replaceable()  # a refusal comes before the work
    progress.monitor.set(_Announcer())
    for entry in analysis.corpus().report:
        if entry["note"]:
            _say(f"{'Skipped ' * entry['skipped']}{entry['file']}: {entry['note']}")
    if analysis.tokens().mode == "unspaced":
        _say(CHARACTERS_AS_UNITS)
    if options.command == "analyze":
        _analyze(analysis, folder)
        return
    answer = _explanation if options.command == "explain" else _network
    answers = [answer(analysis, phrase) for phrase in options.phrase]
    if options.json:
        print(json.dumps([data for data, _ in answers], ensure_ascii=False, indent=2))
    else:
        print("\n\n".join("\n  ".join([data["phrase"], *filter(None, lines)]) for data, lines in answers))


def _settings(options: Namespace) -> Settings:
    settings = Settings().change(PRESETS[options.preset])
    if options.settings:
        settings = settings.change(parse_toml(_text(options.settings), str(options.settings)))
    flags = {name: value for name in OPTIONS if (value := getattr(options, name)) is not None}
    return settings.change(
        flags | {name: parse(_text(flags[name])) for name, parse in LIST_PARSERS.items() if name in flags}
    )


def _text(path: Path) -> str:
    return list_text(path.read_bytes(), str(path))


def _say(message: str) -> None:
    print(message, file=sys.stderr)


class _Announcer(progress.Monitor):
    def __init__(self) -> None:
        self._said: set[str] = set()

    def hear(self, stage: str, fraction: float) -> None:
        if stage not in self._said:
            self._said.add(stage)
            _say(f"{stage}…")


def _analyze(analysis: Analysis, folder: ResultsFolder) -> None:
    analysis.finish()
    results = Results(Review(analysis))
    if staying := folder.write(export(results, *folder.formats)):
        _say(f"Files of an earlier run in other formats were left as they were, such as {staying[-1]}.")
    if "tbx" in folder.formats and not len(results.attested_terms):
        _say(NO_TERMS)
    for length in analysis.lengths():
        if reason := fewer_clusters(analysis.group(length), analysis.settings.clustering.clusters):
            _say(reason)
    if not len(analysis.expressions()):
        _say(NO_EXPRESSIONS)
    tokens = analysis.tokens()
    _say(
        f"Wrote {len(analysis.expressions()):,} expressions from {tokens.size:,} words ({tokens.language}) "
        f"to {folder.path}."
    )


def _explanation(analysis: Analysis, phrase: str) -> tuple[dict[str, Any], list[str]]:
    found = explain(analysis, phrase)
    contest = found.contest
    data = {
        "phrase": phrase,
        "frequency": found.frequency,
        "glue": contest.phrase.glue if contest else None,
        "kept": found.kept,
        "reason": found.reason,
        "remedy": found.remedy,
        "shorter": [vars(gram) for gram in contest.shorter] if contest else [],
        "longer": [vars(gram) for gram in contest.longer] if contest else [],
        "score_parts": found.parts,
    }
    parts = ", ".join(f"{name.lower()} {points:+.2f}" for name, points in found.parts.items())
    verdict = f"{'Kept' if found.kept else 'Not kept'}. {found.reason}"
    return data, [
        verdict,
        found.advice,
        *(contest.arithmetic() if contest else []),
        parts and f"Score: {parts}",
    ]


def _network(analysis: Analysis, phrase: str) -> tuple[dict[str, Any], list[str]]:
    try:
        view = phrase_view(analysis, phrase)
    except InputError as error:  # the other phrases still get their answers
        return {"phrase": phrase, "frequency": 0, "positions": [], "backward": [], "reason": str(error)}, [str(error)]

    tokens = analysis.tokens()
    words = [tokens.shown[word] for word in view.phrase] if tokens.lemmas else tokens.split(phrase)

    def positions(families: list[Family]) -> list[dict[str, Any]]:
        return [
            {
                "word": words[family.position],
                "parents": [parent + 1 for parent in family.parents],
                "probability": family.probability,
                "count": family.together,
                "contexts": family.contexts,
            }
            for family in families
        ]

    passes = learn_families(analysis.index(), view.phrase, analysis.settings.linking.threshold)
    frequency = analysis.index().count(view.phrase)
    data = {
        "phrase": phrase,
        "frequency": frequency,
        "positions": positions(passes["forward"]),
        "backward": positions(passes["backward"]),
    }
    occurs = f"It occurs {frequency:,} times." if frequency else absence(analysis, phrase)
    formulas = [f"{direction.capitalize()}: {factorisation(view.parents(direction))}" for direction in passes]
    return data, [occurs, *formulas, *view.sentences()]
