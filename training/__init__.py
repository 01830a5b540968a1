"""Rebuilds the shipped weights from public data. The product never imports it."""
