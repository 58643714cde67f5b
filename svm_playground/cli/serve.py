"""`svm-playground`: start the app, and say where to find it."""

import errno
import os
import socket
from argparse import Namespace

from svm_playground.cli.options import UsageError
from svm_playground.paths import ROOT

PORTS = range(8501, 8601)


def run(given: Namespace) -> None:
    host = given.host.strip("[]")
    if not host:
        raise UsageError("--host is empty. Give an address, such as 0.0.0.0, or leave it out.")
    if given.port is not None and not 0 <= given.port < 2**16:
        raise UsageError(f"--port must be from 1 to 65535, not {given.port}.")
    port = free_port(host, given.port)

    from svm_playground.server import hosting, streamlit_internals  # slow, so after the checks

    if given.hosted:
        os.environ[hosting.HOSTED] = "1"
    flags = [f"--server.address={host}", f"--server.port={port}"]
    streamlit_internals.run_app([str(ROOT / "app.py"), *flags])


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
