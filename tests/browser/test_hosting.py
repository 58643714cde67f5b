"""The recipe of docs/hosting.md: the app under a path of its own, behind a real nginx."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from svm_playground.settings import Setup, link
from svm_playground.settings.fields import Point
from tests.browser.driver import ROOT, App, eventually, free_port, kill, serve
from tests.browser.test_keeping import file, is_prepared, prepared, stored

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PLACED = tuple(Point(200 + n, -1.2345 + n / 400, n % 7 * 0.1234, n % 2) for n in range(900))
LONG_LINK = "/?" + link.write(Setup().changed(placed=PLACED))


@contextmanager
def proxy_to(url, folder):
    if not NGINX:
        pytest.skip("needs nginx: apt install nginx, or brew install nginx")
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{
            access_log off; {"".join(f"{kind}_temp_path {folder};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; {recipe.replace("8501", str(urlsplit(url).port))} }}
        }}"""
    )
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        eventually((folder / "nginx.pid").exists)
        yield f"http://127.0.0.1:{port}/svm"
    finally:
        kill(process)


def status_when_sent_in_pieces(url, path):
    """Loopback would hand the server the whole request at once, which a network does not."""
    request = f"GET {urlsplit(url).path}{path} HTTP/1.1\r\nHost: x\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        for start in range(0, len(request), 1400):
            connection.sendall(request[start : start + 1400])
            time.sleep(0.01)
        return int(connection.recv(100).split()[1])


def test_a_hosted_app_works_behind_a_proxy_and_keeps_work_for_the_tab_alone(browser, tmp_path):
    command = sys.executable, "-m", "svm_playground", "--hosted", "--port"
    env = os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "svm", "SVM_PLAYGROUND_DISK_MB": "1"}
    store = tmp_path / "store"
    with (
        serve(*command, env=env, store=store, base="/svm") as (direct, server),
        proxy_to(direct, tmp_path) as url,
    ):
        assert status_when_sent_in_pieces(direct, "/?x=" + "a" * link.MAX_CHARACTERS) == 200
        app = prepared(App(browser, url))
        assert is_prepared(app.reload())

        other = App(browser, url, beside=app).open("/data")
        assert not [word for word in ("parts", "Recent") if word in other.page.content()]
        other.open(LONG_LINK[1:]).go("Compare").go("Playground")
        assert other.link("placed=").endswith(LONG_LINK[1:])
        with other.page.expect_response("**/preview") as preview:
            other.page.get_by_role("slider", name="C", exact=True).press("ArrowRight")
        assert preview.value.url == f"{url}/preview"
        assert preview.value.ok
        asked = [each for each in app.requests + other.requests if each.startswith("http")]
        assert all(each.startswith(url) for each in asked)

        assert "large.csv cannot be kept" in other.settle().upload(file("large.csv", 12_000)).text
        assert other.value("Data set") == "large.csv"

        assert b"batch_size" in stored(store)
        server.terminate()
        server.wait(60)
        assert not list(store.iterdir())
    app.context.close()
