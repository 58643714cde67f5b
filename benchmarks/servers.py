"""The two apps under test, and a visitor that speaks Streamlit's protocol without a browser."""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any, Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.browser.driver import serve

OURS, PLAIN = "SVM Playground", "plain app"


@contextmanager
def running(app: str) -> Iterator[tuple[str, Popen[bytes]]]:
    if app == OURS:
        with serve() as server:
            yield server
        return
    # Away from the project, so that it gets Streamlit's default settings, but still on loopback.
    private = "--server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=false"
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(Path(__file__).with_name("plain_app.py"), folder)
        command = sys.executable, "-m", "streamlit", "run", script, *private.split()
        with serve(*command, "--server.port", cwd=folder) as server:
            yield server


class Visitor:
    """Opens the first page of either app, and moves its C."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.moves = socket, 0
        self.slider: Any = None

    @classmethod
    async def arrive(cls, url: str, query: str = "") -> Self:
        address = url.replace("http", "ws") + "/_stcore/stream"
        socket = await connect(
            address, max_size=None, ping_interval=None, open_timeout=120, proxy=None
        )
        visitor = cls(socket)
        await visitor.run(BackMsg(rerun_script={"query_string": query}))
        return visitor

    async def move(self, C: float) -> float:
        """Seconds from sending the new C until the whole answer has arrived."""
        self.moves += 1
        element = self.slider.new_element
        if element.HasField("slider"):
            state = {"id": element.slider.id, "double_array_value": {"data": [C]}}
        else:
            event = {"kind": "set", "name": "C", "text": str(C), "n": self.moves}
            batch = {"batch": {"client": "benchmark", "events": [event]}}
            state = {"id": element.bidi_component.id, "json_value": json.dumps(batch)}
        rerun = {"widget_states": {"widgets": [state]}, "fragment_id": self.slider.fragment_id}
        started = time.perf_counter()
        await self.run(BackMsg(rerun_script=rerun))
        return time.perf_counter() - started

    async def run(self, request: BackMsg) -> None:
        await self.socket.send(request.SerializeToString())
        drawn = False
        while not (answer := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            element = answer.delta.new_element
            if element.HasField("slider") or element.bidi_component.id.endswith("main-model"):
                self.slider = answer.delta
            is_ours = element.bidi_component.id.endswith("main-plot")
            drawn |= element.HasField("plotly_chart") or (
                is_ours and b'"stale":false' in element.bidi_component.bytes
            )
        if not drawn:
            raise RuntimeError("The app answered without a finished picture.")
