"""What the tests of the tree-growing lessons share."""

import numpy as np
import pytest

from algorithms.trees.grow import Split
from tests.support import floats, result, run, steps
from tracers.kit.questions import Fill


def near(values):
    return pytest.approx(values, abs=1e-6)


def splits(played, field):
    """At each split: the rows counted from 1, this field of every feature's score, and the tied features."""
    return [
        (
            (split.node.rows + 1).tolist(),
            [getattr(score, field) for score in split.scores],
            [feature.name for feature in split.tied],
        )
        for split in steps(played, Split)
    ]


def rules(played):
    return {" & ".join(rule["if"]): rule["then"] for rule in result(played)["rules"]}


def blanks(played, key):
    """The first question of a kind: its answers, and what each slip leads to."""
    questions = map(played.replay.question_at, range(len(played.replay.trace.steps)))
    question = next(asked for asked in questions if isinstance(asked, Fill) and asked.ask.key == key)
    return [value for _, value in question.blanks], {slip.key: wrong for slip, wrong in question.slips}


def numeric_table(seed, size, classes=3):
    """Eighths, which scikit-learn's float32 holds exactly."""
    random = np.random.default_rng(seed)
    X = random.integers(-400, 400, (size, 3)) / 8
    return X, np.digitize(X @ [1, -0.5, 0.2] + random.normal(0, 12, size), np.linspace(-12, 12, classes - 1))


def grown(lesson, X, y, **settings):
    return run(lesson, [["a", "b", "c", "y"], *([*x, label] for x, label in zip(X, y, strict=True))], **settings)


def check_every_split(played, X, y, learner):
    """Ties may be broken either way, so compare how much each node's split gains with a stump on the same rows."""
    inner = [node for node in played.replay.tree.root.walk() if node.test]
    assert inner
    for node in inner:
        theirs = learner.fit(X[node.rows], y[node.rows]).tree_
        best = theirs.impurity[1:] @ theirs.n_node_samples[1:]
        ours = [
            learner.fit(X[child.rows], y[child.rows]).tree_.impurity[0] * len(child.rows) for child in node.children
        ]
        assert floats(ours).sum() == pytest.approx(best, abs=1e-7)
