"""Expected values: Li Hang, examples 5.2 and 5.3; Zhou Zhihua, sections 4.2.1 and 4.4.1; scikit-learn."""

import math

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from algorithms.trees.grow import Closed, Entered, Scanned, Scored, Split
from inputs.errors import InputError
from tests.lessons.growing import blanks, check_every_split, grown, near, numeric_table, rules, splits
from tests.support import documents, result, run, said, steps

XOR = "a,b,y\nu,u,no\nu,v,yes\nv,u,yes\nv,v,no"


def test_the_loan_tree():
    played = run("id3", language="zh")
    assert [step.impurity for step in steps(played, Entered)] == near([0.970951, 0.918296])
    assert splits(played, "gain") == [
        (list(range(1, 16)), near([0.083007, 0.32365, 0.419973, 0.36299]), ["有自己的房子"]),
        ([1, 2, 3, 5, 6, 7, 13, 14, 15], near([0.251629, 0.918296, 0.473851]), ["有工作"]),
    ]
    assert rules(played) == {
        "有自己的房子 = 是": "是",
        "有自己的房子 = 否 & 有工作 = 是": "是",
        "有自己的房子 = 否 & 有工作 = 否": "否",
    }
    assert result(played)["prediction"] == "是"


def test_the_watermelon_tree_shows_its_ties_and_its_empty_branch():
    played = run("id3", "watermelon2-id3", "zh")
    assert splits(played, "gain") == [
        (list(range(1, 18)), near([0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046]), ["纹理"]),
        (
            [1, 2, 3, 4, 5, 6, 8, 10, 15],
            near([0.043068, 0.458106, 0.330856, 0.458106, 0.458106]),
            ["根蒂", "脐部", "触感"],
        ),
        ([6, 8, 15], near([0.251629, 0.251629]), ["色泽", "触感"]),
        ([8, 15], near([1]), ["触感"]),
        ([7, 9, 13, 14, 17], near([0.321928, 0.072906, 0.321928, 0.170951, 0.721928]), ["触感"]),
    ]
    assert "并列" in said(played, played.replay.trace.steps.index(steps(played, Split)[1]))
    empty = "纹理 = 清晰 & 根蒂 = 稍蜷 & 色泽 = 浅白"
    assert (rules(played)[empty], len(rules(played))) == ("是", 9)
    assert empty not in rules(run("id3", "watermelon2-id3", "zh", branches="present"))


def test_priority_breaks_ties():
    assert steps(run("id3", "watermelon2-id3", priority="touch"), Split)[1].tied[0].name == "touch"


def test_every_threshold_of_a_numeric_feature():
    played = run("id3", "watermelon3-continuous", "zh")
    sugar = [step.score for step in steps(played, Scored) if not step.node.parent][-16:]
    assert [score.test.threshold for score in sugar[:8]] == [0.0495, 0.074, 0.095, 0.101, 0.126, 0.155, 0.1795, 0.2045]
    assert [score.gain for score in sugar[:8]] == near(
        [0.056326, 0.117981, 0.186138, 0.262439, 0.349294, 0.156185, 0.235466, 0.337129]
    )
    assert [step.gains.max() for step in steps(played, Scanned)[:2]] == near([0.262439, 0.349294])
    assert [tied for *_, tied in splits(played, "gain")] == [["纹理"], ["密度"], ["触感", "密度"]]
    assert rules(played)["纹理 = 清晰 & 密度 ≤ 0.3815"] == "否"


def test_a_numeric_feature_is_used_again():
    played = run("id3", "watermelon3-alpha-numeric-only", "zh")
    assert [split.node.test.threshold for split in steps(played, Split)] == [0.126, 0.3815, 0.2045, 0.56]
    assert [gains for _, gains, _ in splits(played, "gain")] == [
        near(pair) for pair in ([0.262439, 0.349294], [0.316689, 0.115568], [0.321928, 0.446439], [0.918296] * 2)
    ]


def test_a_candidates_rows_are_lit_in_their_groups():
    table = run("id3").replay.frame_at(2).columns[-1][0]
    assert [row.cells[1] for row in table.rows[:5]] == ["3", "4", "8", "13", "14"]
    assert {row.cells[3].state for row in table.rows} == {"focus"}


def test_an_unseen_value_stops_at_its_node_and_says_so():
    played = run("id3", query="old, retired, no, fair")
    assert result(played)["prediction"] == "no"  # Six of the nine who own no house.
    assert "no branch" in said(played)


def test_a_gain_of_zero_splits_unless_epsilon_forbids_it():
    assert result(run("id3", XOR))["accuracy"] == 1
    assert [step.reason for step in steps(run("id3", XOR, epsilon="0.01"), Closed)] == ["small_gain"]


def test_contradictory_rows_end_in_a_tied_vote():
    played = run("id3", "a,y\nu,no\nu,yes\nv,no")
    assert rules(played) == {"a = u": "yes", "a = v": "no"}
    assert "vote is tied" in said(played, 4)


def test_a_query_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="wrong_length"):
        run("id3", query="old")


def test_practice_knows_the_slips():
    answers, slips = blanks(run("id3", "watermelon2-id3"), "grow_ask_gain")
    assert answers == near([0.108125])
    assert slips["slip_unweighted"] == near([0.997503 - (1 + 0.918296 + 0.721928) / 3])
    assert slips["slip_natural_log"] == near([0.108125 * math.log(2)])


@pytest.mark.parametrize("seed", range(6))
def test_gains_are_mutual_information(seed):
    random = np.random.default_rng(seed)
    table = random.choice(list("pqr"), (20 + 60 * (seed % 2), 4))
    played = grown("id3", table[:, :3], table[:, 3])
    for split in steps(played, Split):
        here = table[split.node.rows]
        theirs = [mutual_info_score(here[:, "abc".index(s.test.feature.name)], here[:, 3]) for s in split.scores]
        assert [score.gain * math.log(2) for score in split.scores] == pytest.approx(theirs, abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_numeric_splits_agree_with_scikit_learn(seed):
    X, y = numeric_table(seed, (24, 150)[seed % 2])
    played = grown("id3", X, y)
    check_every_split(played, X, y, DecisionTreeClassifier(criterion="entropy", max_depth=1))
    assert result(played)["accuracy"] == 1


def test_a_shortened_list_of_scores_keeps_its_winner():
    played = run("id3", [["x", "y"], *([x, "uv"[x >= 20]] for x in range(40))])
    assert "⋯, 1, ⋯" in " ".join(documents(played)[0].split())
