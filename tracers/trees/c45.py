"""The C4.5 lesson."""

from dataclasses import dataclass

from algorithms.trees.scoring import Criterion
from inputs import drafts
from inputs.kinds.cases import CASES_WITH_GAPS, Cases
from inputs.settings import Choice, setting
from tracers.kit.lesson import Fresh, Lesson
from tracers.trees import id3
from tracers.trees.replay import GrowthReplay


@dataclass(frozen=True)
class Settings(id3.Settings):
    criterion: Criterion = setting(Choice("ratio", "quinlan", "gain"), "ratio")


def replay(data: Cases, settings: Settings) -> GrowthReplay:
    return GrowthReplay(data, settings, settings.criterion, settings.branches, gaps=True)


FRESH = Fresh(lambda random: (drafts.cases(random, 8), {}), id3.two_clear_splits, 21)
LESSON = Lesson(CASES_WITH_GAPS, Settings, replay, FRESH)
