"""The server's store of runs: bounded, private, and fair."""

import threading

from inputs.generate import Recipe, generate
from pages import runs
from pages.runs import Runs
from tracers.solve import Problem, solve


def own(seed, rows=10):
    return Problem("kmeans", "en", generate("blobs", Recipe(rows, 1, str(seed)), False))


def test_the_store_forgets_the_oldest_runs():
    store = Runs(most_bytes=1_000_000)
    keys = [store.start(own(seed)).result().key for seed in range(20)]
    assert store.find(keys[0]) is None
    assert store.find(keys[-1])
    assert sum(played.weight for played in store.finished.values()) <= store.most_bytes


def test_a_runs_address_cannot_be_worked_out_from_its_problem(monkeypatch):
    first = Runs().start(own(1)).result().key
    monkeypatch.setattr(runs, "SECRET", b"another server's")
    assert Runs().start(own(1)).result().key != first


def test_heavy_runs_leave_room_for_light_ones(monkeypatch):
    release = threading.Event()

    def held_if_large(problem):
        if len(problem.grid) > 1000:
            release.wait()
        return solve(problem)

    monkeypatch.setattr(runs, "solve", held_if_large)
    store = Runs()
    heavy = [store.start(own(seed, 1100)) for seed in range(20)]
    try:
        assert store.start(own(0)).result(timeout=60).opening
        assert not any(future.done() for future in heavy)
    finally:
        for future in heavy:
            future.cancel()
        release.set()
