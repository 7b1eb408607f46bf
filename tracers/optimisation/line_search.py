"""The line search lesson."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, like
from algorithms.optimisation.line_search import GOLDEN, Advanced, Line, Probe, Sectioned, Shrunk, Tried, armijo, wolfe
from algorithms.optimisation.objective import State, norm
from algorithms.optimisation.single_search import Aimed, Failed, Found, Step, golden_search, inexact_search
from inputs.errors import InputError
from inputs.kinds.formulas import FORMULA, Formula
from inputs.settings import Amount, Choice, setting, vector
from tracers.kit.frame import Frame, Row, Table
from tracers.kit.frame import State as RowState
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Joined, Lit, Say, Tex, Value, combination, dot, relation
from tracers.kit.questions import Fill, Option, Pick, Question, either_or
from tracers.kit.recording import record
from tracers.optimisation.drafts import bowl, polynomial
from tracers.optimisation.line_pictures import LinePictures, probes_of
from tracers.optimisation.notation import factor, plain, precise, shown, symbolic, worked
from tracers.optimisation.start import fitted, remarks_on_start, short, starting_state

PRACTISED, TABLE_ROWS = 4, 4
VERDICTS = "long", "accepted", "short"


@dataclass(frozen=True)
class Settings:
    method: str = setting(Choice("golden", "armijo", "wolfe"), "golden")
    start: tuple[Fraction, ...] | None = setting(vector)
    direction: tuple[Fraction, ...] | None = setting(vector)
    length: Fraction | None = setting(Amount(1e-12, 1e6))
    bracket: tuple[Fraction, ...] | None = setting(vector)
    tolerance: Fraction | None = setting(Amount(1e-15, 1000))
    c1: Fraction = setting(Amount(0, 0.99, above=True), "1/10")
    c2: Fraction = setting(Amount(0, 0.999, above=True), "1/2")
    shrink: Fraction = setting(Amount(0.01, 0.9), "1/2")


def height(probe: Probe) -> Value:
    return Tex(r"\infty") if probe.value is None else precise(np.array([probe.value]), 7)


def interval(a: Number, b: Number) -> Tex:
    return Tex("[@a, @b]", a=a, b=b)


class LineSearchReplay(Replay):
    widths = (3, 2)
    header = ((Tex("k"), 0.7), (Tex(r"\lambda"), 2), (Tex(r"\varphi(\lambda)"), 2.5), (Say("conclusion"), 4))

    def __init__(self, data: Formula, settings: Settings) -> None:
        self.function, self.settings, self.method = data.function, settings, settings.method
        self.formula = symbolic(self.function.expression, self.function.dimension)
        self.bracket = settings.bracket if self.method == "golden" else None
        self.phi = self.aim()
        self.handles = {"start": self.phi.start.x[None]}
        given = {"f": self.formula, "x": plain(self.phi.start.x), "p": plain(self.phi.p)}
        steps, rule = self.golden() if self.method == "golden" else self.inexact()
        self.problem = Say("problem", rule=rule, **given)
        self.trace = record(steps, True, 10, Tried, Found | Failed)
        shares = {"armijo": [settings.c1], "wolfe": [settings.c1, settings.c2]}.get(self.method, [])
        self.pictures = LinePictures(self.function, self.phi, self.trace.steps, shares)

    def aim(self) -> Line:
        function, settings = self.function, self.settings
        if self.bracket and function.dimension == 1 and not (settings.start or settings.direction):
            return Line(function, State(0, np.zeros(1), None, np.zeros(1)), np.ones(1))  # λ is x itself.
        tidy = short(settings.length, *settings.direction or ()) and settings.shrink.denominator <= 10
        start = starting_state(function, settings.start, self.method != "golden" and function.rational and tidy)
        p = like(start.x, fitted(function, settings.direction, "direction")) if settings.direction else -start.g
        if norm(p) < 1e-50:
            raise InputError("no_direction")
        if not self.bracket and start.g @ p >= 0:
            raise InputError("not_downhill", slope=f"{float(start.g @ p):g}")
        return Line(function, start, p)

    def golden(self) -> tuple[Iterator[Step], Say]:
        settings, bracket = self.settings, None
        # Unless told, locate x itself to within 0.01, however long p is.
        tolerance = float(settings.tolerance or 10.0 ** min(-3, -2 - math.ceil(math.log10(norm(self.phi.p)))))
        stride = float(settings.length or 0.1)
        rule = Say("rule_advance", length=stride, eps=tolerance)
        if self.bracket:
            if len(self.bracket) != 2 or float(self.bracket[0]) >= float(self.bracket[1]):
                raise InputError("bad_bracket")
            bracket = a, b = float(self.bracket[0]), float(self.bracket[1])
            if all(self.phi(a + share * (b - a)).value is None for share in (GOLDEN, 1 - GOLDEN)):
                raise InputError("bracket_outside")
            rule = Say("rule_golden", bracket=interval(a, b), eps=tolerance)
        return golden_search(self.phi, stride, bracket, tolerance), rule

    def inexact(self) -> tuple[Iterator[Step], Say]:
        phi, settings = self.phi, self.settings
        length, c1, c2, shrink = like(phi.p, [settings.length or 1, settings.c1, settings.c2, settings.shrink])
        if self.method == "wolfe" and c1 >= c2:
            raise InputError("wolfe_constants")
        trials = armijo(phi, length, c1, shrink) if self.method == "armijo" else wolfe(phi, length, c1, c2)
        return inexact_search(phi, trials), Say(f"rule_{self.method}", length=length, c1=c1, c2=c2, shrink=shrink)

    def restricted(self) -> Value:
        """φ as a formula in λ."""
        phi = self.phi
        if self.function.quadratic:
            origin, bend = phi(like(phi.p, 0)), phi.p @ self.function.hessian(phi.start.x) @ phi.p
            return combination([bend / 2, origin.slope, origin.value], [r"\lambda^2", r"\lambda", ""])
        parts = (combination([x, p], ["", r"\lambda"]) for x, p in zip(phi.start.x, phi.p, strict=True))
        return Tex("f(@inside)", inside=Joined(", ", tuple(parts)))

    def evaluation(self, probe: Probe, name: str = r"\lambda") -> Say:
        """How one value of φ is found."""
        x = self.phi.start.x + probe.length * self.phi.p
        if probe.value is None:
            return Say("outside", x=plain(x))
        working = worked(self.function.expression, x, height(probe), symbols=False)
        return shown(r"\varphi(@name) = f @x = @working", name=Tex(name), x=x, working=working)

    def frame(self, step: Step) -> Frame:
        at, (said, *asides) = self.explain(step)
        before = self.trace.steps[: next(i for i, other in enumerate(self.trace.steps) if other is step)]
        now = probes_of(step)
        known = [self.phi.origin] * (not self.bracket) + [probe for other in before for probe in probes_of(other)]
        earlier = [probe for probe in dict.fromkeys(known) if probe not in now]
        rows = [Row([p.length, height(p)], "focus" if p in now else "") for p in [*earlier, *now][-TABLE_ROWS:]]
        table = Table(Say("values"), [Tex(r"\lambda"), Tex(r"\varphi(\lambda)")], rows)
        return Frame(said, at, [[self.pictures.plot(step, earlier)], [self.pictures.overview(step), table]], asides)

    def explain(self, step: Step) -> tuple[str, list[Say]]:
        match step:
            case Aimed():
                says = [Say("aimed", x=plain(step.x), p=factor(step.p), phi=Lit(self.restricted()))]
                if not self.bracket:
                    products = dot(self.phi.start.g, step.p)
                    says.append(Say("downhill", value=step.origin.value, products=products, slope=step.origin.slope))
                return "start", [*says, *remarks_on_start(self.function, self.settings.start)]
            case Advanced(probe=probe, middle=middle):
                slots = {"old": middle.length, "stride": probe.length - middle.length, "length": probe.length}
                found = Lit(interval(step.low.length, probe.length))
                said = Say("rose" if step.rose else "fell", was=height(middle), bracket=found, **slots)
                return "advance", [said, self.evaluation(probe)]
            case Sectioned():
                return "section", self.sectioning(step)
            case Shrunk(section=old):
                sign = Tex("=") if step.tied else Tex("<" if step.kept == "left" else ">")
                slots = {"left": height(old.left), "right": height(old.right), "sign": Lit(sign)}
                key = "tied" if step.tied else f"kept_{step.kept}"
                working = Say("compared", bracket=Lit(interval(step.a, step.b)), width=step.b - step.a, **slots)
                return "shrink", [Say(key), working]
            case Tried():
                return self.trial(step)
            case Found(probe=probe):
                key = "found_at_end" if step.at_end else "found_golden" if step.bracket else "found_step"
                move = Say(
                    "move",
                    old=plain(self.phi.start.x),
                    length=Factor(probe.length),
                    p=factor(self.phi.p),
                    x=Lit(plain(step.x)),
                    f=probe.value,
                )
                return "stop", [Say(key, length=probe.length), move]
            case Failed():
                return "stop", [Say(f"failed_{step.reason}")]
            case _:
                assert_never(step)

    def sectioning(self, step: Sectioned) -> list[Say]:
        says = [Say(f"new_{step.new}", bracket=interval(step.a, step.b))]
        for side, probe, name in ("left", step.left, r"\lambda_1"), ("right", step.right, r"\lambda_2"):
            if step.new in (side, "both"):
                place = Say(f"place_{side}", a=step.a, b=step.b, width=step.b - step.a, length=Lit(probe.length))
                says += [place, self.evaluation(probe, name)]
        return says

    def trial(self, step: Tried) -> tuple[str, list[Say]]:
        probe, origin, settings = step.probe, self.phi.origin, self.settings
        how = "doubled" if step.high is None else "bisected" if step.low else "shortened"
        ends = {"low": step.low, "high": step.high, "shrink": step.high and probe.length / step.high}
        says = [Say(f"trial_{how if step.k > 1 else 'first'}", length=probe.length, **ends), self.evaluation(probe)]
        if probe.value is not None:
            sign = Tex("<" if step.verdict == "long" else r"\ge")
            slots = {"value": origin.value, "c1": settings.c1, "length": probe.length, "slope": Factor(origin.slope)}
            key = "too_long" if step.verdict == "long" else "low_enough"
            says.append(Say(key, ceiling=step.ceiling, sign=Lit(sign), **slots))
        if self.method == "wolfe" and step.verdict != "long":
            least, g = settings.c2 * origin.slope, self.function.gradient(self.phi.start.x + probe.length * self.phi.p)
            slots = {"products": dot(g, self.phi.p), "slope": probe.slope, "least": least}
            key = "too_short" if step.verdict == "short" else "level_enough"
            return "curvature", [*says, Say(key, sign=Lit(relation(probe.slope, least)), **slots)]
        return "decrease", says

    def question(self, step: Step) -> Question | None:
        if not isinstance(step, Advanced | Sectioned | Shrunk | Tried) or step.k > PRACTISED:
            return None
        slots = {"f": self.formula, "phi": self.restricted()}
        match step:
            case Advanced():
                ask = Say("ask_rose", length=step.probe.length, was=height(step.middle), **slots)
                return either_or(ask, Say("option_rose"), Say("option_fell"), step.rose)
            case Sectioned(a=a, b=b):
                thirds, bare = [a + (b - a) / 3, b - (b - a) / 3], [(1 - GOLDEN) * (b - a), GOLDEN * (b - a)]
                blanks = [(Tex(r"\lambda_1"), step.left.length), (Tex(r"\lambda_2"), step.right.length)]
                slips = [(Say("slip_thirds"), thirds), (Say("slip_no_a"), bare)]
                return Fill(Say("ask_points", bracket=interval(a, b)), blanks, slips)
            case Shrunk(section=old):
                parts = interval(old.a, old.right.length), interval(old.left.length, old.b)
                middle = Option(interval(old.left.length, old.right.length), slip=Say("slip_middle"))
                options = [*(Option(part, slip=Say("slip_higher")) for part in parts), middle]
                right = [0, 1] if step.tied else [int(step.kept == "right")]
                return Pick(Say("ask_kept", left=height(old.left), right=height(old.right)), options, right)
        origin, verdicts = self.phi.origin, VERDICTS[: 2 + (self.method == "wolfe")]
        lower = step.verdict == "long" and step.probe.height < origin.value
        slip = Say("slip_lower") if lower else Say("slip_one_test") if step.verdict == "short" else None
        options = [Option(Say(f"verdict_{v}"), slip=slip if v == "accepted" else None) for v in verdicts]
        ask = Say("ask_trial", length=step.probe.length, value=origin.value, slope=origin.slope, **slots)
        return Pick(ask, options, [verdicts.index(step.verdict)])

    def line(self, step: Step) -> Row | None:
        match step:
            case Advanced(probe=probe):
                found = interval(step.low.length, probe.length) if step.rose else Say("option_fell")
                return Row([None, probe.length, height(probe), found])
            case Shrunk():
                best = getattr(step.section, step.kept)
                return Row([step.k, best.length, height(best), interval(step.a, step.b)])
            case Tried(probe=probe):
                state: RowState = "good" if step.verdict == "accepted" else ""
                return Row([step.k, probe.length, height(probe), Say(f"verdict_{step.verdict}")], state)
            case Found(at_end=True):
                return Row([Say("line_at_end")], "bad")
            case Failed():
                return Row([Say(f"descent_line_{step.reason}")], "bad")
        return None

    def phase(self, step: Step) -> Say:
        names = {Aimed: "start", Advanced: "advance", Sectioned: "shrink", Shrunk: "shrink", Tried: "trials"}
        return Say(f"phase_{names.get(type(step), 'end')}")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Failed):
            return Outcome(
                "diverged" if end.reason == "unbounded" else "stopped" if end.reason == "budget" else "no-solution",
                {"reason": end.reason},
            )
        answer = {"length": end.probe.length, "x": plain(end.x), "f": end.probe.value}
        extra = {"x": end.x, "direction": self.phi.p, "bracket": end.bracket, "at_end": end.at_end}
        return Outcome("done", answer | extra, answer)


def draft(random: Random) -> tuple[list[list[str]], dict[str, str]]:
    method = random.choice(["golden", "armijo", "wolfe"])
    if method == "golden":
        a, low, width = random.randint(1, 4), random.randint(-3, 4), random.choice([2, 4, 5, 10])
        b = -random.randint(2 * a * low + 1, 2 * a * (low + width) - 1)
        f = polynomial([(a, "x^2"), (b, "x"), (random.randint(-9, 9), "")])
        return [], {"f": f, "bracket": f"{low}, {low + width}", "tolerance": f"{width / 4:g}"}
    length = random.choice(["1", "2"] if method == "armijo" else ["1/32", "1/16", "1"])
    return [], bowl(random) | {"method": method, "length": length, "c1": random.choice(["1/10", "1/4"])}


def worthwhile(replay: LineSearchReplay) -> bool:
    """Both sides of a bracket get dropped; or a trial fails although it lowers φ."""
    trials: Sequence[Tried] = replay.trace.all(Tried)
    if trials:
        return any(trial.probe.height < replay.phi.origin.value for trial in trials[:-1])
    return {step.kept for step in replay.trace.all(Shrunk) if not step.tied} == {"left", "right"}


LESSON = Lesson(FORMULA, Settings, LineSearchReplay, Fresh(draft, worthwhile, 9))
