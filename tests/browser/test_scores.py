from svm_playground.settings import Setup, link
from tests.experiment.test_editing import drawn
from tests.experiment.test_holdout import parkinsons, walks


def test_new_people_are_held_out_until_one_click_says_otherwise(app, more_data):
    app.open("/data").upload(("voices.csv", parkinsons(more_data).encode()))
    assert app.facts()["Held-out R²"] == "−0.171"
    assert {"95% interval", "Mean error"} <= app.facts().keys()
    assert "−0.171 on new subjects; 0.689 on new rows of known ones" in app.text
    assert "Ridge regression" in app.text
    assert app.click("More rows like these").facts()["Held-out R²"] == "0.689"
    assert app.click("New values of a column").facts()["Held-out R²"] == "−0.171"

    app.go("Regression")
    assert "On folds of the training rows, R² rises" in app.text
    assert app.click("Split at random instead").facts()["Held-out R²"] == "0.689"


def test_later_rows_are_held_out_and_another_column_can_order_them(app):
    app.open("/data").upload(("walks.csv", walks().encode()))
    assert "The latest rows by day are held out" in app.text
    assert "The latest rows by a are held out" in app.choose("Later by", "a").text


def test_balanced_weights_move_the_boundary_of_drawn_points(app):
    points = [(k % 5, k // 5, 0) for k in range(10)] + [(2.2, 1.4, 1), (3.1, 1.5, 1)]
    app.open("/?" + link.write(Setup(drawn(points).changed(C=1.0).settings)))
    before = app.facts()
    assert app.click("Balance the classes").facts() != before
    balanced = app.facts()
    assert app.click("More options").click("Balanced class weights").facts() == before
    assert app.click("Balanced class weights").facts() == balanced


def test_a_table_needs_no_target(app, shared_data):
    app.open("/").upload(shared_data / "penguins.csv")
    app.choose("Target", "No target: find the odd rows")
    assert app.facts()["Odd rows"].endswith("of 344")
    assert "Held-out accuracy" in app.choose("Target", "species").facts()
