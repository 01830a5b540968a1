"""The dashboard. Start it with `phraseweave` or `streamlit run app.py`."""

import streamlit as st

from phraseweave.pages._ui import server
from phraseweave.pages._ui.frame import show

PAGES = ["corpus", "expressions", "clusters", "networks", "search", "compare", "export"]


def navigate() -> None:
    pages = [st.Page(f"pages/{name}.py", title=name.title(), default=name == "expressions") for name in PAGES]
    show(st.navigation(pages, position="top"))


app = st.App(navigate, lifespan=server.lifespan, routes=server.ROUTES, middleware=server.MIDDLEWARE)
