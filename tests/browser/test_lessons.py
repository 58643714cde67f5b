import pytest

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
    "plateau": ("map", "peaks of other samples"),
    "tube": ("plot", "ε-tube"),
    "imbalance": ("platt", "Platt's curve"),
    "groups": ("splits", "one fold"),
    "nu": ("shares", "bound"),
}
# Whatever can be pressed, and the answer, if it lies beyond the window's lower or right edge.
OUT_OF_SIGHT = """within => [...document.querySelectorAll(within)]
    .flatMap(part => [...part.querySelectorAll('button, input, .plot, .st-key-question, table')])
    .filter(each => each.checkVisibility() && !each.closest('.modebar'))
    .filter(each => {
        const {bottom, right} = each.getBoundingClientRect();
        return bottom > innerHeight || right > innerWidth;
    }).map(each => each.ariaLabel || each.innerText)"""


def answer(app, place):
    app.page.locator(f".st-key-answer-{place} button").click()
    app.page.locator(".st-key-question").get_by_text("Right:").wait_for()
    return app.settle()


def places(app, key):
    traces = [trace for trace in app.traces(key).values() if trace.get("ids")]
    return sorted((x, y) for trace in traces for x, y in zip(trace["x"], trace["y"], strict=True))


def test_every_lesson_asks_reveals_and_shows_within_a_projectors_edge(app):
    app.open("/lessons?present=1")
    for place, lesson in enumerate(course(VOCABULARY).lessons):
        if place:
            app.click("Next")
        assert f"{place + 1}. {lesson.title}" in app.text
        assert app.page.evaluate(OUT_OF_SIGHT, ".st-key-lesson") == [], lesson.name
        assert "Right:" not in app.text
        answer(app, lesson.question.right)
        if lesson.question.show:
            app.click("Show me")
        assert app.page.evaluate(OUT_OF_SIGHT, ".st-key-lesson") == [], lesson.name
        chart, trace = SIGNS.get(lesson.name, ("plot", "boundary"))
        if lesson.name == "when":
            counts = app.traces("when-support")["1"]["y"]
            assert counts == sorted(counts)
        else:
            assert trace in app.traces(f"{lesson.name}-{chart}")
        assert not app.page.locator('[data-testid="stAlert"], .katex-error').count()


def test_open_in_sweeps_is_undone_whole(app):
    own = places(app.open("/?C=3&placed=200_0.5_1.5_1"), "main-plot")
    app.go("Lessons").choose("Lesson", "7. γ, from underfit to islands").type("γ", 2)
    assert "C=3&" in app.link(holding="gamma%3D2")  # the visitor's own scene is untouched
    app.click("Open in Sweeps →")
    assert app.link(holding="noise=0.25").startswith("/sweeps")
    assert "noise" not in app.click("Undo").link(holding="C=3&").replace("%3D", "")
    assert places(app.go("Playground"), "main-plot") == own


def test_show_me_deletes_no_point_and_is_undone_whole(app):
    key = "several-classes-plot"
    app.open("/lessons?lesson=several-classes").click("One-vs-rest").click("+●")
    own = places(app.tap(0, 0, key).tap(0.5, 0, key), key)
    shown = places(answer(app, 3).click("Show me"), key)
    assert len(own) == 92
    assert set(own) < set(shown)
    assert "1 vs 0" in app.text
    assert places(app.click("Undo"), key) == own
    assert "vs the rest" in app.text


def test_probe_gives_a_number_and_reset_keeps_the_stray_point(app):
    key = "soft-margin-plot"
    start = places(app.open("/lessons?lesson=soft-margin"), key)
    assert "f(x) at the probe" in app.click("Probe").tap(0, 1, key).text
    assert len(places(app.click("Delete").tap(0.6, 0.55, key), key)) == len(start) - 1
    assert places(app.click("Reset"), key) == start


def test_on_a_phone_show_me_brings_its_plot_into_view(tab):
    app = answer(tab(PHONE).open("/lessons?lesson=gamma"), 3)
    app.page.locator(".st-key-show-me").evaluate("button => button.scrollIntoView()")
    assert app.plot("gamma-plot").bounding_box()["y"] < 0
    app.click("Show me").page.wait_for_function(
        """() => {
            const {top, bottom} = document.querySelector('.plot').getBoundingClientRect();
            return top > 0 && bottom < innerHeight;
        }"""
    )
    assert "8. Scaling" in app.click("Next lesson").text
    app.page.wait_for_function("document.querySelector('h1').getBoundingClientRect().top > 0")


@pytest.mark.parametrize(
    "path",
    ["/lessons?lesson=kernel-trick", "/lessons?lesson=smo", "/solver?four=1&by_hand=1", "/kernels"],
)
def test_nothing_is_cut_off_at_any_width(app, path):
    app.open(path)
    for width in (390, 700, 900, 1024, 1920):
        app.page.set_viewport_size({"width": width, "height": 768})
        cut = app.settle().page.evaluate(
            """() => [...document.querySelectorAll('[data-testid=stMain] :is(button, .plot, p)')]
                .filter(each => each.checkVisibility() && !each.closest('.modebar'))
                .filter(each => each.getBoundingClientRect().right > innerWidth + 1
                    || each.tagName === 'BUTTON' && each.scrollWidth > each.clientWidth + 1)
                .map(each => each.ariaLabel || each.innerText)"""
        )
        assert cut == [], width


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
