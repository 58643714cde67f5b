import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from svm_playground.tables import EXAMPLES, TOYS, make_dataset, make_preparer, propose


def default(key):
    toy = TOYS[key]
    return toy.generate(toy.size, toy.noise, 42)


def test_the_default_moons_and_parabola_are_the_textbook_ones():
    for ours, theirs in zip(
        default("moons"), make_moons(200, noise=0.15, random_state=42), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)
    random = np.random.RandomState(42)
    x = random.rand(100, 1) * 6 - 3
    y = 0.5 * x**2 + x + 2 + random.randn(100, 1) * 0.5
    np.testing.assert_array_equal(np.column_stack(default("parabola")), np.hstack([x, y]))


@pytest.mark.parametrize("key", TOYS)
def test_a_toy_is_seeded_and_has_every_class_at_any_size(key):
    toy = TOYS[key]
    usual_X, usual_y = default(key)
    for size in 5, 6, 7, 501:
        for noise in 0, toy.max_noise:
            X, y = toy.generate(size, noise, 1)
            assert (X.shape, y.shape) == ((size, usual_X.shape[1]), (size,))
            assert np.isfinite(X).all()
            assert toy.task == "regression" or set(y) == set(usual_y)
    np.testing.assert_array_equal(default(key)[0], usual_X)
    assert not np.array_equal(toy.generate(toy.size, toy.noise, 1)[0], usual_X)


@pytest.mark.parametrize("key", TOYS)
def test_a_toys_code_stands_alone_and_gives_the_same_points(key):
    scope = {}
    exec(TOYS[key].code(31, 0.2, 7), scope)
    np.testing.assert_equal((scope["X"], scope["y"]), TOYS[key].generate(31, 0.2, 7))


@pytest.mark.parametrize("key", ["xor", "circles", "spirals"])
def test_curved_toys_defeat_a_line_but_not_the_rbf_kernel(key):
    X, y = default(key)
    assert SVC(kernel="linear").fit(X, y).score(X, y) < 0.75
    assert SVC(C=100, gamma=2 / X.var()).fit(X, y).score(X, y) > 0.97


def test_separable_blobs_are_separable_at_any_noise():
    X, y = TOYS["separable"].generate(500, TOYS["separable"].max_noise, 3)
    assert SVC(kernel="linear", C=100).fit(X, y).score(X, y) == 1


def test_imbalanced_blobs_need_class_weights():
    X, y = default("imbalanced")
    plain, weighted = (SVC(kernel="linear", class_weight=w).fit(X, y) for w in (None, "balanced"))
    assert weighted.score(X[y == 1], y[y == 1]) > plain.score(X[y == 1], y[y == 1]) + 0.25


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_uses_every_column_and_exports_without_a_file(example, check_script):
    plan = propose(example.load())
    assert (plan.target, plan.task) == (example.target, example.task)
    assert len(plan.used) == len(plan.columns) - 1
    check_script(b"", example.load(), plan)


def test_tf_idf_tells_the_messages_apart():
    table = EXAMPLES["messages"].load()
    messages = make_dataset(table, propose(table))
    model = make_pipeline(make_preparer(messages, "standard"), SVC(kernel="linear"))
    assert len(messages.y) >= 120
    assert cross_val_score(model, messages.X, messages.y).mean() > 0.9
