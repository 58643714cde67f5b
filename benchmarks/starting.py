"""From launch to a drawn boundary, beside the plain app, as numba and the browser fill caches."""

import os
import statistics
import tempfile
import time

import psutil
from playwright.sync_api import Page

from benchmarks.measure import print_header, print_row
from benchmarks.painting import BOUNDARY
from benchmarks.servers import OURS, PLAIN, running
from tests.browser.driver import App, chromium, free_port

FIRST_SECONDS = 20
TARGET = 1.25  # of the plain app's time
STARTS = 3


def main() -> bool:
    ports = {app: free_port() for app in (OURS, PLAIN)}
    print_header(["from launch to the first picture, s", OURS, PLAIN, "ratio", "target"])
    with tempfile.TemporaryDirectory() as cache, chromium() as browser:

        def start(app: str, page: Page) -> float:
            started = time.perf_counter()
            env = os.environ | {"NUMBA_CACHE_DIR": cache}
            with running(app, env=env, port=ports[app]) as (url, server):
                page.goto(url)
                page.wait_for_function(f"document.querySelector('{BOUNDARY[app]}')")
                seconds = time.perf_counter() - started
                page.wait_for_timeout(1000)
                for compiler in psutil.Process(server.pid).children():
                    compiler.kill()  # it would compete with the next start
            page.goto("about:blank")
            return seconds

        regular = App(browser, "").page
        first, plain = (start(app, regular) for app in (OURS, PLAIN))
        met = first <= FIRST_SECONDS
        shown = f"{first:.1f}" + ("" if met else " (miss)")
        print_row(["very first start", shown, f"{plain:.1f}", "", f"{FIRST_SECONDS} s"])
        for title, page in (
            ("a later start", lambda: regular),
            ("a later start, in a browser with an empty cache", lambda: App(browser, "").page),
        ):
            times = [[start(app, page()) for app in (OURS, PLAIN)] for _ in range(STARTS)]
            ours, plain = map(statistics.median, zip(*times, strict=True))
            share = f"{ours / plain:.2f}×" + ("" if ours <= TARGET * plain else " (miss)")
            print_row([title, f"{ours:.1f}", f"{plain:.1f}", share, f"at most {TARGET}×"])
            met &= ours <= TARGET * plain
    return met
