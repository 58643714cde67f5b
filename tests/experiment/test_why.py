"""Contributions in the user's own columns, the threshold on real folds, and the odd rows."""

import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.base import clone
from sklearn.metrics import precision_score, recall_score
from sklearn.metrics.pairwise import rbf_kernel

from svm_playground.experiment import split as splitting
from svm_playground.experiment.predict.prediction import predict
from svm_playground.experiment.why.cells import texts_of
from svm_playground.experiment.why.columns import influence_of
from svm_playground.experiment.why.decision import decision_of
from svm_playground.experiment.why.explainer import Explainer
from svm_playground.experiment.why.odd_rows import odd_rows
from svm_playground.experiment.why.row import reasons_for, reasons_for_number
from svm_playground.figures.why import importance_chart, push_chart, reasons_chart
from svm_playground.figures.why_threshold import cost_chart, rates_chart
from svm_playground.tables import read_table
from tests.experiment.test_editing import drawn
from tests.helpers import experiment, uploaded
from tests.svm.test_contributions import brute_force


def shop(rows=150, seed=0):
    """`spend` matters, `town` a little, `noise` not at all."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"c{k:04}" for k in range(rows)],
            "spend": random.normal(500, 100, rows).round(2),
            "town": random.choice(["Ayr", "Bath", "<b>Cork</b>"], rows),
            "noise": random.normal(size=rows).round(3),
        }
    )
    lean = (frame["spend"] - 500) / 100 + 0.5 * (frame["town"] == "Ayr")
    frame["label"] = np.where(lean + random.normal(0, 0.5, rows) > 0.8, "gone", "stays")
    frame.loc[3, "noise"] = np.nan
    return frame


def upload(frame, **settings):
    return uploaded(frame.to_csv(index=False), **settings)


def dated():
    days = pd.Series(pd.date_range("1960-03-01 07:00", periods=150, freq="1001h"))
    return shop().assign(born=days.sample(frac=1, random_state=0).to_numpy())


def libsvm():
    random = np.random.default_rng(0)
    rows = ((k % 2, sorted({1 + k % 2, *random.integers(3, 3000, 5)})) for k in range(40))
    return "".join(f"{y} {' '.join(f'{j}:1' for j in used)}\n" for y, used in rows)


def with_text():
    frame = shop()
    words = np.where(frame["label"] == "gone", "so angry about order", "so happy about order")
    return frame.assign(note=[f"{text} n{k} today" for k, text in enumerate(words)])


CASES = {
    "toy": lambda: experiment(size=60),
    "drawn": lambda: drawn([(0, 0, 0), (1, 1, 1), (0, 1, 1)]),
    "curve": lambda: experiment("sine", size=40),
    "no support vectors": lambda: experiment("sine", size=40, epsilon=99.0),
    "pairs": lambda: experiment("iris"),
    "one against the rest": lambda: experiment("iris", strategy="ovr", kernel="poly"),
    "logistic": lambda: experiment("iris", model="logistic"),
    "nu": lambda: upload(shop(), model="nu"),
    "sigmoid": lambda: upload(shop(), kernel="sigmoid"),
    "pca": lambda: upload(shop(40), large="pca"),
    "numbers": lambda: upload(shop(), target="spend", kernel="linear"),
    "dates": lambda: upload(dated(), target="label", roles=(("born", "date"),)),
    "calendar": lambda: upload(dated(), target="label", roles=(("born", "calendar"),)),
    "text": lambda: experiment("messages"),
    "text and columns": lambda: upload(with_text(), target="label", roles=(("note", "text"),)),
    "sparse": lambda: uploaded(libsvm()),
    "two of sparse": lambda: uploaded(libsvm(), only=("x1", "x2")),
    "odd rows": lambda: upload(shop(), task="outliers"),
    "odd texts": lambda: experiment("messages", task="outliers"),
}


@pytest.mark.parametrize("case", CASES)
def test_every_view_draws_and_a_rows_steps_end_at_its_f(case):
    result = CASES[case]().result()
    explainer = Explainer.of(result)
    influence = influence_of(explainer)
    assert set(influence.importance.index) <= set(result.split.train.data.features)
    assert (influence.shares.error is None) == (
        case not in ("one against the rest", "sigmoid", "pca")
    )
    go.Figure(importance_chart(influence))
    for name in influence.importance.index[:8]:
        go.Figure(push_chart(influence, name, 0, int(influence.data.rows[0])))
    for part, scored in ((result.split.train, result.train), (result.split.test, result.test)):
        for position in range(min(3, len(part)) if part else 0):
            reasons = reasons_for_number(explainer, int(part.data.rows[position]))
            machine = reasons.machine_for(scored.predicted[position])
            end = reasons.shares.base[0, machine] + sum(s.push for s in reasons.steps(machine))
            assert end == pytest.approx(scored.f[position, machine], abs=1e-6)
            if result.machines:
                assert reasons.position not in reasons.alike(result.machines[machine]).rows
    go.Figure(reasons_chart(reasons, machine))


def test_a_category_is_one_player_and_values_are_those_of_the_raw_columns():
    result = upload(shop()).result()
    explainer, train = Explainer.of(result), result.split.train.data
    raw = train.X.to_numpy(object)

    def f(rows):
        return result.pipeline.decision_function(pd.DataFrame(rows, columns=train.X.columns))

    expected = brute_force(f, raw[[7]], raw[explainer.background])[0, :, 0]
    steps = reasons_for(explainer, result.split.train, 7).steps(0)
    labels = [f"{name} = {cell}" for name, cell in train.X.iloc[7].items()]
    assert {step.label: step.push for step in steps} == pytest.approx(
        dict(zip(labels, expected, strict=True))
    )
    assert result.train.f[explainer.background].mean() == pytest.approx(
        result.train.f.mean(), abs=0.02
    )


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
def test_the_column_that_decides_dominates_with_every_kernel(kernel):
    influence = influence_of(Explainer.of(upload(shop(), kernel=kernel).result()))
    assert influence.importance.index[0] == "spend"
    if kernel != "sigmoid":  # it fits these rows badly
        assert influence.dominating.name == "spend"


def test_nothing_dominates_among_equals_or_where_it_cannot_be_left_out():
    for found in (experiment("cancer"), experiment("messages"), experiment("separable")):
        assert influence_of(Explainer.of(found.result())).dominating is None


def test_a_model_whose_w_is_zero_credits_nothing():
    xor = drawn([(0, 0, 0), (1, 1, 0), (0, 1, 1), (1, 0, 1)]).changed(kernel="linear")
    assert not influence_of(Explainer.of(xor.result())).importance.any()


def test_words_are_players_and_a_text_column_is_their_sum():
    result = CASES["text and columns"]().result()
    influence = influence_of(Explainer.of(result))
    pushes = influence.word_pushes("note", 0)
    assert (pushes.index[0], pushes.index[-1]) == ("angry", "happy")  # "stays" is the second class
    shares = influence.shares
    whole = shares.values[:, shares.words.notna(), 0].sum(axis=1)
    np.testing.assert_allclose(influence.pushes("note", 0)[1], whole, atol=1e-12)
    gone = int(np.argmax(result.train.y == "gone"))
    labels = [s.label for s in reasons_for(influence.explainer, result.split.train, gone).steps(0)]
    assert {"note: “angry”", "words that it lacks"} <= set(labels)
    assert "note: “happy”" not in labels


def test_dates_and_gaps_are_quoted_as_the_file_has_them():
    data = CASES["dates"]().source().data
    assert texts_of(data, "born") == [str(day).removesuffix(" 00:00:00") for day in dated()["born"]]
    assert texts_of(data, "noise")[3] == "(empty)"


def test_the_support_vectors_most_like_a_new_row():
    result = upload(shop()).result()
    new = predict(result, read_table(b"noise,town,spend\n0.5,Bath,612\n"))
    alike = reasons_for(Explainer.of(result), new.rows, 0).alike(result.machines[0])
    model = result.model
    K = rbf_kernel(model.support_vectors_, new.rows.Z, gamma=model.gamma_)[:, 0]
    nearest = np.argsort(-K)[:5]
    assert alike.rows.tolist() == model.support_[nearest].tolist()
    np.testing.assert_allclose(alike.pulls, (model.dual_coef_[0] * K)[nearest])


def test_several_classes_are_explained_by_the_closest_call():
    result = experiment("iris").result()
    position = int(np.argmax(result.train.predicted == "virginica"))
    reasons = reasons_for(Explainer.of(result), result.split.train, position)
    titles = [result.machines[reasons.machine_for("virginica", k)].title for k in (None, 0, 1)]
    assert titles == ["virginica vs versicolor"] * 2 + ["virginica vs setosa"]


def test_a_row_that_cannot_be_explained_is_named():
    frame = shop()
    frame.loc[9, "label"] = None
    explainer = Explainer.of(upload(frame).result())
    for number, message in ((9, "Row 10 has no target"), (150, "Row 151 is not in the data")):
        with pytest.raises(ValueError, match=message):
            reasons_for_number(explainer, number)


def test_moving_the_threshold_needs_no_new_contributions():
    plain = upload(shop())
    assert Explainer.of(plain.result()) == Explainer.of(plain.changed(threshold=0.4).result())
    assert Explainer.of(plain.result()) != Explainer.of(plain.changed(C=2.0).result())


def test_the_threshold_is_judged_on_folds_and_flags_the_rarer_class_below_it():
    found = upload(shop(), threshold=0.3)
    decision, result = decision_of(found), found.result()
    data, f = result.split.train.data, np.empty(len(result.split.train))
    for train, test in result.split.rule.folds(data, 5, found.settings.seed):
        pipeline = clone(found.changed(threshold=0.0).result().pipeline)
        f[test] = pipeline.fit(data.X.iloc[train], data.y[train]).decision_function(
            data.X.iloc[test]
        )
    assert decision.flagged == "gone"
    for ranking, y, flagged in (
        (decision.folds, data.y, f <= 0.3),
        (decision.held_out, result.test.y, result.test.predicted == "gone"),
    ):
        tally = ranking.tally(0.3)
        assert tally.precision == precision_score(y == "gone", flagged)
        assert tally.recall == recall_score(y == "gone", flagged)
    go.Figure(rates_chart(decision.folds, 0.3))
    go.Figure(cost_chart(decision.folds, 9.0, (1, 4)))


def test_costs_are_worked_out_again_after_a_refit_and_never_from_held_out_rows():
    train, test = (frame.to_csv(index=False) for frame in (shop(), shop(seed=1)))
    found = uploaded(train, test, costs=(1.0, 9.0))
    assert 0 < found.result().threshold != found.changed(C=0.2).result().threshold
    wrong = test.replace("gone", "x").replace("stays", "gone").replace(",x", ",stays")
    assert uploaded(train, wrong, costs=(1.0, 9.0)).result().threshold == found.result().threshold


def test_on_telco_the_cut_from_costs_is_worth_far_more_than_the_default(shared_data):
    """A call costs 20 and a leaver reached is worth 100, so a miss forgoes 80."""
    found = uploaded(shared_data / "Telco-Customer-Churn.csv", costs=(20.0, 80.0))
    held_out = decision_of(found).held_out
    default, chosen = (held_out.tally(cut) for cut in (0.0, found.result().threshold))
    worth = [80 * tally.hits - 20 * tally.false_alarms for tally in (default, chosen)]
    assert worth[0] < 0.75 * worth[1]


def readings(rows=200):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)).round(2), columns=[*"uvw"])
    frame.insert(0, "tag", [f"=t{k}" for k in range(rows)])
    frame.loc[50, "v"] = 30
    return frame


@pytest.mark.parametrize("nu", ["auto", 0.01])
def test_a_row_thirty_deviations_out_is_the_oddest_and_its_column_is_the_reason(nu):
    result = upload(readings(), task="outliers", nu=nu).result()
    found = odd_rows(result)
    listed = pd.read_csv(io.BytesIO(found.file()))
    assert listed.iloc[0][["rank", "row", "predicted", "tag", "v"]].tolist() == [
        *(1, 51, "odd", "'=t50", 30)
    ]
    assert sorted(listed["row"]) == list(range(1, 201))
    assert listed["decision value"].is_monotonic_increasing
    assert found.n_odd == (listed["predicted"] == "odd").sum()
    if nu == 0.01:  # with its own term it would sit on the boundary, among others
        assert abs(result.model.decision_function(result.split.train.Z)[50]) < 0.01
    reasons = reasons_for_number(Explainer.of(result), 50)
    assert reasons.steps(0)[0].label == "v = 30"
    assert reasons.f[0] == pytest.approx(listed["decision value"][0])
    influence = influence_of(reasons.explainer)
    (here,) = np.flatnonzero(influence.data.rows == 50)
    assert influence.pushes("v", 0)[1][here] == pytest.approx(reasons.steps(0)[0].push)


def test_the_download_repeats_cells_as_they_were_written():
    frame = readings().assign(phone=[f"+4477009{k:05}" for k in range(200)])
    text = frame.to_csv(index=False, float_format="%.3f")
    found = odd_rows(uploaded(text, task="outliers", roles=(("phone", "drop"),)).result())
    oddest = pd.read_csv(io.BytesIO(found.file()), dtype=str).iloc[0]
    assert (oddest["v"], oddest["phone"]) == ("30.000", "+447700900050")


def test_rows_beyond_every_kernel_are_ranked_by_distance():
    frame = readings()
    frame.loc[[20, 120], "w"] = 40, -70
    found = odd_rows(upload(frame, task="outliers", scaling="none", gamma=0.3).result())
    assert [found.number_at(rank) for rank in range(3)] == [120, 20, 50]


def test_rows_outside_a_sample_are_ranked_and_explained_too(monkeypatch):
    monkeypatch.setattr(splitting, "MAX_KERNEL_ROWS", 60)
    result = upload(readings(), task="outliers").result()
    outside = min(set(range(200)) - {50, *result.split.train.data.rows})
    frame = readings()
    frame.loc[outside, "u"] = -99
    result = upload(frame, task="outliers").result()
    found = odd_rows(result)
    assert (len(result.split.train), len(found.first(999))) == (60, 200)
    assert {found.number_at(0), found.number_at(1)} == {outside, 50}
    assert found.first(2)["tag"].tolist() == [f"=t{found.number_at(k)}" for k in (0, 1)]
    assert reasons_for_number(Explainer.of(result), outside).steps(0)[0].label == "u = -99"
