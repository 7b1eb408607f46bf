"""The lesson on CART's classification trees."""

from random import Random

from algorithms.trees.grow import Scanned, Split
from inputs import drafts
from inputs.kinds.cases import CASES, Cases
from tracers.kit.lesson import Fresh, Lesson
from tracers.trees.replay import GrowthReplay, QuerySettings


def replay(data: Cases, settings: QuerySettings) -> GrowthReplay:
    return GrowthReplay(data, settings, "gini")


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A category and a small whole number, and a class that takes one question about each."""
    value, threshold, both = random.randrange(3), random.randint(1, 3), random.random() < 0.5
    rows: drafts.Rows = [["ID", "A", "x", "y"]]
    for number in range(1, 9):
        a, x = random.randrange(3), random.randint(1, 4)
        answers = a == value, x > threshold
        rows.append([number, f"a{a + 1}", x, "yes" if (all if both else any)(answers) else "no"])
    return rows, {}


def worthwhile(replay: GrowthReplay) -> bool:
    splits = replay.trace.all(Split)
    chosen = {(split.node, split.tied[0]) for split in splits}
    cuts = (step for step in replay.trace.all(Scanned) if (step.node, step.feature) in chosen)
    return len(splits) == 2 and all(len(s.tied) == 1 for s in splits) and all(len(step.best) == 1 for step in cuts)


LESSON = Lesson(CASES, QuerySettings, replay, Fresh(draft, worthwhile, 26))
