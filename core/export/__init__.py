"""What users take away. To add a format, write `write(Results) -> {file name: bytes}` and list it here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.export.tables import Results

# Modules load on demand, so that the command line starts quickly.
FORMATS = {"csv": "csv_files", "xlsx": "xlsx", "tbx": "tbx", "html": "report"}


def export(results: "Results", *formats: str) -> dict[str, bytes]:
    """The files of these formats, and the settings that replay them."""
    files: dict[str, bytes] = {}
    for name in formats:
        files |= import_module(f"{__name__}.{FORMATS[name]}").write(results)
    return files | {"settings.toml": results.analysis.settings.to_toml().encode()}
