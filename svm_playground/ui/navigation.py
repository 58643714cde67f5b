"""What surrounds every page: navigation, styles and presentation mode."""

from pathlib import Path

import streamlit as st

from svm_playground.paths import ASSETS, ROOT
from svm_playground.ui import notice
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import html

PAGES_FOLDER = ROOT / "pages"
GROUPS: dict[str, tuple[str, ...]] = {
    "Explore": ("playground", "compare", "sweeps", "regression"),
    "Learn": ("lessons", "kernels", "solver"),
    "Your data": ("data", "tune", "predict"),
}
_FILES = {page.stem for page in PAGES_FOLDER.glob("*.py")}
GROUPS["Explore"] += tuple(sorted(_FILES.difference(*GROUPS.values())))  # any added page
PAGES = tuple(name for names in GROUPS.values() for name in names)


def page_file(name: str) -> Path:
    return PAGES_FOLDER / f"{name}.py"


def run() -> None:
    current = session()
    workspace, current.sidebar_shows = current.workspace, None
    pages = {
        group: [
            st.Page(page_file(name), title=name.capitalize(), default=name == "playground")
            for name in names
        ]
        for group, names in GROUPS.items()
    }
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · SVM Playground", ASSETS / "icon.svg")
    if page.title != current.page_title:
        current.page_title = page.title
        workspace.jobs.leave_page()

    html.style("app.css", *(["present.css"] if workspace.page.present else []))
    with st.container(key="leave"):
        if workspace.page.present:
            st.button(
                "Leave presentation",
                type="tertiary",
                on_click=lambda: workspace.change(present=False),
            )
    notice.show()
    page.run()
