"""How often the boundary is repainted in a drag, beside a bare SVG dot under the same driver."""

import math
import time

from playwright.sync_api import Page

from benchmarks.measure import print_header, print_row
from benchmarks.painting import WATCH
from tests.browser.driver import App, chromium, serve

SECONDS = 4
TARGET = 2 / 3
PLOTS = {"Playground": ("/", "main-plot"), "Compare": ("/compare", "compare-rbf")}
CENTRE = (1.1, -0.4)  # among the other class: a point that is no support vector moves no boundary
DOT = """<svg width="1200" height="700"
    onpointermove="this.firstChild.setAttribute('transform', `translate(${event.x} ${event.y})`)"
    ><circle r="5"/></svg>"""


def main() -> bool:
    met = True
    print_header(["updates a second while dragging", "boundary", "bare SVG dot", "share", "target"])
    with serve() as (url, _), chromium() as browser:
        for title, (path, key) in PLOTS.items():
            tab = App(browser, url)
            tab.page.set_content(DOT)
            bare = rate(tab.page, "circle", (400, 300), (400, 300))
            points = tab.open(path).traces(key)["class 0"]
            start = tab.pixel(points["x"][0], points["y"][0], key)
            tab.page.wait_for_timeout(2000)
            ours = rate(tab.page, f".st-key-{key} .js-line", start, tab.pixel(*CENTRE, key))
            tab.context.close()
            share = f"{ours / bare:.2f}" + ("" if ours / bare >= TARGET else " (miss)")
            print_row([title, f"{ours:.1f}", f"{bare:.1f}", share, f"{TARGET:.2f}"])
            met &= ours / bare >= TARGET
    return met


def rate(
    page: Page, selector: str, start: tuple[float, float], centre: tuple[float, float]
) -> float:
    """Frames a second in which the selected elements move, in a drag that circles `centre`."""
    page.evaluate(WATCH, selector)
    page.mouse.move(*start)
    page.mouse.down()
    seen, started = page.evaluate("pictures.length"), time.perf_counter()
    while (elapsed := time.perf_counter() - started) < SECONDS:
        page.mouse.move(
            centre[0] + 70 * math.sin(3 * elapsed), centre[1] + 30 * math.cos(3 * elapsed)
        )
    painted = page.evaluate("pictures.length") - seen
    page.mouse.up()
    return float(painted / elapsed)
