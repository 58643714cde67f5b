"""Headings, figures and tables as plain HTML: light to send, and users' text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from svm_playground.figures.style import ClassStyle
from svm_playground.paths import ASSETS

Cell = str | ClassStyle


class Fact(NamedTuple):
    label: str
    value: str
    help: str = ""


def heading(title: str, lead: str) -> None:
    st.html(f'<div class="heading"><h1>{escape(title)}</h1><p>{escape(lead)}</p></div>')


def subheading(title: str) -> None:
    st.html(f'<h2 class="subheading">{escape(title)}</h2>')


def facts(items: Iterable[Fact]) -> None:
    entries = "".join(
        f'<div title="{escape(help)}"><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>'
        for label, value, help in items
    )
    st.html(f'<dl class="facts">{entries}</dl>')


def table(header: Sequence[Cell], rows: Iterable[Sequence[Cell]], *, prose: bool = False) -> None:
    """The first cell of each row names it. Other cells are right-aligned unless `prose`."""
    head = "".join(f'<th scope="col">{_cell(cell)}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{_cell(first)}</th>'
        + "".join(f"<td>{_cell(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    st.html(
        f'<div class="scroller" tabindex="0"><table class="plain{" prose" if prose else ""}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    glyph = f'<span aria-hidden="true" style="color:{cell.colour}">{cell.glyph}</span>'
    return f"{glyph}&nbsp;{escape(cell.name)}"


def style(*sheets: str) -> None:
    """Apply these files of ui/assets."""
    st.html(f"<style>{''.join((ASSETS / name).read_text('utf-8') for name in sheets)}</style>")
