"""Questions put to an analysis."""
