import subprocess
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn import svm as theirs
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import svm
from svm_playground import plot
from svm_playground.figures.plot import plot as app_plot
from svm_playground.figures.style import tint
from tests.experiment.test_pictures import winding
from tests.helpers import experiment

MOONS = datasets.make_moons(120, noise=0.25, random_state=0)
CANCER = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
WINE = datasets.load_wine(return_X_y=True)
DIABETES = datasets.load_diabetes(return_X_y=True, as_frame=True)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def places(figure):
    """Each drawn row's position in X, x and y, in order."""
    points = [t for t in figure.data if t.meta == "points"]
    rows = np.vstack([np.column_stack([t.customdata[:, 0], t.x, t.y]) for t in points])
    rows = rows[rows[:, 0].argsort()]
    return rows[:, 0].astype(int), rows[:, 1], rows[:, 2]


def outlined(figure):
    return [len(named(figure, f"{kind} support vector").x) for kind in ("free", "bound")]


@pytest.mark.parametrize("library", [svm, theirs])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("SVC", {"class_weight": "balanced"}),
        ("SVC", {"kernel": "linear"}),
        ("SVC", {"kernel": "sigmoid"}),
        ("NuSVC", {"nu": 0.1}),
        ("OneClassSVM", {"nu": 0.1}),
    ],
)
def test_rows_are_at_the_models_f_with_free_support_vectors_on_the_margin(library, kind, options):
    model = scaled(getattr(library, kind)(tol=1e-5, **options)).fit(*CANCER)
    figure = plot(model, *CANCER)
    assert isinstance(figure, go.Figure)
    np.testing.assert_allclose(places(figure)[1], model.decision_function(CANCER[0]), atol=1e-9)
    margin = float(kind != "OneClassSVM")
    np.testing.assert_allclose(abs(named(figure, "free support vector").x), margin, atol=1e-3)
    assert sum(outlined(figure)) == len(model[-1].support_)


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_it_is_the_apps_picture_for_scikit_learns_model_too(strategy):
    picture = experiment("wine", holdout=0, strategy=strategy).picture()
    data, model = picture.split.train.data, theirs.SVC(tol=1e-6)
    model = scaled(model if strategy == "ovo" else OneVsRestClassifier(model)).fit(data.X, data.y)
    pair = data.classes[:2] if strategy == "ovo" else data.classes[0]
    ours, apps = plot(model, data.X, data.y, pair=pair), go.Figure(app_plot(picture))
    np.testing.assert_allclose(np.abs(places(ours)), np.abs(places(apps)), atol=5e-3)
    assert outlined(ours) == pytest.approx(outlined(apps), abs=1)  # the app's tol is 1e-3


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(PolynomialFeatures(3), StandardScaler(), theirs.LinearSVC()),
        GridSearchCV(scaled(theirs.SVC()), {"svc__C": [1, 10]}, cv=2),
        theirs.SVC(kernel="linear"),
        svm.SVC(gamma=3),
    ],
)
@pytest.mark.parametrize("classes", [2, 4])
def test_two_features_are_painted_as_the_model_predicts(model, classes):
    X = pd.DataFrame(MOONS[0] + [5, 0], columns=["width", "depth"])
    y = np.array(list("abcd"))[MOONS[1] + (classes - 2) * (np.arange(120) % 3 == 0)]
    figure = plot(model.fit(X, y), X, y)
    assert figure.layout.xaxis.title.text == "width"
    spots = np.random.default_rng(0).uniform(X.min(), X.max(), (150, 2))
    labels = model.predict(pd.DataFrame(spots, columns=X.columns))
    regions = {trace.fillcolor: trace for trace in figure.data}
    own = [regions[tint(named(figure, label).marker.color, 0.24)] for label in labels]
    assert np.mean([bool(winding(r, *at)) for r, at in zip(own, spots, strict=True)]) > 0.97
    assert len(named(figure, "margins, f = ±1").x)


@pytest.mark.parametrize(
    "model", [svm.SVR(C=50, epsilon=20), svm.NuSVR(C=50), theirs.NuSVR(C=50), theirs.SVR(C=50)]
)
def test_a_regression_shows_its_tube(model):
    X, y = (part[:200] for part in DIABETES)
    figure = plot(scaled(model).fit(X, y), X, y)
    tube, free = named(figure, "ε-tube"), named(figure, "free support vector")
    np.testing.assert_allclose(abs(free.y - free.x), tube.y[0] - tube.x[0], atol=0.01)
    assert figure.layout.yaxis.title.text == "actual target"


@pytest.mark.parametrize(("columns", "kind"), [(["bmi"], "scatter"), (["bmi", "bp"], "surface")])
@pytest.mark.parametrize("model", [theirs.SVR(), theirs.LinearSVR()])
def test_a_regression_of_few_features_is_a_curve_or_a_surface(model, columns, kind):
    X, y = DIABETES[0][columns], DIABETES[1]
    assert named(plot(model.fit(X, y), X, y), "f(x)").type == kind


def test_support_vectors_are_found_among_other_rows_and_never_invented():
    X, y = MOONS
    model = scaled(theirs.SVC()).fit(X[:80], y[:80])
    assert outlined(plot(model, X[::-1], y[::-1])) == outlined(plot(model, X[:80], y[:80]))
    assert not any("support" in trace.name for trace in plot(model, X[80:], y[80:]).data)


def test_sample_weights_do_not_confuse_free_with_bound():
    weights = np.random.default_rng(0).uniform(0.2, 5, 120)
    model = theirs.SVC(tol=1e-6).fit(*MOONS, sample_weight=weights)
    bound = np.isclose(abs(model.dual_coef_[0]), weights[model.support_]).sum()
    assert outlined(plot(model, *MOONS)) == [len(model.support_) - bound, bound]


def test_text_categories_sparse_rows_and_custom_kernels_get_the_margin_view():
    words = ["win <b>cash</b> now", "cash prize", "see you soon", "lunch soon?", "win lunch"] * 4
    y = [True, True, False, False, False] * 4
    frame = pd.DataFrame({"kind": words, "n": range(20)}, pd.Index(range(100, 120), name="id"))
    encode = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    X = np.random.default_rng(0).normal(size=(20, 3))
    for model, rows in (
        (theirs.SVC(), sparse.csr_matrix(X)),
        (svm.SVC(kernel="linear"), sparse.csr_array(X)),
        (theirs.SVC(kernel="precomputed"), X @ X.T),
        (theirs.SVC(kernel=lambda a, b: a @ b.T), X),
        (make_pipeline(TfidfVectorizer(), theirs.SVC()), words),
        (make_pipeline(encode, svm.SVC()), frame),
    ):
        figure = plot(model.fit(rows, y), rows, y)
        np.testing.assert_allclose(places(figure)[1], model.decision_function(rows), atol=1e-9)
    assert named(figure, "True").hovertext[0].startswith("id: 100<br>kind: win &lt;b&gt;cash")


def test_a_pipeline_of_the_app_keeps_its_threshold():
    result = experiment("cancer", threshold=0.5).result()
    data = result.split.train.data
    assert named(plot(result.pipeline, data.X, data.y), "threshold").x[0] == pytest.approx(0.5)


def test_what_cannot_be_drawn_is_named():
    model = theirs.SVC().fit(*WINE)
    with pytest.raises(TypeError, match="this is a DecisionTreeClassifier"):
        plot(DecisionTreeClassifier().fit(*WINE), *WINE)
    with pytest.raises(NotFittedError):
        plot(scaled(theirs.SVC()), *WINE)
    for message, arguments, options in (
        ("one target for each", WINE[:1], {}),
        ("the model's classes are", (WINE[0], WINE[1] + 5), {}),
        ("expecting 13 features", (WINE[0][:, :2], WINE[1]), {}),
        ("two classes of", WINE, {"pair": (0, 7)}),
        ("No row is of class", (WINE[0][-5:], WINE[1][-5:]), {}),
    ):
        with pytest.raises(ValueError, match=message):
            plot(model, *arguments, **options)


def test_importing_is_instant_and_plotting_needs_no_streamlit():
    script = """
import sys, svm_playground
assert "numpy" not in sys.modules
from sklearn.svm import SVC
X, y = [[0, 0, 1], [1, 1, 0], [2, 0, 1]], [0, 1, 1]
svm_playground.plot(SVC(kernel="linear").fit(X, y), X, y).to_html()
assert "streamlit" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
