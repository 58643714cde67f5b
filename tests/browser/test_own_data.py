import io

import numpy as np
import openpyxl

from svm_playground.figures.alphas import MAX_IN_GROUP
from tests.helpers import table_text, uploaded

ROWS = [(round(k * 0.61 % 1 + k % 2, 3), round(k * 0.37 % 1, 3), k % 2) for k in range(40)]


def has_picture(app):
    traces = app.traces()
    model = next(
        traces[name] for name in ("boundary", "f(x)", "predicted = actual") if name in traces
    )
    return np.isfinite(model["x"]).any() and any(trace["ids"] for trace in traces.values())


def test_real_files_go_from_upload_to_a_picture(app, shared_data):
    app.open("/data")
    for name, target in {
        "titanic_train.csv": "Survived",
        "Telco-Customer-Churn.csv": "Churn",
        "auto-mpg.data": "column 1",
        "heart_scale": "label",
        "watermelon3_0_Ch.csv": "好瓜",
    }.items():
        app.upload(shared_data / name)
        assert f"Predicting {target} " in app.text
        assert has_picture(app), name
        scores = {
            label.split()[0]: float(v.replace("−", "-"))
            for label, v in app.facts().items()
            if label.startswith(("Held-out", "Baseline"))
        }
        assert scores["Held-out"] > scores["Baseline"] or "watermelon" in name


def test_an_upload_gets_boundary_and_alphas_with_a_choice_of_features(app, shared_data):
    app.open().upload(shared_data / "Social_Network_Ads.csv")
    assert has_picture(app)
    assert float(app.facts()["Held-out accuracy"]) > 0.85
    alphas = sum(len(t["ids"] or ()) for t in app.traces("main-alphas").values())
    (machine,) = uploaded(shared_data / "Social_Network_Ads.csv").result().machines
    assert alphas == np.minimum(np.bincount(machine.group), MAX_IN_GROUP).sum()

    app.upload(shared_data / "penguins.csv").choose("Target", "species")
    app.click("Slice").choose("Across", "body_mass_g")
    assert "2 rows with missing cells" in app.text
    app.choose("Margins of", "Gentoo vs Chinstrap")
    assert app.traces("main-alphas")["Adelie"]["x"] == []
    before = app.traces()["boundary"]["x"]
    app.click("More").choose("island", "Dream")
    assert app.traces()["boundary"]["x"] != before
    app.click("Fit on the plotted features only")
    assert "Fitted on body_mass_g and" in app.text
    assert app.settle().page.url.endswith("?v=2&data=upload&view=features&pair=2")


def test_a_bad_file_gets_a_message_and_nothing_is_lost(app):
    app.open().type("C", 3)
    for content, cause in (
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), "picture"),
    ):
        assert cause in app.upload(("data.csv", content)).text
        assert app.page.get_by_label("C, typed").input_value() == "3"
        assert has_picture(app)
    for rows, cause in (
        ([(u, v, "same") for u, v, _ in ROWS], "only one class"),
        ([("inf", 1, 0), *ROWS], "infinite"),
    ):
        assert (
            cause in app.upload(("data.csv", table_text(["u", "v", "label"], rows).encode())).text
        )
        assert app.page.get_by_label("C, typed").input_value() == "3"
    app.upload(("data.csv", table_text(["u", "v", "label"], ROWS).encode()))  # the same name again
    assert has_picture(app)


def test_users_text_stays_text(app):
    names = ["<b>x</b>", "![a](b)", "$cost$ :smile: a\"b'c"]
    labels = ["=1+1", "<i>%{x}</i> **y**"]
    rows = [(u, v, u * v, labels[k]) for u, v, k in ROWS]
    header = ['"' + name.replace('"', '""') + '"' for name in names]
    app.open("/?panel=weights").upload(
        ("<u>f</u>.csv", table_text([*header, "label"], rows).encode())
    )
    app.click("Slice").choose("Across", names[0]).choose("Up", names[1])
    titles = app.plot().locator(".xtitle, .ytitle").all_text_contents()
    assert titles == names[:2]
    assert all(
        label in app.page.locator(".st-key-main-plot .legend").inner_text() for label in labels
    )
    trace = app.traces()["&lt;i&gt;&#37;{x}&lt;/i&gt; **y**"]
    app.page.mouse.move(*app.pixel(trace["x"][0], trace["y"][0]))
    assert labels[1] in app.plot().locator(".hovertext").text_content()

    app.click("More").click("Fit on the plotted features only")
    assert f"Fitted on {names[0]} and {names[1]} only" in app.text
    app.go("Data")
    assert all(name in app.text for name in names)
    assert not app.page.get_by_test_id("stMain").locator("img").count()


def test_pasting_changing_a_use_and_overriding_the_reading(app):
    app.open("/data").click("Paste cells")
    rows = [(u, v, "xyz"[n % 3], k) for n, (u, v, k) in enumerate(ROWS)]
    cells = table_text(["u", "v", "kind", "label"], rows).replace(",", "\t").replace(".", ",")
    app.page.get_by_label("Cells copied from a spreadsheet").fill(cells)
    app.click("Read these cells")
    assert "40 rows × 4 columns: text separated by tabs" in app.text
    assert "Predicting label from 2 columns" in app.choose("Use of kind", "Leave out").text
    app.choose("Use of kind", "Target").choose("Use of kind", "Target: number")
    assert "cannot be used as numbers" in app.text
    assert has_picture(app)

    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, n in ((book.active, 40), (book.create_sheet("Short"), 20)):
        for row in [("u", "v", "label"), *ROWS[:n]]:
            sheet.append(row)
    book.save(content)
    assert "40 rows" in app.upload(("book.xlsx", content.getvalue())).text
    assert "20 rows" in app.choose("Sheet", "Short").text


def test_a_stray_cell_is_counted_as_missing_at_a_click(app):
    rows = [("<i>n.d.</i>", 0.5, 0), (0.5, -999, 1), (0.4, "-999.0", 0), *ROWS]
    app.open().upload(("a.csv", table_text(["u", "v", "label"], rows).encode()))
    assert "Left out for words among numbers: “u”" in app.text
    assert "Predicting label from 1 column" in app.go("Data").text
    app.click("Count “<i>n.d.</i>” as missing")
    assert "Predicting label from 2 columns" in app.text
    assert "3 cells holding" in app.click("Count “-999” as missing").text
    assert has_picture(app)

    app.page.get_by_text("How a.csv is read").click()
    app.settle()  # while it slides open the page scrolls, which would close the list
    box = app.page.get_by_test_id("stMultiSelect").locator("input")
    box.click()
    box.press_sequentially("0.37")
    app.settle()
    box.press("Enter")
    assert "4 cells holding" in app.settle().text

    prices = [(u, v, round(u + v, 3) if n else "on request") for n, (u, v, _) in enumerate(ROWS)]
    app.upload(("b.csv", table_text(["u", "v", "cost"], prices).encode()))
    assert "“cost” cannot be used as numbers" in app.text
    assert "Predicting cost from 2 columns" in app.click("Count “on request” as missing").text


def test_a_scene_file_carries_an_upload_and_its_test_file_to_another_visitor(tab):
    app = tab().open("/data").upload(("a.csv", table_text(["u", "v", "label"], ROWS).encode()))
    test = table_text(["label", "v", "u"], [row[::-1] for row in ROWS[:7]])
    app.click("Test file").upload(("b.csv", test.encode()), "A separate test file")
    app.go("Playground").type("C", 7)
    app.page.get_by_text("Present and share").click()
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Save scene with").click()

    other = tab().open(app.page.url.removeprefix(app.url))
    assert "Upload the file again" in other.text
    other.go("Data").page.get_by_text("Present and share").click()
    assert "not a scene file" in other.upload(("s.json", b"{"), "Open a scene").text
    other.upload(download.value.path(), "Open a scene")
    assert other.page.title().startswith("Playground")
    assert other.facts() == app.facts()
    assert "On 7 held-out rows." in other.page.locator(".facts").first.inner_html()


def test_a_guessed_target_encoding_and_skipped_row_are_each_put_right_at_a_click(app):
    rows = [(k, u, v) for u, v, k in ROWS]
    text = table_text(["věk", "u", "v"], [*rows, ("Total", 3, "")])
    app.open("/data").upload(("a.csv", text.encode("cp1250")))
    assert "cp1252 (check that “vìk” reads right)" in app.text
    app.choose("The file is not Unicode", "věk (cp1250)")
    assert "“v” is a guess" in app.text
    assert "Predicting věk from 2" in app.click("věk").text
    assert "is a guess" not in app.text
    assert "41 rows × 3" in app.click("Keep the rows below the data").text


def test_counting_as_missing_acts_on_the_file_in_use_after_a_failed_upload(app):
    rows = [("n.d.", 0.5, 0), *ROWS]
    app.open("/data").upload(("a.csv", table_text(["u", "v", "label"], rows).encode()))
    app.upload(("b.csv", b"a;b\n1,250;x\n2,500;y\n"))
    assert "b.csv was not opened" in app.text
    assert "Predicting label from 2 columns" in app.click("Count “n.d.” as missing").text


def test_after_fitting_on_two_features_one_more_makes_three(app):
    app.open("/?data=wine&view=features").click("More").click("Fit on the plotted features only")
    assert "from 2 columns" in app.go("Data").text
    assert "from 3 columns" in app.choose("Use of ash", "Number").text
