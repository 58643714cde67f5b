"""Remake the README's animation and the manual's pictures: python -m docs.screenshots"""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.driver import App, chromium, serve

HERE = Path(__file__).parent
STEP_MS, PAUSE_MS = 160, 1_200


def animation(app):
    """A point is dragged across the boundary, γ rises and falls, and the view is straightened."""
    frames, durations = [], []

    def frame(ms=STEP_MS):
        frames.append(Image.open(BytesIO(app.settle().page.screenshot())).convert("RGB"))
        durations.append(ms)

    app.open()
    frame(PAUSE_MS)
    points = app.traces()["class 1"]
    start = max(zip(points["x"], points["y"], strict=True))
    app.page.mouse.move(*app.pixel(*start))
    app.page.mouse.down()
    for place in np.linspace(start, (1.15, 0.95), 8)[1:]:
        app.page.mouse.move(*app.pixel(*place))
        frame()
    app.page.mouse.up()
    app.page.mouse.move(900, 60)
    frame(PAUSE_MS)
    for gamma in (2, 4, 8, 16, 30, 16, 8, 4, 2, 1, 0.5, 0.2, 0.1, 0.2, 0.5, 1):
        app.type("γ", gamma)
        frame(PAUSE_MS / 2 if gamma in (30, 0.1) else STEP_MS)
    app.click("Margin view")
    frame(2 * PAUSE_MS)

    ends = np.vstack([frames[0], frames[-1]])
    palette = Image.fromarray(ends).quantize(256)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(HERE / "playground.gif", append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    with serve() as (url, _), chromium() as browser:
        animation(App(browser, url))
        App(browser, url).open("/?v=2&data=cancer").page.screenshot(path=HERE / "margin-view.png")
