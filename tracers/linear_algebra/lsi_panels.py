"""The tables and the concept space of the latent semantic indexing lesson."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.bag_of_words import Bags
from algorithms.linear_algebra.lsi import Concept, Related, Space, word_points
from inputs.errors import quoted
from inputs.kinds.documents import Documents
from tracers.kit.frame import Backdrop, Cell, Plot, Row, State, Table, excerpt
from tracers.kit.geometry import Box
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Tex, Value

ROWS, COLUMNS, CONCEPTS, POINTS = 15, 9, 3, 200
NAMED_DOCUMENTS, NAMED_WORDS = 12, 6


def rounded(value: float, places: int = 2) -> float:
    return round(float(value), places) + 0.0


def signed_bar(value: float, most: float = 1) -> Cell:
    return Cell(value, role="model" if value >= 0 else "bad", bar=abs(value) / most)


def ray(id: str, xy: Vector, box: Box) -> Stroke:
    """From the origin through a point and out of the picture, since only directions are compared."""
    far = xy * 3 * box.size.max() / (np.linalg.norm(xy) or 1)
    return Stroke(id, [[0, 0], far], "focus" if id == "ray" else "muted", 1.5, True)


class Panels:
    def __init__(self, data: Documents, counts: Bags, space: Space, query: Vector) -> None:
        self.data, self.counts, self.space, self.names = data, counts, space, data.names
        self.words, self.k = list(counts.vocabulary), space.U.shape[1]
        self.commonest = np.argsort(-np.bincount(counts.word, counts.count, len(self.words)), kind="stable")
        self.document_xy, self.word_xy, self.query_xy = map(self.flat, (space.Y.T, word_points(space), query[None]))
        self.drawn_words = self.commonest[:60]
        everything = np.vstack([[[0, 0]], self.document_xy, self.word_xy[self.drawn_words], self.query_xy])
        axes = Say("concept_number", i=1), Say("concept_number", i=2) if self.k > 1 else " "
        note = Say("two_of_k", k=self.k) if self.k > 2 else None
        self.backdrop = Backdrop("concepts", Box.around(everything), axes, equal=True, note=note)

    def flat(self, points: Matrix) -> Matrix:
        return np.pad(points, [(0, 0), (0, 1)])[:, :2]

    def some_words(self, wanted: Iterable[int] = ()) -> list[int]:
        """All of a few words. Of many, those wanted and then the commonest."""
        if len(self.words) <= ROWS + 1:
            return list(range(len(self.words)))
        return list(dict.fromkeys([*wanted, *self.commonest[:ROWS].tolist()]))[:ROWS]

    def some_documents(self) -> range:
        return range(len(self.names) if len(self.names) <= COLUMNS + 1 else COLUMNS - 1)

    def grid(self, title: Value, words: Sequence[int], entries: Matrix, lit: Matrix, places: int) -> Table:
        def cell(value: float, is_lit: bool) -> Cell:
            state: State = "focus" if is_lit else "" if value else "dim"
            return Cell(rounded(value, places), state)

        rows = [Row([self.words[i], *map(cell, *row)]) for i, *row in zip(words, entries, lit, strict=True)]
        m, n = len(self.words), len(self.names)
        note = Say("part_of", m=m, n=n) if entries.shape != (m, n) else None
        return Table(title, ["", *self.names[: entries.shape[1]]], rows, note)

    def matrix(self, X: Bags, lit: Sequence[int] = (), entry: tuple[int, int] | None = None) -> Table:
        """Whole rows are lit, or one entry."""
        words = self.some_words(entry[:1] if entry else lit)
        entries = X.block(words, self.some_documents())
        marked = np.isin(words, lit)[:, None] & (entries != 0)
        if entry:
            marked[words.index(entry[0]), entry[1]] = True
        return self.grid(Say("counts" if X is self.counts else "weights"), words, entries, marked, 2)

    def approximation(self) -> Table:
        """Xₖ, lit where a word that a document lacks has gained a fair weight in it."""
        words, documents = self.some_words(), self.some_documents()
        Xk, X = self.space.U[words] @ self.space.Y[:, documents], self.space.X.block(words, documents)
        return self.grid(Say("approximation", k=self.k), words, Xk, (X == 0) & (Xk > self.space.X.count.mean() / 4), 2)

    def text(self, j: int) -> str:
        if self.data.texts:
            return quoted(self.data.texts[j])
        return quoted(" ".join(self.words[i] for i in self.counts.word[self.counts.text == j][:20]))

    def documents(
        self, order: Sequence[int] | None = None, scores: Sequence[tuple[Value, Vector]] = (), focus: int = -1
    ) -> Table:
        shown = list(range(len(self.names)) if order is None else order)[: 12 if self.data.hand_sized else 7]
        if focus >= 0 and focus not in shown:
            shown[-1] = focus
        rows = [
            Row(
                [
                    self.names[j],
                    Cell(self.text(j), "wrap"),
                    *(signed_bar(rounded(values[j], 3)) for _, values in scores),
                ],
                "focus" if j == focus else "",
            )
            for j in shown
        ]
        header = ["", "", *(name for name, _ in scores)]
        return Table(Say("documents_title"), header, rows, excerpt(len(rows), len(self.names)))

    def singular_values(self, kept: int = 0) -> Table:
        sigma, whole = self.space.sigma, np.sum(self.space.X.count**2)
        shares = np.minimum(np.cumsum(sigma**2) / whole, 1)
        start = max(kept + 1 - ROWS, 0)
        rows = [
            Row(
                [i + 1, Cell(sigma[i], bar=sigma[i] / sigma[0]), *[rounded(shares[i], 3)] * bool(kept)],
                "dim" if 0 < kept <= i else "",
            )
            for i in range(start, min(start + ROWS, len(sigma)))
        ]
        header = [Tex("i"), Tex(r"\sigma_i"), *[Say("share_so_far")] * bool(kept)]
        return Table(Say("singular_values"), header, rows, excerpt(len(rows), min(len(self.words), len(self.names))))

    def concept(self, step: Concept, of_words: bool) -> Table:
        names, values = (self.words, step.u) if of_words else (self.names, step.v)
        strongest = np.argsort(-np.abs(values).round(10), kind="stable")[:ROWS]
        order = strongest[np.argsort(-values[strongest].round(10), kind="stable")]
        rows = [Row([names[at], signed_bar(values[at], np.abs(values).max())]) for at in order]
        title = Say("concept_words" if of_words else "concept_documents", i=step.i + 1)
        return Table(title, ["", Symbol("u" if of_words else "v", step.i + 1)], rows, excerpt(len(rows), len(names)))

    def projection(self, name: Value, x: dict[int, float]) -> Table:
        """A document or the query, beside Uₖ."""
        words, concepts = self.some_words(x), range(min(self.k, CONCEPTS))
        rows = [
            Row([self.words[i], x.get(i, 0), *self.space.U[i, concepts]], "focus" if i in x else "dim") for i in words
        ]
        header = ["", name, *(Symbol("u", i + 1) for i in concepts)]
        return Table(Say("projection", name=name), header, rows, excerpt(len(words), len(self.words)))

    def basis(self) -> Table:
        """Uₖ to two places, for a worksheet."""
        rows = [Row([word, *map(rounded, u)]) for word, u in zip(self.words[:ROWS], self.space.U, strict=False)]
        return Table(Tex("U_k"), ["", *(Symbol("u", i + 1) for i in range(self.k))], rows)

    def comparisons(self, known: dict[int, float], focus: int, documents: Sequence[int], query: Vector) -> Table:
        def coordinates(y: Vector) -> list[Value]:
            return [*y[:CONCEPTS], *["…"] * (self.k > CONCEPTS)]

        rows = [Row([Tex("q"), *coordinates(query), ""], "good")]
        for j in documents:
            cosine = signed_bar(known[j]) if j in known else "·"
            rows.append(Row([self.names[j], *coordinates(self.space.Y[:, j]), cosine], "focus" if j == focus else ""))
        header = ["", *coordinates(np.array([Symbol("y", i + 1) for i in range(self.k)])), Say("cosine")]
        return Table(Say("coordinates"), header, rows, excerpt(len(documents), len(self.names)))

    def neighbours(self, step: Related) -> Table:
        shown = step.order[:ROWS].tolist()
        if step.stranger is not None and step.stranger not in shown:
            shown[-1] = step.stranger
        rows = [
            Row(
                [self.words[i], int(step.together[i]), signed_bar(step.cosines[i])],
                "focus" if i == step.stranger else "",
            )
            for i in shown
        ]
        header = ["", Say("together"), Say("cosine")]
        return Table(Say("neighbours", word=self.words[step.word]), header, rows, excerpt(len(rows), len(step.order)))

    def plot(self, placed: int | None = None, query: bool = False, focus: int | None = None) -> Plot:
        """The first so many documents, or all of them, among the words."""
        documents, box = list(range(min(len(self.names), POINTS)))[:placed], self.backdrop.box
        named = documents if len(self.names) <= NAMED_DOCUMENTS else []
        marks: list[Mark] = [
            self.word_dots("words", self.drawn_words.tolist(), 5),
            Dots(
                "documents",
                self.document_xy[documents],
                0,
                size=9 if named else 6,
                labels=[self.names[j] for j in named],
                hover=[self.names[j] for j in documents],
                name=Say("documents"),
            ),
        ]
        if focus is not None:
            label = [self.names[focus]] * (focus not in named)
            marks.append(Dots("current", self.document_xy[[focus]], "focus", "ring", 14, label))
            marks += [ray("towards", self.document_xy[focus], box)] * query
        if query:
            star = Dots("query", self.query_xy, "focus", "star", 14, name=Say("query"))
            marks += [ray("ray", self.query_xy[0], box), star]
        return Plot(Say("space"), self.backdrop, marks)

    def word_plot(self, pair: Sequence[int]) -> Plot:
        """The words alone, on axes of their own. The pair is named first, then those that stand out from the origin."""
        others = [i for i in self.drawn_words.tolist() if i not in pair]
        others.sort(key=lambda i: -np.hypot(*self.word_xy[i]).round(10))
        named, rest = others[:NAMED_WORDS], others[NAMED_WORDS:]
        box = Box.around(np.vstack([[0, 0], self.word_xy[[*pair, *others]]]), 0.18)
        marks: list[Mark] = [
            *(ray(id, self.word_xy[i], box) for i, id in zip(pair, ("ray", "towards"), strict=False)),
            Dots("pair", self.word_xy[list(pair)], "focus", size=11, labels=[self.words[i] for i in pair]),
            replace(self.word_dots("named", named, 6), labels=[self.words[i] for i in named]),
            replace(self.word_dots("words", rest, 5), name=None),
        ]
        return Plot(Say("word_space"), replace(self.backdrop, id="words", box=box), marks)

    def word_dots(self, id: str, words: list[int], size: float) -> Dots:
        return Dots(id, self.word_xy[words], 1, size=size, hover=[self.words[i] for i in words], name=Say("words"))
