"""The console command, with a check that crashes any page whose widgets hold on to a result.

Streamlit keeps a widget's callback until the tab closes, so such a result would never leave memory.
"""

import gc
from types import FunctionType, ModuleType

from streamlit.runtime.state.session_state import WStates

from phraseweave.cli import console

RESULTS = {"Corpus", "Tokens", "Index", "Expressions", "Review", "Job"}
SHARED = {"MemoryCache", "Tab", "PageState", "SessionStateProxy"}  # these let go in their own time
register = WStates.set_widget_metadata


def checked(states, widget):
    waiting, seen = [widget], set()
    while waiting:
        each = waiting.pop()
        name = type(each).__name__
        assert name not in RESULTS, f"{widget.id} holds a {name}"
        if id(each) in seen or name in SHARED or isinstance(each, type | ModuleType):
            continue
        seen.add(id(each))
        waiting += [each.__closure__, each.__defaults__] if isinstance(each, FunctionType) else gc.get_referents(each)
    register(states, widget)


WStates.set_widget_metadata = checked
raise SystemExit(console())
