from svm_playground.lessons import course
from svm_playground.ui.learn.lesson_screen import VOCABULARY
from tests.browser.driver import PHONE

SIGNS = {  # a chart of each lesson, and a trace that only its point can put there
    "street": ("plot", "over your line"),
    "soft-margin": ("losses", "logistic"),
    "smo": ("box", "after"),
    "kernel-trick": ("lift", "separating plane"),
    "gamma": ("gammas", "held-out"),
    "scaling": ("plot", "±1 by this fold's scaler"),
    "plateau": ("map", "plateau"),
    "tube": ("plot", "ε-tube"),
    "imbalance": ("platt", "Platt's curve"),
}


def test_every_lesson_asks_reveals_and_shows(app):
    app.open("/lessons?C=3")
    for place, lesson in enumerate(course(VOCABULARY).lessons):
        if place:
            app.click("Next")
        assert f"{place + 1}. {lesson.title}" in app.text
        box = app.page.locator(".plot").first.bounding_box()
        assert box["y"] + box["height"] <= 720
        assert "Right:" not in app.text
        app.page.locator(f".st-key-answer-{lesson.question.right} button").click()
        app.page.get_by_text("Right:").wait_for()
        app.click("Show me") if lesson.question.show else app.settle()
        chart, trace = SIGNS.get(lesson.name, ("plot", "boundary"))
        assert lesson.name == "when" or trace in app.traces(f"{lesson.name}-{chart}")
        assert not app.page.locator('[data-testid="stAlert"], .katex-error').count()

    counts = app.traces("when-support")["1"]["y"]
    assert counts == sorted(counts)
    assert "C=3&" in app.link(holding="noise%3D0.4")  # the visitor's own scene is untouched
    app.click("Open in Compare →")
    assert app.link(holding="noise=0.4").startswith("/compare")


def test_a_finger_drags_the_line_and_the_link_brings_it_back(tab):
    app = tab(PHONE, color_scheme="dark").open("/lessons?lesson=gone")
    assert "no lesson “gone”" in app.text
    before = app.facts()["Yours, of the widest"]
    (handles,) = (t for t in app.traces("street-plot").values() if t.get("ids") == [0, 1])
    app.swipe((handles["x"][1], handles["y"][1]), (-0.3, 2), (-0.8, 2), key="street-plot")
    after = app.facts()["Yours, of the widest"]
    assert int(after[:-1]) > int(before[:-1])
    assert app.open(app.link(holding="line%3D")).facts()["Yours, of the widest"] == after
    assert app.click("Start over").facts()["Yours, of the widest"] == before
    app.page.get_by_text("Present and share").tap()
    assert "Leave presentation" in app.click("Presentation mode").text
