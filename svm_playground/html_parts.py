"""Figures and tables as HTML, for the app and for saved pages. Users' text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from svm_playground.figures.style import ClassStyle

Cell = str | ClassStyle


class Fact(NamedTuple):
    label: str
    value: str
    help: str = ""


def facts(items: Iterable[Fact]) -> str:
    entries = "".join(
        f'<div title="{escape(help)}"><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>'
        for label, value, help in items
    )
    return f'<dl class="facts">{entries}</dl>'


def table(header: Sequence[Cell], rows: Iterable[Sequence[Cell]], *, prose: bool = False) -> str:
    """The first cell of each row names it. Other cells are right-aligned unless `prose`."""
    head = "".join(f'<th scope="col">{_cell(cell)}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{_cell(first)}</th>'
        + "".join(f"<td>{_cell(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return (
        f'<div class="scroller" tabindex="0"><table class="plain{" prose" if prose else ""}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    glyph = f'<span aria-hidden="true" style="color:{cell.colour}">{cell.glyph}</span>'
    return f"{glyph}&nbsp;{escape(cell.name)}"
