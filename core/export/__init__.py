"""What users take away.

To add a format, write a `write(Results)` that yields names and bytes, and list it here.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.export.tables import Results

# Modules load on demand, so that the command line starts quickly.
FORMATS = {"csv": "csv_files", "xlsx": "xlsx", "tbx": "tbx", "html": "report"}


def export(results: "Results", *formats: str) -> Iterator[tuple[str, bytes]]:
    """The files of these formats, one by one, and then the settings that replay them."""
    for name in formats:
        yield from import_module(f"{__name__}.{FORMATS[name]}").write(results)
    yield "settings.toml", results.analysis.settings.to_toml().encode()
