"""Remake the README's picture: python -m docs.screenshot"""

from pathlib import Path

from tests.browser.driver import App, chromium, serve

if __name__ == "__main__":
    with serve() as (url, _), chromium() as browser:
        app = App(browser, url, device_scale_factor=1.5).open()
        app.page.screenshot(path=Path(__file__).with_name("playground.png"))
