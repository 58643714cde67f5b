"""`svm-playground`: start the app, and say where to find it."""

import errno
import ipaddress
import socket
import sys
from argparse import Namespace

import psutil

from svm_playground.cli import console
from svm_playground.cli.options import UsageError
from svm_playground.paths import ROOT

PORTS = range(8501, 8601)
EVERYWHERE = ("0.0.0.0", "::")


def run(given: Namespace) -> None:
    host = given.host.strip("[]")
    if not host:
        raise UsageError("--host is empty. Give an address, such as 0.0.0.0, or leave it out.")
    if given.port is not None and not 0 <= given.port < 2**16:
        raise UsageError(f"--port must be from 1 to 65535, not {given.port}.")
    port = free_port(host, given.port)
    console.say(*welcome(host, port))
    sys.stdout.flush()

    from svm_playground.server import streamlit_internals  # slow, so after the welcome

    streamlit_internals.never_look_up_own_address()
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=1"]
    streamlit_internals.run_app([str(ROOT / "app.py"), *flags])


def welcome(host: str, port: int) -> list[str]:
    def url(address: str) -> str:
        return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

    if host not in EVERYWHERE:
        return [f"SVM Playground is at {url(host)}", "Ctrl-C stops it."]
    shared = [f"Share this address: {url(ip)} ({name})" for name, ip in network_addresses()]
    return [
        f"SVM Playground is at {url('127.0.0.1')}",
        *(shared or ["There is no address to share, because this computer is on no network."]),
        "Anyone who can reach this computer can use the app. Ctrl-C stops it.",
    ]


def network_addresses() -> list[tuple[str, str]]:
    """Each live network's name and IPv4 address, from the system's own list: nothing is sent."""
    live = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in live and entry.family == socket.AF_INET
    ]
    return [(name, str(ip)) for name, ip in found if not (ip.is_loopback or ip.is_link_local)]


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise ValueError(
                    f"{host} is not an address of this computer. To share, use --host 0.0.0.0."
                ) from error
    raise ValueError(f"Port {port} is in use or reserved. Choose another with --port.")
