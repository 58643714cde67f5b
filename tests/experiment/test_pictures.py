import numpy as np
import pandas as pd
import pytest

from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import FADE, tint
from tests.experiment.test_editing import drawn
from tests.helpers import experiment, table_text, uploaded


def winding(trace, x, y):
    """How many times a filled trace's outlines wind round a place: 0 where it is not painted."""
    turns = np.diff(np.arctan2(trace["y"] - y, trace["x"] - x))
    return round(np.nansum((turns + np.pi) % (2 * np.pi) - np.pi) / (2 * np.pi))


def colours_at(figure, x, y):
    fills = [t for t in figure["data"] if t.get("fillcolor", "").startswith("rgba")]
    return [t["fillcolor"] for t in fills if t["fillcolor"] != FADE and winding(t, x, y)]


@pytest.mark.parametrize(
    ("data", "strategy"), [("circles", "ovo"), ("three_blobs", "ovo"), ("three_blobs", "ovr")]
)
def test_a_place_is_painted_as_the_class_predicted_there(data, strategy):
    picture = experiment(data, strategy=strategy).picture()
    figure = plot(picture)
    colour = {t["name"]: t["marker"]["color"] for t in figure["data"] if t.get("meta")}
    places = np.random.default_rng(0).uniform(*np.transpose(picture.plane.extent), (300, 2))
    predicted = picture.result.pipeline.predict(places)
    right = [
        colours_at(figure, *place) == [tint(colour[f"class {label}"], 0.24)]
        for place, label in zip(places, predicted, strict=True)
    ]
    assert np.mean(right) > 0.99


def test_regions_keep_their_colours_when_a_class_is_never_predicted():
    random = np.random.default_rng(1)
    centres = [(2, 0)] * 2 + [(5, 0)] * 30 + [(19, 6)] * 30
    rows = [(*random.normal([x, 0]), label) for label, x in centres]
    picture = uploaded(table_text("uvy", rows), target="y", C=0.1, holdout=0).picture()
    figure = plot(picture)
    assert set(picture.result.train.predicted) == {"5", "19"}
    colour = {t["name"]: t["marker"]["color"] for t in figure["data"] if t.get("meta")}
    assert colours_at(figure, 0, 0) == [tint(colour["class 5"], 0.24)]
    assert colours_at(figure, 6, 0) == [tint(colour["class 19"], 0.24)]


@pytest.mark.parametrize("C", [0.01, 1.0, 1e4])
def test_no_contour_is_drawn_out_of_rounding_noise(C):
    xor = [(0.1, 0.3, 0), (1.1, 1.3, 0), (0.1, 1.3, 1), (1.1, 0.3, 1)]
    picture = drawn(xor, kernel="linear", C=C).picture()
    assert picture.result.machines[0].is_flat
    assert picture.result.train.score == 0.5
    contours = [t for t in plot(picture)["data"] if t["mode"] == "lines" and t["name"]]
    assert [len(trace["x"]) for trace in contours] == [0, 0]


def test_a_tiny_C_still_has_a_boundary():
    assert not experiment(kernel="linear", C=1e-7).result().machines[0].is_flat


def test_a_tube_wider_than_the_data_still_draws():
    picture = drawn([(0, 1, 0), (1, 2, 0), (2, 4, 0)], "parabola", epsilon=5.0).picture()
    curve = next(t for t in plot(picture, Overlay(slack=True))["data"] if t["name"] == "f(x)")
    np.testing.assert_allclose(curve["y"], 2.5)


def test_a_slice_shows_the_real_model_at_the_held_values(shared_data):
    held = (("body_mass_g", "5000"), ("island", "Dream"))
    axes = {"x": "bill_length_mm", "y": "bill_depth_mm", "view": "features"}
    picture = uploaded(shared_data / "penguins.csv", held=held, **axes).picture()
    mesh, X = picture.mesh, picture.split.train.data.X
    row = {name: X[name].median() if X[name].dtype == float else X[name].mode()[0] for name in X}
    row |= {"bill_length_mm": mesh.xs[90], "bill_depth_mm": mesh.ys[30]}
    Z = picture.split.preparer.transform(
        pd.DataFrame([row | {"body_mass_g": 5000, "island": "Dream"}])
    )
    np.testing.assert_allclose(mesh.f[30, 90], picture.result.model.machine_values(Z)[0], atol=1e-4)
    known = X["bill_length_mm"].notna()
    np.testing.assert_allclose(picture.xy[known, 0], X["bill_length_mm"][known])
    assert picture.plane.is_slice


@pytest.mark.parametrize("view", ["features", "components"])
def test_agreement_is_the_share_that_the_slice_gets_as_the_model_does(view):
    picture = experiment("wine", view=view).picture()
    on_plane = picture.plane.origin + picture.xy @ picture.plane.axes
    same = picture.result.model.predict(on_plane) == picture.result.train.predicted
    assert picture.agreement == pytest.approx(same.mean(), abs=0.015)


@pytest.mark.parametrize(
    ("name", "only"),
    [("penguins.csv", ("body_mass_g", "bill_depth_mm")), ("heart_scale", ("x5", "x1"))],
)
def test_fitting_on_two_features_shows_the_whole_model(shared_data, name, only):
    picture = uploaded(shared_data / name, only=only).picture()
    assert (picture.plane.titles, picture.plane.is_slice) == (only, False)
    assert picture.agreement > 0.98


def test_timestamps_keep_their_place_on_the_axis():
    rows = [(1.7e9 + k * 0.5, k * 0.37 % 1, "ab"[k // 5 % 2]) for k in range(20)]
    picture = uploaded(table_text("tvy", rows), target="y", holdout=0).picture()
    np.testing.assert_allclose(picture.xy[:, 0] - 1.7e9, np.arange(20) / 2, atol=1e-3)
