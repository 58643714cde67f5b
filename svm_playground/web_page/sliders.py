"""A toy on the Playground, Regression or Compare, with sliders that still work."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

from svm_playground import html_parts
from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.search import comparison
from svm_playground.figures.captions import view_notes
from svm_playground.figures.plot import Overlay, plot
from svm_playground.jobs import Report
from svm_playground.models import model_for
from svm_playground.settings import DATA_TITLES, KERNEL_TITLES, KINDS, PageState
from svm_playground.ui.model import summary
from svm_playground.web_page import grid
from svm_playground.web_page.document import columns, document, packed, paragraph, room

ALONE, SIDE_BY_SIDE = "max(300px, 100vh - 11.5rem)", "max(260px, min(100vh - 17rem, 72cqw + 30px))"


def model_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    title = experiment.result(report).title
    plots = [grid.Plot(experiment.without("search"), partial(_packed_fit, page, ALONE))]
    parts = columns('<div class="drawn"></div>', '<div class="figures"></div>', wide_first=True)
    return _page(experiment, title, plots, f"<div data-plot>{parts}</div>", report)


def compare_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    task = experiment.task
    extras = [k for k in page.models if k in KERNEL_TITLES or model_for(k, task).key == k]
    contenders = comparison.contenders(experiment, extras)
    plots = [
        grid.Plot(each, partial(_packed_fit, page, SIDE_BY_SIDE)) for each in contenders.values()
    ]
    titles = [KERNEL_TITLES.get(key) or model_for(key, task).title for key in contenders]
    parts = (
        f'<div data-plot><h3>{escape(title)}</h3><div class="drawn"></div>'
        '<div class="figures"></div></div>'
        for title in titles
    )
    places = f'<div class="models">{"".join(parts)}</div>'
    title = f"{', '.join(titles[:-1])} and {titles[-1]}"
    return _page(experiment, title, plots, places, report)


def _page(
    experiment: Experiment, title: str, plots: Sequence[grid.Plot], places: str, report: Report
) -> bytes:
    found = grid.fill(plots, room(), report)
    content = {
        "sliders": [_slider(name, stops, found.start) for name, stops in found.stops.items()],
        "plots": [
            {
                "uses": each.uses,
                "fits": {",".join(map(_text, at)): fit for at, fit in each.fits.items()},
            }
            for each in plots
        ],
    }
    script = json.dumps(content).replace("<", "\\u003c")
    body = (
        f'<div class="grid"><div class="controls"></div>{places}'
        f'<script type="application/json">{script}</script></div>'
    )
    count = sum(len(each.fits) for each in plots)
    lead = f"The sliders move through {count:,} fits that were made beforehand."
    title = f"{DATA_TITLES[experiment.settings.data]}: {title}"
    return document(title, lead if found.stops else "", [body])


def _slider(name: str, stops: list[float], start: Mapping[str, float]) -> dict[str, object]:
    return {
        "name": name,
        "label": KINDS[name].label,
        "help": KINDS[name].help.partition(";")[0],
        "stops": list(map(_text, stops)),
        "index": stops.index(start[name]),
        "text": _text(start[name]),
        "note": "",
    }


def _text(value: float) -> str:
    return f"{value:.12g}"


def _packed_fit(page: PageState, height: str, picture: Picture) -> str:
    figure = plot(
        picture, Overlay(page.pair, slack=page.slack, scale=1 if height == ALONE else 0.8)
    )
    alt = "The model and its points"
    return packed(
        {"figure": figure, "alt": alt, "height": height, "figures": _figures(picture, page.pair)}
    )


def _figures(picture: Picture, pair: int) -> str:
    if (result := picture.result) is None:
        return paragraph(str(picture.problem), "warning")
    machine = result.machine(pair)
    facts = [*summary.scores(result), summary.support_count(result)]
    facts += (
        [f for f in summary.solver_facts(machine) if f.label == "Margin width"] if machine else []
    )
    return (
        html_parts.facts(facts)
        + paragraph("Unfinished: this is not the optimum." if result.stop_reason else "", "warning")
        + paragraph(summary.FLAT if machine and machine.is_flat else "", "note")
        + paragraph(" ".join(view_notes(picture, pair)), "note")
    )
