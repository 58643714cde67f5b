"""What only shows in a process of its own: imports, the console and the server."""

import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

from svm_playground.cli import serve
from svm_playground.server import hosting
from tests.browser import driver

COMMAND = sys.executable, "-m", "svm_playground"


def start(*arguments, command=COMMAND, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = os.environ | environment
    return subprocess.Popen([*command, *arguments], cwd=driver.ROOT, env=env, **pipes)


def test_help_imports_nothing_heavy():
    out, imports = start("fit", "--help", PYTHONPROFILEIMPORTTIME="1").communicate()
    assert b"--gamma" in out
    assert not [name for name in (b"numpy", b"streamlit", b"pandas") if name in imports]


def test_a_windows_console_and_a_closed_pipe_are_survived(tmp_path):
    rows = "".join(f"{k / 3},{'好坏'[k > 9]}\x1b[2J\n" for k in range(20))
    (tmp_path / "é.csv").write_text(f"x,label\n{rows}", "utf-8")
    narrow = start("fit", tmp_path / "é.csv", PYTHONIOENCODING="cp1252")
    cut_off = start("inspect", tmp_path / "é.csv")
    cut_off.stdout.close()
    out, err = narrow.communicate()
    assert (narrow.returncode, err) == (0, b"")
    assert all(text in out.decode("cp1252") for text in ("é.csv", "gamma = ", "\\u597d"))
    assert b"\x1b" not in out
    assert (cut_off.stderr.read(), cut_off.wait()) == (b"", 141)


def test_the_address_to_share_is_that_of_each_live_network(monkeypatch):
    networks = {
        "lo": "127.0.0.1",
        "wifi": "192.168.1.20",
        "down": "10.0.0.2",
        "idle": "169.254.0.9",
    }
    addresses = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in networks.items()
    }
    states = {name: SimpleNamespace(isup=name != "down") for name in networks}
    monkeypatch.setattr(hosting.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(hosting.psutil, "net_if_stats", lambda: states)
    options = {"server.address": "0.0.0.0", "server.port": 8501, "server.baseUrlPath": ""}
    monkeypatch.setattr(hosting.st, "get_option", options.get)
    shared = [line for line in hosting.welcome() if "Share" in line]
    assert shared == ["Share this address: http://192.168.1.20:8501 (wifi)"]
    options |= {"server.address": "127.0.0.1", "server.baseUrlPath": "svm/"}
    assert hosting.welcome()[0] == "SVM Playground is at http://127.0.0.1:8501/svm"


def test_a_port_in_use_is_refused_or_passed_over(command, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port, free = taken.getsockname()[1], driver.free_port()
        assert "in use" in command(f"--port {port}").err
        monkeypatch.setattr(serve, "PORTS", [port, free])
        assert serve.free_port("127.0.0.1", None) == free


# Stops, and reports, any attempt by the server to connect or to look a name up.
WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("reached out:", arguments, file=sys.stderr)
        raise OSError
sys.addaudithook(watch)
from svm_playground.__main__ import main
main()
"""


def handshake(port, host, origin):
    """The status with which the server answers a browser that knows it as `host`."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(
            f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{origin}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: c3ZtLXBsYXlncm91bmQtMQ==\r\n\r\n".encode()
        )
        return int(connection.recv(1000).split()[1])


def test_a_shared_app_admits_visitors_by_any_name_and_contacts_nobody(capfd):
    line = sys.executable, "-c", WATCHED, "--host", "0.0.0.0", "--port"
    with driver.serve(*line) as (url, server):
        port = int(url.rpartition(":")[2])
        for host in (f"192.168.1.20:{port}", f"lectern.test:{port}"):
            assert handshake(port, host, host) == 101
        assert handshake(port, host, "elsewhere.test") == 403
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
    errors = capfd.readouterr().err
    assert "reached out" not in errors
    assert "Traceback" not in errors
