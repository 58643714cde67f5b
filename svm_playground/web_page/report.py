"""A report for a colleague: what was fitted to a table, how far to trust it, and why it decides."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from svm_playground import html_parts
from svm_playground.experiment import Experiment, Result, context, quality
from svm_playground.experiment.why.columns import influence_of
from svm_playground.experiment.why.decision import decision_of
from svm_playground.experiment.why.explainer import Explainer
from svm_playground.experiment.why.odd_rows import odd_rows
from svm_playground.figures.captions import view_notes
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure, style_of
from svm_playground.figures.why import importance_chart
from svm_playground.figures.why_threshold import rates_chart
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import quoted
from svm_playground.text import class_name, number
from svm_playground.ui.model import context as score_context
from svm_playground.ui.model import summary
from svm_playground.web_page import method
from svm_playground.web_page.document import chart, columns, document, paragraph, section

ODDEST, MAX_COLUMNS, MAX_CELL = 20, 30, 80


@dataclass(frozen=True)
class Subject:
    experiment: Experiment
    result: Result
    cells: bool  # whether the table's own cells may be quoted
    pair: int
    report: Report


def report_page(
    experiment: Experiment, report: Report = no_progress, cells: bool = False, pair: int = 0
) -> bytes:
    """Without `cells`, no plot or list quotes a row's cells or identifier."""
    result = experiment.result(report)
    subject, data = Subject(experiment, result, cells, pair, report), result.split.train.data
    parts: dict[str, Callable[[Subject], Iterator[str]]] = {"Score": _score, "Picture": _picture}
    if result.split.task == "outliers":
        parts = {"The oddest rows": _oddest, "Picture": _picture}
    parts["What matters"] = _what_matters
    if result.has_two_classes:
        parts["Threshold"] = _threshold
    body = [section(title, _tried(part, subject)) for title, part in parts.items()]
    body += [section(title, part(result)) for title, part in method.SECTIONS.items()]
    aim = f"predicting {data.target}" if result.split.task != "outliers" else "the odd rows"
    return document(f"{experiment.table().name}: {aim}", method.model_of(result), body)


def _tried(part: Callable[[Subject], Iterator[str]], subject: Subject) -> list[str]:
    """A part that the data does not allow says why, and the rest of the report stands."""
    try:
        return list(part(subject))
    except ValueError as problem:
        return [paragraph(str(problem), "note")]


def _score(subject: Subject) -> Iterator[str]:
    result, split = subject.result, subject.result.split
    yield from _unfinished(result)
    yield html_parts.facts(score_context.facts(result))
    if not result.test:
        yield paragraph("No rows were held out, and a training score flatters.", "warning")
    at_random = context.random_split_score(subject.experiment, subject.report)
    yield paragraph(context.split_sentence(result, at_random))
    yield from (paragraph(doubt.text, "warning") for doubt in context.doubts_of(split))
    tables = [_classes(result)] if split.task == "classification" else []
    if rivals := context.rivals_of(split, result.settings.balanced, subject.report):
        header, rows = context.rivals_table(result, rivals)
        verdict = paragraph(context.rivals_sentence(result, rivals))
        tables.insert(0, html_parts.table(header, rows) + verdict)
    yield columns(*tables)


def _unfinished(result: Result) -> Iterator[str]:
    if result.stop_reason:
        yield paragraph(f"Unfinished: this is not the optimum. {result.stop_reason}", "warning")


def _classes(result: Result) -> str:
    found = quality.confusion(result.split.classes, result.test or result.train)
    rows = zip(found.classes, found.counts, found.precision, found.recall, strict=True)
    return html_parts.table(
        ["Held-out rows" if result.test else "Training rows", "count", "precision", "recall"],
        (
            [style_of(result.split, label), f"{counts.sum():,}", *map(_percent, rates)]
            for label, counts, *rates in rows
        ),
    )


def _oddest(subject: Subject) -> Iterator[str]:
    yield from _unfinished(subject.result)
    found = odd_rows(subject.result, subject.report)
    yield paragraph(
        f"Flagged as odd: {found.n_odd:,} of {len(found.f):,} rows. The lower its decision value, "
        "the odder a row; below 0 it is flagged. Each is judged without its support for itself."
    )
    order = found.order[:ODDEST]
    header = ["Row", "decision value"]
    rows = [[f"{found.rows.data.rows[k] + 1:,}", number(found.f[k], 3)] for k in order]
    if subject.cells:
        own = quality.original_rows(found.rows, order).iloc[:, :MAX_COLUMNS]
        header += map(str, own.columns)
        for row, texts in zip(rows, own.astype("string").fillna("").to_numpy(), strict=True):
            row += (text[:MAX_CELL] for text in texts)
    yield html_parts.table(header, rows)


def _picture(subject: Subject) -> Iterator[str]:
    picture, pair = subject.experiment.picture(subject.report), subject.pair
    figure = plot(picture, Overlay(pair, cells=subject.cells))
    yield chart(_without_row_numbers(figure), "The model and its rows", "min(520px, 80vh)")
    yield paragraph(" ".join(view_notes(picture, pair)), "note")
    if (machine := subject.result.machine(pair)) and machine.is_flat:
        yield paragraph(summary.FLAT, "warning")


def _without_row_numbers(figure: Figure) -> Figure:
    """The app needs them to know which point was clicked. A saved page does not."""
    for trace in figure["data"]:
        if trace.pop("meta", "") == "points":
            trace["customdata"] = trace["customdata"].copy()
            trace["customdata"][:, 0] = 0
    return figure


def _what_matters(subject: Subject) -> Iterator[str]:
    influence = influence_of(Explainer.of(subject.result), subject.report)
    sizes = influence.importance
    if not sizes.any():
        raise ValueError("f(x) is the same for every row, so no column matters to this model.")
    if influence.is_one_text and not subject.cells:
        raise ValueError(
            f"The model reads only the words of {quoted(sizes.index[0])}. Which of them matter is "
            "left out, because they come from the cells."
        )
    figure = importance_chart(influence)
    yield chart(figure, "Which columns matter", f"{70 + 26 * len(figure['data'][0]['y'])}px")
    kind = "Exact" if influence.shares.error is None else "Sampled estimates of"
    yield paragraph(
        f"{kind} Shapley values, on {len(influence.rows):,} training rows. They say what the model "
        "uses, which need not be what causes the outcome.",
        "note",
    )
    if influence.dominating:
        yield paragraph(
            f"{quoted(sizes.index[0])} dominates, with {sizes.iloc[0] / sizes.sum():.0%} of all "
            "the push. Unless it is known before the outcome, the score flatters the model.",
            "warning",
        )


def _threshold(subject: Subject) -> Iterator[str]:
    decision = decision_of(subject.experiment, subject.report)
    cut, costs = subject.result.threshold, subject.result.settings.costs
    side = "above" if decision.folds.flags_positive else "at or below"
    text = f"A row is flagged as {class_name(decision.flagged)} when f(x) is {side} {number(cut)}."
    if costs:
        text += (
            f" That is the cheapest cut on the folds, if a false alarm costs {number(costs[0])} "
            f"and a miss {number(costs[1])}."
        )
    rankings = {"Folds of the training rows": decision.folds, "Held-out rows": decision.held_out}
    tallies = {name: ranking.tally(cut) for name, ranking in rankings.items() if ranking}
    rows = (
        [name, *map(_percent, (tally.precision, tally.recall, tally.share_flagged))]
        for name, tally in tallies.items()
    )
    yield columns(
        chart(rates_chart(decision.folds, cut), "The rates against the threshold", "260px"),
        paragraph(text) + html_parts.table(["", "precision", "recall", "flagged"], rows),
    )


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"
