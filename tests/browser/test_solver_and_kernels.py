import numpy as np

from tests.browser.test_lessons import OUT_OF_SIGHT
from tests.helpers import table_text

VIEWS = "Similarity", "Surface", "Explicit features"


def test_smo_steps_back_and_forth_and_ends_at_the_optimum(app):
    assert app.open("/solver").facts()["Dual"] == "0"
    first = app.click("Step").facts()
    assert float(app.click("Step").facts()["Dual"]) > float(first["Dual"])
    assert app.click("Back").facts() == first
    end = app.click("Run to the end").facts()
    assert end["Primal"] == end["Dual"]
    assert len(app.traces("main-smo")["free support vector"]["x"]) == 13

    app.page.get_by_role("button", name="Play", exact=True).click()
    app.click("Pause")
    assert app.facts()["Step"] != end["Step"]

    app.type("Step", 7).click("Four-point example").click("Run to the end")
    app.click("Check it by hand")
    assert {"w = Σαyx": "(1, −1)", "b": "−1"}.items() <= app.facts().items()
    assert "Done." in app.text
    assert "step=7" in app.link(holding="four%3Astep")
    assert app.click("Four-point example").facts()["Step"].startswith("7 of")


def test_the_lift_and_the_kernels_views(app):
    assert "on the flat" in app.open("/kernels?lift=0").text
    assert "1.000" in app.click("Circles").scrub(16, "main-lift")
    assert "lift_by=radius" in app.link(holding="lift=0.8")

    wide = float(app.click("Similarity").facts()["Within a class"])
    assert float(app.type("γ", 30).facts()["Within a class"]) < wide / 5
    assert "boundary" in app.click("Surface").traces("landscape")

    before = app.click("Explicit features").type("γ", 1).facts()
    points = app.traces("chosen")["class 0"]
    after = app.tap(points["x"][0], points["y"][0], "chosen").facts()
    assert after["By the kernel"] == after["By the features"] != before["By the kernel"]
    assert f"anchor={points['ids'][0]:.0f}" in app.link(holding="anchor=")


def test_data_that_does_not_fit_is_explained_and_has_a_way_out(app):
    assert "needs points of two classes" in app.open("/solver?removed=0-199&trick=surface").text
    assert "boundary" in app.go("Kernels").click("Bring back the generated points").traces()

    app.upload(("one.csv", table_text("ab", [(k / 3, k**1.5 / 7) for k in range(40)]).encode()))
    for view in VIEWS:
        assert app.click(view).page.locator(".plot .main-svg").count()
    assert "this target is a number" in app.click("Lift").click("Other data").text
    assert "needs two classes" in app.go("Solver").text
    assert app.click("Show the four-point example").facts()["Step"] == "0 of 5"


def test_the_boundary_straightens_on_kernels_and_in_its_lesson(app):
    def spread(key):
        return np.nanstd(np.array(app.traces(key)["boundary"]["x"], float))

    app.open("/kernels?trick=straight")
    assert spread("main-straight") > 0.1
    assert "are straight" in app.scrub(40, "main-straight")
    assert spread("main-straight") < 0.01
    assert "trick=straight" in app.link(holding="straight=1")

    app.go("Lessons").choose("Lesson", "6. XOR and the kernel trick").click("Straighten")
    assert "learns XOR backwards" in app.click("Sigmoid").text
    app.click("Polynomial").scrub(40, "kernel-trick-straight")
    assert spread("kernel-trick-straight") < 0.01


def test_the_sidebar_shows_only_what_acts_on_the_picture(app):
    sidebar = app.page.get_by_test_id("stSidebar")

    def shows():
        return [name for name in ("Data set", "Hard margin") if name in sidebar.text_content()]

    app.open("/kernels")
    assert shows() == []
    app.click("Other data").click("More options")
    assert shows() == ["Data set"]
    app.click("Surface")
    assert shows() == ["Data set", "Hard margin"]
    app.go("Solver").click("Four-point example")
    assert shows() == []


def test_the_check_by_hand_can_be_presented(app):
    app.open("/solver?four=1&present=1").click("Run to the end").click("Check it by hand")
    assert app.facts()["w = Σαyx"] == "(1, −1)"
    assert app.page.evaluate(OUT_OF_SIGHT, ":is(.st-key-by-hand, .st-key-step_controls)") == []


def test_nu_and_odd_rows_get_something_true_or_a_sentence(app):
    assert "ν = 0.3 stands for C =" in app.open("/solver?model=nu&nu=0.3").text
    assert "no target" in app.open("/kernels?task=outliers&lifted=own").text
    for view in ("Straighten", *VIEWS):
        assert app.click(view).page.locator(".plot .main-svg").count()
        assert "undefined" not in app.text
