"""How the words of an expression depend on each other."""
