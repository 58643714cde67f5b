import numpy as np
import pandas as pd
import pytest

from svm_playground.tables import DataError, Table, propose, read_table

N = 120
RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(2, N))
CLASS = np.where(X + NOISE > 0, "up", "down")


def table_of(**columns):
    return Table.from_frame(pd.DataFrame(columns), "test")


def lines(plan):
    return {column.name: column for column in plan.columns}


def test_each_kind_of_column_gets_its_role():
    words = RANDOM.choice(["red", "green", "blue", "big", "small", "old", "new"], (N, 6))
    table = table_of(
        **{"Unnamed: 0": np.arange(N), "customerID": RANDOM.permutation(N) + 5000},
        code=[f"A-{i}" for i in range(N)],
        store_id=RANDOM.integers(4, size=N),
        constant=1,
        empty=np.nan,
        size=np.where(np.arange(N) < 3, np.nan, X),
        salary=RANDOM.permutation(N) * 1000,
        colour=words[:, 0],
        review=[" ".join(row) for row in words],
        day=pd.date_range("2024-01-01", periods=N),
        dirty=["about 5", *map(str, NOISE[1:])],
        outcome=CLASS,
    )
    found = lines(propose(table))
    assert {name: line.role for name, line in found.items() if line.role != "drop"} == {
        "store_id": "category",
        "size": "number",
        "salary": "number",
        "colour": "category",
        "review": "text",
        "day": "date",
        "outcome": "target",
    }
    assert (found["size"].missing, found["size"].treatment) == (
        3,
        "scaled, gaps filled with the median",
    )
    assert "about 5" in found["dirty"].reason
    assert all(line.role in line.allowed and line.reason for line in found.values())


@pytest.mark.parametrize(
    ("values", "task"),
    [
        ([0, 1], "classification"),
        ([2, 5, 9], "classification"),
        (range(10), "classification"),
        (range(1, 27), "classification"),
        (range(3, 9), "regression"),
        (range(18, 60), "regression"),
        ([0.5, 1.5, 2.25], "regression"),
    ],
)
def test_codes_are_classes_and_amounts_are_not(values, task):
    assert propose(table_of(a=X, b=np.resize(list(values), N))).task == task


@pytest.mark.parametrize(
    ("table", "target"),
    [
        (table_of(a=X, Class=CLASS, b=NOISE), "Class"),
        (table_of(is_fraud=CLASS, a=X, b=NOISE), "is_fraud"),
        (table_of(x=X, y=NOISE, group=CLASS), "group"),
        (table_of(a=X, b=CLASS, row_id=np.arange(N)), "b"),
        (read_table(b"1,0.5,2.5\n2,0.7,1.5\n1,0.1,3.5\n2,0.3,0.5\n"), "column 1"),
    ],
)
def test_proposes_the_target(table, target):
    assert propose(table).target == target


def test_a_copy_of_the_target_is_left_out_and_a_near_giveaway_is_pointed_out():
    is_up = CLASS == "up"
    table = table_of(
        honest=X,
        flag=is_up.astype(int),
        refund=np.where(is_up, 10 + NOISE, 0),
        stage=np.where(is_up, RANDOM.choice(["won", "paid"], N), "lost"),
        label=CLASS,
    )
    found = lines(propose(table))
    assert [name for name in found if found[name].gives_away] == ["flag", "refund", "stage"]
    assert [found[name].role for name in ("flag", "refund")] == ["drop", "number"]
    found = lines(propose(table_of(honest=X + NOISE, cents=100 * X, log=np.exp(X), target=X)))
    assert [name for name in found if found[name].gives_away] == ["cents", "log"]


def test_serial_numbers_need_no_name_but_an_index_may_be_a_measurement():
    serials = RANDOM.integers(10**6, 10**7, N)
    table = table_of(**{"": serials, "body mass index": RANDOM.permutation(N)}, label=CLASS)
    assert [column.role for column in propose(table).columns] == ["drop", "number", "target"]


def test_a_counter_is_kept_when_it_is_the_only_feature():
    assert lines(propose(table_of(x=np.arange(N), y=X)))["x"].role == "number"


def test_a_rare_flag_in_a_long_table_is_not_taken_for_a_constant():
    rows = np.arange(200_000)
    plan = propose(table_of(a=np.sin(rows), rare=(rows == 77).astype(int), label=rows % 2))
    assert lines(plan)["rare"].role == "number"


def test_choices_override_the_proposal():
    table = table_of(a=X, level=np.arange(N) % 3, b=NOISE, label=CLASS)
    plan = propose(table, "level", "regression", {"a": "drop", "label": "text"})
    assert [column.role for column in plan.columns] == ["drop", "target", "number", "text"]
    assert plan.task == "regression"
    assert propose(table, roles={"b": "target"}).target == "b"


def test_sparse_features_are_one_line():
    plan = propose(read_table(b"1 1:1 900000:1\n0 2:1\n"))
    assert [column.kind for column in plan.columns] == ["number", "sparse"]
    assert plan.stays_sparse


@pytest.mark.parametrize(
    ("columns", "choices", "message"),
    [
        ({"a": ["1", "two"], "b": [0, 1]}, {"roles": {"a": "number"}}, "“a” .* “two”"),
        ({"a": [1, 2], "b": ["x", "y"]}, {"task": "regression"}, "“b” .* “x”"),
        ({"a": [1, 2], "b": ["cat", "cat"]}, {"target": "b"}, "one class, “cat”"),
        ({"a": [1.5, 2, 4], "label": ["cat"] * 3}, {}, "one class, “cat”"),
        ({"a": [1.5, 2, 4], "b": ["cat"] * 3}, {}, "cat"),
        ({"a": [1, 2], "b": [np.nan] * 2}, {"target": "b"}, "empty"),
        ({"a": [1, 1], "b": [0, 1]}, {}, "No column is left .* “a”"),
        ({"a": [1, 2], "b": [0, 1]}, {"roles": {"a": "drop"}}, "No column is left"),
        ({"a": [1, 2], "b": [0, 1]}, {"roles": {"a": "text"}}, "cannot be used as text"),
        ({"a": [1, 2], "b": [0, 1]}, {"target": "c"}, "no column “c”"),
        ({"a": [1.5, 2, 4], "b": [2.5, 1, 3], "c": ["cat"] * 3}, {}, "one class, “cat”"),
        ({"a": [1.5, 2, 4], "b": [2.5, 1, 3], "label": [1] * 3}, {}, "one class, “1”"),
    ],
)
def test_refusals_name_the_cause(columns, choices, message):
    with pytest.raises(DataError, match=message):
        propose(table_of(**columns), **choices)


def test_a_typo_in_the_target_is_named_and_does_not_move_the_proposal():
    rows = [f"{k * 0.61 % 1:.3f},{k * 0.37 % 1:.3f},{k * 1.5 if k else 'tbd'}" for k in range(99)]
    with pytest.raises(DataError, match="“cost” cannot be used as numbers: it holds “tbd”"):
        propose(read_table("\n".join(["a,b,cost", *rows]).encode()))


def test_a_treatment_follows_the_scaling():
    table = read_table(b"size,day,y\n1.5,2020-01-05,a\n,2020-03-01,b\n2.5,2021-07-09,a\n")
    columns = propose(table).columns
    assert [column.treatment_with("minmax") for column in columns] == [c.treatment for c in columns]
    assert [column.treatment_with("none") for column in columns] == [
        "not scaled, gaps filled with the median",
        "counted in years, not scaled",
        "2 classes",
    ]


@pytest.mark.parametrize(
    ("data", "task", "remedies"),
    [
        (b"x;y\n1,250;a\n2,500;b\n", None, "DECIMAL"),
        (b"x,y\n1,a\n2,b,c\n3,a\n4,b\n", None, "DELIMITER"),
        (b"x,label\n1.5,a\n2.5,a\n", None, "TARGET"),
        (b"x,y\n" + b"".join(b"1,%d\n" % k for k in range(60)), "classification", "TARGET TASK"),
        (b"x,y\n1.5,a\n2.5,b\n", "regression", "ROLE MISSING"),
        (b"x,y\n1,a\n1,b\n", None, "ROLE"),
        (b"", None, ""),
    ],
)
def test_a_refusal_lists_its_remedies(data, task, remedies):
    with pytest.raises(DataError) as refusal:
        propose(read_table(data), task=task)
    assert [remedy.name for remedy in refusal.value.remedies] == remedies.split()


def file_of(header=True, **columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False, header=header).encode())


LEVELS = {f"m{j}": RANDOM.permutation(np.arange(N) % 16) for j in range(10)}
LETTERS = RANDOM.choice(list("ABCDEFGH"), N)
ANSWERS = {f"q{j}": RANDOM.choice(["y", "n"], N) for j in range(8)}
EARLIER = RANDOM.choice(["unknown", "failure", "other", "success"], N, p=[0.7, 0.1, 0.1, 0.1])
SPILT = [
    f"{'spam' if k % 3 else 'ham'},this is message number {k},{'ab'[k] if k < 2 else ''},"
    for k in range(40)
]


@pytest.mark.parametrize(
    ("table", "target", "is_guess"),
    [
        (read_table("\n".join(["v1,v2,,", *SPILT]).encode()), "v1", False),
        (file_of(a=X, b=CLASS, comment=["late", "lost"] + [""] * (N - 2)), "b", False),
        (file_of(pitch=X, status=(X > 0) * 1, spread=NOISE), "status", True),
        (file_of(letter=LETTERS, **LEVELS), "letter", True),
        (file_of(False, letter=LETTERS, **LEVELS), "column 1", True),
        (file_of(False, party=CLASS, **ANSWERS), "column 1", True),
        (file_of(gender=CLASS, **ANSWERS), "q7", True),
        (file_of(sex=CLASS, a=X, b=NOISE, rings=LEVELS["m0"] + 3), "rings", True),
        (file_of(a=X, outcome=EARLIER, subscribed=CLASS), "subscribed", False),
        (file_of(a=X, outcome=EARLIER, deposit=CLASS), "deposit", True),
        (file_of(a=X, Class=LETTERS, satisfied=CLASS), "satisfied", True),
        (file_of(False, a=(NOISE > 0) * 1, b=X, c=CLASS), "column 3", True),
        (file_of(False, a=np.arange(N) // 40, b=X, c=LEVELS["m0"] * 50), "column 1", True),
        (file_of(a=X, b=NOISE, kind=CLASS), "kind", False),
        (file_of(a=X, b=NOISE, c=X * NOISE), "c", True),
    ],
)
def test_the_evidence_for_a_target_is_weighed_and_a_guess_says_so(table, target, is_guess):
    plan = propose(table)
    assert (plan.target, plan.is_guess) == (target, is_guess)
    again = propose(table, plan.target, plan.task, dict(plan.roles))
    assert (again.columns, again.is_guess) == (plan.columns, False)


def test_the_runners_up_come_likeliest_first():
    plan = propose(file_of(a=X, sex=CLASS, b=NOISE, c=X * NOISE))
    assert (plan.target, plan.runners_up) == ("c", ("sex", "b", "a"))


def test_cells_that_ran_over_are_no_feature():
    plan = propose(read_table("\n".join(["v1,v2,,", *SPILT]).encode()))
    assert [column.name for column in plan.used] == ["v2"]
