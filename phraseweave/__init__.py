"""The `phraseweave` command."""

import sys
from pathlib import Path

# Installed, app.py and its packages sit in this folder; in a checkout, beside it. Either way they
# are imported as `core` and `pages`: numba's cache breaks if a module goes by two names.
_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "app.py").exists() else _HERE.parent
sys.path.insert(0, str(ROOT))
