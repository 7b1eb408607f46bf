"""The end of a worked example: the computed answer beside the published one."""

from render.typeset import Typesetter
from tracers.assets import in_language
from tracers.kit.phrases import Say, Value
from tracers.solve import Run


def answer_rows(run: Run) -> list[tuple[Say, Value, str | None]]:
    """Each quantity's name, its computed value and any published one."""
    published, language = run.published, run.problem.language
    return [
        (Say(f"answer_{key}"), value, in_language(published[key], language) if key in published else None)
        for key, value in run.replay.outcome().answer.items()
    ]


def remark(run: Run) -> str:
    example = run.problem.example
    return (
        example["remark"][run.problem.language] if example and "remark" in example and not run.problem.changes else ""
    )


def answer_html(run: Run, typesetter: Typesetter) -> str:
    titles = ["answer", "computed", *(["published"] if run.published else [])]
    head = "".join(f"<th>{typesetter.word(key)}</th>" for key in titles)
    rows = "".join(
        f"<tr><th>{typesetter.html(name)}</th><td>{typesetter.html(value)}</td>"
        + (f"<td>{typesetter.prose(published or '—')}</td>" if run.published else "")
        + "</tr>"
        for name, value, published in answer_rows(run)
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>" if rows else ""
    return f'<div class="answer">{table}<p>{typesetter.prose(remark(run))}</p></div>' * bool(rows or remark(run))
