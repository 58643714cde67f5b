"""A line of one's own beside the widest street. Only the line's two handles can be dragged."""

import numpy as np

from svm_playground.experiment import Picture
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.teaching.street import Street
from svm_playground.figures.plot import axes_of
from svm_playground.figures.points import by_class, training_points
from svm_playground.figures.style import (
    ACCENT,
    HIGHLIGHT,
    INK,
    MUTED,
    PAPER,
    Figure,
    area,
    figure,
    line,
    marks,
    tint,
)


def street_plot(
    picture: Picture, yours: Street, handles: Floats, best: Street | None, copies: Floats | None
) -> Figure:
    reach, split = 2 * float(np.ptp(picture.plane.extent)), picture.split
    rows, half = np.arange(len(picture.xy)), yours.width / 2
    edges = np.vstack([yours.edge(half, reach), yours.edge(-half, reach)[::-1]]).T
    middle = yours.edge(0, reach).T
    traces = [
        area(edges[0], edges[1], tint(ACCENT, 0.22), "your street"),
        line(middle[0], middle[1], ACCENT, width=2.5),
    ]
    if best:
        for side, name in ((0, "widest"), (1, "its margins"), (-1, "")):
            x, y = best.edge(side * best.width / 2, reach).T
            dashed = {"width": 1.3, "dash": "5px,4px"} if side else {}
            traces.append(line(x, y, MUTED if side else INK, name, **dashed))
    if copies is not None:
        for style, part in by_class(split, split.train, rows):
            x, y = copies[:, part].reshape(-1, 2).T
            traces.append(marks(x, y, {"color": style.colour, "size": 3, "opacity": 0.35}))
    judged = picture.xy if copies is None else copies
    x, y = judged[yours.clearance(judged) <= 0].T
    crossed = {"symbol": "x", "color": HIGHLIGHT, "size": 12 if copies is None else 7}
    machine = picture.result.machines[0] if best and picture.result else None
    points = training_points(split, machine, picture.xy, rows)
    traces += [trace | {"meta": ""} for trace in points if len(trace["x"])]
    grip = {"color": PAPER, "size": 20, "line": {"color": ACCENT, "width": 5}}
    ids = np.arange(2)[:, None]
    traces += [
        marks(x, y, crossed, "over your line" if len(x) else ""),
        marks(handles[:, 0], handles[:, 1], grip, customdata=ids, meta="points"),
    ]
    return figure(traces, **axes_of(picture))
