"""The pictures of the text classification lesson."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.bayes.decision import ln
from algorithms.bayes.text import Absent, Model, Queried, Tested, Weighed
from inputs.errors import quoted
from inputs.kinds.texts import Messages
from tracers.bayes.verdicts import class_cells
from tracers.kit.frame import Backdrop, Cell, Plot, Row, State, Table, excerpt, nearby
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value

MESSAGES_SHOWN, WORDS_SHOWN, VOCABULARY_SHOWN, WORDS_A_ROW = 10, 15, 64, 4
Evidence = Queried | Weighed | Absent


def lead(logs: Sequence[float], pair: Sequence[int]) -> float | None:
    """The log ratio of the first class to the second. None where both probabilities are 0."""
    first, second = (float(logs[k]) for k in pair)
    return None if first == second == -math.inf else 0.0 if math.isclose(first, second) else first - second


def in_rows(cells: Sequence[Value], width: int = WORDS_A_ROW) -> list[Row]:
    return [Row([*cells[at : at + width], *[""] * (at + width - len(cells))]) for at in range(0, len(cells), width)]


class Panels:
    """`pair` is the two classes that the evidence is weighed between."""

    def __init__(
        self, data: Messages, rows: Vector, model: Model, evidence: Sequence[Evidence], pair: Sequence[int]
    ) -> None:
        self.data, self.rows, self.model, self.evidence, self.pair = data, rows, model, evidence, pair
        self.words, self.position = list(model.bags.vocabulary), model.bags.vocabulary
        self.weighed = [step for step in evidence if isinstance(step, Weighed)]
        # Once both classes are ruled out there is no ratio, and the waterfall ends.
        leads = [ratio for step in evidence if (ratio := lead(step.log_scores, pair)) is not None]
        reach = max((abs(value) for value in leads if math.isfinite(value)), default=0) or 1
        self.heights = np.clip(leads, -1.1 * reach, 1.1 * reach)
        low, high = min(self.heights.min(), -reach / 4), max(self.heights.max(), reach / 4)
        self.infinite = next((at for at, ratio in enumerate(leads) if math.isinf(ratio)), len(evidence))
        self.named = len(evidence) <= 7  # Whether the bars have room for their words.
        box = Box(0, len(evidence) + 0.3, low - (high - low) * (0.3 if self.named else 0.1), high + (high - low) / 10)
        level = Stroke("even", [[box.left, 0], [box.right, 0]], "muted", 1, True)
        self.backdrop = Backdrop("running", box, ("", Say("log_odds")), [level])

    def ratio(self, word: str) -> float | None:
        return lead(ln(self.model.P[:, self.position[word]]).tolist(), self.pair)

    def favoured(self, ratio: float | None) -> int | None:
        return self.pair[ratio < 0] if ratio else None

    def messages(self, k: int | None = None, first: bool = False, split: bool = True) -> Table:
        """The training messages, with the first one or those of class k lit."""
        data, rows = self.data, list[Row]()
        chosen = self.rows if k is None or data.hand_sized else self.rows[data.y[self.rows] == k]
        for i in chosen[: 30 if data.hand_sized else MESSAGES_SHOWN].tolist():
            lit = (first and not rows) or data.y[i] == k
            text = quoted(" · ".join(data.words[i][:40]) if split else data.texts[i])
            state: State = "focus" if lit else "" if k is None else "dim"
            rows.append(Row([i + 1, Cell(text, "wrap"), *class_cells(data.classes, [int(data.y[i])])], state))
        title = Say("training_words" if split else "training")
        return Table(title, ["", Say("message"), Say("class")], rows, excerpt(len(rows), len(self.rows)))

    def vocabulary(self) -> Table:
        words = self.words
        cells = [Say("numbered", number=n + 1, word=word) for n, word in enumerate(words[:VOCABULARY_SHOWN])]
        return Table(
            Say("vocabulary"), [], in_rows(cells, 3 if len(words) <= 48 else 4), excerpt(len(cells), len(words))
        )

    def vectors(self, classes: int, first: bool = False) -> Table:
        """A column for each message, then the sums of the first so many classes."""
        model, data = self.model, self.data
        words = range(min(len(self.words), 30 if data.hand_sized else WORDS_SHOWN))
        texts = range(len(self.rows) if len(self.rows) <= 8 else 4)
        block, summed = model.bags.block(words, texts), range(max(classes - 2, 0), classes)
        block, gap = np.minimum(block, 1) if model.bernoulli else block, ["…"] * (len(texts) < len(self.rows))
        lit = [(first and i == 0) or data.y[self.rows[i]] == classes - 1 for i in texts]

        def cell(count: int, is_lit: bool) -> Cell:
            return Cell(int(count), "dim" if not count else "focus" if is_lit else "")

        rows = [
            Row([self.words[w], *map(cell, block[w], lit), *gap, *(int(model.counts[k, w]) for k in summed)])
            for w in words
        ]
        header = ["", *(int(self.rows[i]) + 1 for i in texts), *gap, *class_cells(data.classes, summed)]
        return Table(Say("vectors"), header, rows, excerpt(len(words), len(self.words)))

    def query(self, words: Sequence[str], done: int, current: str | None = None) -> Table:
        """The message. Each of the first so many words weighed has its class's colour, and a bar for its strength."""
        ratios = {step.word: self.ratio(step.word) for step in self.weighed[:done]}

        def cell(at: int) -> Cell:
            word = words[at]
            if self.model.bernoulli and word in words[:at]:  # Only its first occurrence counts.
                return Cell(word, "dim", bar=0)
            state: State = "focus" if word == current else "" if word in self.position else "dim"
            ratio = ratios.get(word)
            if ratio is None:
                return Cell(word, state, bar=0)
            signed = f"{ratio:+.1f}".replace("inf", "∞").replace("-", "−")
            return Cell(Say("with_ratio", word=word, ratio=signed), state, self.favoured(ratio), abs(ratio) / 3)

        shown = nearby(len(words), words.index(current) if current else 0, 6 * WORDS_A_ROW)
        cells = [*map(cell, shown)]
        return Table(Say("query"), [], in_rows(cells, 3 if len(words) < 10 else 4), excerpt(len(shown), len(words)))

    def counts(self, done: int, current: str | None = None) -> Table:
        """What is needed to weigh the message's words, and the probabilities of the first so many."""
        model, rows = self.model, []
        for at in nearby(len(self.weighed), max(done - (current in [s.word for s in self.weighed[:done]]), 0), 6):
            step = self.weighed[at]
            estimates = (step.probabilities[k] if at < done else "·" for k in self.pair)
            cells = [step.word, step.times, *(int(step.counts[k]) for k in self.pair), *estimates]
            rows.append(Row(cells, "focus" if step.word == current else ""))
        totals = Row([Say("out_of"), "", *(int(model.totals[k]) for k in self.pair), "", ""])
        header = [
            "",
            Tex("x_w"),
            *class_cells(self.data.classes, self.pair),
            *(Cell(Tex("P"), role=k) for k in self.pair),
        ]
        title = Say("counts_bernoulli" if model.bernoulli else "counts_multinomial", V=len(self.words))
        return Table(title, header, [*rows, totals])

    def running(self, done: int) -> Plot:
        """A waterfall: the prior, then each piece of evidence, moves the log ratio of the two scores."""
        tops, many = self.heights[:done], len(self.evidence) > 12
        starts = np.concatenate([[0], tops[:-1]])[:done]
        marks: list[Mark] = []
        for k, chosen in zip(self.pair, (tops > starts, tops < starts), strict=True):
            bars = apart([[at + 0.5, starts[at]], [at + 0.5, tops[at]]] for at in np.flatnonzero(chosen))
            marks.append(
                Stroke(f"for-{k}", bars, k, 5 if many else 16, name=Say("favours", label=self.data.classes[k]))
            )
        stairs = apart([[at + 0.5, top], [min(at + 1.5, len(tops)), top]] for at, top in enumerate(tops))
        marks += [Stroke("stairs", stairs, "ink", 1), Dots("now", stairs[-1:], "focus", "ring", 9)]
        if self.named:
            names = [
                step.word if isinstance(step, Weighed) else Say(type(step).__name__.lower()) for step in self.evidence
            ]
            box = self.backdrop.box
            places = [[at + 0.5, box.bottom + box.size[1] / 14] for at in range(done)]
            marks.append(Dots("names", places, "muted", "none", labels=names[:done]))
        note = Say("undefined_ratio" if done > len(tops) else "infinite_ratio") if done > self.infinite else None
        return Plot(Say("running"), self.backdrop, marks, note)

    def telling(self) -> Table:
        """The words with the most extreme log ratios, the commoner first on a tie."""
        P, counts = (table[list(self.pair)].astype(float) for table in (self.model.P, self.model.counts))
        share = np.round(P[0] / np.maximum(P.sum(axis=0), 1e-300), 12)
        sides = [np.lexsort((-counts[side], sign * share))[:6].tolist() for side, sign in enumerate((-1, 1))]

        def cell(w: int, k: int) -> Value:
            ratio = self.ratio(self.words[w])
            if ratio is None or self.favoured(ratio) != k:
                return ""
            return Cell(Say("with_ratio", word=self.words[w], ratio=round(ratio, 2)), "", k, abs(ratio) / 3)

        rows = [Row(list(map(cell, pair, self.pair))) for pair in zip(*sides, strict=True)]
        return Table(Say("telling"), class_cells(self.data.classes, self.pair), rows)

    def confusion(self, step: Tested) -> Table:
        classes = self.data.classes
        shown = range(min(len(classes), 6))
        columns = [*shown, *[len(classes)] * bool(step.confusion[:, -1].any())]

        def cell(k: int, j: int) -> Cell:
            count = int(step.confusion[k, j])
            return Cell(count, "dim" if not count else "good" if j == k else "bad")

        rows = [Row([Cell(classes[k], role=k), *(cell(k, j) for j in columns)]) for k in shown]
        header = [Say("truth"), *class_cells(classes, shown), *[Say("no_decision")] * (len(columns) - len(shown))]
        return Table(Say("confusion"), header, rows, excerpt(len(shown), len(classes)))

    def tested(self, step: Tested) -> Table:
        data, rows = self.data, []
        for at in np.argsort(step.predicted == data.y[step.rows], kind="stable")[:MESSAGES_SHOWN]:
            i, k = int(step.rows[at]), int(step.predicted[at])
            answer = Cell(data.classes[k], role=k) if k < len(data.classes) else Say("no_decision")
            mark = Cell("✓", "good") if k == data.y[i] else Cell("✗", "bad")
            rows.append(Row([i + 1, Cell(quoted(data.texts[i]), "wrap"), answer, mark]))
        return Table(
            Say("held_out"), ["", Say("message"), Say("predicted"), ""], rows, excerpt(len(rows), len(step.rows))
        )
