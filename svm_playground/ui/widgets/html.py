"""Headings, figures and tables as plain HTML: light to send, and users' text stays text."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from svm_playground import html_parts
from svm_playground.html_parts import Cell, Fact
from svm_playground.paths import ASSETS

__all__ = ["Cell", "Fact", "facts", "heading", "style", "subheading", "table"]


def heading(title: str, lead: str) -> None:
    st.html(f'<div class="heading"><h1>{escape(title)}</h1><p>{escape(lead)}</p></div>')


def subheading(title: str) -> None:
    st.html(f'<h2 class="subheading">{escape(title)}</h2>')


def facts(items: Iterable[Fact]) -> None:
    st.html(html_parts.facts(items))


def table(header: Sequence[Cell], rows: Iterable[Sequence[Cell]], *, prose: bool = False) -> None:
    st.html(html_parts.table(header, rows, prose=prose))


def style(*sheets: str) -> None:
    """Apply these files of ui/assets."""
    st.html(f"<style>{''.join((ASSETS / name).read_text('utf-8') for name in sheets)}</style>")
