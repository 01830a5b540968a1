"""Thirty visitors at once.

Thirty browsers would take the processor from the server, so each visitor speaks Streamlit's protocol
directly. An action is timed until the server has sent the whole page.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.browser import peak_gigabytes
from benchmarks.common import heading, row
from tests.browser.driver import Server

VISITORS, UPLOADERS, ACTIONS, PAUSE = 30, 3, 9, 10
_RUNS_AGAIN = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Visitor:
    def __init__(self, server: Server) -> None:
        self.url, self.http = server.url, requests.Session()
        self.http.get(server.url, headers={"accept": "text/html"})
        self.http.get(f"{server.url}_stcore/health")
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        self.socket = connect(
            f"ws://localhost:{server.port}/_stcore/stream",
            additional_headers={"Cookie": cookies},
            max_size=None,
            compression=None,
        )
        self.page, self.session, self.errors = "", "", 0
        self.widgets: dict[str, Any] = {}

    def run(self, label: str = "", **state: Any) -> None:
        """Ask for the page, with one widget changed."""
        request = BackMsg(rerun_script={"page_name": self.page})
        if label:
            request.rerun_script.widget_states.widgets.add(id=self.widgets[label].id, **state)
        self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(120))
            self.session = message.new_session.initialize.session_id or self.session
            if kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                self.widgets[getattr(element, "label", kind)] = element
                self.errors += kind == "exception" or (kind == "html" and "notice problem" in element.body)
            if message.WhichOneof("type") == "script_finished" and message.script_finished != _RUNS_AGAIN:
                return

    def act(self, chance: random.Random) -> None:
        """Sometimes a new page, and otherwise a setting on this one."""
        if chance.random() < 0.4 or self.page == "corpus":
            self.page = chance.choice([each for each in ("", "clusters", "networks", "search") if each != self.page])
            self.run()
        elif self.page == "clusters":
            self.run("Number of clusters", double_array_value={"data": [chance.randint(2, 40)]})
        elif self.page == "networks":
            self.run("Prediction threshold", double_array_value={"data": [chance.randint(5, 60) / 100]})
        elif self.page == "search":
            word = chance.choice(["war", "public", "tax", "nation", "peace", "trade", "law", "people"])
            self.run(
                "Query",
                string_value=chance.choice(["{}", "_ADJ {}", "{} of the *", "{}*", "{} ... _VERB"]).format(word),
            )
        elif chance.random() < 0.5:
            self.run("Minimum frequency", string_array_value={"data": [chance.choice(["2", "3", "4", "5", "10"])]})
        else:
            self.run("Search", string_value=chance.choice(["war", "public", "of the", "tax", "United States"]))

    def upload(self, name: str, data: bytes) -> None:
        self.page = "corpus"
        self.run()
        address = f"_stcore/upload_file/{self.session}/{name}"
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        self.http.put(self.url + address, files={"file": (name, data)}, headers=token).raise_for_status()
        label = next(each for each in self.widgets if each.startswith("Text, Word"))
        self.run(label, file_uploader_state_value={"uploaded_file_info": [{"name": name, "file_id": name}]})
        assert int(self.widgets["Documents"].body) != 249, "the sample is still open"


def simulate(corpus: Path, scratch: Path) -> None:
    server = Server(scratch / "home")

    def attend(number: int) -> tuple[list[float], float, int]:
        chance, times, uploading = random.Random(number), [], 0.0
        time.sleep(PAUSE * number / VISITORS)
        visitor = Visitor(server)
        for action in range(ACTIONS):
            start = time.perf_counter()
            if action == 2 and number % (VISITORS // UPLOADERS) == 0:
                visitor.upload(f"corpus-{number}.zip", corpus.read_bytes())  # under its own name, so not shared
                uploading = time.perf_counter() - start
            else:
                visitor.act(chance) if action else visitor.run()
                times.append(time.perf_counter() - start)
            time.sleep(max(0, start + PAUSE - time.perf_counter()))
        visitor.socket.close()
        return times, uploading, visitor.errors

    try:
        time.sleep(15)  # the teacher starts the server before the class comes
        with ThreadPoolExecutor(VISITORS) as pool:
            times, uploads, errors = zip(*pool.map(attend, range(VISITORS)), strict=True)
        heading(
            "Actions",
            "Median (s)",
            "95% within (s)",
            "Slowest (s)",
            "Slowest upload (s)",
            "Errors",
            "Server's peak (GB)",
        )
        row(
            np.concatenate(times).size,
            *np.percentile(np.concatenate(times), [50, 95, 100]),
            max(uploads),
            sum(errors),
            peak_gigabytes(server),
        )
    finally:
        server.stop()
