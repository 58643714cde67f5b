"""How quickly the page answers a control, beside the plain app."""

import asyncio
import random
import statistics

import numpy as np

from benchmarks.measure import milliseconds, print_header, print_row, ratio
from benchmarks.painting import BOUNDARY, WATCH
from benchmarks.servers import OURS, PLAIN, Session, running
from tests.browser.driver import App, chromium

MOVES = 30
CLASS_SIZE, PAUSE_SECONDS, CLASS_MOVES = 30, 2.0, 10

SLIDER = {OURS: 'input[type="range"][aria-label="C"]', PLAIN: '[data-testid="stSlider"]'}


def main() -> bool:
    latency, class_wait = {}, {}
    for app in (OURS, PLAIN):
        with running(app) as (url, _):
            with chromium() as browser:
                tab = App(browser, url)
                tab.page.goto(url)
                tab.page.locator(BOUNDARY[app]).first.wait_for(state="attached")
                tab.page.wait_for_timeout(2000)
                tab.page.evaluate(WATCH, BOUNDARY[app])
                latency[app] = control_to_picture(tab, app)
            class_wait[app] = asyncio.run(class_percentile(url))

    rows = [
        ("control moved → picture painted, ms", latency, 4),
        (f"{CLASS_SIZE} visitors, 95th percentile, ms", class_wait, 20),
    ]
    print_header(["work", OURS, PLAIN, "ratio", "target"])
    met = True
    for title, figures, target in rows:
        better = figures[PLAIN] / figures[OURS]
        print_row(
            [title, *map(milliseconds, figures.values()), ratio(better, target), f"{target}×"]
        )
        met &= better >= target
    return met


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
        times.append(page.evaluate(f"pictures[{seen}] - pointer.{sent}") / 1000)
    return statistics.median(times)


async def class_percentile(url: str) -> float:
    visitors = [await Session.arrive(url) for _ in range(CLASS_SIZE)]

    async def attend(visitor: Session, dice: random.Random) -> list[float]:
        await asyncio.sleep(dice.uniform(0, PAUSE_SECONDS))
        waits = []
        for _ in range(CLASS_MOVES):
            waits.append(await visitor.move(round(dice.uniform(0.1, 100), 2)))
            await asyncio.sleep(max(0, PAUSE_SECONDS - waits[-1]))
        await visitor.socket.close()
        return waits

    waits = await asyncio.gather(*(attend(v, random.Random(k)) for k, v in enumerate(visitors)))
    if any(visitor.unfinished for visitor in visitors):
        raise RuntimeError("The app answered without a finished picture.")
    return float(np.percentile(waits, 95))
