"""A check of the wheel. `.ci/run` runs it away from the checkout, beside a saved project file."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

import phraseweave as pw
from tests.browser.driver import Server, User, launch_browser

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

server = Server(Path("home").resolve(), "table.csv")
try:
    with sync_playwright() as playwright:
        user = User(launch_browser(playwright).new_context(), server.owner_link)
        assert ["harbour master", "noun phrase"] in [row[:2] for row in user.cells("expressions")]
        for page in ("Corpus", "Clusters", "Networks", "Search", "Compare", "Export"):
            user.go(page)
        assert not user.errors
        assert all(url.startswith((server.url, "data:", "blob:")) for url in user.requests)
finally:
    server.stop()
