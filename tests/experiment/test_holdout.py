"""No group, copy or later row crosses a split, and the default finds the honest one unasked."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svm_playground.experiment import context
from svm_playground.experiment.export.script import script_of
from svm_playground.experiment.holdout import rule as rules
from svm_playground.experiment.holdout.structure import entity_of
from svm_playground.experiment.probabilities import calibrate
from svm_playground.tables import DataError
from tests.cli.conftest import command  # noqa: F401
from tests.helpers import experiment, uploaded

RANDOM = np.random.default_rng


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def copies(only_one_class=False):
    frame = pd.DataFrame(RANDOM(0).random((100, 20))).add_prefix("x").assign(label=["a", "b"] * 50)
    times = np.where(frame.label == "a", 4, 1 if only_one_class else 4)
    return frame.loc[frame.index.repeat(times)].sample(frac=1, random_state=0).to_csv(index=False)


def walks(order="oldest first", n=600):
    steps = RANDOM(1).normal(size=(n, 6)).cumsum(axis=0).round(3)
    frame = pd.DataFrame(steps, columns=[*"abcde", "y"])
    frame.insert(0, "day", pd.date_range("2020-01-01", periods=n))
    if order == "shop by shop":
        frame["day"] = np.tile(frame["day"][: n // 6], 6)
        frame.insert(0, "shop", np.repeat(list("ABCDEF"), n // 6))
    return (frame[::-1] if order == "newest first" else frame).to_csv(index=False)


def alike_by_chance():
    a, b, c = RANDOM(0).integers(0, 2, (3, 500))
    words = np.array(["no", "yes"])
    return csv(a=words[a], b=words[b], c=words[c], label=words[a ^ (b & c)])


def birthdays():
    born = pd.Timestamp("1950-01-01") + pd.to_timedelta(RANDOM(0).integers(0, 20_000, 400), "D")
    return csv(when=born, noise=RANDOM(1).random(400), label=np.where(born.year < 1975, "a", "b"))


def people(name="patient_id", ids=None, n=40, rows=10, **more):
    """Each person's rows lie close together, and the label is the person's own, at random."""
    random, person = RANDOM(2), np.repeat(np.arange(n), rows)
    X = random.normal(size=(n, 6))[person] + random.normal(scale=0.1, size=(n * rows, 6))
    columns = {name: person + 1 if ids is None else np.asarray(ids)[person]}
    columns |= {f"x{j}": X[:, j].round(3) for j in range(6)}
    return csv(**columns, **({"label": random.permutation(["ill", "well"] * n)[person]} | more))


def parkinsons(folder):
    frame = pd.read_csv(folder / "parkinsons_updrs.data", sep="\t").drop(columns="motor_UPDRS")
    return frame.assign(total_UPDRS=frame.pop("total_UPDRS")).to_csv(index=False)


def heart(folder):
    return zipfile.ZipFile(folder / "heart.csv.zip").read("heart.csv").decode()


CASES = {
    "copies": (lambda _: copies(), "random", 0.25, 0.72),
    "copies of one class": (lambda _: copies(True), "random", 0.4, 0.85),  # 0.8 are of that class
    "heart": (heart, "random", 0.7, 0.9),
    "parkinsons": (parkinsons, "group:subject#", -3, 0.1),
    "walks": (lambda _: walks(), "time:day", -1000, 0.1),
    "alike by chance": (lambda _: alike_by_chance(), "random", 1, 1),
    "birthdays": (lambda _: birthdays(), "random", 0.93, 1),
}


@pytest.mark.parametrize("case", CASES)
def test_the_default_score_is_honest_in_app_command_and_script(case, more_data, tmp_path, command):  # noqa: F811
    make, split, low, high = CASES[case]
    (path := tmp_path / "rows.csv").write_text(make(more_data))
    result = uploaded(path).result()
    assert result.split.rule.text == split
    assert low <= result.test.score <= high

    printed = command("fit --json", path).json
    kind, _, column = split.partition(":")
    assert printed["split"] == {"kind": kind, "column": column or None}
    assert printed["test_score"] == pytest.approx(result.test.score)

    exec(script_of(result, [str(path)]), names := {})
    assert list(names["test"]) == list(result.split.test.data.rows)
    score = names["model"].score(names["X_test"], names["y_test"])
    assert score == pytest.approx(result.test.score, abs=0.01)


def test_copies_do_not_flatter_a_flexible_model(more_data):
    assert uploaded(heart(more_data), C=100.0, gamma=0.1).result().test.score < 0.9


def test_copies_are_kept_and_found_behind_a_row_number():
    frame = pd.read_csv(pd.io.common.StringIO(copies()))
    split = uploaded(frame.rename_axis("id").to_csv()).split()
    assert (split.rule.kind, split.rule.copies) == ("random", 300)
    assert len(split.train) + len(split.test) == 400


def test_a_series_alone_is_learnt_from_its_calendar_or_else_its_time():
    hours = pd.date_range("2024", periods=240, freq="h")
    hourly = uploaded(csv(when=hours, y=np.sin(hours.hour / 4))).result()
    assert hourly.split.train.data.features == ("when (hour)",)
    assert hourly.test.score > 0.9
    yearly = uploaded(csv(year=range(1950, 2000), y=RANDOM(0).random(50))).split()
    assert (yearly.rule.text, yearly.train.data.features) == ("time:year", ("year",))


def test_a_date_that_is_no_clock_stays_a_feature():
    assert "when" in uploaded(birthdays()).split().train.data.numeric


@pytest.mark.parametrize("order", ["oldest first", "newest first", "shop by shop"])
def test_the_latest_rows_are_held_out_in_any_order(order):
    split = uploaded(walks(order)).split()
    train, test = (split.rule.values(part.data) for part in (split.train, split.test))
    assert train.max() < test.min()
    assert len(test) == 120
    assert "day" not in split.train.data.features
    assert "day (weekday)" in split.train.data.features


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (people("PatientID", label=RANDOM(0).choice(["a", "b"], 400)), "group:PatientID"),
        (people("tag", [f"t{k}" for k in range(40)]), "group:tag"),  # the target is constant
        (people("plot", RANDOM(0).permutation(40)), "group:plot"),
        (
            people(
                "site",
                [f"s{k}" for k in range(40)],
                label=RANDOM(0).choice(["a", "b"], 400),
                soil=np.repeat(RANDOM(1).choice(["clay", "sand"], 40), 10),
                height=np.repeat(RANDOM(2).random(40), 10),
            ),
            "group:site",
        ),
        (people("ID", label=RANDOM(0).choice(["a", "b"], 400)), "group:ID"),
        (people("postcode", [f"N{k}" for k in range(40)]), "random"),
        (people("tag", [f"t{k}" for k in range(40)], label=["a", "b"] * 200), "random"),
        (people("patient", n=12), "random"),
        (people("years", label=np.repeat(["young", "old"], 200)), "random"),  # an amount decides it
        (people("customer_age", label=np.repeat(["young", "old"], 200)), "random"),
    ],
    ids=range(10),
)
def test_only_a_column_that_says_whose_row_it_is_is_imposed(content, wanted):
    split = uploaded(content, target="label").split()
    assert split.rule.text == wanted
    name = content.partition(",")[0]
    assert wanted == "random" or name not in split.train.data.features


def test_tickets_are_offered_and_not_imposed(shared_data):
    titanic = uploaded(shared_data / "titanic_train.csv")
    assert titanic.split().rule.kind == "random"
    assert "Ticket" in titanic.structure().hint


def test_entities_are_known_by_their_names():
    names = ["subject#", "CustomerID", "user_name", "hashed_patient_id", "customers", "user rating"]
    assert list(map(entity_of, names)) == ["subjects", "customers", "users", "patients", None, None]


@pytest.mark.parametrize("harder", ["group", "time"])
def test_with_groups_and_dates_the_harder_split_comes_first(harder):
    random, (person, day) = RANDOM(0), np.divmod(np.arange(30 * 30), 30)
    key = person if harder == "group" else day
    places, levels = random.normal(size=(30, 3)), random.normal(size=30)
    X = places[key] + random.normal(scale=0.05, size=(900, 3))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    y = levels[key] + random.normal(scale=0.05, size=900)
    content = csv(patient=person, visit=dates, a=X[:, 0], b=X[:, 1], c=X[:, 2], y=y)
    assert uploaded(content).split().rule.kind == harder


@given(
    st.sampled_from(["group:key", "time:key", "random"]),
    st.integers(2, 30),
    st.integers(0, 4),
    st.sampled_from([0.1, 0.2, 0.5]),
    st.integers(0, 1000),
)
def test_nothing_crosses_a_split_or_a_fold(asked, n_keys, n_classes, share, seed):
    random = RANDOM(seed)
    y = random.integers(0, n_classes + 1, 60) if n_classes else random.random(60)
    frame = pd.DataFrame({"key": random.integers(0, n_keys, 60), "x": random.random(60), "y": y})
    frame = frame.iloc[random.integers(0, 60, 150)].reset_index(drop=True)
    task = "classification" if n_classes else "regression"
    content = frame.to_csv(index=False)
    split = uploaded(content, target="y", task=task, split=asked, holdout=share, seed=seed).split()
    assert split.rule.text == asked
    assert sorted([*split.train.data.rows, *split.test.data.rows]) == list(range(150))

    cuts = [(split.train.data.rows, split.test.data.rows)]
    for data in (split.train.data, rules.sample(split.train.data, len(split.train) // 2, seed)):
        cuts += [(data.rows[a], data.rows[b]) for a, b in split.rule.folds(data, 4, seed)]
    for train, test in cuts:
        known, new = frame.iloc[train], frame.iloc[test]
        assert not set(known.x) & set(new.x)
        assert asked == "random" or not set(known.key) & set(new.key)
        assert asked != "time:key" or known.key.max() < new.key.min()


def doubts(trial):
    return " ".join(doubt.text for doubt in context.doubts_of(trial.split()))


@pytest.mark.parametrize(
    ("key", "asked", "used", "message"),
    [
        ([1] * 40, "group:key", "random", "only one value"),
        ([1] * 20 + [2] * 20, "group:key", "random", "leaves one class"),
        ([1, 2, 3, 4] * 10, "group:key", "group:key", "only 1 held-out value"),
        ([1] * 20 + [2] * 10 + [3] * 10, "group:key", "group:key", "No held-out row is of class"),
        ([1] * 10 + [2] * 10 + [3] * 20, "time:key", "group:key", "Every cut"),
    ],
)
def test_an_impossible_split_gives_way_to_the_nearest(key, asked, used, message):
    content = csv(key=key, x=RANDOM(0).random(40), y=["a"] * 20 + ["b"] * 20)
    trial = uploaded(content, target="y", split=asked)
    assert trial.result().split.rule.text == used
    assert message in doubts(trial)


def test_a_cut_in_time_moves_to_take_in_a_class():
    y = ["a", "b"] * 35 + ["a"] * 30
    split = uploaded(csv(t=range(100), x=RANDOM(0).random(100), y=y), split="time:t").split()
    assert (len(split.test), set(split.test.data.y)) == (31, {"a", "b"})


def test_text_that_starts_with_the_year_has_an_order():
    months = [f"2024-M{k}" for k in range(1, 11)] * 6
    content = csv(
        month=months, word=["x", "y"] * 30, x=RANDOM(0).random(60), y=RANDOM(1).random(60)
    )
    split = uploaded(content, split="time:month").split()
    assert set(split.rule.values(split.test.data)) == {"2024-M9", "2024-M10"}
    with pytest.raises(DataError, match="no order"):
        uploaded(content, split="time:word").split()
    with pytest.raises(DataError, match="no column “nope” to split by"):
        uploaded(content, split="group:nope").split()


def test_calibration_learns_that_new_people_cannot_be_told():
    def confidence(split):
        result = uploaded(
            people(n=60), split=split, C=10.0, roles=(("patient_id", "drop"),)
        ).result()
        return calibrate(result).predict_proba(result.split.test.data.X).max(axis=1).mean()

    assert confidence("auto") < 0.7 < 0.9 < confidence("random")


def test_calibration_works_in_time():
    x = RANDOM(0).normal(size=300)
    y = np.digitize(x + RANDOM(1).normal(scale=0.3, size=300), [-0.5, 0.5])
    result = uploaded(csv(day=pd.date_range("2020", periods=300), x=x, label=y)).result()
    chances = calibrate(result).predict_proba(result.split.test.data.X)
    assert result.split.rule.kind == "time"
    assert np.mean(chances.argmax(axis=1).astype(str) == result.test.y) > 0.7


def test_a_refit_on_all_rows_sees_the_newest():
    assert len(uploaded(walks()).on_all_rows().result().split.train) == 600


@pytest.mark.parametrize("data", ["moons", "iris", "messages", "diabetes"])
def test_built_in_data_is_split_plainly_at_random(data):
    assert experiment(data, holdout=0.2).split().rule.is_plain_random
