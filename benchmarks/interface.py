"""How quickly the page answers a hand, beside the plain app."""

import asyncio
import os
import random
import statistics
import tempfile
import time

import numpy as np
import psutil

from benchmarks.measure import milliseconds, print_header, print_row, ratio
from benchmarks.servers import OURS, PLAIN, Session, running
from tests.browser.driver import App, chromium, free_port, serve

MOVES = 30
DRAG_SECONDS = 4
CLASS_SIZE, PAUSE_SECONDS, CLASS_MOVES = 30, 2.0, 10

BOUNDARY = {OURS: ".st-key-main-plot .js-line", PLAIN: ".contourlevel path"}
SLIDER = {OURS: 'input[type="range"][aria-label="C"]', PLAIN: '[data-testid="stSlider"]'}

# Notes the time of each frame that shows another boundary, and of each press and release.
WATCH = """selector => {
    const shape = () => [...document.querySelectorAll(selector)]
        .map(p => p.getAttribute("d")).join();
    let last = shape();
    Object.assign(window, {pictures: [], hand: {}});
    for (const type of ["pointerdown", "pointerup"]) {
        addEventListener(type, event => hand[type] = event.timeStamp, true);
    }
    const look = () => {
        const now = shape();
        if (now && now !== last) {
            last = now;
            const painted = new MessageChannel();  // its message is handled just after the paint
            painted.port1.onmessage = () => pictures.push(performance.now());
            painted.port2.postMessage(0);
        }
        requestAnimationFrame(look);
    };
    look();
}"""


def main() -> bool:
    latency, rate, class_wait = {}, {}, {}
    for app in (OURS, PLAIN):
        with running(app) as (url, _):
            with chromium() as browser:
                tab = App(browser, url)
                tab.page.goto(url)
                tab.page.locator(BOUNDARY[app]).first.wait_for(state="attached")
                tab.page.wait_for_timeout(2000)
                tab.page.evaluate(WATCH, BOUNDARY[app])
                latency[app] = control_to_picture(tab, app)
                # The plain app has no drag. Its best is to change a control again on each picture.
                rate[app] = drag_rate(tab) if app == OURS else 1 / latency[app]
            class_wait[app] = asyncio.run(class_percentile(url))

    rows = [
        ("control moved → picture painted, ms", latency, milliseconds, 1, 4),
        ("boundary updates a second while dragging", rate, "{:.1f}".format, -1, 4),
        (f"{CLASS_SIZE} visitors, 95th percentile, ms", class_wait, milliseconds, 1, 20),
    ]
    print_header(["work", OURS, PLAIN, "ratio", "target"])
    met = True
    for title, figures, shown, power, target in rows:
        better = (figures[PLAIN] / figures[OURS]) ** power
        print_row(
            [
                title,
                shown(figures[OURS]),
                shown(figures[PLAIN]),
                ratio(better, target),
                f"{target}×",
            ]
        )
        met &= better >= target
    return first_pictures() and met


def control_to_picture(tab: App, app: str) -> float:
    """The median over clicks on the C slider, from the event on which each app sends its value."""
    page, times = tab.page, []
    box = page.locator(SLIDER[app]).bounding_box()
    y = box["y"] + box["height"] * (0.5 if app == OURS else 0.7)
    for k in range(MOVES):
        seen = page.evaluate("pictures.length")
        page.mouse.click(box["x"] + box["width"] * (0.35 + 0.25 * (k % 2) + 0.01 * (k // 2)), y)
        page.wait_for_timeout(700)  # polling from here would compete for the cores
        page.wait_for_function(f"pictures.length > {seen}")
        sent = "pointerdown" if app == OURS else "pointerup"
        times.append(page.evaluate(f"pictures[{seen}] - hand.{sent}") / 1000)
    return statistics.median(times)


def drag_rate(tab: App) -> float:
    free = tab.traces()["free support vector"]
    x, y = tab.pixel(free["x"][0], free["y"][0])
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    seen, started = tab.page.evaluate("pictures.length"), time.perf_counter()
    while (elapsed := time.perf_counter() - started) < DRAG_SECONDS:
        tab.page.mouse.move(x + 90 * np.sin(3 * elapsed), y + 60 * (1 - np.cos(3 * elapsed)))
    painted = tab.page.evaluate("pictures.length") - seen
    tab.page.mouse.up()
    return float(painted / elapsed)


async def class_percentile(url: str) -> float:
    visitors = [await Session.arrive(url) for _ in range(CLASS_SIZE)]

    async def attend(visitor: Session, hand: random.Random) -> list[float]:
        await asyncio.sleep(hand.uniform(0, PAUSE_SECONDS))
        waits = []
        for _ in range(CLASS_MOVES):
            waits.append(await visitor.move(round(hand.uniform(0.1, 100), 2)))
            await asyncio.sleep(max(0, PAUSE_SECONDS - waits[-1]))
        await visitor.socket.close()
        return waits

    waits = await asyncio.gather(*(attend(v, random.Random(k)) for k, v in enumerate(visitors)))
    if any(visitor.unfinished for visitor in visitors):
        raise RuntimeError("The app answered without a finished picture.")
    return float(np.percentile(waits, 95))


def first_pictures() -> bool:
    """From launch to a drawn boundary, as numba's cache and the browser's fill."""
    met, port = True, free_port()
    print()
    print_header(["from launch to the first picture", "seconds", "target"])
    with tempfile.TemporaryDirectory() as cache, chromium() as browser:
        regular, newcomer = App(browser, "").page, App(browser, "").page
        for title, page, target in (
            ("very first start", regular, 20),
            ("second start", regular, 3),
            ("third start", regular, 3),
            ("a later start, in a browser with an empty cache", newcomer, 3),
        ):
            started = time.perf_counter()
            with serve(env=os.environ | {"NUMBA_CACHE_DIR": cache}, port=port) as (url, server):
                page.goto(url)
                page.wait_for_function(f"document.querySelector('{BOUNDARY[OURS]}')")
                seconds = time.perf_counter() - started
                page.wait_for_timeout(1500)
                for compiler in psutil.Process(server.pid).children():
                    compiler.kill()  # it would compete with the next start
            page.goto("about:blank")
            print_row([title, f"{seconds:.1f}" + " (miss)" * (seconds > target), target])
            met &= seconds <= target
    return met
