import struct

import numpy as np
import pytest

from tests.browser.driver import PHONE


def test_it_opens_on_a_fitted_example_that_fits_the_screen(app):
    facts = app.open().facts()
    assert (facts["Training accuracy"], facts["Support vectors"]) == ("0.995", "21")
    traces = app.traces()
    assert [len(traces[f"{kind} support vector"]["x"]) for kind in ("free", "bound")] == [13, 8]
    for part in (".st-key-main-plot", ".st-key-main-alphas", ".st-key-main-model"):
        box = app.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 720

    free = traces["free support vector"]
    app.page.mouse.move(*app.pixel(free["x"][0], free["y"][0]))
    hover = app.plot().locator(".hovertext").text_content()
    assert all(word in hover for word in ("α = ", "y·f(x) = 1", "slack = 0"))

    app.type("γ", 0.1)
    assert (app.facts()["Training accuracy"], app.facts()["Support vectors"]) == ("0.920", "61")
    app.click("Linear").type("C", 1)
    assert (app.facts()["Training accuracy"], app.facts()["Margin width"]) == ("0.845", "1.428")
    assert not app.page.get_by_label("γ", exact=True).count()

    app.type("C", -1)
    assert "C must be a number above 0" in app.text
    assert app.facts()["Support vectors"] == "66"
    app.click("More options")
    app.click("Hard margin (C = ∞)")
    assert "separated" in app.text
    assert len(app.traces()["class 0"]["x"]) == 100


def test_a_slider_refits_while_it_is_held_and_the_zoom_stays(app):
    app.open().drag((-1.2, -0.8), (1.0, 1.5))
    zoom = "plot => plot._fullLayout.yaxis.range"
    zoomed = app.plot().evaluate(zoom)
    assert zoomed == pytest.approx([-0.8, 1.5], abs=0.02)

    slider = app.page.get_by_role("slider", name="C", exact=True)
    slider.hover()
    app.page.mouse.down()
    box = slider.bounding_box()
    app.page.mouse.move(box["x"] - 5, box["y"] + 10, steps=5)
    assert app.settle().facts()["Support vectors"] == "200"  # the button is still down
    app.page.mouse.up()
    slider.press("End")
    assert app.settle().page.get_by_label("C, typed").input_value() == "1000"
    assert app.plot().evaluate(zoom) == zoomed


def test_the_tube_figures_can_be_reached_and_settings_carry_over(app):
    app.open().type("C", 100).type("γ", 0.1).go("Regression")
    for epsilon, mse, support in ((0.1, 0.1939, "82"), (1, 0.2082, "4")):
        facts = app.type("ε", epsilon).facts()
        assert float(facts["Training MSE"]) == pytest.approx(mse, abs=2e-4)
        assert facts["Support vectors"] == support
    assert {"ε-tube", "f(x)"} <= set(app.traces())
    app.choose("Data set", "Hill")
    assert app.plot().evaluate("plot => plot.data[0].type") == "surface"

    app.page.go_back()
    app.page.wait_for_function("document.title.startsWith('Playground')")
    assert "class 0" in app.settle().traces()
    assert "data=moons&C=100&gamma=0.1" in app.settle().page.url


def test_a_slow_fit_shows_progress_and_gives_way(app):
    app.page.goto(app.url + "/?data=spirals&size=5000&noise=0.2&C=1e9&gamma=30")
    app.page.get_by_text("Fitting:").wait_for()
    app.type("C", 1)
    assert float(app.facts()["Training accuracy"]) > 0.5
    assert "Unfinished" not in app.text

    box = app.page.get_by_label("C, typed")
    box.fill("1e9")
    box.press("Enter")
    app.page.get_by_text("Fitting:").wait_for()
    assert "setosa" in app.choose("Data set", "Iris").traces()  # other data in the middle of a fit


def test_every_closer_look_and_the_advice_button(app):
    app.open("/?data=imbalanced&kernel=linear&holdout=0.3")
    assert "imbalanced" in app.text
    assert "imbalanced" not in app.click("Balance the classes").text
    assert app.page.get_by_label("Balanced class weights", exact=True).is_checked()
    notes = app.plot("main-alphas").locator(".annotation").all_text_contents()
    assert notes == ["● C = 5.5", "▲ C = 55"]

    app.click("How good is it?").click("Platt probabilities")
    assert all(words in app.text for words in ("precision", "AUC", "Labels follow f(x)"))
    assert "worst violation" in app.click("Primal and dual").text
    assert len(app.click("Weights").traces("weights")["0"]["x"]) == 2
    assert sum(app.click("f(x) by class").traces("histogram")["class 1"]["y"]) == 14
    app.click("Slack and loss").click("Draw slack")
    assert np.isfinite(app.traces()["slack"]["x"]).sum() > 10


def test_plots_download_and_presentation_mode_hides_the_rest(app):
    app.open().plot().hover()
    saved = {}
    for kind in ("PNG", "SVG"):
        with app.page.expect_download() as download:
            app.plot().locator(f'[data-title="Download as {kind}"]').click()
        saved[kind] = download.value.path().read_bytes()
    assert struct.unpack(">I", saved["PNG"][16:20])[0] > 1000
    assert b"free support vector" in saved["SVG"]

    size = "plot => plot._fullLayout.font.size"
    before = app.plot().evaluate(size)
    app.page.get_by_text("Present and share").click()
    app.click("Presentation mode")
    assert app.plot().evaluate(size) > 1.3 * before
    assert not app.page.get_by_test_id("stSidebar").is_visible()
    assert app.click("Leave presentation").page.get_by_test_id("stSidebar").is_visible()


def test_the_plot_follows_the_theme_and_fits_a_phone(tab):
    app = tab(PHONE, color_scheme="dark").open()
    light_ink = (
        "plot => parseInt(plot._fullLayout.font.color.match(/\\w\\w+/g).at(-1), 16) > 0xcccccc"
    )
    assert app.plot().evaluate(light_ink)
    assert app.plot().bounding_box()["width"] <= 390
    app.page.emulate_media(color_scheme="light")
    app.page.wait_for_function(f"plot => !({light_ink})(plot)", arg=app.plot().element_handle())


def test_the_controls_show_the_true_settings_on_every_page_reached(app):
    app.open("/?data=wine&seed=7&scaling=minmax&balanced=1&kernel=poly")
    sidebar = app.page.get_by_test_id("stSidebar")
    for title in ("Data", "Solver", "Playground"):
        app.go(title)
        if not sidebar.get_by_test_id("stNumberInputField").is_visible():
            sidebar.get_by_text("More options").click()
        shown = [box.input_value() for box in sidebar.get_by_role("combobox").all()]
        assert shown == ["Wine", "cultivar"]
        assert sidebar.get_by_test_id("stNumberInputField").input_value() == "7"
        assert sidebar.get_by_role("radio", name="Min-max").is_checked()
        assert sidebar.get_by_label("Balanced class weights", exact=True).is_checked()
    assert app.page.get_by_role("radio", name="Polynomial").is_checked()
