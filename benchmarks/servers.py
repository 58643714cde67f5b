"""The two apps under test, and a visitor that speaks Streamlit's protocol without a browser."""

import asyncio
import json
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any, Self
from urllib.request import urlopen

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.browser.driver import serve

OURS, PLAIN = "SVM Playground", "plain app"


@contextmanager
def running(app: str, **options: Any) -> Iterator[tuple[str, Popen[bytes]]]:
    if app == OURS:
        with serve(**options) as server:
            yield server
        return
    # Away from the project, so that it gets Streamlit's default settings, but still on loopback.
    private = "--server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=false"
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(Path(__file__).with_name("plain_app.py"), folder)
        command = sys.executable, "-m", "streamlit", "run", script, *private.split()
        with serve(*command, "--server.port", cwd=folder, **options) as server:
            yield server


class Session:
    """Opens the first page of either app, and moves its C as the browser would."""

    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket, self.moves, self.token = url, socket, 0, ""
        self.slider: Any = None
        self.unfinished = 0  # answers that brought progress instead of the picture

    @classmethod
    async def arrive(cls, url: str, query: str = "") -> Self:
        address = url.replace("http", "ws") + "/_stcore/stream"
        patient = {"max_size": None, "ping_interval": None, "open_timeout": 120, "proxy": None}
        cookie = {"Cookie": f"svm-playground={secrets.token_urlsafe(32)}"}
        visitor = cls(url, await connect(address, additional_headers=cookie, **patient))
        await visitor.run(BackMsg(rerun_script={"query_string": query}))
        return visitor

    async def move(self, C: float) -> float:
        """Seconds from sending the new C until the whole page's answer has arrived."""
        self.moves += 1
        element, started = self.slider.new_element, time.perf_counter()
        if element.HasField("slider"):
            state = {"id": element.slider.id, "double_array_value": {"data": [C]}}
        else:
            events = [{"kind": "set", "name": "C", "text": str(C), "n": self.moves}]
            await asyncio.to_thread(self.preview, events)
            batch = {"batch": {"client": "benchmark", "events": events}}
            state = {"id": element.bidi_component.id, "json_value": json.dumps(batch)}
        rerun = {"widget_states": {"widgets": [state]}, "fragment_id": self.slider.fragment_id}
        await self.run(BackMsg(rerun_script=rerun))
        return time.perf_counter() - started

    def preview(self, events: list[dict[str, Any]]) -> None:
        request = json.dumps(
            {"workspace": self.token, "events": events, "plots": ["main-plot"]}
        ).encode()
        with urlopen(f"{self.url}/preview", request) as answer:
            answer.read()

    def greet(self, token: str) -> None:
        said = {"token": token, "tab": secrets.token_hex(16), "original": "", "followsLink": True}
        urlopen(f"{self.url}/visit", json.dumps(said).encode()).close()

    async def run(self, request: BackMsg) -> None:
        await self.socket.send(request.SerializeToString())
        drawn, answer = False, ForwardMsg()
        while not answer.HasField("script_finished"):
            answer = ForwardMsg.FromString(await self.socket.recv())
            element = answer.delta.new_element
            ours = element.bidi_component
            if element.HasField("slider") or ours.id.endswith("main-model"):
                self.slider = answer.delta
            elif ours.id.endswith("visit-view"):
                await asyncio.to_thread(self.greet, json.loads(ours.bytes)["token"])
            elif ours.id.endswith("main-plot"):
                chart = json.loads(ours.bytes)
                drawn, self.token = not chart["stale"], chart["preview"]
            drawn |= element.HasField("plotly_chart")
        self.unfinished += not drawn
