import pytest

from tests.browser.driver import PHONE

FREE = "free support vector"


def point(app, name="class 0", k=0):
    trace = app.traces()[name]
    return trace["x"][k], trace["y"][k]


def sizes(app):
    traces = app.traces()
    return [len(traces[name]["x"]) for name in ("class 0", "class 1")]


def test_the_boundary_follows_a_drag_and_leaves_a_ghost(app):
    before = app.open().traces()["boundary"]
    app.page.mouse.move(*app.pixel(*point(app, FREE)))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel(2.0, 1.4), steps=10)
    during = app.settle().traces()  # the button is still down
    app.page.mouse.up()
    assert not app.settle().plot().locator(".hovertext").count()  # of the place that it has left
    assert len(during["boundary"]["x"]) != len(before["x"])
    assert during["before the edit"]["x"] == pytest.approx(before["x"], nan_ok=True)
    assert app.click("Undo").traces()["boundary"]["x"] == pytest.approx(before["x"], nan_ok=True)


def test_add_relabel_delete_undo_and_reset(app):
    assert sizes(app.open().click("+▲").tap(-1.2, 1.4)) == [100, 101]
    assert sizes(app.click("Relabel").tap(-1.2, 1.4)) == [101, 100]
    assert sizes(app.click("Delete").tap(*point(app, "class 1"))) == [101, 99]
    assert sizes(app.click("Undo")) == [101, 100]
    assert sizes(app.click("Reset")) == [100, 100]
    app.click("Keep only support vectors")
    assert sum(sizes(app)) == 21
    assert "Nothing moved" in app.text


def test_no_rapid_click_is_lost_and_the_link_reproduces_the_drawing(tab):
    app = tab().open().click("Clear")
    assert "Click on the plot" in app.text
    assert "Add one of another class" in app.tap(-1.3, 1.5).text
    left, top = app.pixel(-1.2, 1.2)
    for k in range(40):
        if k == 20:
            app.page.get_by_role("button", name="+▲").click()
        app.page.mouse.click(left + 11 * k, top + 37 * (k % 5))
    assert sizes(app.settle()) == [21, 20]

    drawing, link = app.traces(), app.settle().page.url.removeprefix(app.url)
    for again in (tab().open(link), app.open(link)):
        assert again.traces()["class 1"] == drawing["class 1"]
    assert sizes(tab().open()) == [100, 100]  # another visitor is untouched


def test_a_selected_point_lights_up_in_every_chart_and_a_probe_adds_up(app):
    def ring(key):
        [trace] = [t for t in app.traces(key).values() if t["colour"] == "#e6399b" and t["x"]]
        return trace["x"][0], trace["y"][0]

    app.open("/?panel=slack").tap(*(chosen := point(app, FREE)))
    assert ring("main-plot") == pytest.approx(chosen)
    assert ring("main-loss") == pytest.approx((1, 0), abs=1e-3)
    assert 1 < ring("main-alphas")[0] < 2

    alphas = app.traces("main-alphas")["class 1"]
    k = alphas["x"].index(max(alphas["x"]))
    app.tap(alphas["x"][k], alphas["y"][k], "main-alphas")
    assert ring("main-plot") == pytest.approx(point(app, "class 1", k))

    app.click("Probe").tap(*chosen)
    row = app.page.locator("table", has_text="pulls up").locator("tbody tr > *").all_inner_texts()
    f, *terms = (float(cell.strip(" =").replace("−", "-")) for cell in row)
    assert abs(f) == pytest.approx(1, abs=0.05)
    assert sum(terms) == pytest.approx(f, abs=0.02)


def test_touch_adds_and_drags_on_a_curve(tab):
    app = tab(PHONE).open("/regression")
    app.page.get_by_role("button", name="Add", exact=True).tap()
    app.page.touchscreen.tap(*app.pixel(-2, 8))
    assert point(app.settle(), "training", -1) == pytest.approx((-2, 8), abs=0.1)

    app.page.get_by_role("button", name="Move", exact=True).tap()
    app.swipe((-2, 8), (-1.5, 7), (0, 6))
    assert point(app.settle(), "training", -1) == pytest.approx((0, 6), abs=0.1)


def test_the_table_edits_points_by_keyboard(app):
    app.open("/?panel=points")
    grid = app.page.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 150, "y": 50})
    for value in ("1.75", "-1.25"):  # Enter moves down, so this sets x of the first two points
        app.page.keyboard.press("Enter")
        app.page.locator(".gdg-input").fill(value)
        app.page.keyboard.press("Enter")
        app.settle()
    traces = app.traces()
    x = {
        n: x
        for k in ("class 0", "class 1")
        for n, x in zip(traces[k]["ids"], traces[k]["x"], strict=True)
    }
    assert (x[0], x[1]) == pytest.approx((1.75, -1.25))


def test_the_plot_takes_the_keyboard(app):
    def leftmost():
        return min(zip(*map(app.traces()["class 0"].get, "xy"), strict=True))

    app.open()
    before = app.pixel(*leftmost())
    app.keys("n", " ", "ArrowUp", "ArrowUp", "Shift+ArrowLeft", " ", "ArrowDown")
    assert app.pixel(*leftmost()) == pytest.approx([before[0] - 2, before[1] - 24], abs=0.5)
    assert app.click("Undo").pixel(*leftmost()) == pytest.approx(before)  # one drag, one undo
    assert sizes(app.click("+▲").keys("Enter", "ArrowRight", "Enter")) == [100, 102]


def test_a_damaged_link_gives_a_message_and_a_working_page(app):
    app.open("/?data=circles&placed=1_x&gamma=2")
    assert "damaged" in app.text
    assert app.page.get_by_label("γ, typed").input_value() == "2"
    assert "characters long" in app.open("/?placed=" + "1" * 41_000).text
    assert sizes(app) == [100, 100]


def test_the_boundary_moves_ahead_of_the_page_and_ends_where_a_redraw_puts_it(app):
    def boundary():
        return (
            app.plot()
            .locator(".scatterlayer")
            .evaluate(
                """layer => [...layer.querySelectorAll('.js-line')]
                .filter(path => path.style.strokeWidth === '2.2px')
                .reduce((sum, path) => sum + path.getTotalLength(), 0)"""
            )
        )

    app.open()
    before, start = boundary(), app.pixel(*point(app, FREE))
    app.page.evaluate(  # hold back the reruns, so that only previews can move the plot
        """() => {
            const {channel} = document.querySelector('.st-key-main-plot .chart').parentElement;
            channel.transmit = () => {};
            window.resume = () => delete channel.transmit && channel.flush();
        }"""
    )
    app.page.mouse.move(*start)
    app.page.mouse.down()
    with app.page.expect_response("**/preview"):
        app.page.mouse.move(*app.pixel(2.0, 1.4))
    app.page.get_by_text("before the edit").wait_for()
    with app.page.expect_response("**/preview"):
        app.page.mouse.move(*app.pixel(1.0, -0.9))
    app.page.mouse.up()
    app.page.wait_for_timeout(500)
    sketched = boundary()
    assert abs(sketched - before) > 20
    app.page.evaluate("resume()")
    app.settle()
    assert boundary() == pytest.approx(sketched, rel=0.01)
