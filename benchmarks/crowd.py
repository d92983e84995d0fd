"""A class of visitors at once, on loopback. Each speaks Streamlit's protocol as a browser does."""

import re
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from benchmarks.protocols import DATA
from benchmarks.timing import duration, peak_megabytes, table
from scripts import driver

AT_ONCE, VISITS = 30, 60
THINKING_SECONDS = 3.0  # on average, between two actions
PATIENCE_SECONDS = 120
PAGES = ("variance", "eigenfaces", "reconstruct", "face_space", "accuracy", "how_it_works", "")
DOOR = "Drop photos, folders or archives, named or not"
FAULTS = (b"Something went wrong", b'role="alert"')


class Tab:
    def __init__(
        self, url: str, socket: ClientConnection, http: requests.Session, seed: int
    ) -> None:
        self.url, self.socket, self.http = url, socket, http
        self.random = np.random.default_rng(seed)
        self.page, self.session = "", ""
        self.widgets: dict[str, str] = {}  # ids by label
        self.seconds: list[float] = []
        self.names: set[bytes] = set()  # of every visitor who was mentioned to this one
        self.faults = 0

    def run(self, page: str, *states: WidgetState, query: str = "") -> bytes:
        """Ask for a page after some thought, and give all that came back."""
        time.sleep(self.random.uniform(0, 2 * THINKING_SECONDS))
        request, start, received = BackMsg(), time.perf_counter(), []
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        request.rerun_script.widget_states.widgets.extend(states)
        self.socket.send(request.SerializeToString())
        while True:
            received.append(self.socket.recv(PATIENCE_SECONDS, decode=False))
            message = ForwardMsg.FromString(received[-1])
            self.session = message.new_session.initialize.session_id or self.session
            element = message.delta.new_element
            self.faults += element.HasField("exception")
            for widget in (element.file_uploader, element.text_input):
                self.widgets[widget.label] = widget.id
            if message.HasField("script_finished") and message.script_finished == 0:
                break
        self.seconds.append(time.perf_counter() - start)
        everything = b"".join(received)
        self.names |= set(re.findall(rb"guest-\d+-", everything))
        self.faults += any(fault in everything for fault in FAULTS)
        return everything

    def upload(self, label: str, files: dict[str, bytes]) -> WidgetState:
        state = WidgetState(id=self.widgets[label])
        for name, content in files.items():
            file_id = str(uuid.uuid4())
            self.http.put(
                f"{self.url}/_stcore/upload_file/{self.session}/{file_id}",
                files={"file": (name, content)},
                headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
                timeout=PATIENCE_SECONDS,
            ).raise_for_status()
            state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)
        return state


@contextmanager
def tab(url: str, seed: int) -> Iterator[Tab]:
    with requests.Session() as http:
        http.trust_env = False
        http.get(f"{url}/_stcore/health", timeout=PATIENCE_SECONDS)
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        with connect(
            address, max_size=None, proxy=None, open_timeout=PATIENCE_SECONDS, ping_interval=None
        ) as socket:
            yield Tab(url, socket, http, seed)


def visit(url: str, number: int) -> tuple[list[float], int, bool, bool]:
    """Response times, faults, whether a stranger was mentioned, and whether the name was right."""
    people = sorted((DATA / "georgia_tech").iterdir())
    photos, name = sorted(people[number % len(people)].iterdir()), f"guest-{number}-"
    with tab(url, number) as browser:
        browser.run("")
        browser.run("people")
        files = {f"{name}/{photo.name}": photo.read_bytes() for photo in photos[:5]}
        browser.run("people", browser.upload(DOOR, files))
        browser.run("identify")
        query = browser.upload("Your own photos", {f"{name}new.jpg": photos[5].read_bytes()})
        right = f">{name}</h2>".encode() in browser.run("identify", query)
        for page in PAGES:
            browser.run(page)
        return browser.seconds, browser.faults, browser.names != {name.encode()}, right


def beside_heavy_work(url: str) -> list[float]:
    """One visitor's response times while another tests `local` with a new fit for every photo."""
    with tab(url, 0) as heavy, tab(url, 1) as light:
        request = BackMsg()
        request.rerun_script.page_name = "accuracy"
        request.rerun_script.query_string = (
            "view=Other+splits&scheme=Leave+one+out&tested=Local+features"
        )
        heavy.socket.send(request.SerializeToString())
        for seed, page in enumerate(PAGES):
            light.run(page, query=f"seed={seed}")
        return light.seconds


def crowd_table() -> str:
    with driver.dashboard() as server, ThreadPoolExecutor(AT_ONCE) as pool:
        process, results, memory = psutil.Process(server.pid), [], []
        for result in pool.map(lambda number: visit(server.url, number), range(VISITS)):
            results.append(result)
            memory.append(process.memory_info().rss / 2**20)
        peak = peak_megabytes(server.pid)
        time.sleep(35)
        emptied = process.memory_info().rss / 2**20
        beside = beside_heavy_work(server.url)
    seconds, faults, strays, right = zip(*results, strict=True)
    median, slow = np.percentile(np.concatenate(seconds), [50, 95])
    waves = np.reshape(memory, (-1, AT_ONCE)).max(axis=1)
    rows = [
        ["visits, and how many at once", f"{VISITS}, {AT_ONCE}"],
        ["errors", sum(faults)],
        ["visits that saw another visitor's name", sum(strays)],
        ["visits whose new photo got their name", sum(right)],
        ["median and 95th-percentile response", f"{duration(median)}, {duration(slow)}"],
        ["the server's peak memory", f"{peak:.0f} MB"],
        [
            f"its memory during each {AT_ONCE} visits",
            ", ".join(f"{value:.0f}" for value in waves) + " MB",
        ],
        ["its memory after everybody has left", f"{emptied:.0f} MB"],
        [
            "median and worst response, each with a new split, beside a leave-one-out run",
            f"{duration(np.median(beside))}, {duration(max(beside))}",
        ],
    ]
    return table(["measure", "result"], rows)
