"""A run as `mlreplay run --json` prints it."""

from typing import Any

from tracers.kit.facts import facts, step_facts
from tracers.solve import Run


def as_data(run: Run) -> dict[str, Any]:
    trace, outcome = run.replay.trace, run.replay.outcome()
    steps = [
        step_facts(step) | ({"omitted_before": omitted} if omitted else {})
        for step, omitted in zip(trace.steps, trace.omitted, strict=True)
    ]
    return {"status": outcome.status, "steps": steps, "result": facts(dict(outcome.result))}
