"""The ID3 lesson."""

from dataclasses import dataclass

from algorithms.trees.grow import Split
from inputs import drafts
from inputs.kinds.cases import CASES, Cases
from inputs.settings import Choice, setting
from tracers.kit.lesson import Fresh, Lesson
from tracers.trees.replay import GrowthReplay, QuerySettings


@dataclass(frozen=True)
class Settings(QuerySettings):
    branches: str = setting(Choice("all", "present"), "all")


def replay(data: Cases, settings: Settings) -> GrowthReplay:
    return GrowthReplay(data, settings, "gain", settings.branches)


def two_clear_splits(replay: GrowthReplay) -> bool:
    """Two levels of questions, and no tie to break."""
    splits = replay.trace.all(Split)
    return len(splits) == 2 and len(splits[0].scores) == 3 and all(len(split.tied) == 1 for split in splits)


FRESH = Fresh(lambda random: (drafts.cases(random, 8), {}), two_clear_splits, 16)
LESSON = Lesson(CASES, Settings, replay, FRESH)
