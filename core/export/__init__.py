"""What users take away.

To add a format, write a `write(Results)` that yields names and bytes, and list it here.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from phraseweave.core.export.tables import Files, Results

SETTINGS_FILE = "settings.toml"


@dataclass(frozen=True)
class Format:
    module: str  # loaded on demand, so that the command line starts quickly
    files: str  # a regular expression for every name that it may write


FormatName = Literal["csv", "xlsx", "tbx", "html"]
FORMATS: dict[FormatName, Format] = {
    "csv": Format("csv_files", r"expressions\.csv|clusters\.csv|clusters/length-\d+_cluster-\d+\.csv"),
    "xlsx": Format("xlsx", r"expressions\.xlsx"),
    "tbx": Format("tbx", r"terms\.tbx"),
    "html": Format("report", r"report\.html"),
}


def write(results: "Results", format: FormatName) -> "Files":
    return import_module(f"{__name__}.{FORMATS[format].module}").write(results)


def export(results: "Results", *formats: FormatName) -> "Files":
    """The files of these formats, one by one, and then the settings that replay them."""
    for name in dict.fromkeys(formats):
        yield from write(results, name)
    yield SETTINGS_FILE, [results.analysis.settings.to_toml().encode()]
