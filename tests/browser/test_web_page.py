"""Pages saved through the app's own button, and opened from a file with the network off."""

import numpy as np
import pytest

from svm_playground.jobs import no_progress
from svm_playground.settings import PageState
from svm_playground.web_page import choice, grid
from tests.browser import driver
from tests.helpers import experiment, table_text

DRAWN = "() => 'ready' in document.body.dataset && !document.querySelector('[data-drawing]')"
HOSTILE = '</script><img src=x onerror="window.ran=1">'


@pytest.fixture
def opened(browser, tmp_path):
    context = browser.new_context(**driver.LAPTOP, offline=True)
    page, requests, errors = context.new_page(), [], []
    page.set_default_timeout(60_000)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def open_page(content):
        assert len(content) < 10_000_000
        (tmp_path / "saved.html").write_bytes(content)
        page.goto((tmp_path / "saved.html").as_uri())
        page.wait_for_function(DRAWN)
        return page

    yield open_page
    context.close()
    assert errors == []
    assert {url for url in requests if not url.startswith(("data:", "blob:"))} == {page.url}


def saved(app):
    app.page.get_by_text("Present and share").click()
    app.page.get_by_role("button", name="Save as a web page").click()
    with app.page.expect_download(timeout=180_000) as download:
        app.page.get_by_role("button", name="Download (").click(timeout=180_000)
    return download.value.path().read_bytes()


def drawn(page, place=0):
    """A plot's traces, once it rests."""
    page.wait_for_function(DRAWN)
    return page.locator(".plot").nth(place).evaluate("plot => JSON.stringify(plot.data)")


def slide(page, label, value):
    box = page.get_by_label(f"{label}, typed")
    box.fill(str(value))
    box.press("Enter")
    page.locator(f'[data-plot*="{value}"]').first.wait_for()


def test_a_toys_sliders_give_the_apps_own_figures(app, opened):
    wanted = app.open("/?size=100&gamma=100").facts()["Support vectors"]
    page = opened(saved(app.type("γ", 1)))
    before = drawn(page)
    assert page.locator(".facts dd").nth(1).inner_text() == app.facts()["Support vectors"]
    assert int(page.get_by_role("slider", name="C").get_attribute("max")) >= 5
    slide(page, "γ", 100)
    assert page.locator(".facts dd").nth(1).inner_text() == wanted
    assert drawn(page) != before
    page.get_by_role("slider", name="C").fill("0")
    page.locator('[data-plot="0.01,100"]').wait_for()


def test_compare_moves_only_the_model_that_has_the_number(opened, monkeypatch):
    monkeypatch.setattr(grid, "MAX_FITS", 12)
    page = opened(choice.COMPARE.make(experiment(size=40), PageState(), no_progress))
    linear, rbf = drawn(page, 0), drawn(page, 1)
    slide(page, "γ", 100)
    assert drawn(page, 1) != rbf
    assert drawn(page, 0) == linear


@pytest.mark.parametrize(
    ("name", "trick"),
    [("sweeps", ""), ("solver", ""), ("kernels", "lift"), ("kernels", "straight")],
)
def test_an_animation_plays(opened, name, trick):
    state = PageState(trick=trick)
    saving = choice.saving_for(name, state, is_toy=True)
    page = opened(saving.make(experiment(size=30), state, no_progress))
    before, place = drawn(page), page.locator(".player:visible input")
    start = place.input_value()
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function(
        "([place, start]) => place.value !== start", arg=[place.element_handle(), start]
    )
    place.fill(place.get_attribute("max"))
    assert drawn(page) != before
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")


def test_an_uploads_report_keeps_its_text_as_text(app, opened):
    a, b, c = np.random.default_rng(0).normal(size=(3, 60)).round(2)
    cell = '"' + HOSTILE.replace('"', '""') + '"'
    rows = zip(a, b, c, np.where(a > 0, cell, "plain"), strict=True)
    app.open().upload(("<b>x.csv", table_text([cell, "b", "c", "label"], rows).encode()))
    page = opened(saved(app))
    assert page.locator("h1").inner_text() == "<b>x.csv: predicting label"
    assert HOSTILE in page.locator("table").last.inner_text()
    assert app.facts()["Held-out accuracy"] == page.locator(".facts dd").first.inner_text()
    assert page.locator(".plot").count() == 3
    assert not page.locator("img").count()
    assert page.evaluate("window.ran") is None
