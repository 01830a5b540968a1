"""Multi-word expressions, their clusters and their Bayesian networks.

>>> import phraseweave as pw
>>> study = pw.analyze("sample:harbour", min_frequency=3)
>>> study.expressions().expression[0]
'free of charge'
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# Installed, app.py, core and pages sit in this folder; in a checkout, beside it. Either way they are imported
# as parts of this package, so that none meets a user's module of the same name.
_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "app.py").exists() else _HERE.parent
if ROOT != _HERE:
    __path__.insert(0, str(ROOT))

from phraseweave.core import __version__  # noqa: E402
from phraseweave.core.errors import DoubtfulFileWarning, InputError, LimitError, SkippedFileWarning  # noqa: E402

if TYPE_CHECKING:
    from phraseweave.core.queries.why import Explanation
    from phraseweave.network import Network, SearchNetwork
    from phraseweave.study import Study, analyze, open_project

__all__ = [
    "DoubtfulFileWarning",
    "Explanation",
    "InputError",
    "LimitError",
    "Network",
    "SearchNetwork",
    "SkippedFileWarning",
    "Study",
    "__version__",
    "analyze",
    "open_project",
]


def __getattr__(name: str) -> Any:
    """The rest loads on first use: it takes a second, which `phraseweave --help` should not."""
    if name not in __all__:
        raise AttributeError(f"module 'phraseweave' has no attribute {name!r}")
    return getattr(import_module("phraseweave.study"), name)


def __dir__() -> list[str]:
    return __all__
