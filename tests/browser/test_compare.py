"""Editing on Compare, and the layouts of Compare, Sweeps and Tune."""

import pytest

KEYS = "compare-linear", "compare-rbf"
AREA = "plot => plot._fullLayout.xaxis._length * plot._fullLayout.yaxis._length"
RANGE = "plot => plot._fullLayout.xaxis.range"
# During a drag the paths move without plotly's knowledge.
PATHS = "plot => [...plot.querySelectorAll('.js-line')].map(p => p.getAttribute('d')).join()"
CUT_OFF = """main => [...main.querySelectorAll('button, button p, input, .plot, .legend span, dd')]
    .filter(each => each.checkVisibility())
    .filter(each => {
        const box = each.getBoundingClientRect(), isText = each.matches('p, dd');
        return box.left < 0 || box.right > innerWidth + 1
            || isText && each.scrollWidth > each.clientWidth + 1;
    })
    .map(each => each.outerHTML.slice(0, 200))"""


def boundaries(app):
    return [app.traces(key)["boundary"]["y"] for key in KEYS]


@pytest.mark.parametrize(
    ("path", "keys", "share", "controls"),
    [
        ("/compare?", KEYS, 0.30, ".sliders, .toolbar, .facts, .st-key-picture-row"),
        ("/compare?present=1", KEYS, 0.45, ".sliders, .toolbar, .facts"),
        ("/sweeps?", ["animation"], 0.20, ".sliders, .player, .st-key-scores"),
        ("/sweeps?present=1", ["animation"], 0.30, ".sliders, .player, .st-key-scores"),
    ],
)
def test_the_picture_fills_the_screen_with_its_controls_in_sight(app, path, keys, share, controls):
    app.open(path)
    assert sum(app.plot(key).evaluate(AREA) for key in keys) >= share * 1280 * 720
    shown = app.page.get_by_test_id("stMain").locator(controls).filter(visible=True).all()
    assert max(box["y"] + box["height"] for box in (each.bounding_box() for each in shown)) <= 720


@pytest.mark.parametrize(
    "path", ["/compare?models=poly&data=iris", "/sweeps?kernel=poly", "/tune?data=parabola"]
)
def test_nothing_is_cut_off_from_a_phone_to_a_wide_screen(app, path):
    app.open(path)
    for width, height in (1920, 1080), (1024, 768), (390, 844):
        app.page.set_viewport_size({"width": width, "height": height})
        assert app.settle().page.get_by_test_id("stMain").evaluate(CUT_OFF) == [], width


def test_a_point_added_in_one_plot_and_dragged_in_the_other_refits_both(app):
    before = boundaries(app.open("/compare"))
    app.page.locator('.st-key-compare-tools [data-tool="add1"]').click()
    added = boundaries(app.tap(-0.9, 1.4, "compare-linear"))
    assert all(old != new for old, new in zip(before, added, strict=True))

    app.click("Move")
    resting = [(app.plot(key).element_handle(), app.plot(key).evaluate(PATHS)) for key in KEYS]
    app.page.mouse.move(*app.pixel(-0.9, 1.4, "compare-rbf"))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel(1.9, 1.4, "compare-rbf"), steps=8)
    for plot, paths in resting:  # both move before the point is let go
        app.page.wait_for_function(f"([plot, old]) => ({PATHS})(plot) != old", arg=[plot, paths])
    app.page.mouse.up()
    for key in KEYS:
        points = app.settle().traces(key)["class 1"]
        x, y = max(zip(points["x"], points["y"], strict=True), key=lambda point: point[1])
        assert (x, y) == pytest.approx((1.9, 1.4), abs=0.02)
    assert "RBF is better than linear" in app.text
    assert boundaries(app.click("Reset")) == before


def test_the_plots_share_their_zoom_and_mark_where_the_models_disagree(app):
    whole = app.open("/compare").plot(KEYS[0]).evaluate(RANGE)
    app.drag((-1.3, 1.6), (0.5, -0.8), KEYS[1])
    first, second = (app.plot(key).evaluate(RANGE) for key in KEYS)
    assert first == pytest.approx(second) and first[1] - first[0] < 0.95 * (whole[1] - whole[0])

    app.click("Mark disagreements")
    marked = [app.traces(key)["the models disagree"] for key in KEYS]
    assert marked[0]["x"] == marked[1]["x"]
    assert f"They disagree on {len(marked[0]['x'])} of 200 training rows" in app.text
