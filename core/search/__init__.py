"""From a typed query to its occurrences, and what those have to tell."""
