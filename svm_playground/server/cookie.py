"""The secret by which a browser finds its work again. Scripts cannot read it, and no link holds it.

It is a cookie because a cookie, unlike a page's own storage, is the same on every port.
"""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from svm_playground.server import hosting

OWN_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def name() -> str:
    return "svm-playground-visit" if hosting.is_hosted() else "svm-playground"


def secret_in(cookies: Mapping[str, str]) -> str:
    secret = cookies.get(name(), "")
    return secret if re.fullmatch(r"[\w-]{43}", secret, re.ASCII) else ""


def middleware(app: ASGIApp) -> ASGIApp:
    """Sends the cookie with every page."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or "text/html" not in request.headers.get("accept", ""):
            return await app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", _cookie(request))
            await send(message)

        return await app(scope, receive, send_with_cookie)

    return serve


def _cookie(request: HTTPConnection) -> str:
    secret = secret_in(request.cookies) or secrets.token_urlsafe(32)
    parts = [f"{name()}={secret}", f"Path={hosting.base_path() or '/'}", "HttpOnly", "SameSite=Lax"]
    if not hosting.is_hosted():
        parts.append(f"Max-Age={OWN_SECONDS}")
    if request.url.scheme == "https":
        parts.append("Secure")
    return "; ".join(parts)
