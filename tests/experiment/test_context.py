import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mean_absolute_error, roc_auc_score

from svm_playground.experiment import context
from svm_playground.experiment.advice import advise
from svm_playground.experiment.context import intervals
from svm_playground.experiment.context.rivals import own_answers
from tests.experiment.test_holdout import RANDOM, csv, doubts, parkinsons, people
from tests.helpers import experiment, uploaded


def test_independent_rows_get_wilsons_interval():
    is_right = np.arange(61) < 56
    wanted = stats.binomtest(56, 61).proportion_ci(method="wilson")
    found = intervals._wilson_interval(is_right.astype(float), np.arange(61))
    assert found == pytest.approx(wanted, abs=0.005)
    assert intervals._wilson_interval(np.ones(30), np.arange(30))[0] < 0.9


def test_intervals_cover_the_truth_when_errors_come_by_group():
    random, blocks, covered = RANDOM(0), np.repeat(np.arange(12), 30), np.zeros(2)
    for _ in range(400):
        is_right = random.random(360) < random.beta(4, 1, 12)[blocks]
        low, high = intervals._wilson_interval(is_right.astype(float), blocks)
        y, error = (random.normal(size=12)[blocks] + random.normal(size=360) for _ in range(2))
        worst, best = intervals._r_squared_interval(y, y + error / 2, blocks)
        covered += [low <= 0.8 <= high, worst <= 0.75 <= best]
    assert (covered / 400 > 0.92).all()
    assert (covered / 400 < 0.99).all()


def test_the_interval_counts_people_and_not_rows():
    result = uploaded(people(rows=30)).result()
    low, high = context.interval_of(result)
    assert low < result.test.score < high
    assert high - low > 0.35  # 240 independent rows would give 0.13


def test_one_sentence_gives_both_figures(more_data):
    trial = uploaded(parkinsons(more_data))
    result = trial.result()
    sentence = context.split_sentence(result, context.random_split_score(trial))
    assert sentence.endswith("R² is −0.171 on new subjects; 0.689 on new rows of known ones.")
    assert context.mean_error(result) == mean_absolute_error(result.test.y, result.test.predicted)


def test_telco_is_told_of_its_rival_and_its_missed_leavers(shared_data):
    result = uploaded(shared_data / "Telco-Customer-Churn.csv").result()
    train, test = result.split.train, result.split.test
    logistic, trees = rivals = context.rivals_of(result.split, False)
    oracle = LogisticRegression(max_iter=300).fit(train.Z, train.data.y).decision_function(test.Z)
    assert logistic.auc == pytest.approx(roc_auc_score(test.data.y, oracle))
    assert own_answers(result).auc == pytest.approx(roc_auc_score(test.data.y, result.test.f))
    assert trees.title == "boosted trees"
    assert context.rivals_sentence(result, rivals).startswith("Logistic regression does clearly")
    recall = context.rare_recall(result)
    assert recall.label == "Yes"
    assert 0.44 < recall.found / recall.of < 0.52
    assert [item.fix.changes for item in advise(result)] == [{"balanced": True}]


def test_no_rival_wins_by_chance_and_sparse_data_gets_no_trees():
    result = experiment("cancer").result()
    assert not context.rivals_sentence(result, context.rivals_of(result.split, False))
    text = experiment("messages").split()
    assert [rival.title for rival in context.rivals_of(text, False)] == ["logistic regression"]


X = RANDOM(0).normal(size=100).round(3)
LABELS = np.where(X > 0, "a", "b")
NOISE = RANDOM(1).normal(size=100).round(3)


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        (csv(x=X, noise=NOISE, label=LABELS), "“x” gives the target away"),
        (csv(x=np.where(X > 1, -200, NOISE), label=LABELS), "-200 lies far"),
        (csv(n=range(1, 101), label=LABELS), "is the row number"),
    ],
    ids=range(3),
)
def test_doubts(content, doubt):
    assert doubt in doubts(uploaded(content))


def test_a_guessed_target_is_a_doubt_until_it_is_chosen(shared_data):
    trial = uploaded(shared_data / "AirQualityUCI_decimal_points.csv")
    assert "is a guess" in doubts(trial)
    assert "is a guess" not in doubts(trial.changed(target="AH"))


def test_a_test_file_that_repeats_training_rows_is_a_doubt():
    frame = pd.DataFrame({"x": X + NOISE, "noise": NOISE, "label": LABELS})
    trial = uploaded(frame[:80].to_csv(index=False), frame[60:].to_csv(index=False))
    assert "20 of the test file's 40 rows" in doubts(trial)


def test_sound_data_raises_no_doubt(shared_data):
    assert not doubts(uploaded(shared_data / "Telco-Customer-Churn.csv"))
