"""What to tell someone who has no page to look at."""

from collections.abc import Iterator

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.summaries import fewer_clusters
from phraseweave.core.display.definitions import CHARACTERS_AS_UNITS, no_expressions
from phraseweave.core.errors import DoubtfulFileWarning, SkippedFileWarning
from phraseweave.core.export.folder import ResultsFolder
from phraseweave.core.export.tables import Results
from phraseweave.core.export.tbx import NO_TERMS
from phraseweave.core.queries.terms import reading_depth
from phraseweave.core.ranking import ranker_of
from phraseweave.core.runtime import progress
from phraseweave.core.settings import split_correction, split_pair

_NOTED_FILES = 50


def remark_on_reading(analysis: Analysis) -> None:
    monitor = progress.monitor.get()
    corpus = analysis.get(stages.CORPUS)
    for entry, as_read in zip(corpus.report, analysis.get(stages.LOADED).report, strict=True):
        if entry["note"] and entry["skipped"]:
            monitor.remark(
                f"Skipped {entry['file']}: {entry['note']}", SkippedFileWarning if as_read["skipped"] else None
            )
    noted = sorted(
        (each for each in corpus.report if each["note"] and not each["skipped"]), key=lambda each: not each["doubtful"]
    )
    for entry in noted[:_NOTED_FILES]:
        monitor.remark(f"{entry['file']}: {entry['note']}", DoubtfulFileWarning if entry["doubtful"] else None)
    if len(noted) > _NOTED_FILES:
        monitor.remark(f"{len(noted) - _NOTED_FILES:,} more files have notes. The Corpus page lists them all.")
    if analysis.get(stages.TOKENS).mode == "unspaced":
        monitor.remark(CHARACTERS_AS_UNITS)


def remarks_on_export(results: Results, folder: ResultsFolder, staying: list[str]) -> Iterator[str]:
    """`staying` are the files of earlier runs that are still there."""
    analysis = results.analysis
    if staying:
        yield f"Files of an earlier run in other formats were left as they were, such as {staying[-1]}."
    if "tbx" in folder.formats and not len(results.attested_terms):
        yield NO_TERMS
    for length in analysis.get(stages.LENGTHS):
        if reason := fewer_clusters(analysis.get(stages.GROUP, length=length), analysis.settings.clusters):
            yield reason
    phrases = [split_correction(each)[0] for each in analysis.settings.corrected_kinds]
    for phrase, row in zip(phrases, analysis.get(stages.EXPRESSIONS).rows_of(phrases), strict=True):
        if row < 0:
            yield f"“{phrase}” is not in the list, so its corrected kind was not used."
    settings, finder = analysis.settings, analysis.get(stages.FINDER)
    forms = [form for each in settings.regroup for form in each.split("=", 1)]
    for form in forms + [split_pair(each)[0] for each in settings.rename]:
        if not ranker_of(settings).groups_forms or not len(finder.occurrences(finder.encode(form))):
            yield f"“{form}” is no term here, so it was not regrouped or renamed."
    for form, name in map(split_pair, settings.rename if ranker_of(settings).groups_forms else ()):
        if len(finder.occurrences(finder.encode(form))) and finder.encode(name) != finder.encode(form):
            yield f"“{form}” was not renamed “{name}”, which is another term or was not the last name given."
    if depth := reading_depth(analysis):
        yield depth
    if not len(results.rows):
        yield no_expressions(analysis.settings)
    tokens = analysis.get(stages.TOKENS)
    yield f"Wrote {len(results.rows):,} expressions from {tokens.size:,} words ({tokens.language}) to {folder.path}."
