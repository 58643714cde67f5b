"""Streamlit promises none of these names, so an upgrade must fail here first."""

import re

import pytest
from streamlit import delta_generator, net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.state import SessionState
from streamlit.web import cli

from svm_playground.paths import PACKAGE, ROOT

TOUCHED = [
    (cli, "main"),
    (net_util, "get_external_ip"),
    (net_util, "get_internal_ip"),
    (delta_generator, "_use_warning_has_been_displayed"),
    *(
        (Runtime, name)
        for name in ("instance", "get_app_session", "is_active_session", "close_session")
    ),
    *((ScriptRunContext, name) for name in ("session_id", "uploaded_file_mgr", "fragment_storage")),
    (MemoryUploadedFileManager, "remove_session_files"),
    (MemoryFragmentStorage, "clear"),
    (AppSession, "session_state"),
    (SessionState(), "clear"),
    (SessionState()._new_widget_state, "widget_metadata"),
]


@pytest.mark.parametrize(("owner", "name"), TOUCHED, ids=[name for _, name in TOUCHED])
def test_each_name_exists(owner, name):
    assert hasattr(owner, name) or name in getattr(owner, "__dataclass_fields__", ())


def test_only_one_file_imports_them():
    sources = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *PACKAGE.rglob("*.py")]
    inner = re.compile(r"^\s*(from streamlit\b|import streamlit\.)", re.MULTILINE)
    found = [path.name for path in sources if inner.search(path.read_text("utf-8"))]
    assert found == ["streamlit_internals.py"]
