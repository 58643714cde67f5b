"""A real Dask cluster of two worker processes, on this machine's loopback."""

import logging
import os
import signal

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.datasets import make_moons

import svm
from svm_playground.experiment.search import cluster as dask_cluster
from svm_playground.experiment.search import tuning
from tests.helpers import experiment

X, Y = make_moons(600, noise=0.3, random_state=0)
GRID = {"C": np.logspace(-1, 3, 8), "gamma": np.logspace(-2, 1, 12)}
LOOPBACK = {
    "host": "127.0.0.1",
    "scheduler_port": 0,
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
    "silence_logs": logging.CRITICAL,
}


@pytest.fixture(scope="module")
def client():
    svm.grid_search(svm.SVC(), X, Y, {"C": [1]})  # so that the workers find the code compiled
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def tasks_run(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_tuning_on_a_scheduler_gives_the_same_cells(client):
    trial = experiment()
    here = tuning.tune(trial)
    there = tuning.tune(trial, scheduler=client.scheduler.address)
    assert sum(tasks_run(client).values()) >= 2 * 5  # two passes of five folds
    assert list(there.coarse.cells()) == list(here.coarse.cells())
    assert there.tuned == here.tuned


def test_a_worker_lost_midway_changes_nothing(client):
    here, lost = svm.grid_search(svm.SVC(), X, Y, GRID), []
    workers, before = client.run(os.getpid), tasks_run(client)

    def lose_a_worker(so_far):
        if so_far.done.any() and not lost:
            lost.append(so_far.done.mean())
            busiest = max(tasks_run(client).items(), key=lambda item: item[1] - before[item[0]])
            os.kill(workers[busiest[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

    with joblib.parallel_config("dask", client=client):
        there = svm.grid_search(svm.SVC(), X, Y, GRID, progress=lose_a_worker)
    assert 0 < lost[0] < 1
    assert set(client.run(os.getpid).values()) != set(workers.values())
    assert np.array_equal(there.fold_scores, here.fold_scores)
    assert np.array_equal(there.n_support, here.n_support)


def test_a_scheduler_without_workers_or_no_longer_there_is_named(monkeypatch):
    trial = experiment()
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster:
        address = cluster.scheduler_address
        with pytest.raises(ValueError, match="has no workers"):
            tuning.tune(trial, scheduler=address)
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(ValueError, match=f"No Dask scheduler answers at {address}"):
        tuning.tune(trial, scheduler=address)
