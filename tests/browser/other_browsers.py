"""A slider, a drag, an upload and a reload in Firefox and WebKit: `make test-browsers`.

Playwright drives only its own builds of these, so the system's are driven through Selenium.
The file's name keeps it out of `make test`.
"""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import serve
from tests.browser.test_keeping import file

FIRST_POINT = """
    const plot = document.querySelector('.st-key-main-plot .plot');
    const trace = plot?.data?.find(each => each.customdata && each.x.length);
    if (!trace) return null;
    const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
    return [box.left + xaxis._offset + xaxis.c2p(trace.x[0]),
            box.top + yaxis._offset + yaxis.c2p(trace.y[0])].map(Math.round);
"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"needs {names[0]} on the PATH"
    return found


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    assert os.environ.get("DISPLAY"), "WebKit needs a display: use xvfb-run"
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(scope="module")
def url():
    with serve() as (url, _):
        yield url


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_slider_a_drag_an_upload_and_a_reload(start, url, tmp_path):
    with start() as browser:

        def until(condition):
            return WebDriverWait(browser, 180).until(lambda _: condition())

        def find(selector):
            return until(lambda: browser.find_elements(By.CSS_SELECTOR, selector))[0]

        def facts():
            return browser.execute_script(
                "return document.querySelector('.facts')?.innerText ?? ''"
            )

        browser.set_window_size(1280, 900)
        browser.get(url)
        until(lambda: browser.execute_script(FIRST_POINT))
        before = until(facts)
        find("[type=range][aria-label=C]").send_keys(Keys.HOME)
        until(lambda: "C=0.01" in browser.current_url and facts() != before)

        x, y = browser.execute_script(FIRST_POINT)
        drag = ActionBuilder(browser)
        drag.pointer_action.move_to_location(x, y).pointer_down()
        drag.pointer_action.move_to_location(x + 20, y).move_to_location(x + 40, y + 10)
        drag.pointer_action.pointer_up()
        drag.perform()
        until(lambda: "placed=" in browser.current_url)

        name, content = file()
        (tmp_path / name).write_bytes(content)
        find("[data-testid=stSidebar] [type=file]").send_keys(str(tmp_path / name))
        until(lambda: "data=upload" in browser.current_url and "Held-out" in facts())

        browser.refresh()
        until(lambda: "Held-out" in facts())
        assert find("input[aria-label='Data set']").get_attribute("value") == name
        until(lambda: browser.execute_script(FIRST_POINT))
