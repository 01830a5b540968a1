"""Measurements, beside peers where there are any. Run each with `python -m benchmarks.NAME DATA_FOLDER`."""
