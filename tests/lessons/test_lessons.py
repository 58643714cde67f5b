import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svm_playground.experiment import Experiment
from svm_playground.experiment.search.validation import validation
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, shaken
from svm_playground.figures.studies import three_losses
from svm_playground.lessons import course
from svm_playground.lessons.reading import EXTRA_FOLDER
from svm_playground.ui.learn.lesson_screen import VOCABULARY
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
    assert len(LESSONS) >= 13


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
    ],
)
def test_a_malformed_lesson_is_left_out_with_its_cause(added, old, new, message):
    assert old in EXAMPLE
    found = added(EXAMPLE.replace(old, new, 1))
    assert len(found.lessons) == len(LESSONS)
    (problem,) = found.problems
    assert "07b-spirals.toml" in problem
    assert message in problem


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
