import json
import random
import re
from math import prod

import numpy as np
import pytest
from sklearn.svm import SVC, SVR, NuSVC

from svm_playground.jobs import no_progress
from svm_playground.settings import PageState
from svm_playground.web_page import document, grid, sliders
from tests.helpers import experiment


def grid_in(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page.decode())[1])


@pytest.mark.parametrize(
    ("settings", "oracle", "names"),
    [
        ({"data": "moons"}, SVC, ["C", "gamma"]),
        ({"data": "sine", "C": 1.0}, SVR, ["C", "gamma", "epsilon"]),
        ({"data": "separable", "model": "nu"}, NuSVC, ["gamma", "nu"]),
    ],
)
def test_each_stored_fit_is_libsvms_at_its_sliders(settings, oracle, names, monkeypatch, unpack):
    monkeypatch.setattr(grid, "MAX_FITS", 30)
    monkeypatch.setattr(grid, "FIT_SECONDS", 60)
    chosen = experiment(size=60, **settings)
    content = grid_in(sliders.model_page(chosen, PageState(), no_progress))
    (plot,) = content["plots"]
    assert [slider["name"] for slider in content["sliders"]] == plot["uses"] == names
    assert len(plot["fits"]) == prod(len(slider["stops"]) for slider in content["sliders"]) > 20

    train, checked = chosen.split().train, 0
    for key, fit in plot["fits"].items():
        values = dict(zip(names, map(float, key.split(",")), strict=True))
        shown = re.search(r"Training (accuracy|R²)</dt><dd>(.*?)<", unpack(fit)["figures"])
        if shown and values["gamma"] > 0.01:  # below that, f is too flat for a sign to be sure
            wanted = oracle(**values, tol=1e-6).fit(train.Z, train.data.y)
            score = float(shown[2].replace("−", "-"))
            assert score == pytest.approx(wanted.score(train.Z, train.data.y), abs=0.02), key
            checked += 1
    assert checked > 10


def test_the_most_points_and_models_stay_within_the_size_and_every_slider_moves(monkeypatch):
    monkeypatch.setattr(document, "MAX_BYTES", 4_000_000)
    page = sliders.compare_page(experiment(size=2500), PageState(models=("logistic",)), no_progress)
    assert 3_000_000 < len(page) < 4_000_000
    content = grid_in(page)
    assert [plot["uses"] for plot in content["plots"]] == [["C"], ["C", "gamma"], ["C"]]
    assert min(len(slider["stops"]) for slider in content["sliders"]) >= 3


@pytest.mark.parametrize("seed", range(20))
def test_the_grid_holds_the_scene_and_never_passes_its_room(seed, monkeypatch):
    hand = random.Random(seed)
    monkeypatch.setattr(grid.Experiment, "picture", lambda self, *_: self.settings)
    kernel, room = hand.choice(["linear", "rbf", "poly"]), hand.randrange(2_000, 200_000)
    chosen = experiment(size=10, kernel=kernel, C=hand.choice([1e-4, 0.01, 7.0, 1e6]))
    plot = grid.Plot(chosen, lambda settings: "x" * (100 + 900 * (settings.C < 1)))
    found = grid.fill([plot], room, no_progress)
    assert sum(map(len, plot.fits.values())) <= room
    assert found.start["C"] == chosen.settings.C
    assert plot.missing(found.stops) == []
    for name, stops in found.stops.items():
        assert found.start[name] in stops
        assert (np.diff(stops) > 0).all()
