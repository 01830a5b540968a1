"""What exists once for the whole server: the library, the jobs, the owner's link and each browser's secret."""

import json
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.errors import InputError
from phraseweave.core.export.graph_html import scripts
from phraseweave.core.queries.networks import EXAMPLE_PHRASE, phrase_network
from phraseweave.core.queries.sketch import prepare_search
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.runtime.jobs import Jobs
from phraseweave.core.workspace.library import OWNER, Library, data_folder, new_secret
from phraseweave.core.workspace.records import SERVED, CorpusKind

JOBS = Jobs()
_LARGE = 5_000_000  # words, past which work in the background would hold up the user's own
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; renewed on each visit


@cache
def library() -> Library:
    return Library(data_folder(), [Path(path) for path in json.loads(os.environ.get("PHRASEWEAVE_SERVED", "[]"))])


def cookie_name() -> str:
    """Cookies ignore ports, so servers with different data folders need different names."""
    return f"phraseweave-{fingerprint(library().owner_secret)[:8]}"


async def _identify(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """Give each browser a secret, and trade the one in the owner's link for a cookie."""
    if "text/html" not in request.headers.get("accept", ""):
        return await call_next(request)
    secret = request.cookies.get(cookie_name()) or new_secret()
    response: Response
    if token := request.query_params.get("token"):
        secret = token if library().workspace_id(token) == OWNER else secret
        response = RedirectResponse(f"?{request.url.remove_query_params('token').query}")
    else:
        response = await call_next(request)
    secure = request.url.scheme == "https"
    response.set_cookie(cookie_name(), secret, _COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
    response.headers["cache-control"] = "no-store"
    return response


def _graph_script(_: Request) -> Response:
    return Response(scripts(), media_type="text/javascript")


MIDDLEWARE = [Middleware(BaseHTTPMiddleware, dispatch=_identify)]
ROUTES = [Route("/graph.js", _graph_script)]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    try:
        name, offer = next(iter(library().offers.items()))
    except (InputError, OSError) as error:
        print(f"phraseweave: {error}", flush=True)
        os._exit(1)  # anything raised here would be printed as a traceback
    address, port = st.get_option("server.address"), st.get_option("server.port")
    host = "localhost" if address in ("127.0.0.1", "0.0.0.0", "::", "::1", None) else address
    query = {"token": library().owner_secret} | ({"corpus": name} if offer.kind == SERVED else {})
    link = f"http://{host}:{port}/?{urlencode(query)}"
    print(f"\nPhraseweave is running. This link opens your projects; keep it to yourself:\n\n    {link}\n", flush=True)
    if address not in ("127.0.0.1", "localhost", "::1"):
        print(f"Visitors use this machine's name or address, with port {port}.\n", flush=True)
    if not st.get_option("server.headless"):
        threading.Timer(0.3, webbrowser.open, [link]).start()
    threading.Thread(target=_warm_up, args=(offer.kind, offer.origin), daemon=True).start()
    yield


def _warm_up(kind: CorpusKind, origin: str) -> None:
    """Prepare the first corpus while the browser starts, and then what the other pages need."""
    with suppress(InputError):  # the page will say it
        analysis = Analysis(library().source(kind, origin), cache=library().cache, disk=library().disk)
        JOBS.run(analysis.key(stages.EXPRESSIONS), lambda: analysis.get(stages.EXPRESSIONS), visitor="server")
        threading.Event().wait(4)  # the first page has the processor to itself
        import_module("pyvis.network")
        if phrase := analysis.get(EXAMPLE_PHRASE):
            phrase_network(analysis, phrase).diagram({})
        if analysis.get(stages.FORMS).size <= _LARGE:
            prepare_search(analysis)
        import_module("pgmpy.inference")
