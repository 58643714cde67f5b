import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from streamlit.testing.v1 import AppTest

from svm_playground.experiment import Experiment
from svm_playground.experiment.search.validation import validation
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, shaken
from svm_playground.figures.studies import three_losses
from svm_playground.lessons import course
from svm_playground.lessons.reading import EXTRA_FOLDER, controls_for
from svm_playground.paths import ENTRY
from svm_playground.settings import Setup, link
from svm_playground.settings.fields import Point
from svm_playground.ui.learn.lesson_screen import VOCABULARY
from svm_playground.ui.navigation import page_file
from tests.helpers import experiment

COURSE = course(VOCABULARY)
LESSONS = {lesson.name: lesson for lesson in COURSE.lessons}
MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def added(tmp_path, monkeypatch):
    """The course, after a lecturer has written one more file."""

    def add(text, name="07b-spirals.toml"):
        (tmp_path / name).write_text(text, "utf-8")
        monkeypatch.setenv(EXTRA_FOLDER, str(tmp_path))
        return course(VOCABULARY)

    return add


def test_every_lesson_file_is_read():
    assert COURSE.problems == ()


def test_links_and_slides_keep_their_lessons():
    assert list(LESSONS) == [
        *("street", "support-vectors", "soft-margin", "dual", "smo", "kernel-trick", "gamma"),
        *("scaling", "plateau", "tube", "several-classes", "imbalance", "when"),
        *("groups", "nu", "odd-rows"),
    ]


@pytest.mark.parametrize("name", LESSONS)
def test_the_solver_bears_out_each_claim(name):
    assert LESSONS[name].claims
    assert LESSONS[name].failures() == []


def test_the_manuals_example_takes_its_place_and_holds(added):
    lessons = added(EXAMPLE).lessons
    assert [lesson.name for lesson in lessons[6:9]] == ["gamma", "spirals", "scaling"]
    assert lessons[7].failures() == []


def test_a_false_claim_is_caught(added):
    (failure,) = added(EXAMPLE.replace('"rises"', '"falls"')).lessons[7].failures()
    assert "expected falls, but held_out is 0." in failure


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "', "title = ", "not valid TOML"),
        ("title =", "titel =", "Did you mean “title”?"),
        ("title =", "# title =", "“title” must be given"),
        ('["gamma"]', '["gama"]', "Did you mean “gamma”?"),
        ('["gamma"]', '"gamma"', "as a [list]"),
        ('"plot"', '"xyz"', "Use one of plot, editable"),
        ("C = 10", "C = -1", "C must be a number above 0"),
        ('data = "spirals"', 'data = "upload"', "built-in data sets"),
        ("right = 2", "right = 3", "counts them from 1"),
        ("show = {", 'show = { data = "iris",', "cannot change “data”"),
        ('says = "', 'says = "never ', "the lesson does not say"),
        ('"rises"', '"grows"', "“expect” must be"),
        ("at = [", "at = [3, ", "as a table"),
        ('["gamma"]', '["pair"]', "“pair” is not known in “controls”"),
        ('["gamma"]', '["anchor"]', "“anchor” is not known in “controls”"),
        ('["gamma"]', '["epsilon"]', "“epsilon” is not known in “controls”"),
        ('["gamma"]', '["split"]', "“split” is not known in “controls”"),
        ('"spirals"', '"wine"\nonly = ["prolin"]', "for “only”. Did you mean “proline”?"),
        ('"spirals"', '"wine"\nx = "flavonoids"', "Did you mean “flavanoids”?"),
        ('"spirals"', '"voices"\ntarget = "diagnose"', "Did you mean “diagnosis”?"),
        ('"spirals"', '"voices"\nsplit = "group:persn"', "Did you mean “person”?"),
        ('"spirals"', '"spirals"\ny = "height"', "“height” is not known as a column"),
        ("at = [{}", 'at = [{ data = "iris", only = ["petl"] }', "“petl” is not known"),
        ("C = 10", "v = 99", "version of a link"),
    ],
)
def test_a_malformed_lesson_is_left_out_with_its_cause(added, old, new, message):
    assert old in EXAMPLE
    found = added(EXAMPLE.replace(old, new, 1))
    assert len(found.lessons) == len(LESSONS)
    (problem,) = found.problems
    assert "07b-spirals.toml" in problem
    assert message in problem


def lesson_page(name):
    app = AppTest.from_file(str(ENTRY), default_timeout=60)
    app.query_params["lesson"] = name
    app.run().switch_page(str(page_file("lessons"))).run()
    assert not app.exception, app.exception[0].message
    assert not app.error, app.error[0].value
    return app


@pytest.mark.parametrize("data", ["moons", "sine", "voices"])
def test_every_control_that_a_file_may_name_is_drawn_and_no_question_is_needed(added, data):
    names = controls_for(Setup.of(data))
    found = added(f'title = "All"\ntext = "."\ncontrols = {names}\n[settings]\ndata = "{data}"')
    assert found.problems == ()
    labels = [button.label for button in lesson_page("spirals").button]
    assert "Start over" in labels
    assert "Show me" not in labels


def test_a_scene_can_be_copied_from_the_address_bar(added):
    scene = Setup.of("xor").changed(C=0.5, placed=(Point(3, 0.5, -1, 1),), removed=frozenset({7}))
    query = link.write(scene.changed(lesson="gamma", present=True))
    start = 'title = "Copied"\ntext = "."\n'
    as_table = "\n".join(f'{name} = "{text}"' for name, text in parse_qsl(query))
    for text in (f'address = "http://localhost:8501/?{query}"', f"[settings]\n{as_table}"):
        found = added(start + text)
        assert found.problems == ()
        assert found.lessons[7].setup == scene


def test_the_sigmoids_score_of_zero_is_explained_beside_it():
    lesson = LESSONS["kernel-trick"]
    (note,) = lesson.notes
    assert "gets every point wrong" in note.text
    assert note.applies(lesson.setup.changed(kernel="sigmoid"))
    assert not note.applies(lesson.setup)


def test_show_me_keeps_the_students_points_and_adds_its_own_once():
    lesson = LESSONS["several-classes"]
    own = Point(90, 1, 1, 0), Point(91, 2, 2, 1), Point(4, 0, 0, 1)
    shown = lesson.showing(lesson.setup.changed(placed=own))["placed"]
    assert sorted(p[1:] for p in shown) == sorted([(-0.3, -1.5, 2), *(p[1:] for p in own)])
    assert {point.id for point in shown} == {4, 90, 91, 92}
    assert set(lesson.showing(lesson.setup.changed(placed=shown))["placed"]) == set(shown)


def test_the_voices_collapse_for_scikit_learn_too():
    table = experiment("voices").table().frame
    X, y = table[["pitch", "words a minute"]], table["diagnosis"].to_numpy(str)
    model = make_pipeline(StandardScaler(), SVC(C=10, gamma=8))
    assert cross_val_score(model, X, y, cv=KFold(shuffle=True, random_state=0)).mean() > 0.97
    by_person = cross_val_score(model, X, y, groups=table["person"].to_numpy(str), cv=GroupKFold())
    assert by_person.mean() == pytest.approx(0.5, abs=0.12)
    assert experiment("voices").split().rule.text == "group:person"  # unasked


def test_two_lessons_cannot_share_a_name(added):
    assert "Rename the file" in added(EXAMPLE, "99-gamma.toml").problems[0]


def test_no_line_has_a_wider_street_than_libsvms():
    picture = Experiment(LESSONS["street"].setup.settings).picture()
    oracle = SVC(kernel="linear", C=1e6, tol=1e-9).fit(picture.xy, picture.split.train.data.y)
    best = Street.widest(picture)
    assert best.width == pytest.approx(2 / np.linalg.norm(oracle.coef_), rel=1e-4)
    assert Street.through(best.edge(0, 1)[::-1], picture).width == pytest.approx(best.width)
    lines = [*np.random.default_rng(0).normal(size=(300, 2, 2)), np.zeros((2, 2))]
    assert 0 < max(Street.through(handles, picture).width for handles in lines) < best.width
    assert np.linalg.norm(shaken(picture.xy, 0.7) - picture.xy, axis=2).max() <= 0.7


def test_the_loss_curves_are_scikit_learns():
    result = experiment().result()
    traces = three_losses(result.split, result.machines[0], None)["data"]
    curves = {trace["name"]: trace for trace in traces}
    for f in (-1.0, 0.5, 2.0):
        hinge, logistic = (np.interp(f, *map(curves[k].get, "xy")) for k in ("hinge", "logistic"))
        chance = 1 / (1 + np.exp(-f))
        assert hinge == pytest.approx(hinge_loss([1, -1], [f, -f]))
        assert logistic == pytest.approx(log_loss([1, 0], [chance, 1 - chance]) / np.log(2), 1e-3)


def test_folds_are_scaled_by_their_own_rows():
    settings = replace(LESSONS["scaling"].setup.settings, scaling="standard")
    whole = Experiment(settings).split()
    model, cuts = make_pipeline(StandardScaler(), SVC()), validation(whole, settings).folds
    wanted = cross_val_score(model, whole.train.data.X, whole.train.data.y, cv=cuts)
    assert studies.fold_scores(settings) == pytest.approx(wanted)
    honest, leaky = (next(studies.folds(whole, settings, leaky=k)) for k in (False, True))
    assert np.abs(honest.train.Z.mean(axis=0)).max() < 1e-12 < np.abs(leaky.train.Z.mean(0)).min()
