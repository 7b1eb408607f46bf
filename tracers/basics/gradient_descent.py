"""The gradient descent lesson."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

from algorithms.optimisation.gradient import Directed, Searched, gradient_descent
from algorithms.optimisation.iteration import Ended, Moved, Started, gradient_norm, last_move
from algorithms.optimisation.line_search import Search, exact_search, fixed
from algorithms.optimisation.objective import Halt, State, evaluated, norm
from algorithms.optimisation.stationary import Examined
from inputs.kinds.formulas import FORMULA, Formula
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Panel
from tracers.kit.lesson import Fresh, Lesson
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex
from tracers.kit.questions import Fill, Question
from tracers.optimisation.descent import DescentReplay, DescentSettings, Told
from tracers.optimisation.drafts import bowl, tidy
from tracers.optimisation.landscape import Landscape, Spot
from tracers.optimisation.notation import plain, slopes
from tracers.optimisation.progress import sampled
from tracers.optimisation.start import short

RIVAL_MOVES = 400


@dataclass(frozen=True)
class Settings(DescentSettings):
    eta: Fraction | None = setting(Amount(0, 1e6, above=True))
    stop: str = setting(Choice("gradient", "move"), "gradient")


class GradientDescentReplay(DescentReplay):
    def __init__(self, data: Formula, settings: Settings) -> None:
        function, self.eta = data.function, settings.eta
        super().__init__(function, settings, function.rational and short(self.eta) if self.eta else function.quadratic)
        self.stop = replace(self.stop, measure=last_move if settings.stop == "move" else gradient_norm)
        self.follow(gradient_descent(function, self.start.x, fixed(self.eta) if self.eta else exact_search, self.stop))
        rule = Say("rule_fixed", eta=self.eta) if self.eta else Say("rule_exact")
        self.problem = Say("problem", rule=rule, test=Say(f"test_{settings.stop}"), **self.givens_said)

    @cached_property
    def rival(self) -> tuple[Say, list[State]]:
        """The other way to choose the step, from the same start. A fixed step is the shortest exact one, rounded."""
        search: Search = exact_search
        name = Say("rival_exact")
        if not self.eta:
            lengths = [move.length for move in self.visited if isinstance(move, Moved) and move.length]
            eta = float(f"{float(min(lengths, default=0.1)):.1g}")
            search, name = fixed(eta), Say("rival_fixed", eta=eta)
        stop = replace(self.stop, most=min(max(len(self.visited) - 1, 4), RIVAL_MOVES))
        steps = gradient_descent(self.function, self.start.x.astype(float), search, stop)
        return name, [step for step in steps if isinstance(step, Started | Moved)]

    def rivals(self) -> list[Mark]:
        name, states = self.rival
        return [Stroke("rival", self.history(states)[sampled(len(states))], "model", 1.2, True, name)]

    def explain(self, step: Directed | Searched | Moved) -> Told:
        match step:
            case Directed():
                key = "directed" if step.g.any() else "level"
                said = Say(key, k=step.k, x=plain(step.x), size=norm(step.g), p=Lit(plain(step.p)))
                return "gradient", [said, *slopes(self.function, step.x, step.g)]
            case Searched() if self.eta:
                best = self.best(step)
                said = Say("fixed", k=step.k, eta=Lit(step.length), size=norm(step.p), far=norm(step.length * step.p))
                return "length", [said, *(Say("best", length=spot[0]) for spot in best)]
            case Searched():
                return "length", [self.search(step)]
        return "move", [self.move(step)]

    def best(self, here: State) -> list[Spot]:
        """Where an exact search would stop, to set beside the fixed step."""
        with suppress(Halt):
            origin = here if self.function.quadratic else evaluated(self.function, 0, here.x.astype(float))
            if self.eta and norm(origin.g) > 1e-100:
                return [(exact_search(self.function, origin, -origin.g), "model", Say("lowest"))]
        return []

    def marks(self, step: State, view: Landscape) -> list[Mark]:
        if isinstance(step, Directed | Searched):
            return [view.tangent(step), view.pointer("direction", step, step.p, "good", Tex("p = -g"))]
        if isinstance(step, Ended | Examined) and view.flat:
            name, states = self.rival
            return [Stroke("rival", view.at(*(states[k] for k in sampled(len(states)))), "model", 1.2, True, name)]
        return []

    def beside(self, step: State) -> Sequence[Panel]:
        move = self.current_move(step)
        best = [spot for spot in self.best(move.previous) if spot[0] < 4 * move.length] if move else []
        return [self.slice(step, -step.g, best), self.progress(step)]

    def ask(self, step: State) -> Question | None:
        if isinstance(step, Directed):
            ask = Say("ask_gradient", f=self.formula, x=plain(step.x))
            slips = [
                (Say("slip_negated"), [step.p]),
                (Say("slip_unit"), [step.g.astype(float) / (norm(step.g) or np.inf)]),
            ]
            return Fill(ask, [(Tex("g_{@k}", k=step.k), plain(step.g))], slips)
        if isinstance(step, Searched) and not self.eta:
            return self.ask_length(step)
        return self.ask_move(step) if isinstance(step, Moved) else None


def draft(random: Random) -> tuple[list[list[str]], dict[str, str]]:
    rule = random.choice([{}, {"eta": "1/4"}, {"eta": "1/5"}, {"eta": "1/2"}])
    return [], bowl(random, random.random() < 0.6) | rule | {"tolerance": "1"}


def worthwhile(replay: GradientDescentReplay) -> bool:
    """The direction has to turn, and the numbers stay short."""
    return len(replay.visited) >= 3 and replay.finish().status == "done" and tidy(replay.visited, 32)


LESSON = Lesson(FORMULA, Settings, GradientDescentReplay, Fresh(draft, worthwhile, 15))
