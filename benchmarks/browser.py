"""Times in Chromium: from an action to the page at rest with its result drawn."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import heading, row
from tests.browser.driver import Server, User, launch_browser

# From the first input event to the first frame after the server's run has ended with nothing left to load.
_STOPWATCH = """() => {
  window.stopwatch = new Promise((stop, fail) => {
    setTimeout(() => fail(new Error("the page never answered")), 300000);
    let start, ran;
    for (const kind of ["pointerdown", "keydown", "input"])
      addEventListener(kind, () => (start ??= performance.now()), { capture: true, once: true });
    const app = document.querySelector('[data-testid="stApp"]');
    const resting = () => app.dataset.testScriptState === "notRunning";
    new MutationObserver(() => (ran ||= !resting())).observe(app, { attributes: true });
    const frame = () => requestAnimationFrame(() =>
      ran && resting() && !document.querySelector('[data-testid="stSkeleton"]')
        ? requestAnimationFrame(() => stop((performance.now() - start) / 1000))
        : frame());
    frame();
  });
}"""
_VIEWPORT = {"width": 1280, "height": 800}


def _timed(user: User, *actions: Callable[[], object]) -> float:
    """The median of the actions, each of which asks for something not yet computed."""
    times = []
    for action in actions:
        user.page.evaluate(_STOPWATCH)
        action()
        times.append(user.page.evaluate("window.stopwatch"))
        user.settle()
    return statistics.median(times)


def _work_through(user: User, common_term: str) -> dict[str, float]:
    page = user.page

    def step(label: str) -> list[Callable[[], object]]:
        return [lambda: user.slider(label).press("ArrowRight")] * 3

    def ask(query: str) -> None:
        user.field("Query").fill(query)
        user.field("Query").press("Enter")

    def link(name: str) -> Callable[[], object]:
        return page.get_by_test_id("stTopNavLink").filter(has_text=name).locator("visible=true").first.click

    def measure(name: str) -> float:
        user.field("Glue measure").click()
        return _timed(user, page.get_by_role("option", name=name).click)

    times = {
        "row click": _timed(user, *(user.rows("expressions").nth(each).click for each in (1, 2, 3))),
        "sort": _timed(
            user, *(page.locator("th button", has_text=each).click for each in ("Freq.", "Expression", "Expression"))
        ),
        "search": _timed(user, *(lambda each=each: user.field("Search").fill(each) for each in ("de*", "in*", ""))),
        "rule": _timed(user, user.button("Relaxed").click),
    }
    user.click("Strict")
    times["another glue measure"] = statistics.median(map(measure, ("Dice", "Mutual information", "Log-likelihood")))
    user.choose("Glue measure", "SCP")
    times["minimum frequency"] = _timed(user, *step("Minimum frequency"))
    user.slide("Minimum frequency", -3)
    times["longest expression"] = _timed(user, lambda: user.slider("Longest expression").press("ArrowLeft"))
    user.slide("Longest expression", 1)
    times["capitals"] = _timed(user, user.button("Ignore").click)
    times["Terms"] = _timed(user, user.button("Terms").click)
    user.type("Search", common_term)
    user.click("Forms")
    times["splitting a family"] = _timed(user, user.button("Split off").click)
    user.type("Search", "")
    user.click("Phrases")
    user.click("Lines")
    times["first visit to Clusters"] = _timed(user, link("Clusters"))
    times["k"] = _timed(user, *step("Number of clusters"))
    times["another length"] = _timed(
        user, *(page.locator(".st-key-widget-length button", has_text=each).click for each in "374")
    )
    times["opening a cluster"] = _timed(user, page.locator(".card").first.click)
    times["first visit to Search"] = _timed(user, link("Search"))
    times["a query"] = _timed(user, *(partial(ask, each) for each in ("_ADJ _NOUN", "* of the *", "con*")))
    times["its collocates"] = _timed(user, user.button("Collocates").click)
    times["first visit to Networks"] = _timed(user, link("Networks"))
    times["threshold"] = _timed(user, *step("Prediction threshold"))
    times["fixing a word"] = _timed(user, *[page.locator(".graph .value").first.click] * 3)
    times["an arrow's lines"] = _timed(user, *(page.locator(".graph .label").nth(each).click for each in range(3)))
    for mode in ("A cluster", "A word", "A search"):
        times[f"the network of {mode.lower()}"] = _timed(user, user.button(mode).click)
    _timed(user, user.button("A phrase").click)
    times["page switch"] = _timed(user, *map(link, ("Expressions", "Clusters", "Networks", "Corpus", "Expressions")))
    return times


def _first_rows(user: User, url: str) -> None:
    user.page.goto(url)
    user.rows("expressions").first.wait_for()


def interactions(corpora: list[Path], scratch: Path, settings: str = "") -> None:
    """`settings` are added to the first link."""
    columns = []
    with sync_playwright() as playwright:
        chromium = launch_browser(playwright)
        for corpus in corpora:
            server = Server(scratch / f"home-{corpus.stem}", corpus)
            try:
                user = User(chromium.new_context(viewport=_VIEWPORT), server.owner_link + settings)
                time.sleep(12)  # as a reader would; the server loads pgmpy meanwhile
                times = _work_through(user, "autoridade competente" if "pt" in corpus.stem else "competent authority")
                times["server's peak (GB)"] = peak_gigabytes(server)
                user.page.goto("about:blank")
                server.stop()
                server.start()
                start = time.perf_counter()
                _first_rows(user, server.owner_link)
                columns.append(times | {"reopen after a restart": time.perf_counter() - start})
                user.page.close()
            finally:
                server.stop()
    heading("In the browser (s)", *(corpus.stem for corpus in corpora))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def peak_gigabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def launch(scratch: Path) -> None:
    heading("Launch", "To a page that shows progress (s)", "To the sample's expressions (s)")
    cases = {"the very first, which compiles": "first", "with no saved index": "second", "any later one": "second"}
    with sync_playwright() as playwright:
        chromium = launch_browser(playwright)
        for name, home in cases.items():
            user = User(chromium.new_context(viewport=_VIEWPORT))
            start = time.perf_counter()
            server = Server(scratch / home, NUMBA_CACHE_DIR=str(scratch / "kernels"))
            try:
                user.page.goto(server.owner_link)
                rows = user.rows("expressions").first
                user.page.get_by_role("progressbar").or_(rows).first.wait_for()
                shown = time.perf_counter() - start
                rows.wait_for()
                row(name, shown, time.perf_counter() - start)
            finally:
                user.page.close()
                server.stop()
