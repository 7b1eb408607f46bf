"""How both Bayes lessons show scores, and say and ask which class wins."""

from collections.abc import Sequence
from typing import Any

from algorithms.bayes.decision import Verdict
from tracers.kit.frame import Cell, Row, State, Table
from tracers.kit.lesson import Outcome
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import Option, Pick


def class_cells(classes: Sequence[str], shown: Sequence[int]) -> list[Cell]:
    return [Cell(classes[k], role=k) for k in shown]


def share(probability: Value, k: int, state: State = "") -> Cell:
    return Cell(probability, state, k, float(probability))


def joint_of(verdict: Verdict, k: int) -> Value:
    if verdict.joint is not None:
        return verdict.joint[k]
    return 0 if verdict.log_joint[k] == -float("inf") else Tex("e^{@power}", power=verdict.log_joint[k])


def score_table(
    classes: Sequence[str], heading: Value, scores: Sequence[Value], verdict: Verdict | None, focus: Sequence[int]
) -> Table:
    """Classes beyond the `scores` given are still to come, and so is the posterior without a `verdict`."""
    posterior = verdict.posterior if verdict else None
    rows = [
        Row(
            [
                Cell(name, role=k),
                scores[k] if k < len(scores) else "·",
                ("—" if verdict else "·") if posterior is None else share(posterior[k], k),
            ],
            "focus" if k in focus else "",
        )
        for k, name in enumerate(classes)
    ]
    return Table(Say("bayes_scores"), [Tex("c"), heading, Tex(r"P(c \mid x)")], rows)


def tie_note(classes: Sequence[str], verdict: Verdict) -> list[Say]:
    return [Say("bayes_tie", classes=[classes[k] for k in verdict.best])] * (len(verdict.best) > 1)


def verdict_line(classes: Sequence[str], verdict: Verdict) -> Row:
    if not verdict.best:
        return Row([Say("bayes_no_class_line")], "bad")
    return Row([Say("bayes_class_line", label=classes[verdict.best[0]])], "good")


def decision(classes: Sequence[str], verdict: Verdict) -> tuple[Value, Value]:
    return Say("answer_class"), classes[verdict.best[0]] if verdict.best else Say("bayes_undecided")


def which_class(classes: Sequence[str], verdict: Verdict, ask: Say) -> Pick:
    return Pick(ask, [*map(Option, classes), Option(Say("bayes_undecided"))], verdict.best or [len(classes)])


def outcome_of(classes: Sequence[str], verdict: Verdict, result: dict[str, Any], answer: dict[str, Value]) -> Outcome:
    def by_class(values: Any) -> dict[str, Any] | None:
        return None if values is None else dict(zip(classes, values, strict=True))

    best = [classes[k] for k in verdict.best]
    result = {
        "prediction": best[0] if best else None,
        "tied": best if len(best) > 1 else [],
        "joint": by_class(verdict.joint),
        "log_joint": by_class(verdict.log_joint),
        "posterior": by_class(verdict.posterior),
        **result,
    }
    if verdict.posterior is None:
        return Outcome("no-solution", result, answer)
    return Outcome("done", result, {"class": best[0], "posterior": verdict.posterior[verdict.best[0]], **answer})
