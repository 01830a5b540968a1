import os

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driver import Server, User, launch_browser


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = launch_browser(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield browser


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    """Shared by the tests that need no restart. Each browser has its own workspace anyway."""
    command = ["-m", "tests.browser.checked_server", "serve", "--no-browser", "--port"]
    running = Server(tmp_path_factory.mktemp("server") / "home", command=command)
    yield running
    running.stop()


@pytest.fixture
def start_server(chromium, tmp_path):
    started = []
    yield lambda *paths, **options: started.append(Server(tmp_path / "home", *paths, **options)) or started[-1]
    for each in started:
        each.stop()


@pytest.fixture
def visit(chromium):
    """Opens a new browser on a laptop's screen, or a new tab `beside` a user's. None may call outside."""
    users = []

    def open_browser(url, beside=None):
        context = beside.page.context if beside else chromium.new_context(viewport={"width": 1280, "height": 720})
        users.append(User(context, url))
        return users[-1]

    yield open_browser
    for user in users:
        user.page.context.close()
    for user in users:
        assert not user.errors
        assert not [url for url in user.requests if not url.startswith(("http://localhost:", "data:", "blob:"))]
