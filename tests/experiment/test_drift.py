"""The drift verdict, in seeded trials with 50 new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from svm_playground.experiment.predict.drift import drift_of
from svm_playground.tables import Table, make_dataset, propose
from tests.helpers import experiment, uploaded

TRIALS = 100


def draws(data, n_old, n_new=50, trials=TRIALS):
    random = np.random.default_rng(0)
    for _ in range(trials):
        rows = random.permutation(len(data.y))
        yield data.take(rows[n_new : n_new + n_old]), data.take(rows[:n_new])


def named(old, new):
    return [change.feature for change in drift_of(old, new).drifted]


def dataset(**columns):
    frame = pd.DataFrame(columns)
    table = Table.from_frame(frame.assign(y=np.arange(len(frame)) % 2), "table")
    roles = {name: "number" for name in frame if frame[name].dtype.kind in "if"}
    return make_dataset(table, propose(table, "y", roles=roles))


def assert_rates(data, n_old):
    quiet = found = 0
    for k, (old, new) in enumerate(draws(data, n_old)):
        quiet += not named(old, new)
        feature, X = data.numeric[k % len(data.numeric)], pd.DataFrame(new.X, columns=data.features)
        moved = X.assign(
            **{feature: X[feature] + (-1) ** (k // 3) * np.nanstd(old.column(feature))}
        )
        found += feature in named(old, replace(new, X=moved if data.table else moved.to_numpy()))
    assert min(quiet, found) >= 0.97 * TRIALS


@pytest.mark.parametrize(("toy", "n_old"), [("moons", 200), ("parabola", 100)])
def test_toys_stay_quiet_until_a_feature_shifts(toy, n_old):
    assert_rates(experiment(toy, size=5000).source().data, n_old)


@pytest.mark.parametrize("name", ["titanic_train.csv", "auto-mpg.data"])
def test_real_tables_stay_quiet_until_a_feature_shifts(shared_data, name):
    assert_rates(uploaded(shared_data / name).source().data, 700)


def test_rare_skewed_and_gappy_features_stay_quiet_until_one_shifts():
    random, n = np.random.default_rng(0), 20_000
    data = dataset(
        rare=(random.random(n) < 0.004).astype(int),
        skewed=random.lognormal(0, 2.5, n),
        mostly_zero=random.exponential(size=n) * (random.random(n) < 0.03),
        gappy=np.where(random.random(n) < 0.3, np.nan, random.normal(size=n)),
        town=[f"town {k}" for k in random.zipf(1.5, n) % 150],
    )
    assert_rates(data, 2000)


def test_text_stays_quiet_until_its_subject_changes():
    data = experiment("messages").source().data
    assert sum(bool(named(old, new)) for old, new in draws(data, 90)) <= 3
    changed = replace(data, X=data.X + " invoice")
    (change,) = drift_of(data.take(range(90)), changed.take(range(90, 140))).drifted
    assert "“invoice”" in change.evidence


@pytest.mark.parametrize(
    ("before", "after", "evidence"),
    [
        (lambda r, n: r.normal(size=n), lambda r, n: 3 * r.normal(size=n), "x outside"),
        (lambda r, n: r.binomial(1, 0.1, n), lambda r, n: r.binomial(1, 0.5, n), "x = "),
        (lambda r, n: r.normal(size=n), lambda r, n: np.full(n, np.nan), "missing: 0% in training"),
        (lambda r, n: r.choice([*"ab"], n), lambda r, n: r.choice([*"abc"], n), "x = c: 0% in"),
        (lambda r, n: np.zeros(n), lambda r, n: np.ones(n), "100%"),
    ],
)
def test_other_changes_are_named_with_their_evidence(before, after, evidence):
    random = np.random.default_rng(0)
    x = np.concatenate([before(random, 300), after(random, 50)])
    data = dataset(steady=random.normal(size=350), x=x)
    (change,) = drift_of(data.take(range(300)), data.take(range(300, 350))).drifted
    assert change.feature == "x"
    assert evidence in change.evidence


def test_a_share_is_judged_by_fishers_test_times_the_number_of_tests():
    data = dataset(x=[*"a" * 80, *"b" * 20, *"a" * 20, *"b" * 30], steady=np.ones(150))
    change = drift_of(data.take(range(100)), data.take(range(100, 150))).changes[0]
    one_sided = stats.fisher_exact([[80, 20], [20, 30]], "greater").pvalue
    assert change.p == pytest.approx(one_sided * 2 * 2 * 2)  # sides, values, features


@pytest.mark.parametrize(("n_old", "n_new"), [(200, 19), (19, 200), (4, 1)])
def test_too_few_rows_are_said_to_be_too_few(n_old, n_new):
    ((old, new),) = draws(experiment(size=300).source().data, n_old, n_new, trials=1)
    drift = drift_of(old, replace(new, X=new.X + 100))
    assert not drift.drifted
    assert drift.verdict.startswith("Too few rows")


def test_wide_sparse_data_says_that_only_its_fullest_features_were_checked():
    lines = [f"{k % 2} {k + 2}:1 {k + 400}:1" for k in range(300)]
    data = uploaded("\n".join(lines)).source().data
    assert (
        "500 fullest of 699" in drift_of(data.take(range(250)), data.take(range(250, 300))).verdict
    )
    lines[250:] = [line.replace(" ", " 1:1 ", 1) for line in lines[250:]]
    data = uploaded("\n".join(lines)).source().data
    assert named(data.take(range(250)), data.take(range(250, 300))) == ["x1"]
