"""Start the app and drive it in Chromium, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DROPPED_SECONDS = 5  # the server ignores a request from a page that has been left

# Some widgets hold a change back for a moment, with nothing on the page to show it.
TRACK_TIMERS = """{
    const {setTimeout: set, clearTimeout: clear} = window;
    window.shortTimers = new Set();
    window.setTimeout = (call, ms, ...rest) => {
        const id = set(() => { shortTimers.delete(id); call(...rest); }, ms);
        if (!(ms > 300)) shortTimers.add(id);
        return id;
    };
    window.clearTimeout = (id) => { shortTimers.delete(id); clear(id); };
}"""
IDLE = """() => {
    const has = (selector) => document.querySelector(selector);
    const ends = ({effect}) => effect.getComputedTiming().endTime < Infinity;
    const moving = document.getAnimations().filter(ends).some(a => a.playState === 'running');
    return has('[data-testid="stException"]') || has('[data-test-script-state="notRunning"]')
        && has('[class*="st-key-hidden"] [data-ready]') && !shortTimers.size && !moving
        && !has('[data-waiting], [data-working], [data-drawing], [data-testid="stSkeleton"]');
}"""


def eventually(condition, pause=0.002):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*command, cwd=ROOT, env=None, port=None, store=None, base=""):
    """Run a server on a free port, which `command` must take last. Yields (url, process).

    It keeps its visitors' work in the folder `store`, by default one that is deleted afterwards.
    """
    port = port or free_port()
    command = command or (sys.executable, "-m", "streamlit", "run", "app.py", "--server.port")
    url = f"http://127.0.0.1:{port}{base}"
    with tempfile.TemporaryDirectory() as folder:
        env = dict(env or os.environ, SVM_PLAYGROUND_STORE=str(store or folder))
        process = subprocess.Popen(
            [*command, str(port)], cwd=cwd, env=env, stdout=subprocess.DEVNULL
        )
        try:
            for _ in range(3000):
                try:
                    urlopen(f"{url}/_stcore/health", timeout=30).close()
                    break
                except OSError:
                    assert process.poll() is None, "the server stopped"
                    time.sleep(0.02)
            yield url, process
        finally:
            kill(process)


def kill(process):
    """End a process at once, and those that it started."""
    if process.poll() is None:
        for each in (*psutil.Process(process.pid).children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*quiet, "--enable-unsafe-swiftshader"]
        )
        yield browser
        browser.close()


class App:
    """One tab on the app."""

    def __init__(self, browser, url, device=LAPTOP, *, beside=None, **options):
        """It has a browser profile of its own, unless it opens `beside` another tab."""
        self.url, self.errors, self.requests = url, [], []
        self.context = beside.context if beside else browser.new_context(**device, **options)
        if not beside:
            self.context.add_init_script(TRACK_TIMERS)
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.asked_at = None  # when the page asked for a run that the server has yet to begin
        self.page.on("websocket", self._follow)

    def _follow(self, socket):
        def sent(frame):
            if BackMsg.FromString(frame).HasField("rerun_script"):
                self.asked_at = time.monotonic()

        def received(frame):
            if len(frame) < 20_000 and ForwardMsg.FromString(frame).HasField("new_session"):
                self.asked_at = None

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def open(self, path="/"):
        self.page.goto(self.url + path)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until nothing is being sent, computed or drawn, twice running."""
        for _ in range(2):
            self.page.wait_for_timeout(150)
            while self.asked_at and time.monotonic() < self.asked_at + DROPPED_SECONDS:
                self.page.wait_for_timeout(150)
            self.page.wait_for_function(IDLE)
        assert not self.errors, self.errors
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        assert not crashes, crashes
        return self

    def go(self, title):
        """Move to another page by its link, keeping the session."""
        self.page.evaluate(
            """async title => {
                const link = () => [...document.querySelectorAll('a[data-testid*="Nav"]')]
                    .find(each => each.textContent === title);
                for (const menu of document.querySelectorAll('[data-testid="stTopNavSection"]')) {
                    if (link()) break;
                    menu.click();
                    while (menu.ariaExpanded === 'false') await new Promise(requestAnimationFrame);
                    await new Promise(requestAnimationFrame);
                    if (!link()) menu.click();
                }
                link().click();
            }""",
            title,
        )
        self.page.wait_for_function("title => document.title.startsWith(title)", arg=title)
        return self.settle()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def value(self, label):
        """What the box or list of that label shows."""
        return (
            self.page.get_by_label(label, exact=True).and_(self.page.locator("input")).input_value()
        )

    def link(self, holding):
        """The address bar's path and query, once it holds that text."""
        self.page.wait_for_function("text => location.search.includes(text)", arg=holding)
        return self.page.evaluate("location.pathname + location.search")

    def facts(self):
        """The figures on screen, by label."""
        entries = self.page.locator(".facts > div").all_inner_texts()
        return dict(entry.split("\n") for entry in reversed(entries))

    def click(self, name):
        """Press the button, segment, pill, switch or folded section of that name."""
        self.page.locator("button, label, summary").filter(
            has=self.page.get_by_text(name, exact=True)
        ).or_(self.page.get_by_role("button", name=name, exact=True)).filter(
            visible=True
        ).first.click()
        return self.settle()

    def type(self, label, value):
        """Type a value beside a slider."""
        box = self.page.get_by_label(f"{label}, typed", exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_test_id("stSelectbox").filter(has_text=label).first.locator("input")
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def upload(self, file, label="Or use your own file"):
        """`file` is a path, or a (name, bytes) pair."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")
        old = box.element_handle()
        box.set_input_files(file)
        self.page.wait_for_function("box => !box.isConnected", arg=old)  # replaced once it is read
        return self.settle()

    def scrub(self, index, key):
        """Move a chart's player to a frame, and return the text that it then shows."""
        player = self.page.locator(f".st-key-{key} .player")
        player.get_by_role("slider").fill(str(index))
        self.settle()
        return player.inner_text()

    def play_and_pause(self, key):
        """Play an animation from its end, and pause it once it is under way. Returns its text."""
        player = self.page.locator(f".st-key-{key} .player")
        player.evaluate(  # in the page, because the animation would not wait for a slow test
            """async player => {
                const place = player.querySelector('input');
                player.querySelector('[aria-label=Play]').click();
                while (!place.valueAsNumber) await new Promise(requestAnimationFrame);
                player.querySelector('[aria-label=Pause]').click();
            }"""
        )
        self.settle()
        return player.inner_text()

    def plot(self, key="main-plot"):
        return self.page.locator(f".st-key-{key} .plot")

    def traces(self, key="main-plot"):
        """The named traces of a chart as drawn, each with its x, y and point numbers."""
        return self.plot(key).evaluate(
            """plot => Object.fromEntries(plot.data.map((trace, k) => [trace.name || k, {
                x: Array.from(trace.x ?? []), y: Array.from(trace.y ?? []),
                ids: trace.customdata?.map(row => row[0]),
                colour: trace.fillcolor ?? trace.marker?.color,
            }]))"""
        )

    def pixel(self, x, y, key="main-plot"):
        """Where a place on a chart is on the screen."""
        self.plot(key).scroll_into_view_if_needed()
        return self.plot(key).evaluate(
            """(plot, [x, y]) => {
                const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
                return [box.left + xaxis._offset + xaxis.c2p(x),
                        box.top + yaxis._offset + yaxis.c2p(y)];
            }""",
            [x, y],
        )

    def tap(self, x, y, key="main-plot"):
        self.page.mouse.click(*self.pixel(x, y, key))
        return self.settle()

    def keys(self, *presses, key="main-plot"):
        """Reach a chart by the Tab key, and press these keys on it."""
        self.plot(key).focus()
        for press in "Shift+Tab", "Tab", *presses:
            self.page.keyboard.press(press)
        return self.settle()

    def swipe(self, *places, key="main-plot"):
        """Draw a finger through these places of a chart."""
        device = self.context.new_cdp_session(self.page)
        for k, place in enumerate([*places, None]):
            kind = "touchEnd" if place is None else "touchMove" if k else "touchStart"
            touches = [dict(zip("xy", self.pixel(*place, key), strict=True))] if place else []
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        return self.settle()

    def drag(self, start, end, key="main-plot"):
        self.page.mouse.move(*self.pixel(*start, key))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end, key), steps=8)
        self.page.mouse.up()
        return self.settle()
