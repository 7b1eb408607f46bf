"""Finished runs, shared between learners who ask for the same problem and forgotten when room runs out."""

import gzip
import hmac
import secrets
import threading
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

from render.bundle import Bundle, Windows
from render.compared import ComparisonBundle
from tracers.comparison import Comparison
from tracers.solve import Problem, solve

SECRET = secrets.token_bytes(32)  # Without it nobody can work out the key of another learner's run.
MOST_BYTES = 200_000_000
LARGE_CELLS = 2_000
# Large problems queue among themselves, so that they cannot crowd out hand-sized ones.
SMALL_WORKERS, LARGE_WORKERS = ThreadPoolExecutor(16), ThreadPoolExecutor(2)


@dataclass(frozen=True)
class Played:
    key: str
    bundle: Windows
    opening: bytes  # Gzipped, as the windows are.
    windows: dict[int, bytes] = field(default_factory=dict)

    def window(self, number: int) -> bytes:
        if number not in self.windows:
            self.windows[number] = gzip.compress(self.bundle.window(number), 3)
        return self.windows[number]

    @cached_property
    def weight(self) -> int:
        """A generous estimate of the memory that it holds."""
        run = self.bundle.run
        per_step = len(run.data.table) * (200 if run.data.hand_sized else 40) + 2_000
        cells = sum(200 + 6 * len(cell) for row in run.problem.grid for cell in row)
        return 30 * len(self.opening) + cells + self.bundle.count * per_step


def key_of(problem: Problem | Comparison) -> str:
    return hmac.new(SECRET, ascii(problem).encode(), "sha256").hexdigest()[:32]


class Runs:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.most_bytes = most_bytes
        self.lock = threading.Lock()
        self.running: dict[str, Future[Played]] = {}
        self.finished: OrderedDict[str, Played] = OrderedDict()

    def start(self, problem: Problem | Comparison) -> Future[Played]:
        key = key_of(problem)
        grid = (problem if isinstance(problem, Problem) else problem.problems[0]).grid
        workers = LARGE_WORKERS if sum(map(len, grid)) > LARGE_CELLS else SMALL_WORKERS
        future: Future[Played] = Future()
        if played := self.find(key):
            future.set_result(played)
            return future
        with self.lock:
            if key not in self.running:
                self.running[key] = workers.submit(self.play, key, problem)
            return self.running[key]

    def find(self, key: str) -> Played | None:
        with self.lock:
            if key in self.finished:
                self.finished.move_to_end(key)
            return self.finished.get(key)

    def play(self, key: str, problem: Problem | Comparison) -> Played:
        try:
            bundle = Bundle(solve(problem)) if isinstance(problem, Problem) else ComparisonBundle(problem)
            played = Played(key, bundle, gzip.compress(bundle.opening(), 3, mtime=0))
            with self.lock:
                self.finished[key] = played
                held = sum(kept.weight for kept in self.finished.values())
                while held > self.most_bytes and len(self.finished) > 1:
                    held -= self.finished.popitem(last=False)[1].weight
            return played
        finally:
            with self.lock:
                del self.running[key]


RUNS = Runs()
