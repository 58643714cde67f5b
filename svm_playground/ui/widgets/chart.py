"""Every chart of the app."""

from collections.abc import Sequence
from dataclasses import dataclass

from svm_playground.figures.style import Figure
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import component

PRESENTATION_SCALE = 1.35


@dataclass(frozen=True)
class Tool:
    """What a tap on the plot does, or a button beside the tools. Its id is the event's kind."""

    id: str
    label: str = ""  # a tool without one has no button
    help: str = ""
    colour: str = ""  # of the label's last character
    drags: bool = False
    zooms: bool = False  # whether dragging on empty space still zooms


SELECT = Tool("select", zooms=True)


def chart(
    figure: Figure,
    key: str,
    alt: str,
    *,
    height: int | str = 320,
    on_event: component.Handler | None = None,
    tools: Sequence[Tool] = (SELECT,),
    tool: str = "",
    actions: Sequence[Tool] = (),
    lazy: bool = False,
    stale: bool = False,
    preview: str = "",
    group: str = "",
    toolbar: bool = True,
    threshold: float | None = None,
) -> None:
    """Draw `figure`, described by `alt` for those who cannot see it.

    The zoom is kept until the axes' titles or ranges change. A change of `tool` picks that tool.
    A `lazy` chart skips frames during a drag; a `stale` one is dimmed. `preview` is the
    token of the workspace whose plot this is, if that can be redrawn at once.

    Charts of one `group` share their tool, and their zoom if they have the same axes. A `threshold`
    on the first axis gets a grip, which sends the event {kind: "threshold", x} as it is dragged.
    """
    layout = figure["layout"]
    axes = [layout.get(name, {}) for name in ("xaxis", "yaxis")]
    data = {
        "figure": figure,
        "alt": alt,
        "height": f"{height}px" if isinstance(height, int) else height,
        "revision": repr([(axis.get("title"), axis.get("range")) for axis in axes]),
        "key": key,
        "scale": PRESENTATION_SCALE if session().workspace.page.present else 1,
        "tools": [vars(each) for each in tools] if on_event else [],
        "tool": tool,
        "actions": [vars(each) for each in actions],
        "lazy": lazy,
        "stale": stale,
        "preview": preview,
        "group": group,
        "toolbar": toolbar,
        "threshold": threshold,
    }
    component.mount("chart", key, data, on_event)
