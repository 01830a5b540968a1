"""How the words of an expression depend on each other."""

import warnings

# pgmpy warns about its own imports, which users can do nothing about.
warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")
