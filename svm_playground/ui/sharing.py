"""Present and share: presentation mode, and scene files."""

import streamlit as st

from svm_playground.settings import scene
from svm_playground.text import markdown
from svm_playground.ui import save_page
from svm_playground.ui.data import uploads
from svm_playground.ui.state import scenes
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls


def sharing(workspace: Workspace) -> None:
    with st.expander("Present and share"):
        controls.toggle(workspace, "present")
        st.caption("The address bar always links to this scene. Uploaded data is never in a link.")
        if unkept := session().unkept:
            st.warning(markdown(unkept))
        _save_button(workspace)
        save_page.button(workspace)
        uploads.scene_box(workspace)


def _save_button(workspace: Workspace) -> None:
    page, label = session().page_title.lower(), "Save scene"
    if contents := scenes.contents(workspace):
        *first, last = contents
        label += f" with {', '.join(first)} and {last}" if first else f" with {last}"
    most_mb = st.get_option("server.maxUploadSize")
    is_too_large = scene.size_with(workspace.work.uploads) > most_mb * 2**20
    st.download_button(
        markdown(label),
        lambda: scene.write(scenes.scene_of(workspace, page)),
        "scene.json",
        "application/json",
        help="One file with this data set, its settings and your edits. No other upload goes in.",
        on_click="ignore",
        disabled=is_too_large,
        width="stretch",
        wrap=True,
    )
    if is_too_large:
        st.caption(f"This server opens files of up to {most_mb} MB, and the scene would be larger.")
