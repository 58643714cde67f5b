import threading
import time

from svm_playground import jobs
from svm_playground.jobs import Jobs


def until(release, started=None):
    """Work that goes on, reporting, until it is released."""

    def work(report):
        if started:
            started.release()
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


def test_small_work_does_not_wait_for_a_full_pool():
    release, started, others = threading.Event(), threading.Semaphore(0), Jobs()
    long = [
        others.run(str(k), until(release, started), small=False) for k in range(jobs.WORKERS + 1)
    ]
    for _ in range(jobs.WORKERS):
        assert started.acquire(timeout=20)
    assert "Waiting" in long[-1].status  # the pool is bounded
    assert Jobs().run("live", lambda _: "done", small=True).value == "done"
    release.set()
    long[-1].wait(20)
    assert long[-1].value == "whole"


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
