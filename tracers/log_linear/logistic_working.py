"""What each step of logistic regression says, with its arithmetic, and what practice asks about it."""

from collections.abc import Callable

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.log_linear.logistic import (
    Curved,
    Ended,
    Fitted,
    Predicted,
    Restored,
    Separable,
    Sloped,
    Solved,
    Standardised,
    Started,
    Updated,
    Weights,
    log_probabilities,
)
from tracers.kit.phrases import Factor, Joined, Lit, Say, Tex, Value, dot, linear, product, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.log_linear.logistic_panels import LogisticPanels

PRACTISED, WRITTEN_MATRIX = 3, 4


class Working:
    def __init__(self, panels: LogisticPanels, rule: str, penalty: float, tolerance: float) -> None:
        """`rule` is how a step is chosen: newton, fixed or searched."""
        self.panels, self.rule, self.penalty, self.tolerance = panels, rule, penalty, tolerance
        self.data, self.likelihood, self.binary = panels.data, panels.likelihood, panels.binary
        self.form = "two" if self.binary else "many"

    def summed(self, term: Callable[[int], Value], most: int) -> Value:
        """A sum over the rows, with its first terms and its last."""
        count = len(self.data.X)
        if count <= most:
            return total(map(term, range(count)))
        return Joined(" + ", (*map(term, range(most - 1)), Tex(r"\cdots"), term(count - 1)))

    def chance(self, w: Vector, i: int) -> Vector:
        return self.panels.probabilities(w, [i])[0]

    def weights(self, w: Vector) -> Value:
        """With more than two classes, the first one's stand for all."""
        return self.likelihood.by_class(w)[0]

    def explain(self, step: Weights) -> tuple[str, list[Say]]:
        classes, X = self.data.classes, self.likelihood.X
        match step:
            case Standardised():
                slots = {"mean": step.mean, "scale": step.scale, "x": self.data.X[0].astype(float), "z": Lit(X[0, :-1])}
                return "start", [Say("standardised", **slots), *[Say("outliers")] * self.likelihood.units.outliers]
            case Started():
                numbered = [Say("numbered", number=c + 1, name=name) for c, name in enumerate(classes[:6])]
                slots = {"first": classes[0], "second": classes[1], "classes": numbered, "K": len(classes)}
                return "start", [Say(f"started_{self.form}", n=len(X), L=Lit(step.L), **slots)]
            case Predicted():
                return "predict", self.prediction(step)
            case Ended():
                key: str = step.reason if step.reason in ("converged", "stalled", "budget") else "unsettled"
                slots = {
                    "k": step.k,
                    "g": step.gradient,
                    "most": Lit(np.abs(step.gradient).max()),
                    "eps": self.tolerance,
                }
                advice = [Say("advice")] * (key in ("budget", "unsettled") and self.rule != "newton")
                return "stop", [Say(key, **slots), *advice]
            case Solved():
                A = step.negative_hessian if len(step.w) <= WRITTEN_MATRIX else Tex("A")
                g = step.gradient[:, None] if len(step.w) <= WRITTEN_MATRIX else Tex("g")
                name, d = Tex("d" if self.binary else "d_1"), Lit(self.weights(step.direction))
                return "newton", [Say("solved", A=A, g=g, name=name, d=d), *self.others()]
            case Curved():
                return "newton", self.curvature(step)
            case Sloped():
                return "gradient", self.slope(step)
            case Updated():
                return "update", self.update(step)
            case Separable():
                key = "separable" if step.complete else f"partly_{self.form}"
                return "stop", [Say(key, count=len(step.rows)), Say("remedy", k=step.k, L=step.L)]
            case Fitted():
                return "stop", self.meaning(step)
        assert isinstance(step, Restored)
        w, units = self.weights(step.w), self.likelihood.units
        slots = {"z": w[:-1], "scale": units.scale, "w": Lit(step.weights[0, :-1]), "c": w[-1]}
        return "stop", [
            Say("restored", products=dot(step.weights[0, :-1], units.mean), b=Lit(step.weights[0, -1]), **slots),
            *self.others(),
        ]

    def others(self) -> list[Say]:
        return [Say("class_one")] * (not self.binary)

    def prediction(self, step: Predicted) -> list[Say]:
        i, W, X = self.panels.example_row(step), self.likelihood.by_class(step.w), self.likelihood.X
        scores = W @ X[i]
        slots = {"x": self.panels.plane.name(i), "products": dot(W[0], X[i]), "z": scores[0], "p": Lit(step.p[i])}
        powers = total((Tex("e^{@z}", z=z) for z in scores), 5)
        said = Say(f"predicted_{self.form}", minus=0 - scores[0], scores=scores, powers=powers, **slots)

        def term(row: int) -> Tex:
            return Tex(r"\ln @p", p=np.exp(log_probabilities(W, X[[row]]))[self.data.y[row], 0])

        plain = self.likelihood.at(step.w)[1]
        if self.penalty:
            return [said, Say("penalised", terms=self.summed(term, 3), cost=plain - step.L, L=step.L)]
        return [said, Say("summed", terms=self.summed(term, 4), L=step.L)]

    def slope(self, step: Sloped) -> list[Say]:
        def term(i: int) -> Tex:
            y, p = int(self.data.y[i] == 0), self.chance(step.w, i)[0]
            return Tex(r"(@y - @p) \, @x", y=y, p=round(float(p), 4), x=self.likelihood.X[i])

        width = self.likelihood.X.shape[1]
        short = width <= (4 if self.data.hand_sized else 2)
        terms = self.summed(term, 6) if short else total([term(0), Tex(r"\cdots")])
        pull = self.weights(self.likelihood.penalties * step.w)
        slots = {
            "terms": Joined(" - ", (terms, pull)) if self.penalty else terms,
            "g": Lit(self.weights(step.gradient)),
        }
        rule = Tex(r"- \lambda w" if self.penalty else "")
        return [Say(f"sloped_{self.form}", penalty=rule, **slots)]

    def curvature(self, step: Curved) -> list[Say]:
        def term(i: int) -> Tex:
            p, x = float(self.chance(step.w, i)[0]), self.likelihood.X[i, 0]
            return Tex(r"@shares \times @x", shares=product(round(p, 4), round(1 - p, 4)), x=x * x)

        terms = Joined(" + ", (self.summed(term, 2), *[self.likelihood.penalties[0]] * bool(self.penalty)))
        A = step.negative_hessian
        slots = {"terms": terms, "corner": Lit(A[0, 0]), "penalty": Tex(r"+ \lambda I" if self.penalty else "")}
        whole = Tex("= @A", A=Lit(A)) if len(A) <= WRITTEN_MATRIX - 1 else Tex("")
        weight = Tex(r"+ \lambda" if self.penalty else "")
        return [Say(f"curved_{self.form}", whole=whole, weight=weight, **slots)]

    def update(self, step: Updated) -> list[Say]:
        key = "halved" if self.rule == "newton" and step.length < 1 else self.rule
        old, d, new = map(self.weights, (step.previous_w, step.direction, step.w))
        if 2 < len(new) <= WRITTEN_MATRIX:  # As rows, they are wider than a phone.
            old, d, new = old[:, None], d[:, None], new[:, None]
        slots = {"old": old, "eta": Factor(step.length), "d": d, "w": Lit(new), "was": step.previous_L, "L": step.L}
        fell = step.previous_L - step.L > 1e-9 * abs(step.L)
        change = Say("fell" if fell else "rose", name=Tex("d" if self.rule == "newton" else "g"), **slots)
        return [Say(f"step_{key}"), change, *self.others()]

    def odds(self, step: Fitted) -> dict[str, Value]:
        """What is said of the feature with the largest weight."""
        j, classes = int(np.abs(step.weights[0, :-1]).argmax()), self.data.classes
        names = {"first": classes[0], "last": classes[-1], "feature": self.data.roles.features[j].name}
        return names | {"w": step.weights[0, j], "ratio": Lit(step.odds_ratios[0, j])}

    def meaning(self, step: Fitted) -> list[Say]:
        W = step.weights
        right = int((self.likelihood.at(step.w)[0].argmax(axis=0) == self.data.y).sum())
        says = [
            Say("odds", **self.odds(step), line=linear(W[0, :-1], W[0, -1])),
            Say("right", right=right, n=len(self.data.X)),
        ]
        if W.shape == (1, 2) and abs(W[0, 0]) * np.ptp(self.panels.places[:, 0]) > 1e-9:
            says.append(Say("halfway", b=Factor(W[0, 1]), w=Factor(W[0, 0]), x=-W[0, 1] / W[0, 0]))
        return says + [Say("not_unique")] * (not step.unique)

    def question(self, step: Weights) -> Question | None:
        if isinstance(step, Fitted):
            odds = self.odds(step)
            blanks, slips = [(Say("factor"), odds["ratio"].value)], [(Say("slip_log_odds"), [odds["w"]])]
            return Fill(Say("ask_odds", **odds), blanks, slips) if abs(odds["w"]) < 20 else None
        if step.k - isinstance(step, Updated) >= PRACTISED or isinstance(step, Ended):
            return None
        if isinstance(step, Predicted):
            return self.ask_probability(step) if len(self.data.classes) <= LONGEST_ANSWER else None
        if not self.binary or len(step.w) > LONGEST_ANSWER:
            return None
        if isinstance(step, Updated):
            ask = Say("ask_update", w=step.previous_w, d=step.direction, eta=step.length)
            old, d = step.previous_w, step.direction
            slips = [(Say("slip_descent"), [old - step.length * d]), (Say("slip_no_eta"), [old + d])]
            return Fill(ask, [(Tex("w"), step.w)], slips)
        if isinstance(step, Solved) and len(step.w) == 2:
            A, g = step.negative_hessian, step.gradient
            slips = [(Say("slip_descent"), [-step.direction]), (Say("slip_multiplied"), [A @ g])]
            return Fill(Say("ask_direction", A=A, g=g), [(Tex("d"), step.direction)], slips)
        if type(step) is Sloped and self.data.hand_sized:
            g = np.where(np.abs(step.gradient) < 1e-12, 0, step.gradient)
            slips = [(Say("slip_reversed"), [-g]), (Say("slip_averaged"), [g / len(self.data.X)])]
            return Fill(Say("ask_gradient"), [(Tex("g"), g)], slips)
        return None

    def ask_probability(self, step: Predicted) -> Fill:
        i, W = self.panels.example_row(step), self.likelihood.by_class(step.w)
        x, p = self.likelihood.X[i], step.p[i]
        if self.binary:
            slips = [(Say("slip_other_class"), [1 - p]), (Say("slip_score"), [W[0] @ x])]
            return Fill(Say("ask_probability", w=W[0], x=x), [(Tex("p"), p)], slips)
        return Fill(Say("ask_probabilities", scores=np.append(W @ x, 0)), [(Tex("p"), p)])
