import io

import pandas as pd

from tests.browser import driver
from tests.browser.test_predict import download
from tests.experiment.test_why import readings, shop


def as_file(frame):
    return "train.csv", frame.to_csv(index=False).encode()


def names_on(app, key):
    return app.plot(key).locator(".ytick").all_text_contents()


def test_from_the_columns_that_matter_to_one_row_and_to_leaving_one_out(app):
    frame = shop().rename(columns={"spend": "<b>$spend$</b>"})
    app.open("/").upload(as_file(frame)).click("Why?")
    assert names_on(app, "importance")[0] == "<b>$spend$</b>"
    assert "“<b>$spend$</b>” dominates" in app.text
    assert "Exact Shapley values" in app.text

    gone = app.traces("push")["gone"]
    farthest = gone["x"].index(max(gone["x"]))
    app.tap(gone["x"][farthest], gone["y"][farthest], "push")
    row = int(gone["ids"][farthest])
    assert f"Row {row + 1} (id c{row:04}) is predicted as gone" in app.text
    assert names_on(app, "reasons")[1] == f"<b>$spend$</b> = {gone['x'][farthest]:g}"

    box = app.page.get_by_label("Row", exact=True)
    for typed, shown in (("999", "Row 999 is not in the data"), ("4", "Row 4 (id c0003)")):
        box.fill(typed)
        box.press("Enter")
        assert shown in app.settle().text
    assert "noise = (empty)" in names_on(app, "reasons")

    app.choose("Column", "town")
    assert sorted(names_on(app, "push")) == ["<b>Cork</b>", "Ayr", "Bath"]
    assert "A sampled estimate" in app.click("Sigmoid").text
    app.click("RBF").click("Leave <b>$spend$</b> out")
    assert sorted(names_on(app, "importance")) == ["noise", "town"]


def test_the_threshold_follows_the_costs_then_the_hand_and_reaches_predict(app):
    def threshold():
        return app.plot("rates").evaluate("plot => plot.layout.shapes[0].x0")

    app.open("/").upload(as_file(shop())).click("Decide")
    assert "flagged as gone when f(x) is at or below 0" in app.text
    recall = app.facts()["Recall"]
    app.click("From costs").type("Miss", 9)
    first = threshold()
    assert first > 0
    assert float(app.facts()["Recall"][:-1]) > float(recall[:-1])
    assert "costs=" in app.link("costs")
    app.type("C", 0.2)
    assert threshold() != first
    app.tap(0.5, 0.5, "rates")
    assert abs(threshold() - 0.5) < 0.02
    assert "cost per row" not in app.text
    app.type("Threshold", 0)
    assert threshold() == 0

    app.type("Threshold", 50).go("Predict")  # so high that every row is flagged
    table = app.page.get_by_test_id("stDataFrame").first
    table.click(position={"x": 15, "y": 52})
    app.page.get_by_text("is predicted as gone").wait_for()
    assert "the threshold at 50" in app.settle().text
    assert len(names_on(app, "reasons")) == 5


def test_the_oddest_rows_on_a_phone(tab):
    app = tab(driver.PHONE).open("/?data=upload&task=outliers&panel=odd")
    app.upload(as_file(readings()))
    assert "Row 51 (tag =t50) is predicted as odd" in app.text
    assert names_on(app, "reasons")[1] == "v = 30"
    listed = pd.read_csv(io.BytesIO(download(app, "Ranked rows as CSV")))
    assert (len(listed), listed["row"][0], listed["tag"][0]) == (200, 51, "'=t50")
    assert app.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
