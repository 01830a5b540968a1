"""Runs the real server, and works the dashboard as a user does. The benchmarks use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 180_000  # milliseconds: a first run compiles the kernels
_BUSY = '[data-testid="stApp"]:not([data-test-script-state="notRunning"]), [data-testid="stSkeleton"]'


def launch_browser(playwright):
    """Chromium or Chrome from the PATH, or else Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return playwright.chromium.launch(executable_path=next(found, None), args=["--disable-background-networking"])


class Server:
    def __init__(self, home, *paths, command=None, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://localhost:{self.port}/"
        serve = ["-m", "phraseweave", "serve", *map(str, paths), "--no-browser", "--port"]
        self._command = [sys.executable, *(command or serve), str(self.port)]
        self._environment = os.environ | {"PHRASEWEAVE_HOME": str(home), "PYTHONUTF8": "1"} | environment
        self.log = Path(f"{home}.log")
        self.start()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self._command, cwd=ROOT, env=self._environment, stdout=log, stderr=log)
        for _ in range(3000):
            link = re.search(r"http://\S+token=\S+", self.log.read_text(encoding="utf-8"))
            with socket.socket() as probe:
                if link and probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    self.owner_link = link[0]
                    return
            if self.process.poll() is not None:
                break
            time.sleep(0.02)
        self.stop()
        raise RuntimeError(self.log.read_text(encoding="utf-8"))

    def stop(self):
        self.process.kill()
        self.process.wait()


class User:
    """One tab. Tabs made with the same context share their cookies."""

    def __init__(self, context, url=None):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        if url:
            self.open(url)

    def open(self, url):
        self.page.goto(url)
        self.page.locator("h1").wait_for()
        self.settle()

    def settle(self, rest=7):
        """Wait until the page has stayed at rest for a moment."""
        quiet = 0
        for _ in range(PATIENCE // 50):
            quiet = 0 if self.page.locator(_BUSY).count() else quiet + 1
            if quiet >= rest:
                break
            self.page.wait_for_timeout(50)
        else:
            raise TimeoutError("the page never came to rest")
        assert not self.page.get_by_test_id("stException").count(), "the page crashed"

    def go(self, name):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=name).locator("visible=true").first.click()
        self.page.get_by_role("heading", name=name, level=1).wait_for()
        self.settle()

    def this_corpus(self):
        self.go("Corpus")
        self.click("This corpus")

    def batch(self):
        """The expressions under review."""
        return self.rows("batch-table").evaluate_all("rows => rows.map(row => row.key)")

    def filter(self, label, option):
        self.page.locator(".st-key-more-filters button:visible").click()
        self.choose(label, option)
        self.page.locator("h1").click()
        self.settle()

    def project_list(self):
        self.go("Corpus")
        self.click("Projects")

    def review(self):
        self.go("Expressions")
        self.click("Review")

    def button(self, name):
        label = self.page.get_by_text(name, exact=True)
        return self.page.locator("button:visible, summary:visible").filter(has=label).first

    def click(self, name):
        self.button(name).click()
        self.settle()

    def field(self, label, number=0):
        return self.page.locator(f'input[aria-label="{label}"], textarea[aria-label="{label}"]').nth(number)

    def type(self, label, value, number=0):
        self.field(label, number).fill(value)
        self.field(label, number).press("Enter")
        self.settle()

    def choose(self, label, option):
        self.field(label).scroll_into_view_if_needed()
        self.page.wait_for_timeout(100)  # a list closes if the page scrolls under it
        self.field(label).click()
        self.field(label).fill(option)
        self.page.get_by_role("option").filter(has_text=option).first.click()
        self.settle()

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def slide(self, label, steps):
        for _ in range(abs(steps)):
            self.slider(label).press("ArrowRight" if steps > 0 else "ArrowLeft")
            self.settle()

    def upload(self, files):
        self.page.locator("input[type=file]").first.set_input_files(files)
        self.page.wait_for_timeout(500)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return Path(started.value.path()).read_bytes()

    def rows(self, table):
        return self.page.locator(f".st-key-{table} tbody.rows tr")

    def cells(self, table):
        return self.rows(table).evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")

    def click_row(self, table, text):
        self.rows(table).filter(has=self.page.get_by_text(text, exact=True)).first.click()
        self.settle()

    def cards(self):
        """Their titles."""
        return self.page.locator(".card > strong").all_inner_texts()

    def open_cluster(self, length, number):
        self.page.locator(".card", has_text=f"{length} words, no. {number} ·").click()
        self.settle()

    def history(self):
        return self.page.locator(".st-key-history .line").all_inner_texts()

    def verdicts(self, table):
        """Of each row."""
        return self.rows(table).evaluate_all(
            """rows => rows.map(row => row.querySelector('[aria-pressed="true"]')?.classList[0] ?? "")"""
        )

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()
