"""Where the app is served, and for whom. Only its own settings decide that, never a visitor's."""

import ipaddress
import os
import socket

import psutil
import streamlit as st

HOSTED = "SVM_PLAYGROUND_HOSTED"
OWN_ADDRESSES = ("127.0.0.1", "::1", "localhost")
EVERYWHERE = ("0.0.0.0", "::")


def is_hosted() -> bool:
    return (
        os.environ.get(HOSTED, "") not in ("", "0")
        or st.get_option("server.address") not in OWN_ADDRESSES
        or bool(base_path())
    )


def base_path() -> str:
    """`server.baseUrlPath` as "/svm", or nothing. Streamlit does not put it before our routes."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def welcome() -> list[str]:
    """Where to find the app. Streamlit's own welcome would ask a web service for the address."""
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")

    def url(address: str) -> str:
        name = f"[{address}]" if ":" in address else address
        return f"http://{name}:{port}{base_path()}"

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
