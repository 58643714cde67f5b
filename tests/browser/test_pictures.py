import pytest

from tests.browser.driver import PHONE
from tests.browser.test_editing import FREE, point, sizes

AXES_SHARE = """plot => {
    const {xaxis, yaxis} = plot._fullLayout;
    return xaxis._length * yaxis._length / (innerWidth * innerHeight);
}"""
# Controls and figures that reach past the window's side, or past a box that hides its overflow.
CUT_OFF = """main => [...main.querySelectorAll('button, input, .plot, .facts dd, .legend span')]
    .filter(each => {
        const box = each.getBoundingClientRect();
        const scrolls = each.closest('.scroller, .modebar, [data-testid=stDataFrame]');
        if (!box.width || scrolls) return false;
        for (let outer = each.parentElement; outer; outer = outer.parentElement) {
            const {left, right} = outer.getBoundingClientRect();
            const clips = getComputedStyle(outer).overflowX !== 'visible' && right > left + 1;
            if (clips && (box.left < left - 1 || box.right > right + 1)) return true;
        }
        return each.matches('button, dd') && each.scrollWidth > each.clientWidth + 1;
    }).map(each => each.innerText || each.outerHTML)"""


@pytest.mark.parametrize(("present", "share"), [(0, 0.30), (1, 0.45)])
def test_the_picture_fills_the_screen_with_the_controls_in_sight(app, present, share):
    for path in ("/?data=moons", "/regression?data=parabola", "/?data=cancer&panel=none"):
        app.open(f"{path}&present={present}")
        assert app.plot().evaluate(AXES_SHARE) >= share, path
        kernels = app.page.get_by_role("radio", name="Sigmoid")
        sliders = [app.page.get_by_role("slider", name=name, exact=True) for name in ("C", "γ")]
        score = app.page.locator(".facts dd").first
        for part in (kernels, *sliders, score, app.page.locator(".st-key-main-plot .legend")):
            box = part.bounding_box()
            assert 0 <= box["y"] <= 720 - box["height"], (path, part)


@pytest.mark.parametrize("path", ["/?kernel=poly", "/?data=wine&view=features&panel=none"])
def test_nothing_is_cut_off_at_any_width(app, path):
    app.open(path)
    for width in (1920, 1024, 800, 390):
        app.page.set_viewport_size({"width": width, "height": 768})
        assert not app.settle().page.get_by_test_id("stMain").evaluate(CUT_OFF), width


def test_an_upload_opens_in_the_margin_view_with_its_cells_and_a_threshold(app, shared_data):
    app.open().upload(shared_data / "titanic_train.csv").go("Playground")
    assert next(iter(app.page.locator(".facts dt").all_inner_texts())) == "Held-out accuracy"
    assert "Duality gap" not in app.facts()
    survivors = app.traces()["class 1"]
    k = survivors["x"].index(max(survivors["x"]))
    app.tap(survivors["x"][k], survivors["y"][k])
    number = int(survivors["ids"][k]) + 1
    assert f"PassengerId: {number}" in app.plot().locator(".hovertext").text_content()
    assert f"PassengerId\t{number}" in app.page.locator(".st-key-selected-row").inner_text()
    app.click("Why this row?")
    assert app.page.locator(".st-key-details").bounding_box()["y"] < 360

    before = float(app.facts()["Training accuracy"])
    app.drag((0, survivors["y"][k]), (-1.1, survivors["y"][k]))
    assert app.traces()["threshold"]["x"][0] == pytest.approx(-1.1, abs=0.02)
    assert float(app.facts()["Training accuracy"]) < before - 0.1
    assert float(app.facts()["Recall"].strip("%")) > 90
    app.page.get_by_role("slider", name="Threshold").first.press("ArrowRight")
    assert app.settle().traces()["threshold"]["x"][0] > -1.09
    assert "A slice through" in app.click("Slice").text


def test_a_double_click_with_an_add_tool_zooms_out_and_adds_nothing(app):
    span = "plot => plot._fullLayout.yaxis.range"
    whole = app.open().plot().evaluate(span)
    app.drag((-1.2, -0.8), (1.0, 1.0)).click("+▲")
    assert sizes(app.tap(-1, 0.8)) == [100, 101]
    assert app.plot().evaluate(span) != whole
    app.page.mouse.dblclick(*app.pixel(0, 0))
    assert sizes(app.settle()) == [100, 101]
    assert app.plot().evaluate(span) == pytest.approx(whole)

    app.click("Move").drag((-1.2, -0.8), (1.0, 1.0))
    app.page.mouse.dblclick(*app.pixel(-1, -0.5))
    assert app.settle().plot().evaluate(span) == pytest.approx(whole)


def test_a_tap_on_a_phone_shows_alpha_and_slack(tab):
    app = tab(PHONE).open()
    x, y = app.pixel(*point(app, FREE))
    app.page.touchscreen.tap(x + 2, y)
    label = app.settle().plot().locator(".hovertext")
    assert all(word in label.text_content() for word in ("α = ", "slack = 0"))
    app.page.touchscreen.tap(*app.pixel(2.2, 1.5))
    assert not app.settle().plot().locator(".hovertext").count()
