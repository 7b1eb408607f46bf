"""Expected values: Zhou Zhihua, section 4.3.1; hand working; scikit-learn; classifying every validation row afresh."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from algorithms.pruning.pre_pruning import Decided, Tried
from inputs.errors import InputError
from tests.lessons.growing import blanks, grown, near, numeric_table, rules
from tests.pruning import noisy_cases
from tests.support import fractions, result, run, said, steps, windows

LESSON = "pre-pruning"


def verdicts(played):
    return [(step.split.tied[0].name, step.bar, step.value, step.prune) for step in steps(played, Decided)]


def all_melons(**settings):
    return run(LESSON, run("id3", "watermelon2-id3").problem.grid, **settings)


def test_the_books_three_decisions():
    played = run(LESSON)
    three, four, five = fractions("3/7 4/7 5/7")
    assert verdicts(played) == [("navel", three, five, False), ("colour", five, four, True), ("stem", five, five, True)]
    assert [[feature.name for feature in step.split.tied] for step in steps(played, Tried)] == [
        ["navel", "colour"],
        ["colour", "stem", "texture"],
        ["stem", "sound", "touch"],
    ]
    assert rules(played) == {"navel = hollow": "yes", "navel = shallow": "yes", "navel = flat": "no"}
    assert result(played)["accuracy"] == five
    assert "tie" in said(played, -2)


def test_the_wrong_validation_rows_are_marked():
    def wrong(index, panel):
        table = run(LESSON).replay.frame_at(index).columns[1][panel]
        return [cell.value for row in table.rows for cell in row.cells[:-1] if cell.state == "bad"]

    assert (wrong(4, 1), wrong(4, 0)) == (["9, 11, 12, 13"], ["13", "9"])


def test_a_refused_split_stays_as_a_ghost():
    vertices = run(LESSON).replay.frame_at(-1).columns[0][0].vertices
    assert sum(vertex.state == "dim" for vertex in vertices) == 6


def test_a_tie_can_be_split():
    assert [prune for *_, prune in verdicts(run(LESSON, ties="keep"))][:3] == [False, True, False]


def test_depth_two():
    outcome = result(run(LESSON, "watermelon2-max-depth-2"))
    assert [outcome["training_accuracy"], outcome["accuracy"]] == fractions("9/10 4/7")
    assert (outcome["depth"], outcome["leaves"]) == (2, 7)
    assert result(all_melons(rule="depth"))["training_accuracy"] == Fraction(16, 17)


def test_a_threshold_of_four_tenths_refuses_the_root():
    played, whole = run(LESSON, "watermelon2-gain-threshold-0.4"), all_melons(rule="threshold", epsilon=0.4)
    assert (verdicts(played), rules(played)) == ([("navel", 0.4, near(0.275489), True)], {"": "yes"})
    assert result(played)["accuracy"] == Fraction(3, 7)
    assert (verdicts(whole), rules(whole)) == ([("texture", 0.4, near(0.380592), True)], {"": "no"})
    assert result(whole)["training_accuracy"] == Fraction(9, 17)


def test_stopping_too_early_is_named():
    played = run(LESSON, "stair-lamp")
    assert [result(played)["accuracy"], result(played)["accuracy_before"]] == fractions("1/2 1")
    assert "underfits" in said(played)


def test_a_typed_tree_is_scored_by_its_counts():
    tree = "node,parent,yes,no\nt1,,9,6\nt2,t1,6,0\nt3,t1,3,6"  # The loan example's first split.
    assert steps(run(LESSON, tree, rule="threshold"), Decided)[0].value == near(0.419973)
    with pytest.raises(InputError, match="no_validation_counts"):
        run(LESSON, tree)


def test_practice_knows_the_error_rate():
    answers, slips = blanks(run(LESSON), "ask_accuracy")
    assert (answers, slips["slip_error_rate"]) == ([Fraction(3, 7)], [Fraction(4, 7)])


@pytest.mark.parametrize("seed", range(3))
def test_a_depth_limit_agrees_with_scikit_learn(seed):
    X, y = numeric_table(seed, 300)
    ours = result(grown(LESSON, X, y, rule="depth", grower="cart"))
    assert float(ours["training_accuracy"]) == pytest.approx(DecisionTreeClassifier(max_depth=2).fit(X, y).score(X, y))


@pytest.mark.parametrize("grower", ["id3", "c45", "cart"])
def test_a_threshold_gives_the_tree_that_the_grower_stops_at(grower):
    table = noisy_cases(1, gaps=0.1 * (grower == "c45"))
    played = run(LESSON, table, rule="threshold", epsilon=0.02, grower=grower)
    assert rules(played) == rules(run(grower, table, epsilon=0.02))
    assert len(rules(played)) > 2
    assert windows(played)[0]["steps"] == len(played.replay.trace.steps)


@pytest.mark.parametrize("seed", range(4))
def test_each_accuracy_is_that_of_classifying_every_row(seed):
    X, y = numeric_table(seed, 120, classes=2)
    played = grown(LESSON, X, y, ties="keep")

    def accuracy(split):
        def predicted(x, node=played.replay.root):
            while node in split:
                node = node.children[int(x["abc".index(node.test.feature.name)] > node.test.threshold)]
            return np.mean(y[node.rows]) >= 0.5  # Class 1 is listed first, and wins ties.

        return np.mean([predicted(x) == label for x, label in zip(X[2::3], y[2::3], strict=True)])

    made = set()
    for step in steps(played, Decided):
        before, after = accuracy(made), accuracy(made | {step.node})
        assert (float(step.bar), float(step.value), step.prune) == (near(before), near(after), after < before)
        made |= set() if step.prune else {step.node}
    assert float(result(played)["accuracy"]) == near(accuracy(made))
