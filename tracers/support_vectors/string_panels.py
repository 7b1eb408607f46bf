"""The pictures of the string kernel lesson."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.support_vectors.string_kernel import Amount, Extended, Ranked, Shared, Weighed
from inputs.errors import quoted
from tracers.kit.frame import Backdrop, Block, Cell, Matrices, Panel, Plot, Row, Table, excerpt
from tracers.kit.geometry import Box, arrow
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value, total

LETTERS_SHOWN, TABLE_ROWS, TABLE_COLUMNS, STRINGS_SHOWN = 15, 12, 8, 14
QUADRANT = Box(-0.15, 1.3, -0.15, 1.2)


def visible(text: str) -> str:
    return "".join("␣" if letter.isspace() else letter for letter in text)


def span(positions: Sequence[int]) -> int:
    return positions[-1] - positions[0] + 1


def power(exponent: int, coefficient: int = 1) -> Tex:
    template = "@c " * (coefficient != 1) + r"\lambda" + "^{@e}" * (exponent != 1)
    return Tex(template, c=coefficient, e=exponent)


def in_powers(amount: Amount, bracketed: bool = False, most: int = 6) -> Value:
    """The lowest powers first, since they matter most. A number where the powers are not known."""
    if not amount.polynomial:
        return amount.value
    terms = [power(*term) for term in sorted(amount.polynomial.items())]
    shown = total([*terms[:most], *[Tex(r"\cdots")] * (len(terms) > most)])
    return Tex("(@sum)", sum=shown) if bracketed and len(terms) > 1 else shown


def briefly(amount: Amount, most: int) -> Value:
    """In powers if there is room for them all, and otherwise as a number."""
    return in_powers(amount) if len(amount.polynomial or ()) <= most else amount.value


def window(size: int, last: int, most: int) -> range:
    """So many positions, reaching to `last`."""
    start = max(last + 1 - most, 0)
    return range(start, min(start + most, size))


class Panels:
    def __init__(self, strings: Sequence[str], pair: tuple[int, int], shared: Sequence[Shared]) -> None:
        self.strings, self.pair, self.shared = strings, pair, shared
        self.s, self.t = (strings[row] for row in pair)
        quarter = np.linspace(0, math.pi / 2, 25)
        arc = Stroke("unit", np.column_stack([np.cos(quarter), np.sin(quarter)]), "muted", 1, True)
        self.backdrop = Backdrop("angle", QUADRANT, ("", ""), [arc], equal=True)

    def letters(self, step: Shared | None = None) -> list[Panel]:
        in_s, in_t = (step.in_s, step.in_t) if step else (None, None)
        return [self.string(0, self.s, in_s), self.string(1, self.t, in_t)]

    def string(self, side: int, string: str, weighed: Weighed | None) -> Table:
        """The letters, and under them a row for each occurrence, with its gaps."""
        found = weighed.occurrences if weighed else []
        shown: Sequence[int] = window(
            len(string), max((positions[-1] for positions in found), default=0), LETTERS_SHOWN
        )
        used = {i for positions in found for i in positions}
        if not used <= set(shown):  # The numbers above the letters show what is skipped.
            shown = sorted(used)

        def mark(i: int, positions: Sequence[int]) -> Value:
            if i in positions:
                return Cell(visible(string[i]), "focus")
            return Cell("–", "dim") if positions[0] < i < positions[-1] else ""

        rows = [Row([*(Cell(visible(string[i]), "good" if i in used else "") for i in shown), ""])]
        rows += [Row([*(mark(i, positions) for i in shown), power(span(positions))]) for positions in found]
        more = weighed and weighed.count > len(found) and Say("more_occurrences", shown=len(found), count=weighed.count)
        title = Say("string", name=Tex("st"[side]), text=quoted(string))
        return Table(title, [*(i + 1 for i in shown), Say("weight")], rows, more or excerpt(len(shown), len(string)))

    def features(self, done: int, current: Shared | None = None, total: Amount | None = None) -> Table:
        rows = []
        for at, step in enumerate(self.shared):
            amounts = (step.in_s.phi, step.in_t.phi, step.product)
            cells = (briefly(amount, 2) if at < done else "·" for amount in amounts)
            rows.append(Row([visible(step.u), *cells], "focus" if step is current else ""))
        if total:
            rows.append(Row([Say("sum"), "", "", total.value], "focus"))
        return Table(Say("features"), [Tex("u"), Tex(r"\phi_u(s)"), Tex(r"\phi_u(t)"), Say("product")], rows)

    def own_features(self, name: Value, row: int, n: int, exact: bool) -> Table | None:
        """A short string's whole feature vector."""
        string = self.strings[row]
        if not exact or not 0 < math.comb(len(string), n) <= 60:
            return None
        spans: dict[str, Counter[int]] = defaultdict(Counter)
        for positions in combinations(range(len(string)), n):
            spans["".join(string[i] for i in positions)][span(positions)] += 1
        cells = [cell for u in sorted(spans) for cell in (visible(u), in_powers(Amount(None, dict(spans[u])), most=3))]
        width = 2 * min(math.ceil(len(spans) / 12), 3)
        rows = [Row([*cells[at : at + width], *[""] * (at + width - len(cells))]) for at in range(0, len(cells), width)]
        return Table(Say("own_features", name=name), [Tex("u"), Tex(r"\phi_u")] * (width // 2), rows)

    def entry(self, step: Extended, i: int, j: int) -> Amount:
        return Amount(step.E[i, j], step.polynomials[i][j] if step.polynomials else None)

    def table(
        self, step: Extended, at: tuple[int, int] | None, sources: Sequence[tuple[int, int]] | None = None
    ) -> Table:
        """The part of E that ends at an entry. That entry is lit, or else its `sources` are."""
        last_row, last_column = at or (0, 0)
        rows, columns = window(len(self.s), last_row, TABLE_ROWS), window(len(self.t), last_column, TABLE_COLUMNS)
        lit = set([at] if sources is None else sources)

        def cell(i: int, j: int) -> Cell:
            if not step.E[i, j]:
                return Cell("·", "dim")
            value = briefly(self.entry(step, i, j), 1) if step.polynomials else float(f"{step.E[i, j]:.2g}")
            return Cell(value, "focus" if (i, j) in lit else "")

        body = [Row([Say("letter", at=i + 1, letter=visible(self.s[i])), *(cell(i, j) for j in columns)]) for i in rows]
        header = ["", *(Say("letter", at=j + 1, letter=visible(self.t[j])) for j in columns)]
        note = excerpt(len(rows) * len(columns), step.E.size) or Say("table_note")
        return Table(Say("table", m=step.length), header, body, note)

    def kernels(self, between: Amount, first: Amount, second: Amount | None) -> Table:
        named = zip(("k_n(s, t)", "k_n(s, s)", "k_n(t, t)"), (between, first, second), strict=True)
        return Table(Say("kernels"), ["", Say("value")], [Row([Tex(name), k.value if k else "·"]) for name, k in named])

    def angle(self, cosine: float, row: int | None = None) -> Plot:
        """The two feature vectors at unit length, in the plane that they span."""
        tip = cosine, math.sqrt(1 - cosine**2)
        other = Tex("t") if row is None else Say("row", row=row + 1)
        marks: list[Mark] = [
            Stroke("drop", [tip, (cosine, 0)], "muted", 1, True),
            Stroke("cosine", [(0, 0), (cosine, 0)], "focus", 7, name=Tex(r"\cos \theta")),
            Stroke("s", arrow((0, 0), (1, 0), QUADRANT), 0, name=Tex("s")),
            Stroke("t", arrow((0, 0), tip, QUADRANT), 1, name=other),
            Dots("degrees", [(0.5, -0.09)], "muted", "none", labels=[f"θ = {math.degrees(math.acos(cosine)):.0f}°"]),
        ]
        return Plot(Say("angle"), self.backdrop, marks)

    def listing(self) -> Table:
        rows = [Row([row + 1, Cell(quoted(text), "wrap")]) for row, text in enumerate(self.strings[:STRINGS_SHOWN])]
        return Table(Say("strings"), [], rows, excerpt(len(rows), len(self.strings)))

    def gram(self, K: Matrix) -> Matrices:
        shown = min(len(K), 6)
        numbers, entries = list(range(1, shown + 1)), K[:shown, :shown]
        if shown > 4:
            entries = np.array([[float(f"{float(entry):.3g}") for entry in row] for row in entries])
        block = Block(
            Tex("K"), entries, frozenset([self.pair, self.pair[::-1]]), row_names=numbers, column_names=numbers
        )
        return Matrices(Say("gram"), [block], excerpt(shown, len(K)))

    def ranking(self, step: Ranked) -> Table:
        rows = [
            Row([row + 1, Cell(quoted(self.strings[row]), "wrap"), step.kernels[row], Cell(cosine, bar=cosine)])
            for row in step.order[:STRINGS_SHOWN]
            for cosine in [float(step.cosines[row])]
        ]
        header = ["", "", Tex("k_n"), Tex(r"\cos \theta")]
        return Table(Say("ranking", text=quoted(self.s)), header, rows, excerpt(len(rows), len(step.order)))
