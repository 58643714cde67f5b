import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.CHROMIUM:
        pytest.skip("needs Chromium on the PATH: apt install chromium, or brew install chromium")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url(browser):
    with driver.serve() as (url, _):
        yield url


@pytest.fixture
def tab(browser, url):
    """Opens tabs, each a separate visitor: tab(), tab(driver.PHONE), tab(color_scheme="dark")."""
    opened = []

    def open_tab(*arguments, **options):
        opened.append(driver.App(browser, url, *arguments, **options))
        return opened[-1]

    yield open_tab
    for app in opened:
        app.context.close()
        elsewhere = [r for r in app.requests if not r.startswith((url, "blob:", "data:"))]
        assert not elsewhere, "a page contacted another host"


@pytest.fixture
def app(tab):
    return tab()
