"""Starts the dashboard."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from phraseweave import ROOT
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.limits import limit


def serve(paths: Sequence[Path], *, address: str | None, port: int | None, browser: bool) -> None:
    from streamlit.web import cli

    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
    os.environ["PHRASEWEAVE_SERVED"] = json.dumps([str(path.resolve()) for path in paths])
    flags = [f"--server.maxUploadSize={limit('MAX_UPLOAD_MB')}"]
    if address:
        flags.append(f"--server.address={address}")
    if address and address not in ("localhost", "127.0.0.1", "::1"):
        flags.append("--server.allowedHosts=*")  # visitors may know this machine by any name
    if port is not None:
        flags.append(f"--server.port={port}")
    if not browser:
        flags.append("--server.headless=true")
    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")
