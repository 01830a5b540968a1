"""A check of the wheel. `.ci/run` runs it away from the checkout, beside a saved project file."""

import subprocess
import sys

import pandas as pd

import phraseweave as pw

assert pw.ROOT.parent.name == "installed", pw.ROOT
paragraphs = (pw.ROOT / "sample_corpora/harbour_en.txt").read_text(encoding="utf-8").strip().split("\n\n")
frame = pd.DataFrame({"text": paragraphs, "number": range(len(paragraphs))})
frame.to_csv("table.csv", index=False)
formats = ["--format=csv", "--format=html"]
subprocess.run([sys.executable, "-m", "phraseweave", "analyze", "table.csv", "--out=out", *formats], check=True)
expressions = pw.analyze(frame).expressions()
assert "harbour master" in expressions.expression.tolist()
pd.testing.assert_frame_equal(expressions, pd.read_csv("out/expressions.csv"), check_dtype=False)
assert pw.analyze(frame, preset="terms").expressions().tag_pattern.str.contains("NOUN").any()
assert pw.open_project("format-1.phraseweave").decisions().phrase.tolist() == ["água doce", "maré alta"]
