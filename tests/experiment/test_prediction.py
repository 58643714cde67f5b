import numpy as np
import pytest
from sklearn.svm import SVC

from svm_playground.experiment.predict import samples
from svm_playground.experiment.predict.drift import drift_of
from svm_playground.experiment.predict.prediction import chances, predict, template
from svm_playground.experiment.predict.refit import refit
from svm_playground.experiment.probabilities import DISAGREES, calibrate
from svm_playground.experiment.quality import confusion
from svm_playground.figures import drift as figures
from svm_playground.tables import DataError, read_table
from tests.helpers import experiment, table_text, uploaded

ROWS = [(k * 0.37, ("red", "blue")[k % 2], "yes" if k > 20 else "no") for k in range(40)]
TRAIN = table_text(["size", "colour", "label"], ROWS)
WIDE = "".join(f"{k % 2} {1 + k % 2}:{1 + k / 50} {900 - k}:1\n" for k in range(60))


def predicted(text, scene=None):
    result = (scene or uploaded(TRAIN)).result()
    return predict(result, read_table(text.encode(), template(result.split.source.data)))


def test_columns_are_matched_by_name_and_extra_ones_reported():
    plain = predicted("size,colour\n1,red\n14,blue\n")
    mixed = predicted("Colour;note;size\nred;a;1\nblue;b;14\n")
    assert list(plain.predicted) == ["no", "yes"]
    assert mixed.f == pytest.approx(plain.f)
    assert "“note”" in " ".join(mixed.notes)
    assert plain.scored is None


def test_an_unseen_category_and_a_gap_are_predicted_and_reported():
    prediction = predicted("size,colour\n1,green\n,red\n")
    assert np.isfinite(prediction.f).all()
    assert "“green”" in " ".join(prediction.notes)
    assert "missing cells in 1 row" in " ".join(prediction.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("size,label\n1,no\n", "“colour”"), ("size,colour\nbig,red\n2,red\n", "“big”")],
)
def test_a_missing_or_unusable_column_is_named(text, cause):
    with pytest.raises(DataError, match=cause):
        predicted(text)


def test_libsvm_rows_line_up_whatever_their_highest_index():
    scene = uploaded(WIDE)
    narrow, wide = (
        predicted("0 1:1\n1 2:1\n", scene),
        predicted("0 1:1 950:3\n1 2:1 951:3\n", scene),
    )
    assert list(narrow.predicted) == ["0", "1"]
    assert wide.f == pytest.approx(narrow.f)
    assert "2 extra features" in " ".join(wide.notes)


def test_rows_without_a_label_are_predicted_and_an_unknown_label_is_wrong():
    prediction = predicted("size,colour,label\n1,red,no\n2,red,\n14,red,maybe\n13,red,YES\n")
    assert len(prediction.predicted) == 4
    assert prediction.scored.score == pytest.approx(2 / 3)
    classes = prediction.as_held_out.split.classes
    assert classes == ("no", "yes", "maybe")
    assert confusion(classes, prediction.scored).counts.tolist() == [
        [1, 0, 0],
        [0, 1, 0],
        [0, 1, 0],
    ]


def test_a_score_on_the_training_file_is_said_to_flatter():
    assert "fitted on 32 rows of these" in " ".join(predicted(TRAIN).notes)
    assert not predicted("size,colour,label\n1,red,no\n").notes


def test_placeholder_labels_are_not_scored():
    prediction = predicted("9 1:1\n9 2:1\n", uploaded(WIDE))
    assert prediction.scored is None
    assert prediction.notes[-1].startswith("Not scored")


def test_a_toy_takes_a_file_with_or_without_names():
    scene = experiment()
    expected = scene.result().pipeline.decision_function([[0.0, 1.0], [1.5, -0.5]])
    for text in ("x2,x1\n1,0\n-0.5,1.5\n", "0,1\n1.5,-0.5\n", "0,1,0\n1.5,-0.5,1.0\n"):
        assert predicted(text, scene).f[:, 0] == pytest.approx(expected)
    assert predicted(text, scene).scored.score == 1


def test_a_toy_without_a_target_has_fresh_points_without_one():
    result = experiment(task="outliers").result()
    prediction = predict(result, samples.to_try(result)["unseen"])
    assert (prediction.table.columns, prediction.notes) == (("x1", "x2"), ())
    assert set(prediction.predicted) == {"usual", "odd"}


def test_labels_follow_f_and_a_disagreeing_probability_is_marked():
    result = experiment("imbalanced", balanced=True, kernel="linear").result()
    prediction = predict(result, samples.to_try(result)["unseen"])
    columns = chances(prediction, calibrate(result))
    assert ((prediction.predicted == "1") == (prediction.f[:, 0] > 0)).all()
    assert columns[DISAGREES].any()
    assert (columns[DISAGREES] == ((columns["P(1)"] > 0.5) != (prediction.f[:, 0] > 0))).all()


def test_the_refit_counts_support_vectors_as_libsvm_does():
    result = experiment().result()
    prediction = predict(result, samples.to_try(result)["unseen"])
    Z = np.vstack([result.split.train.Z, prediction.rows.Z])
    y = np.concatenate([result.train.y, prediction.labelled.y])
    before, after = (
        set(SVC(C=10, gamma=1, tol=1e-6).fit(Z[:n], y[:n]).support_) for n in (200, 300)
    )
    old = after & set(range(200))
    found = refit(prediction)
    assert found.overlap == pytest.approx(len(before & old) / len(before | old))
    assert (found.share_before, found.share_after) == (len(before) / 200, len(after) / 300)


@pytest.mark.parametrize(
    "scene",
    [
        experiment("three_blobs", strategy="ovr"),
        experiment("moons", size=5),
        experiment("hill", epsilon=50.0),
        experiment("xor", size=8, noise=0.0, kernel="linear"),
        experiment("messages"),
        experiment("wine", model="logistic"),
        experiment("diabetes", large="pca"),
        uploaded(TRAIN, only=("size",)),
        uploaded(TRAIN, roles=(("size", "drop"),)),
        uploaded(WIDE),
        uploaded(WIDE, only=("x1", "x2")),
        uploaded("x,y\n1.5,a\n2,a\n3,b\n4,b\n5,b\n"),
    ],
)
def test_every_kind_of_data_has_rows_to_try_and_finite_plots(scene):
    result = scene.result()
    tables = samples.to_try(result)
    assert tables
    for table in tables.values():
        prediction = predict(result, table)
        drift = drift_of(result.split.train.data, prediction.rows.data, result.settings.only)
        values = figures.value_chart(result.train.f[:, 0], prediction.f[:, 0], "old", "", zero=True)
        for trace in figures.feature_chart(drift)["data"] + values["data"]:
            assert len(trace["x"])
            assert np.isfinite([trace["x"], trace["y"]]).all()
        assert not result.machines or 0 <= refit(prediction).overlap <= 1
