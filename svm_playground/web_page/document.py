"""The file itself: the app's scripts and styles around some HTML, with every chart packed in."""

import base64
import gzip
import json
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs

from svm_playground.figures.style import Figure
from svm_playground.packing import encode
from svm_playground.paths import ASSETS

HERE = Path(__file__).parent
MAX_BYTES = 9_500_000
ROOM_FOR_TEXT = 100_000
# The browser itself refuses any request. plotly's 3-D plots compile their drawing code.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)
IMPORT = re.compile(r"""(?:(?<= from ")|(?<= import\("))\./([\w-]+\.js)(?=")""")


def document(title: str, lead: str, body: Iterable[str]) -> bytes:
    """`title` and `lead` are text, and `body` is HTML."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{_styles()}</style>
<main>
<div class="heading"><h1>{escape(title)}</h1><p>{escape(lead)}</p></div>
<noscript>The plots need JavaScript.</noscript>
{"".join(body)}
<footer>Saved from SVM Playground.</footer>
</main>
{_scripts()}
</html>
""".encode()


def room() -> int:
    """The bytes that a page's charts may take."""
    return MAX_BYTES - ROOM_FOR_TEXT - len(document("", "", ()))


def packed(message: dict[str, Any]) -> str:
    """As text that is safe anywhere in HTML. `page.js` unpacks it."""
    return _compressed(encode(message))


def chart(figure: Figure, alt: str, height: str) -> str:
    content = packed({"figure": figure, "alt": alt, "height": height})
    return f'<div data-chart="{content}"></div>'


def paragraph(text: str, kind: str = "") -> str:
    """`kind` is a class of page.css: "note" or "warning"."""
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def section(title: str, parts: Iterable[str]) -> str:
    return f"<section><h2>{escape(title)}</h2>{''.join(parts)}</section>"


def columns(*parts: str, wide_first: bool = False) -> str:
    """Side by side, where there is room."""
    cells = "".join(f"<div>{part}</div>" for part in parts)
    return f'<div class="columns{" wide-first" if wide_first else ""}">{cells}</div>'


def _compressed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def _styles() -> str:
    return "".join(path.read_text("utf-8") for path in (ASSETS / "app.css", HERE / "page.css"))


@cache
def _scripts() -> str:
    """A file cannot import from a folder, so an import map gives each module as an address."""
    start = (HERE / "page.js").read_text("utf-8")
    modules: dict[str, str] = {}
    waiting = IMPORT.findall(start)
    while waiting:
        if (name := waiting.pop()) not in modules:
            source = (ASSETS / name).read_text("utf-8")
            waiting += IMPORT.findall(source)
            content = base64.b64encode(IMPORT.sub(r"\1", source).encode()).decode()
            modules[name] = f"data:text/javascript;charset=utf-8;base64,{content}"
    start = IMPORT.sub(r"\1", start)
    return (
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
        f'<script type="text/plain" id="plotly">{_compressed(get_plotlyjs().encode())}</script>\n'
        f'<script type="module">{start}</script>'
    )
