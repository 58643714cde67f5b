"""A classifier on its plane: regions, the boundary and the margin band."""

import numpy as np
from scipy.spatial import KDTree

from svm_playground.experiment import Picture, Result
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.estimators import class_scores
from svm_playground.experiment.margin_view import sides_of
from svm_playground.experiment.picture import Mesh
from svm_playground.figures.contours import Contours, Path
from svm_playground.figures.style import (
    ACCENT,
    FADE,
    INK,
    MARGIN_LINE,
    MUTED,
    REGION_OPACITY,
    Trace,
    area,
    line,
    style_of,
    tint,
)


def regions(result: Result, mesh: Mesh, pair: int) -> list[Trace]:
    """Always the same traces for the same classes, so that frames can replace one another."""
    leads, machine = _leads(result, mesh), result.machine(pair)
    labels = sides_of(result, pair) if mesh.f.shape[2] == 1 else result.model.classes_
    traces = []
    for label, lead in zip(labels, leads, strict=True):
        colour = tint(style_of(result.split, str(label)).colour, REGION_OPACITY)
        traces.append(area(*lead.between(0, np.inf), colour))
    f = Contours(mesh.xs, mesh.ys, mesh.f[..., pair])
    if machine and machine.margin:
        nothing = Path(np.empty(0), np.empty(0))
        traces += margins(
            *(nothing, nothing) if machine.is_flat else (f.between(-1, 1), f.at(-1, 1))
        )
    if result.threshold:
        return [*traces, *borders(f.at(0), _borders(leads))]
    return [*traces, *borders(_borders(leads))]


def margins(band: Path, edges: Path) -> list[Trace]:
    return [area(*band, FADE), line(*edges, MUTED, "margins, f = ±1", **MARGIN_LINE)]


def borders(zero: Path, threshold: Path | None = None) -> list[Trace]:
    """The heavy line is where the label changes."""
    if threshold is None:
        return [line(*zero, INK, "boundary", width=2.2)]
    return [line(*zero, INK, "f = 0", width=1), line(*threshold, ACCENT, "threshold", width=2.6)]


def boundary(picture: Picture) -> Path | None:
    if picture.result is None or picture.mesh is None:
        return None
    return _borders(_leads(picture.result, picture.mesh))


def nearest(mesh: Mesh, pair: int, level: float, places: Floats) -> Floats:
    """For each of `places`, the closest point drawn at f = `level`; itself if there is none."""
    contour = np.column_stack(Contours(mesh.xs, mesh.ys, mesh.f[..., pair]).at(level))
    contour = contour[~np.isnan(contour[:, 0])]
    if not len(contour):
        return places
    cell = np.array([mesh.xs[1] - mesh.xs[0], mesh.ys[1] - mesh.ys[0]])  # about square on screen
    return np.asarray(contour[KDTree(contour / cell).query(places / cell)[1]])


def _borders(leads: list[Contours]) -> Path:
    paths = [lead.at(0) for lead in leads[1:]]  # each border of the first is also another's
    return Path(*np.hstack([np.array(path) for path in paths]))


def _leads(result: Result, mesh: Mesh) -> list[Contours]:
    """For each class, a surface that is positive exactly where that class is predicted."""
    if mesh.f.shape[2] == 1:
        f = mesh.f[..., 0] - result.threshold
        return [Contours(mesh.xs, mesh.ys, sign * f) for sign in (-1, 1)]
    scores = class_scores(result.model, mesh.f) if mesh.class_scores is None else mesh.class_scores
    second, first = np.moveaxis(np.argsort(scores, axis=2, kind="stable")[..., -2:], 2, 0)
    lead = np.maximum(_lead_over(result, mesh, first, second), 1e-12)
    classes = range(scores.shape[2])
    return [Contours(mesh.xs, mesh.ys, np.where(first == k, lead, -lead)) for k in classes]


def _lead_over(result: Result, mesh: Mesh, first: np.ndarray, second: np.ndarray) -> Floats:
    """By how much the first class beats the second. Votes jump at a border; this goes through 0."""
    row, column = np.arange(len(mesh.ys))[:, None], np.arange(len(mesh.xs))
    if not result.machines or result.machines[0].negative is None:  # one machine a class
        return np.asarray(mesh.f[row, column, first] - mesh.f[row, column, second])
    n = len(result.model.classes_)
    machine_of = np.zeros((n, n), np.intp)
    machine_of[np.triu_indices(n, 1)] = np.arange(len(result.machines))
    return np.asarray(np.abs(mesh.f[row, column, (machine_of + machine_of.T)[first, second]]))
