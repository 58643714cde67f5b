"""Every use of what Streamlit does not document. tests/server checks that each name exists."""

from collections.abc import Sequence
from typing import Any

from streamlit import delta_generator, net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx


def run_app(arguments: Sequence[str]) -> None:
    """`streamlit run` with these arguments, in this process."""
    from streamlit.web import cli

    try:
        cli.main(["run", *arguments], standalone_mode=False)
    except RuntimeError as error:
        if not isinstance(error.__cause__, KeyboardInterrupt):  # as click passes on Ctrl-C
            raise


def never_look_up_own_address() -> None:
    """Streamlit asks a web service for this computer's address when it prints its welcome, and
    again when a page from elsewhere tries to connect. Such a page is refused all the same.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def skip_repl_check() -> None:
    """To rule out a REPL, Streamlit's first element looks up every module's file: 0.1 s by then."""
    vars(delta_generator).update(_use_warning_has_been_displayed=True)


def forget_uploaded_files() -> None:
    """Streamlit would keep every file that this session has ever dropped."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def session_stores() -> tuple[str, tuple[Any, ...]] | None:
    """The running session's id, and all that has to be cleared for its things to be freed."""
    context = get_script_run_ctx()
    session = context and Runtime.instance().get_app_session(context.session_id)
    if context is None or not isinstance(session, AppSession):
        return None
    state = session.session_state
    # Clearing the state leaves the widgets' callbacks, and all that those refer to.
    callbacks = state._new_widget_state.widget_metadata
    return context.session_id, (state, callbacks, context.fragment_storage)


def is_connected(session_id: str) -> bool:
    return Runtime.instance().is_active_session(session_id)


def close_session(session_id: str) -> None:
    Runtime.instance().close_session(session_id)
