import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from svm_playground.experiment import Experiment
from svm_playground.experiment.split import dense
from svm_playground.experiment.teaching.lifting import CLASSICS, rise
from svm_playground.experiment.teaching.similarity import similarity
from tests.helpers import experiment, table_text, uploaded

ONE_FEATURE = table_text("ab", [(k / 3, "xy"[k > 6]) for k in range(14)])


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_is_separated_by_its_own_lift_and_not_on_the_flat(name):
    flat, *_, top = rise(Experiment(CLASSICS[name].settings), CLASSICS[name].page.lift_by)
    assert flat.result.train.score <= 0.75
    assert top.result.train.score == 1
    train = top.result.split.train
    oracle = SVC(kernel="linear", C=10, tol=1e-9).fit(train.Z, train.data.y)
    assert len(top.sheet) >= 3
    assert oracle.decision_function(top.sheet) == pytest.approx(0, abs=1e-2)
    drawn = top.picture.mesh.at(top.picture.xy)[:, 0]
    assert drawn == pytest.approx(oracle.decision_function(train.Z), abs=0.02)


def test_the_wrong_lift_does_not_help():
    assert rise(Experiment(CLASSICS["xor"].settings), "radius")[-1].result.train.score < 0.8


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (experiment("parabola"), "is a number"),
        (uploaded(ONE_FEATURE), "two features"),
        (experiment(removed=frozenset(range(200))), "two classes"),
    ],
)
def test_data_that_cannot_be_lifted_says_why(scene, cause):
    with pytest.raises(ValueError, match=cause):
        rise(scene, "product")


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("data", ["moons", "wine", "messages", "parabola"])
def test_the_matrix_and_the_field_are_scikit_learns_kernel(data, kernel):
    found = similarity(experiment(data, gamma=0.3), kernel)
    Z, plane = dense(found.picture.split.train.Z), found.picture.plane
    options = {"metric": kernel, "filter_params": True, "gamma": 0.3, "degree": 3, "coef0": 1}
    assert found.matrix == pytest.approx(pairwise_kernels(Z[found.rows], **options), abs=1e-9)
    step = np.array([found.field.xs[7], found.field.ys[60]]) - found.picture.xy[found.anchor]
    place = Z[found.anchor] + step @ plane.axes
    wanted = pairwise_kernels(Z[[found.anchor]], place[None], **options)[0, 0]
    assert found.field.f[60, 7, 0] == pytest.approx(wanted)
    if data != "parabola":
        assert list(found.labels) == sorted(found.labels)


def test_only_a_kernel_that_is_no_inner_product_has_a_negative_eigenvalue():
    scene = experiment(gamma=2.0, coef0=0.0)
    assert all(similarity(scene, k).lowest_eigenvalue >= 0 for k in ("linear", "poly", "rbf"))
    assert similarity(scene, "sigmoid").lowest_eigenvalue < -0.1


@given(st.integers(1, 10), st.floats(0.01, 5), st.sampled_from([0, 0.5, 3]), st.integers(0, 199))
def test_the_polynomial_kernel_is_a_dot_product_of_its_features(degree, gamma, coef0, anchor):
    found = similarity(experiment(degree=degree, gamma=gamma, coef0=coef0), "poly", anchor)
    both = found.expansion
    noise = 1e-12 * math.fsum(abs(term.product) for term in both.terms)
    assert both.kernel_value == pytest.approx((gamma * both.first @ both.second + coef0) ** degree)
    assert both.dot_product == pytest.approx(both.kernel_value, abs=noise)
    assert len(both.terms) == found.feature_count


def test_one_feature_expands_and_a_negative_offset_does_not():
    both = similarity(uploaded(ONE_FEATURE), "poly").expansion
    assert (len(both.terms), both.dot_product) == (4, pytest.approx(both.kernel_value))
    with pytest.raises(ValueError, match="Raise r"):
        _ = similarity(experiment(coef0=-1.0), "poly").expansion
