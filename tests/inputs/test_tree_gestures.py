"""What a gesture on a tree's plot does to the table."""

from tests.support import run
from tracers.gestures import apply_gesture, tools

PARTED = "id,a,b,y,set\n1,0,0,u,train\n2,9,9,v,train\n3,1,9,w,train\n4,5,5,u,validation"


def after(played, tool, start, end=None):
    change = apply_gesture(played, {"tool": tool, "from": start, "to": end or start, "pixel": (0.02, 0.02)})
    return change.grid and [",".join(row) for row in change.grid[1:]]


def test_each_class_has_a_tool_that_adds_a_training_row():
    played = run("cart", PARTED)
    assert tools(played) == ["move", "add-0", "add-1", "add-2", "remove"]
    assert after(played, "add-1", (3, 4))[-1] == "5,3,4,v,train"


def test_a_validation_row_is_not_on_the_plot_to_be_hit():
    assert after(run("id3", PARTED), "remove", (5, 5)) is None


def test_a_drag_changes_the_two_features_that_the_tree_uses():
    played = run("cart", "a,b,c,y\n7,0,0,u\n7,0,9,v\n7,9,0,v\n7,9,9,v")
    assert after(played, "move", (0, 9), (2, 6))[1] == "7,2,6,v"


def test_a_drag_on_the_step_function_moves_the_target_and_keeps_decimal_commas():
    played = run("regression-tree", "x;y\n1;0,5\n2;3,5\n4;1,5")
    assert after(played, "move", (2, 3.5), (2.5, 2.5))[1] == "2,5,2,5"
    assert after(played, "remove", (4, 1.5)) == ["1,0,5", "2,3,5"]
