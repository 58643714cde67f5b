import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics.pairwise import rbf_kernel

from svm_playground.figures.captions import view_notes
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.straightening import straightening
from svm_playground.figures.style import style_of, tint
from tests.experiment.test_editing import drawn
from tests.experiment.test_pictures import colours_at
from tests.helpers import experiment, table_text, uploaded


def named(figure, name):
    return next(trace for trace in figure["data"] if trace["name"] == name)


def plotted(figure):
    """Every point's row number, x and y."""
    points = [t for t in figure["data"] if t.get("meta") == "points"]
    return np.vstack([np.column_stack([t["customdata"][:, 0], t["x"], t["y"]]) for t in points]).T


def same_but_for_sign(ours, theirs, atol=1e-5):
    np.testing.assert_allclose(ours * np.sign(ours @ theirs), theirs, atol=atol)


@pytest.mark.parametrize(
    ("data", "settings", "pair"),
    [
        *(("cancer", {"kernel": kernel}, 0) for kernel in ("linear", "poly", "rbf", "sigmoid")),
        ("cancer", {"model": "logistic"}, 0),
        ("cancer", {"model": "nu"}, 0),
        ("messages", {}, 0),
        ("messages", {"kernel": "linear"}, 0),
        ("wine", {}, 2),
        ("wine", {"strategy": "ovr"}, 1),
        ("wine", {"model": "logistic"}, 1),
    ],
)
def test_every_plotted_row_is_at_its_machines_f_on_the_colour_of_that_side(data, settings, pair):
    picture = experiment(data, **settings).picture()
    result, figure = picture.result, plot(picture, Overlay(pair))
    whole = result.split.source.data
    f = result.pipeline.decision_function(whole.X)
    if data == "wine" and not settings:
        f = result.model.machine_values(result.split.preparer.transform(whole.X))
    f = f.reshape(len(f), -1)[:, pair]
    ids, x, y = plotted(figure)
    np.testing.assert_allclose(x, f[ids.astype(int)], atol=1e-5)

    negative, positive = picture.margin_view(pair).sides
    wanted = np.isin(whole.y, [negative, positive]) | (negative is None)
    assert sorted(ids) == np.flatnonzero(wanted).tolist()
    colour = tint(style_of(result.split, positive).colour, 0.24)
    assert [colours_at(figure, *at) == [colour] for at in zip(x, y, strict=True)] == list(x > 0)
    if result.kind.has_kernel:
        np.testing.assert_allclose(abs(named(figure, "free support vector")["x"]), 1, atol=2e-3)


def test_the_height_is_the_first_principal_component_at_right_angles_to_w():
    picture = experiment("cancer", kernel="linear").picture()
    split, view, w = picture.split, picture.margin_view(), picture.result.model.coef_[0]
    rest = np.eye(len(w)) - np.outer(w, w) / (w @ w)
    pca = PCA(1).fit(split.train.Z @ rest)
    theirs = pca.transform(np.vstack([split.train.Z, split.test.Z]) @ rest)[:, 0]
    same_but_for_sign(np.append(view.train.xy[:, 1], view.test.xy[:, 1]), theirs)


def test_the_height_is_kernel_pca_of_what_w_leaves():
    picture = experiment("cancer").picture()
    split, view, model = picture.split, picture.margin_view(), picture.result.model
    K = rbf_kernel(np.vstack([split.train.Z, split.test.Z]), split.train.Z, model.gamma_)
    beta, n = model.dual_coef_[0], len(split.train)
    u = K[:, model.support_] @ beta
    u /= np.sqrt(u[model.support_] @ beta)
    rest = K - np.outer(u, u[:n])
    theirs = KernelPCA(1, kernel="precomputed").fit(rest[:n]).transform(rest)[:, 0]
    same_but_for_sign(np.append(view.train.xy[:, 1], view.test.xy[:, 1]), theirs)


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(2, 30),
    width=st.integers(1, 5),
    kernel=st.sampled_from(["linear", "poly", "rbf"]),
    C=st.sampled_from([1e-3, 1.0, 100.0]),
)
def test_no_two_rows_are_drawn_farther_apart_than_they_are(seed, rows, width, kernel, C):
    X = np.random.default_rng(seed).normal(size=(rows, width))
    text = table_text([*"abcde"[:width], "y"], [[*x, "pq"[k % 2]] for k, x in enumerate(X)])
    trial = uploaded(text, target="y", holdout=0, view="margin", kernel=kernel, C=C)
    picture = trial.picture()
    view, model, Z = picture.margin_view(), picture.result.model, picture.split.train.Z
    K = {"linear": Z @ Z.T, "poly": (model.gamma_ * Z @ Z.T + 1) ** 3}.get(kernel)
    K = rbf_kernel(Z, gamma=model.gamma_) if K is None else K
    xy = view.train.xy * [picture.result.machines[0].width / 2, bool(view.titles[1])]
    on_plot = np.nansum((xy[:, None] - xy) ** 2, axis=2)
    assert np.isfinite(view.train.xy).all()
    assert (on_plot <= (np.diag(K)[:, None] + np.diag(K) - 2 * K) * (1 + 1e-5) + 1e-9).all()


def test_one_feature_leaves_a_linear_model_no_second_direction():
    text = table_text("xy", [(k * 0.37 % 5, "ab"[k * 0.37 % 5 > 2]) for k in range(30)])
    line, curved = (
        uploaded(text, view="margin", kernel=kernel).picture() for kernel in ("linear", "rbf")
    )
    assert plot(line)["layout"]["yaxis"]["title"]["text"] == "(spread out to be seen)"
    assert len(np.unique(line.margin_view().train.xy[:, 1])) == 24
    assert curved.margin_view().titles[1] == "main remaining direction"


def test_without_a_w_the_rows_stand_in_one_line():
    xor = [(0.1, 0.3, 0), (1.1, 1.3, 0), (0.1, 1.3, 1), (1.1, 0.3, 1)]
    x, y = drawn(xor, kernel="linear", view="margin").picture().margin_view().train.xy.T
    assert np.ptp(x) == 0 < np.ptp(y)


def test_the_picture_never_turns_over_between_fits():
    trial = experiment("moons", view="margin", gamma=0.3)
    heights = [
        trial.changed(C=C).picture().margin_view().train.xy[:, 1]
        for C in np.geomspace(0.01, 1000, 25)
    ]
    assert min(np.diag(np.corrcoef(heights), 1)) > 0.5


@pytest.mark.parametrize(
    ("data", "settings", "view"),
    [
        ("moons", {}, "plane"),
        ("hill", {}, "plane"),
        ("moons", {"view": "margin"}, "margin"),
        ("iris", {}, "margin"),
        ("diabetes", {}, "margin"),
        ("wine", {"view": "components"}, "plane"),
        ("wine", {"x": "proline"}, "plane"),
        ("diabetes", {"curve": True}, "plane"),
    ],
)
def test_it_replaces_a_slice_unless_the_settings_name_one(data, settings, view):
    assert experiment(data, **settings).picture().view == view


def test_a_regression_has_its_free_support_vectors_on_the_edges_of_the_tube():
    picture = experiment("diabetes").picture()
    figure, whole = plot(picture, Overlay(slack=True)), picture.split.source.data
    epsilon = picture.result.model.epsilon
    ids, x, y = plotted(figure)
    np.testing.assert_allclose(x, picture.result.pipeline.predict(whole.X)[ids.astype(int)])
    np.testing.assert_array_equal(y, whole.y[ids.astype(int)])
    slack = {axis: named(figure, "slack")[axis][1::3] for axis in "xy"}
    for trace in (named(figure, "ε-tube"), named(figure, "free support vector"), slack):
        np.testing.assert_allclose(abs(trace["y"] - trace["x"]), epsilon, rtol=0.02)


def test_thousands_of_rows_keep_their_classes_in_sight(shared_data):
    picture = uploaded(shared_data / "Telco-Customer-Churn.csv").picture()
    hidden = np.setdiff1d(np.arange(len(picture.split.train)), picture.margin_view().train.rows)[0]
    figure = plot(picture, Overlay(selected=picture.split.train.data.rows[hidden], cells=True))
    assert "bound support vector" not in [trace["name"] for trace in figure["data"]]
    assert "Free and bound support vectors are too many to outline." in view_notes(picture)
    assert figure["data"][-1]["x"] == pytest.approx([picture.result.train.f[hidden, 0]])

    leavers = named(figure, "Yes")
    row = picture.split.source.data.table.frame.iloc[int(leavers["customdata"][7, 0])]
    assert f"customerID: {row['customerID']}<br>gender: {row['gender']}" in leavers["hovertext"][7]
    assert not any("hovertext" in trace for trace in plot(picture)["data"])


def test_a_rare_class_is_not_sampled_away_and_cells_stay_text():
    X = np.random.default_rng(0).normal(size=(6000, 3)).round(3)
    rows = [(f"<b>{k}%{{x}}", *x, "rare" if k < 12 else "usual") for k, x in enumerate(X)]
    trial = uploaded(table_text(["id", *"abc", "y"], rows), holdout=0, kernel="linear")
    rare = named(plot(trial.picture(), Overlay(cells=True)), "rare")
    assert len(rare["x"]) == 12
    assert "id: &lt;b&gt;0&#37;{x}" in rare["hovertext"][0]


@pytest.mark.parametrize("view", ["margin", "features"])
def test_the_painted_sides_follow_the_threshold(view):
    picture = experiment("overlapping", view=view, threshold=0.7).picture()
    figure, result = plot(picture), picture.result
    _, x, y = plotted(figure)[:, np.argsort(plotted(figure)[0])]
    colour = tint(style_of(result.split, "1").colour, 0.24)
    painted = np.array([colours_at(figure, *at) == [colour] for at in zip(x, y, strict=True)])
    assert np.mean(painted == (result.train.f[:, 0] > 0.7)) > 0.99
    assert np.mean(painted == (result.train.f[:, 0] > 0)) < 0.99


@pytest.mark.parametrize("data", ["moons", "wine"])
def test_odd_rows_are_drawn_as_odd_on_the_odd_side(data):
    picture = experiment(data, task="outliers", view="margin").picture()
    figure, result = plot(picture, Overlay(slack=True)), picture.result
    odd, usual = named(figure, "odd"), named(figure, "usual")
    assert odd["x"].max() < 0 <= usual["x"].min()
    assert set(odd["customdata"][:, 0]) == set(np.flatnonzero(result.train.predicted == "odd"))
    assert "margins, f = ±1" not in [trace["name"] for trace in figure["data"]]


def test_the_tube_is_as_wide_as_nu_makes_it():
    figure = plot(experiment("diabetes", model="nu").picture())
    tube, free = named(figure, "ε-tube"), named(figure, "free support vector")
    np.testing.assert_allclose(abs(free["y"] - free["x"]), tube["y"][0] - tube["x"][0], rtol=0.02)


@pytest.mark.parametrize("rows_a_day", [1, 3])
def test_a_split_by_time_is_drawn_over_time(rows_a_day):
    days = np.repeat(np.datetime64("2024-01-01") + np.arange(100), rows_a_day)
    X = np.random.default_rng(0).normal(size=(len(days), 3)).round(3)
    text = table_text(["day", *"abc", "y"], zip(days, *X.T, X.sum(axis=1), strict=True))
    trial = uploaded(text, target="y", split="time:day")
    picture, suffix = trial.picture(), ", mean by period" if rows_a_day > 1 else ""
    figure, result = plot(picture, Overlay(slack=True)), picture.result
    predicted = np.append(result.train.predicted, result.test.predicted)
    drawn_line = named(figure, f"predicted{suffix}")
    assert [x[:10] for x in drawn_line["x"]] == np.unique(days).astype(str).tolist()
    np.testing.assert_allclose(drawn_line["y"], predicted.reshape(100, -1).mean(axis=1))
    assert figure["layout"]["shapes"][0]["x0"].startswith("2024-03-21")
    assert trial.changed(view="margin").picture().margin_view().titles[0] == "predicted y"


@pytest.mark.parametrize("data", ["moons", "circles", "three_blobs"])
def test_the_animation_starts_on_the_plane_and_ends_with_a_straight_boundary(data):
    picture = experiment(data).picture()
    first, *_, last = ({"data": frame["data"]} for frame in straightening(picture)["frames"])
    own = picture.split.train.data.y == "1"
    start, end = named(first, "class 1"), named(last, "class 1")
    assert np.corrcoef(start["x"], picture.xy[own, 0])[0, 1] == pytest.approx(1)
    assert np.corrcoef(end["x"], picture.result.train.f[own, 0])[0, 1] == pytest.approx(1)
    assert (
        np.nanstd(named(last, "boundary")["x"]) < 0.003 < np.nanstd(named(first, "boundary")["x"])
    )
