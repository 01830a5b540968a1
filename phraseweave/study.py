"""The Python interface. It only turns arguments into `core`'s, and `core`'s tables into DataFrames."""

import os
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.added_fields import parse_fields
from phraseweave.core.corpus.data_frames import from_data_frame
from phraseweave.core.corpus.samples import from_arguments
from phraseweave.core.corpus.sources import Source
from phraseweave.core.corpus.word_lists import LIST_PARSERS, list_text
from phraseweave.core.counting import concordance
from phraseweave.core.errors import InputError
from phraseweave.core.export import FORMATS, FormatName, export
from phraseweave.core.export.folder import ResultsFolder
from phraseweave.core.export.remarks import remark_on_reading, remarks_on_export
from phraseweave.core.export.tables import Results, decisions_table
from phraseweave.core.queries.comparison import compare
from phraseweave.core.queries.corpus_tables import document_counts, word_table
from phraseweave.core.queries.networks import network_of_search
from phraseweave.core.queries.over_time import PERIODS, rates, trend_table
from phraseweave.core.queries.search import collocates_of, fillers_of, search
from phraseweave.core.queries.sketch import sketch
from phraseweave.core.queries.why import Explanation, explain
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.limits import MB, limit
from phraseweave.core.runtime.memory_cache import MemoryCache
from phraseweave.core.search.collocates import Window
from phraseweave.core.search.fillers import open_items
from phraseweave.core.settings import WORD_LISTS, Preset, Settings, parse_toml, preset_values
from phraseweave.core.workspace.project_file import read_project
from phraseweave.core.workspace.review import Review
from phraseweave.feedback import progress_bar
from phraseweave.network import Network, SearchNetwork

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]


def analyze(
    source: "PathLike | Iterable[PathLike] | pd.DataFrame",
    *,
    preset: Preset = "phrases",
    settings_file: PathLike | None = None,
    **settings: Any,
) -> "Study":
    """Start a study of a corpus. Nothing is read until a result is asked for.

    The method is that of Noncheva, Silva and Lopes (2003), https://aclanthology.org/W03-2504.

    Args:
        source: A file, a folder or a zip; a list of them; a DataFrame or Series, a document a row; or "sample:NAME".
        preset: What to look for, and how to cluster it.
        settings_file: A settings.toml, which beats the preset.
        **settings: Any settings, by their names in settings.toml. They beat the file. `glossary` and
            `function_words` are lists, or the path of a file. `fields` is the path of a table.

    Raises:
        InputError: If the source does not exist, or a setting is unknown or out of bounds.
    """
    chosen = Settings().change(preset_values(preset))
    if settings_file:
        chosen = chosen.change(parse_toml(_text(settings_file), str(settings_file)))
    analysis = Analysis(_source(source), chosen.change(_values(settings)), _new_cache())
    return Study(Review(analysis))


def open_project(path: PathLike) -> "Study":
    """The study in a project file from the dashboard, with its settings, decisions and cluster names.

    Raises:
        InputError: If the file is missing or damaged, or was saved by a newer Phraseweave.
    """
    project = read_project(_bytes(path), str(path))
    return Study(Review(Analysis(project.source(), project.settings, _new_cache()), project.decisions, project.names))


class Study:
    """A corpus under some settings, as `analyze` and `open_project` give it.

    It never changes. Each method works out only what it needs, and remembers that. Any may raise `InputError`,
    with a message that says what to do.
    """

    def __init__(self, review: Review) -> None:
        self._review, self._analysis, self._results = review, review.analysis, Results(review)
        self._has_remarked = False

    def __repr__(self) -> str:
        changes = (
            f"{name}={reprlib.repr(value)}" for name, value in self._analysis.settings.differences(Settings()).items()
        )
        return f"Study({', '.join([repr(self._analysis.source.name), *changes])})"

    @property
    def settings(self) -> dict[str, Any]:
        """All of them, by name."""
        return self._analysis.settings.values()

    def change(self, *, preset: Preset | None = None, **settings: Any) -> "Study":
        """A study with these settings changed. It shares whatever work they do not touch."""
        values = (preset_values(preset, self._analysis.settings) if preset else {}) | _values(settings)
        return Study(replace(self._review, analysis=self._analysis.change(values)))

    def files(self) -> "pd.DataFrame":
        """A row a file: `file`, `format`, `encoding`, `line_breaks`, `skipped` and `note`, which says why."""
        with progress_bar():
            loaded = self._analysis.get(stages.LOADED)
            report = self._analysis.get(stages.CORPUS).report if loaded.names else loaded.report
        names = ("file", "format", "encoding", "line_breaks", "skipped", "note")
        return _frame(pa.table({name: [entry[name] for entry in report] for name in names}))

    def words(self) -> "pd.DataFrame":
        """A row a word, in text order: `document`, `segment`, `form`, `lemma` and `tag`.

        Segments are numbered through the corpus, from 1. `tag` is the universal word class, and a corpus that
        brings tags has them in `own_tag`. Lemmas and tags are missing in a language with no tagger.
        """
        with self._working():
            return _frame(word_table(self._analysis))

    def expressions(self) -> "pd.DataFrame":
        """A row an expression, best first, with the columns of expressions.csv."""
        with self._working():
            return _frame(self._results.expressions())

    def clusters(self) -> "pd.DataFrame":
        """A row a cluster, with the columns of clusters.csv."""
        with self._working():
            return _frame(self._results.clusters())

    def decisions(self) -> "pd.DataFrame":
        """A row for each phrase that was reviewed in the dashboard: `phrase`, `verdict` and `note`."""
        return _frame(decisions_table(self._review.decisions))

    def document_matrix(self) -> "pd.DataFrame":
        """Counts, with a row a document and a sparse column for each extracted expression, best first."""
        import pandas as pd

        with self._working():
            expressions, names = self._analysis.get(stages.EXPRESSIONS), self._analysis.get(stages.CORPUS).names
            return pd.DataFrame.sparse.from_spmatrix(document_counts(expressions), names, expressions.texts.to_pylist())

    def compare(self, other: "Study") -> "pd.DataFrame":
        """A row for each expression of either study, counted again on both, the surest difference first.

        Columns that end in `_a` are this study's. `log_ratio` is positive where this one has the higher rate.
        """
        if not isinstance(other, Study):
            raise InputError("Compare one study with another, as in: study.compare(analyze(corpus)).")
        with self._working(), other._working():
            found = compare(self._analysis, other._analysis)
            return _frame(found.table(found.rows()))

    def search(self, query: str) -> "pd.DataFrame":
        """A row a hit, in text order: `document`, `left`, `match`, `right`, and the document's fields.

        Args:
            query: In the simple syntax, such as "{take} ... into account", or in CQL.
        """
        with self._working():
            found = search(self._analysis, str(query)).occurrences
            return _frame(concordance.table(self._analysis.get(stages.CORPUS), found))

    def fillers(self, query: str) -> "pd.DataFrame":
        """A row for each way to fill the query's open slots, the commonest first: `filler`, `frequency` and `share`."""
        with self._working():
            hits = search(self._analysis, str(query))
            if not (items := open_items(hits)):
                raise InputError("This query has no open slot. Put * in the place of a word, as in: on the * of")
            return _frame(fillers_of(self._analysis, hits.query, items).table())

    def collocates(self, query: str, left: int = 4, right: int = 4, *, unit: str = "form") -> "pd.DataFrame":
        """A row for each word near the hits, the highest logDice first: `collocate`, `frequency`, `log_dice`, `mi`,
        `g2` and `corpus_frequency`.

        Args:
            query: As for `search`.
            left: Words before a hit, within its segment.
            right: Words after it.
            unit: "form" or "lemma". Case is ignored.
        """
        with self._working():
            window = Window(_whole(left), _whole(right))
            return _frame(collocates_of(self._analysis, str(query), window, unit).drop_columns("id"))

    def relations(self, word: str) -> "pd.DataFrame":
        """A word sketch, with a row for each lemma in each relation: `relation`, `collocate`, `frequency`, `log_dice`.

        Args:
            word: It stands for all the forms of its lemma. Any query will do too, such as "{light}_VERB".
        """
        with self._working():
            return _frame(sketch(self._analysis, str(word)).table().drop_columns("id"))

    def trend(self, query: str, by: str, *, step: int = 1) -> "pd.DataFrame":
        """A row for each value or period of the field `by`: `value`, `frequency`, `words` and `per_million`.

        Args:
            query: As for `search`.
            by: A field of the documents.
            step: The length of a period, where the field holds numbers or dates: 10 for decades.
        """
        with self._working():
            periods = self._analysis.get(PERIODS, field=str(by), step=_whole(step))
            return _frame(rates(search(self._analysis, str(query)).occurrences, periods))

    def trends(self, by: str, *, step: int = 1) -> "pd.DataFrame":
        """A row an expression, the surest trend first: `expression`, `kind`, `frequency`, `slope`, `p`, `q`, `tau`.

        `q` is `p` corrected for the number of expressions. `by` and `step` are as for `trend`.
        """
        with self._working():
            return _frame(trend_table(self._analysis, str(by), _whole(step)))

    def explain(self, phrase: str) -> Explanation:
        """Why any phrase is kept or not. It prints as sentences, and `to_dict()` gives its figures."""
        with self._working():
            return explain(self._analysis, str(phrase))

    def network(self, phrase: str) -> Network:
        """The Bayesian network of a phrase of 2 to 12 words, all of which the corpus has."""
        with self._working():
            return Network(self._analysis, str(phrase))

    def search_network(self, query: str, by: str | Iterable[str] = ()) -> SearchNetwork:
        """The Bayesian network of a query's open slots, as in "as * as *", learned from its hits.

        Args:
            query: As for `search`.
            by: One or more fields of the documents, to be variables too.
        """
        with self._working():
            return SearchNetwork(
                network_of_search(self._analysis, str(query), [by] if isinstance(by, str) else list(by))
            )

    def export(self, folder: PathLike, *formats: FormatName) -> None:
        """Write what `phraseweave analyze` writes.

        Args:
            folder: Made if need be. Only an earlier run's files in it are replaced.
            *formats: Any of "csv", "xlsx", "tbx" and "html". The default is "csv".
        """
        if unknown := set(map(str, formats)) - FORMATS.keys():
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not “{min(unknown)}”.")
        target = ResultsFolder(Path(folder).expanduser(), formats or ["csv"], self._analysis.settings)
        target.replaceable()  # a refusal comes before the work
        with self._working():
            stages.finish(self._analysis)
            staying = target.write(export(self._results, *target.formats))
            for remark in remarks_on_export(self._results, target, staying):
                progress.monitor.get().remark(remark)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with progress_bar():
            if not self._has_remarked:
                remark_on_reading(self._analysis)
                self._has_remarked = True
            yield


def _whole(number: Any) -> Any:
    """R sends every number as a float, and NumPy has integers of its own."""
    return round(number) if isinstance(number, Real) and float(number).is_integer() else number


def _new_cache() -> MemoryCache:
    return MemoryCache(limit("MEMORY_CACHE_MB") * MB)


def _source(source: Any) -> Source:
    if hasattr(source, "iloc"):
        return from_data_frame(source)
    paths = list(source) if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    if not paths or not all(isinstance(path, str | os.PathLike) and str(path) for path in paths):
        raise InputError("A corpus is a path, a list of paths, a DataFrame, or sample:NAME.")
    return from_arguments([Path(path).expanduser() for path in paths])


def _values(settings: dict[str, Any]) -> dict[str, Any]:
    """None changes nothing, and a word list that is no list is the path of one."""
    values = {name: value for name, value in settings.items() if value is not None}
    if hasattr(values.get("fields"), "columns"):
        values["fields"] = parse_fields(values["fields"].to_csv(index=False))
    files = {name: values[name] for name in WORD_LISTS if isinstance(values.get(name), str | os.PathLike)}
    return values | {name: LIST_PARSERS[name](_text(path)) for name, path in files.items()}


def _text(path: PathLike) -> str:
    return list_text(_bytes(path), str(path))


def _bytes(path: PathLike) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def _frame(table: pa.Table) -> "pd.DataFrame":
    """With whole numbers as wide as pandas reads them, so that arithmetic on them does not overflow."""
    columns = [each.with_type(pa.int64()) if pa.types.is_integer(each.type) else each for each in table.schema]
    return table.cast(pa.schema(columns)).to_pandas()
