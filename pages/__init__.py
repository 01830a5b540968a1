"""One short script a page. Pages draw; `core` computes."""
