"""Expected values: Zhou Zhihua, section 4.3.2 and figures 4.5 and 4.7; brute force over every pruning."""

from fractions import Fraction

import pytest

from algorithms.pruning.rep import AsLeaf, Decided
from inputs.errors import InputError
from render.typeset import Typesetter
from tests.pruning import BENT, DARK, HOLLOW, ROOT, SHALLOW, named, noisy_cases, prunings, random_counts
from tests.support import documents, result, run, said, steps, windows

NODES = [DARK, BENT, HOLLOW, SHALLOW, ROOT]


@pytest.mark.parametrize(
    ("example", "decisions", "leaves"),
    [
        ("watermelon2-rep", [True, True, True, True, False], 3),
        ("watermelon2-post-pruning", [True, False, True, False, False], 7),
    ],
)
def test_the_watermelon_tree_under_both_tie_rules(example, decisions, leaves):
    played = run("rep", example)
    decided = steps(played, Decided)
    assert [named(played, step.node) for step in decided] == NODES
    assert [(step.as_subtree, step.as_leaf) for step in decided] == [(2, 1), (1, 1), (2, 1), (1, 1), (2, 4)]
    assert [7 * step.accuracy_before for step in decided] == [3, 4, 4, 5, 5]
    assert [7 * step.accuracy_if_pruned for step in decided] == [4, 4, 5, 5, 3]
    assert [step.prune for step in decided] == decisions
    assert {played.data.classes[step.label] for step in steps(played, AsLeaf)} == {"yes"}
    reached = [(played.replay.subject.reached[step.node.id] + 1).tolist() for step in decided]
    assert reached == [[8, 9], [8, 9], [4, 5, 13], [8, 9], [4, 5, 8, 9, 11, 12, 13]]
    assert (result(played)["leaves"], result(played)["accuracy"]) == (leaves, Fraction(5, 7))
    assert "tie" in said(played, played.replay.trace.steps.index(decided[1]))


def test_plain_column_order_grows_another_tree():
    played = run("rep", run("rep").problem.grid)
    assert played.replay.root.test.feature.name == "colour"
    assert result(played)["accuracy_before"] == Fraction(2, 7)


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_the_smallest_of_the_most_accurate_prunings(seed):
    played = run("rep", random_counts(seed, classes=2 + seed % 2))
    held = played.data.held
    right, fewest = max((sum(held[n.id][n.label] for n in tree), -len(tree)) for tree in prunings(played.data.root))
    assert (result(played)["accuracy"], result(played)["leaves"]) == (Fraction(right) / int(held[0].sum()), -fewest)


@pytest.mark.parametrize("seed", range(5))
def test_a_value_without_a_branch_gets_its_nodes_class(seed):
    every, present = (result(run("rep", noisy_cases(seed), branches=choice)) for choice in ("all", "present"))
    assert [every[key] for key in ("accuracy_before", "accuracy")] == [
        present[key] for key in ("accuracy_before", "accuracy")
    ]


def test_blank_inner_counts_are_added_up():
    played = run("rep", "node,parent,a,b,validation a,validation b\nr,,,,,\nx,r,3,1,1,0\ny,r,0,2,2,1\n")
    assert played.data.root.counts.tolist() == [3, 3]
    assert [(step.as_subtree, step.as_leaf) for step in steps(played, Decided)] == [(2, 1)]


def test_a_tree_that_is_one_leaf():
    played = run("rep", "node,parent,a,b,validation a,validation b\nr,,3,1,1,1\n")
    assert result(played)["accuracy"] == Fraction(1, 2)
    assert windows(played) and documents(played)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("node,parent,a,b\nr,,3,3\nx,r,3,1\ny,r,0,2\n", "no_validation_counts"),
        ("node,parent,a,b\nr,,3,3\nx,r,3,1\ny,r,0,1\n", "counts_differ"),
        ("node,parent,a,b\nr,,3,3\nx,r,3,1\ny,r,,2\n", "blank_leaf"),
        ("node,parent,a,b\nr,,0,0\nx,r,0,0\n", "empty_tree"),
        ("node,parent,a,b\nr,,1,1\nx,y,1,1\ny,x,1,1\n", "tree_cycle"),
        ("node,parent,a,b\nr,,1.5,1\n", "not_a_count"),
        ("f,y\np,yes\nq,no\n", "no_validation_rows"),
    ],
)
def test_input_that_cannot_be_pruned(text, key):
    with pytest.raises(InputError) as error:
        run("rep", text)
    assert error.value.key == key


def test_validation_rows_with_missing_values_are_shared_out():
    played = run("rep", "part,f,y\ntrain,p,yes\ntrain,p,yes\ntrain,p,yes\ntrain,q,no\nvalidation,?,yes\n", grower="c45")
    assert [(step.as_subtree, step.as_leaf) for step in steps(played, Decided)] == [(0.25, 0)]


def test_nodes_reached_by_the_same_answer_are_told_apart():
    played = run("rep", language="zh")
    (tree,), (leaves,) = played.replay.frame_at(0).columns
    names = [Typesetter("zh").text(row.cells[0].value) for row in leaves.rows]
    assert [name for name in names if "青绿" in name] == ["t3 色泽 = 青绿", "t9 色泽 = 青绿"]
    captions = {Typesetter("zh").text(vertex.lines[0]).split(":")[0] for vertex in tree.vertices}
    assert {name.split()[0] for name in names} < captions


def test_it_says_when_the_tree_is_not_that_of_the_whole_table():
    assert "not the tree of all 90 rows" in said(run("rep", noisy_cases(0)), 0)
    assert "not the tree of all" not in said(run("rep"), 0)
