"""Nothing that a visitor does by mistake costs them work."""

import json
import re
from contextlib import suppress

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.app.test_workspace import PROSE
from tests.browser.test_keeping import file

DRAWN = "placed=200_0.5_1.2_0,201_1.5_-0.8_1"


def can_undo(app):
    return app.page.locator(".st-key-undo button").first.is_enabled()


def recommendation(app):
    return app.page.get_by_role("row").filter(has_text="Recommended").inner_text()


def test_a_finished_search_outlasts_wrong_files_other_data_and_reading_options(app):
    # Too many rows to be searched unasked, so the page shows a search only if it was kept.
    app.open("/tune").upload(file(rows=5100))
    app.page.get_by_label("log₂ C", exact=True).fill("-1, 1")
    app.page.keyboard.press("Enter")
    found = recommendation(app.settle().click("Search"))

    assert "prose.txt" in app.upload(("prose.txt", PROSE)).text
    assert (app.value("Data set"), recommendation(app)) == ("parts.csv", found)
    app.click("Dismiss").go("Playground").choose("Data set", "Iris").choose("Data set", "parts.csv")
    app.type("C", 3).go("Data").click("How parts.csv is read")
    assert "Predicting label" not in app.choose("First row", "data").text
    assert "Predicting label" in app.choose("First row", "column names").text
    assert "C=3" in app.link("data=upload")
    assert recommendation(app.go("Tune")) == found


def test_a_scene_holds_the_files_that_its_button_names_and_opens_on_any_box(tab):
    app = tab().open("/data").upload(file("other.csv", 30)).upload(file())
    app.click("Test file").upload(file("held.csv", 12), "separate test file")
    app.click("Test file").upload(("wrong.csv", b"a,b\n1,2\n3,4\n"), "separate test file")
    assert "wrong.csv was not opened" in app.text
    found = recommendation(app.click("Dismiss").go("Tune"))
    app.go("Predict").upload(file("new.csv", 7), "new rows")
    assert "wrong.csv was not opened" in app.upload(("wrong.csv", b"a,b\n1,2\n"), "new rows").text
    assert "new.csv: 7 rows" in app.text

    app.click("Present and share")
    with app.page.expect_download() as saving:
        app.click("Save scene with parts.csv, held.csv, new.csv and the search")
    content = saving.value.path().read_bytes()
    assert b"other.csv" not in content
    assert len(json.loads(content)["searches"]) == 1

    other = tab().open("/").upload(("handout.json", content))
    assert other.page.title().startswith("Predict")
    assert "new.csv: 7 rows" in other.text
    assert recommendation(other.go("Tune")) == found
    assert other.click("Undo").value("Data set") == "Two moons"


def test_a_drawing_comes_back_after_noise_another_page_and_a_lesson(app):
    assert not can_undo(app.open(f"/?C=2&{DRAWN}"))
    app.page.get_by_role("slider", name="Noise").press("ArrowRight")
    app.page.get_by_role("slider", name="Noise").press("ArrowRight")
    assert "placed" not in app.settle().link("noise=0.17")
    app.go("Regression").go("Playground").click("Undo")
    assert "noise" not in app.link(DRAWN)
    assert not can_undo(app)

    app.go("Lessons").page.get_by_role("combobox", name="Lesson").fill("7.")
    app.page.get_by_role("option", name=re.compile(r"^7\.")).click()
    app.settle().page.get_by_role("button", name="Open in Sweeps").click()
    app.page.wait_for_function("document.title.startsWith('Sweeps')")
    assert "placed" not in app.settle().page.url
    app.page.keyboard.press("Control+z")
    assert "C=2" in app.link(DRAWN)


def test_a_lesson_sent_by_somebody_with_an_upload_opens_and_show_me_is_undone_whole(app):
    points = "placed%3D90_0.5_1.0_0,91_1.0_-1.0_1,92_-1.0_0.0_2"
    app.open(f"/lessons?v=1&data=upload&lesson=several-classes&aside=several-classes:{points}")
    assert not app.page.get_by_test_id("stAlert").all_inner_texts()
    app.page.locator(".st-key-answer-1 button").click()
    app.settle().click("Show me")
    assert can_undo(app)
    app.click("Undo")
    assert f"{points}%26answer%3D1" in app.link(points + "%26")
    assert app.go("Playground").value("Data set") == "Two moons"


def test_a_control_whose_script_comes_late_sends_no_value_of_its_own(app):
    held = []
    app.page.route(re.compile(r"/static/js/TextInput\."), lambda route: held.append(route))
    app.page.goto(f"{app.url}/sweeps?stills=0.5,2")
    app.page.get_by_label("C, typed", exact=True).fill("3")
    app.page.keyboard.press("Enter")
    app.link("C=3")  # so the page has been drawn twice without the box
    assert held
    for route in held:
        route.continue_()
    assert app.settle().value("Small plots at") == "0.5, 2"
    assert "stills=0.5,+2" in app.type("C", 4).link("C=4")


def test_a_poll_that_races_the_move_to_another_page_does_no_harm(url):
    """In Streamlit's protocol, because a browser meets this moment only by chance."""
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(address, max_size=None, proxy=None) as socket:

        def ask(**request):
            socket.send(BackMsg(rerun_script=request).SerializeToString())

        def deltas_until(field, timeout=120):
            while not (message := ForwardMsg.FromString(socket.recv(timeout))).HasField(field):
                yield message.delta

        ask(page_name="tune", query_string="size=60")
        pollers = []
        while not pollers:
            drawn = deltas_until("script_finished")
            pollers = [d for d in drawn if d.new_element.bidi_component.id.endswith("poller")]
        batch = json.dumps({"batch": {"client": "late", "events": [{"kind": "poll", "n": 1}]}})
        state = {"id": pollers[0].new_element.bidi_component.id, "json_value": batch}

        ask(page_name="kernels")
        list(deltas_until("new_session"))
        ask(
            page_name="tune", widget_states={"widgets": [state]}, fragment_id=pollers[0].fragment_id
        )
        drawn = list(deltas_until("script_finished"))
        with suppress(TimeoutError):  # a poll that comes after that run has ended is dropped
            drawn += deltas_until("script_finished", timeout=10)
    assert not [delta for delta in drawn if delta.new_element.HasField("exception")]
