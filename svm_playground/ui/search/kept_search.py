"""The Tune page's job, whose result is kept with the visitor's work."""

from contextlib import suppress

from svm_playground.experiment import Experiment
from svm_playground.experiment.search import stored, tuning
from svm_playground.jobs import Report
from svm_playground.ui.state.searches import Searches


def kept_search(experiment: Experiment, searches: Searches, report: Report) -> tuning.Tuning:
    """The search as it was stored; or else a new one, stored even if nobody is looking."""
    if data := searches.get(experiment):
        with suppress(ValueError):
            return stored.from_data(data, experiment, report)
    found = tuning.tune(experiment, report)
    searches.put(experiment, stored.as_data(found))
    return found
