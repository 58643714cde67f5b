"""From a click on C to the painted picture of an upload, beside LIBSVM's fit of the same rows."""

import statistics
import time

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.svm import SVC

from benchmarks.measure import SHARED_DATA, milliseconds, print_header, print_row, ratio
from benchmarks.painting import WATCH
from tests.browser.driver import App, chromium, serve
from tests.helpers import uploaded

SHARES = (0.5, 0.3, 0.55, 0.35, 0.45)  # of the slider's length: C from 0.3 to 6
POINTS = ".st-key-main-plot .trace .point:nth-child(-n + 3)"


def main() -> bool:
    X, y = make_classification(10_000, 20, n_informative=10, flip_y=0.1, random_state=0)
    generated = pd.DataFrame(X.round(4)).add_prefix("x").assign(label=np.array(["no", "yes"])[y])
    files = {
        "Telco, 7,043 rows": (SHARED_DATA / "Telco-Customer-Churn.csv").read_bytes(),
        "generated 10,000 × 20": generated.to_csv(index=False).encode(),
    }
    met = True
    print_header(["control moved → picture painted", "ms", "LIBSVM's fit, ms", "ratio", "target"])
    with serve() as (url, _), chromium() as browser:
        for title, content in files.items():
            tab = App(browser, url).open().upload(("rows.csv", content)).go("Playground")
            tab.page.evaluate(WATCH, POINTS)
            rows, times = uploaded(content).split().train, []
            for share in SHARES:
                seconds, C = _painted_after_click(tab, share)
                started = time.perf_counter()
                SVC(C=C).fit(rows.Z, rows.data.y)
                times.append((seconds, time.perf_counter() - started))
            tab.context.close()
            ours, theirs = map(statistics.median, zip(*times, strict=True))
            print_row([title, *map(milliseconds, (ours, theirs)), ratio(theirs / ours, 1), "1×"])
            met &= ours <= theirs
    return met


def _painted_after_click(tab: App, share: float) -> tuple[float, float]:
    """The seconds that it took, and the C that the click chose."""
    page = tab.page
    box = page.get_by_role("slider", name="C", exact=True).bounding_box()
    seen = page.evaluate("pictures.length")
    page.mouse.click(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
    page.wait_for_timeout(1000)  # polling from here would compete for the cores
    tab.settle()
    seconds = page.evaluate(f"pictures[{seen}] - pointer.pointerdown") / 1000
    return seconds, float(page.get_by_label("C, typed").input_value())
