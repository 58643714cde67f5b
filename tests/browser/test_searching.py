"""Sweeps, Compare and Tune, as a person uses them."""

import re

import numpy as np
import pytest

from tests.browser import driver


def rows(app):
    table = app.page.locator("table.plain tbody").first
    return [row.split("\t") for row in table.locator("tr").all_inner_texts()]


def in_view(app, selector):
    boxes = [each.bounding_box() for each in app.page.locator(selector).all()]
    return boxes and all(box["y"] + box["height"] <= 720 for box in boxes)


def is_margin_view(app, key):
    """Only there is the boundary the upright line f(x) = 0."""
    return not np.nan_to_num(np.array(app.traces(key)["boundary"]["x"], float)).any()


def test_the_gamma_sweep_scrubs_and_plays_without_the_server(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f)))
    app.open("/sweeps")
    assert [[row[0], row[1], *row[3:]] for row in rows(app)] == [
        ["0.01", "0.845", "73", "3", "70"],
        ["0.1", "0.920", "61", "5", "56"],
        ["1", "0.995", "21", "13", "8"],
        ["100", "1.000", "188", "188", "0"],
    ]
    assert in_view(app, ".st-key-sweep-screen .chart")

    sent.clear()
    assert "γ = 0.1\n\n5 free, 56 bound" in app.scrub(12, "animation")
    app.page.get_by_role("slider", name="Swept value").press("End")
    app.settle()
    assert len(app.traces("animation")["free support vector"]["x"]) == 188
    assert app.traces("scores")["3"]["x"] == [100, 100]  # the cursor
    assert 0.001 < float(re.search(r"γ = (\S+)", app.play_and_pause("animation"))[1]) < 100
    assert not sent

    box = app.page.get_by_label("Small plots at", exact=True)
    for text, expected in (("0.5, 0", "γ must be a number above 0"), ("0.25 4", "γ = 0.25")):
        box.fill(text)
        box.press("Enter")
        assert expected in app.settle().text
    assert [row[0] for row in rows(app)] == ["0.25", "4"]


def test_the_epsilon_sweep_on_a_phone(tab):
    app = tab(driver.PHONE).open("/sweeps?data=parabola&sweep=epsilon&C=100&gamma=0.1")
    assert [row[-3] for row in rows(app)] == ["91", "82", "25", "4"]
    errors = [float(row[2]) for row in rows(app)]
    assert errors == pytest.approx([0.1914, 0.1939, 0.1971, 0.2082], abs=2e-4)
    app.page.get_by_role("slider", name="Swept value").tap()  # in the middle
    assert re.search(r"ε = 1\.[123]\n", app.settle().text)


@pytest.mark.parametrize("name", ["Social_Network_Ads.csv", "penguins.csv"])
def test_an_upload_gets_a_comparison_and_a_sweep(app, shared_data, name):
    app.open("/compare").upload(shared_data / name)
    for kernel in ("linear", "rbf"):
        assert app.traces(f"compare-{kernel}")["boundary"]["x"]
    assert is_margin_view(app, "compare-linear") and is_margin_view(app, "compare-rbf")
    assert float(app.facts()["Held-out accuracy"]) > 0.75
    assert "for RBF − linear" in app.text
    assert is_margin_view(app.go("Sweeps"), "animation")
    assert max(float(row[2]) for row in rows(app)) > 0.88
    assert is_margin_view(app.go("Tune"), "cell-plot")
    assert "A slice through" in app.click("Slice").text
    assert not is_margin_view(app, "cell-plot")


def test_a_cell_is_shown_and_carried_to_the_other_pages(app):
    app.open("/tune?holdout=0.2&grid_gamma=-15,-5")
    assert in_view(app, ".st-key-score-map .plot, .st-key-cell-plot .plot, .st-key-use-cell")
    assert "on the grid's edge" in app.text
    app.click("Extend the grid")
    assert float(app.facts()["Held-out accuracy"]) > 0.9
    assert rows(app.keys("Enter", key="score-map"))[-1][0] == "◯ Selected"
    app.tap(3, -3, "support-map")
    assert rows(app)[-1][:2] == ["◯ Selected", "RBF, C = 8, γ = 0.125"]
    assert app.traces("cell-plot")["boundary"]["x"]
    app.click("Use the selected cell").go("Compare")
    assert app.page.get_by_label("γ, typed").input_value() == "0.125"
    assert "RBF is better than linear" in app.text


def test_large_data_marks_the_cells_from_a_sample_and_offers_the_full_grid(app):
    app.open("/tune?size=1200")
    assert 90 < len(app.traces("score-map")["on a sample of 350 rows"]["x"]) < 99
    assert rows(app.tap(-5, -9, "score-map"))[-1][2].endswith("on a sample")
    app.click("Full grid")
    assert "on a sample" not in app.text


def test_without_a_target_each_page_shows_something_or_says_why_not(app):
    app.open("/sweeps?task=outliers&sweep=nu")
    assert re.search(r"% bound ≤ ν ≤ [\d.]+% support · [\d.]+% odd", app.text)
    for page in "Tune", "Compare":
        assert "With no target there are no right answers" in app.go(page).text


def test_cancelling_a_search_keeps_what_is_done(app):
    # The RBF cells come within seconds. The rest would take minutes, so the click is never late.
    slow = "size=3000&noise=0.5&folds=20&degree=9&grid_kernels=rbf,poly,sigmoid&grid_full=1"
    app.page.goto(f"{app.url}/tune?{slow}")
    app.page.get_by_role("rowheader", name="Recommended").wait_for()
    app.click("Cancel")
    assert re.search(r"Cancelled at \d\d?%", app.text)
    assert rows(app)[0][0].endswith("Recommended")
    assert app.page.get_by_role("button", name="Search again").is_visible()
