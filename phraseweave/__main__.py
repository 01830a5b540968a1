from phraseweave.cli import main

raise SystemExit(main())
