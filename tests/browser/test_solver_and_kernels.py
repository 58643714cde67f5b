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
    assert "this target is a number" in app.click("Lift").click("Sidebar's data").text
    assert "needs two classes" in app.go("Solver").text
    assert app.click("Show the four-point example").facts()["Step"] == "0 of 5"
