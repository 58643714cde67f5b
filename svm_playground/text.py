"""Numbers as people read them, and users' text kept as text wherever it is shown."""

import html
import math
import re

# Streamlit rewrites these even when escaped: emoji codes, arrows, dashes and bare links.
_REWRITTEN = re.compile(
    r":(?=[\w+/-]+[:/])|(?<=www)(?=\.)|(?<=\w)(?=@\w)|(?<!\S)[-<>~](?=[-=>]+(?!\S))", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def markdown(text: str) -> str:
    """`text` for a Streamlit label, caption or message, all of which render Markdown."""
    broken = _REWRITTEN.sub(lambda match: match[0] + _WORD_JOINER, " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", broken)


def markup(text: str) -> str:
    """`text` for HTML content or any plotly string, which renders tags and fills in %{…}."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def number(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant figures, with a true minus sign."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    large = 10 ** (digits - 1) <= abs(value) < 1e9
    text = f"{value:,.0f}" if large else f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def score(value: float) -> str:
    """An accuracy, R² or the like, to three decimals."""
    return f"{value:z.3f}".replace("-", "−") if abs(value) < 100 else number(value)


def class_name(label: str) -> str:
    """A bare number would read as a count, so it is called a class."""
    return f"class {label}" if label.lstrip("+-").isdecimal() else label
