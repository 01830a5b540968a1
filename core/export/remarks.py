"""What to tell someone who has no page to look at."""

from collections.abc import Iterator

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.summaries import fewer_clusters
from phraseweave.core.display.definitions import CHARACTERS_AS_UNITS, no_expressions
from phraseweave.core.export.folder import ResultsFolder
from phraseweave.core.export.tables import Results
from phraseweave.core.export.tbx import NO_TERMS
from phraseweave.core.runtime import progress
from phraseweave.core.settings import split_correction


def remark_on_reading(analysis: Analysis) -> None:
    monitor = progress.monitor.get()
    for entry, as_read in zip(analysis.get(stages.CORPUS).report, analysis.get(stages.LOADED).report, strict=True):
        if entry["note"]:
            said = f"{entry['file']}: {entry['note']}"
            monitor.remark(f"Skipped {said}" if entry["skipped"] else said, serious=as_read["skipped"])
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
    if not len(results.rows):
        yield no_expressions(analysis.settings)
    tokens = analysis.get(stages.TOKENS)
    yield f"Wrote {len(results.rows):,} expressions from {tokens.size:,} words ({tokens.language}) to {folder.path}."
