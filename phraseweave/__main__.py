from phraseweave.cli import console

raise SystemExit(console())
