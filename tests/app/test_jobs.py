import threading
import time

import pytest

from svm_playground import jobs
from svm_playground.jobs import Jobs
from svm_playground.turns import Places
from tests.browser.driver import eventually


def until(release):
    """Work that goes on, reporting, until it is released."""

    def work(report):
        while not release.is_set():
            report(0.5, "Half way", "partial")
            time.sleep(0.002)
        return "whole"

    return work


def test_work_runs_once_for_a_key():
    visitor, calls = Jobs(), []

    def work(key, report):
        calls.append(key)

    for key in (1, 1, 2):
        visitor.run("slot", work, key, small=True)
    assert calls == [1, 2]


@pytest.fixture
def short_turns(monkeypatch):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0.02)
    for name, size in (("_short", 2), ("_turns", 2), ("_long", 4)):
        monkeypatch.setattr(jobs, name, Places(size))


def counting(release, counts, k):
    def work(report):
        while not release.is_set():
            report(0.5, "Searching")
            counts[k] += 1
            time.sleep(0.002)
        return k

    return work


def test_long_jobs_take_turns_and_short_work_passes_them(short_turns):
    release, others, counts = threading.Event(), Jobs(), [0] * 4
    long = [others.run(str(k), counting(release, counts, k)) for k in range(4)]
    eventually(lambda: min(counts) > 100)  # many turns each, though only two run at a time
    eventually(lambda: sum("Waiting for its turn" in job.status for job in long) == 2)
    short = others.run("read", lambda _: "read")
    short.wait(60)
    assert (short.value, [job.running for job in long]) == ("read", [True] * 4)
    release.set()
    eventually(lambda: [job.latest for job in long] == [0, 1, 2, 3])


def test_a_long_job_without_room_waits_unstarted_and_holds_no_short_work_up(short_turns):
    release, others, counts = threading.Event(), Jobs(), [0] * 6
    long = [others.run(str(k), counting(release, counts, k)) for k in range(6)]
    eventually(lambda: sum(job.is_waiting for job in long) == 4 and sorted(counts)[2] > 100)
    assert sorted(counts)[1] < 30
    short = others.run("read", lambda _: "read")
    short.wait(60)
    assert short.value == "read"
    release.set()
    eventually(lambda: [job.latest for job in long] == list(range(6)))


def test_a_job_that_is_stuck_loses_its_place():
    places, told = Places(1, lease=0.05), []
    places.take("stuck", told.append)
    places.take("next", told.append)
    assert set(told) <= {1}  # and it returned, though "stuck" never gave its place up


def test_small_work_that_overruns_moves_to_the_pool():
    release, visitor = threading.Event(), Jobs()
    job = visitor.run("slot", until(release), small=True)
    assert job.running
    release.set()
    job.wait(20)
    assert job.value == "whole"


def test_a_new_key_cancels_the_old_work_and_keeps_what_was_done():
    visitor = Jobs()
    old = visitor.run("slot", until(threading.Event()), small=True)
    visitor.run("slot", lambda _: None, small=True)
    old.wait(20)
    old.cancel()  # a second click must not pass the partial result off as whole
    assert (old.cancelled, old.value) == (True, "partial")


def test_work_stops_when_its_visitor_has_gone():
    job = Jobs().run("slot", until(threading.Event()), small=False)
    assert job.cancelled


def test_an_error_is_kept_for_the_page():
    job = Jobs().run("slot", lambda _: int("x"), small=True)
    assert isinstance(job.error, ValueError)
    assert not job.running


def test_the_last_result_stands_in_until_the_next_one_even_across_a_change_of_page():
    release, visitor = threading.Event(), Jobs()
    slow = until(release)
    visitor.run("slot", lambda _: "old", small=True)
    first = visitor.run("slot", slow)
    visitor.leave_page()
    again = visitor.run("slot", slow)
    assert (first.cancelled, again.running, again.latest) == (True, True, "old")
    release.set()
    again.wait(20)
    assert again.latest == "whole"
