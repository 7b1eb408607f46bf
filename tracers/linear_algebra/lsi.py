"""The latent semantic indexing lesson."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.bag_of_words import Bags
from algorithms.linear_algebra.lsi import (
    Compared,
    Concept,
    Counted,
    Decomposed,
    Folded,
    Matched,
    Placed,
    Ranked,
    Related,
    Space,
    Step,
    Truncated,
    Weighted,
    document_frequencies,
    inverse_frequencies,
    lsi,
    word_points,
)
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.documents import DOCUMENTS, Documents
from inputs.segmentation import words_among
from inputs.settings import Choice, Whole, setting, words
from tracers.assets import read_words
from tracers.kit.frame import Columns, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import record
from tracers.linear_algebra.lsi_panels import CONCEPTS, Panels, rounded

CLOSE = 0.7  # A cosine above this, an angle of about 45°, is called a match.
FAINT = 0.25  # A document that keeps less of its length than this has hardly any direction to go by.


@dataclass(frozen=True)
class Settings:
    query: str | None = setting(words)
    k: int = setting(Whole(1, 100), "2")
    weights: str = setting(Choice("counts", "tf-idf"), "counts")
    ignore: str | None = setting(words)
    min_documents: int = setting(Whole(1, 1000), "1")


def indexed(data: Documents, settings: Settings) -> Bags:
    """The counts of the words that are kept. A given matrix loses no word unless that is asked for."""
    bags = data.bags
    if settings.ignore is None:
        ignored = frozenset(" ".join(read_words("words/stop-words").values()).split() if data.texts else ())
    else:
        ignored = frozenset(
            () if settings.ignore == "none" else words_among(settings.ignore, bags.vocabulary, data.segment)
        )
    frequent = np.maximum(document_frequencies(bags), 1) >= settings.min_documents
    counts = bags.only([word for word, i in bags.vocabulary.items() if frequent[i] and word not in ignored])
    if not len(counts.count):
        raise InputError("nothing_to_index")
    if settings.weights == "tf-idf" and not inverse_frequencies(counts)[counts.word].any():
        raise InputError("no_rare_words")
    return counts


class LsiReplay(Replay):
    widths = (6, 5)
    header = ((Say("quantity"), 2), (Say("value"), 5))

    def __init__(self, data: Documents, settings: Settings) -> None:
        self.data, self.names, self.asked_k = data, data.names, settings.k
        self.counts = counts = indexed(data, settings)
        self.words = list(counts.vocabulary)
        # By default, the word in most documents short of all.
        self.query = settings.query or self.words[int(np.argmax(document_frequencies(counts) % counts.size))]
        query = words_among(self.query, data.bags.vocabulary, data.segment)
        self.trace = record(lsi(counts, query, settings.k, settings.weights == "tf-idf"), True, 1, (), object)
        self.space: Space = self.trace.last(Decomposed).space
        self.matched: Matched = self.trace.last(Matched)
        self.q = {counts.vocabulary[word]: value for word, value in self.matched.q.items()}
        self.y, self.k = self.trace.last(Folded).y, self.space.U.shape[1]
        self.panels = Panels(data, counts, self.space, self.y)
        self.givens = [self.panels.basis()]
        key = "problem" if settings.query else "problem_no_query"
        self.problem = Say(key, n=counts.size, k=settings.k, query=quoted(self.query))

    def column(self, j: int) -> dict[int, float]:
        X = self.space.X
        return dict(zip(X.word[X.text == j].tolist(), X.count[X.text == j].tolist(), strict=True))

    def projected(self, x: dict[int, float], y: Vector) -> dict[str, Value]:
        return {"terms": dot(x.values(), self.space.U[list(x), 0]), "first": y[0], "y": Lit(y)}

    def frame(self, step: Step) -> Frame:
        panels, space, names = self.panels, self.space, self.names
        match step:
            case Counted():
                dropped = [word for word in self.data.bags.vocabulary if word not in self.counts.vocabulary]
                said = Say("counted", m=step.words, n=step.documents, nonzero=step.nonzero)
                asides = [Say("dropped", words=dropped[:8] + ["…"] * (len(dropped) > 8))] * bool(dropped)
                return Frame(said, "count", [[panels.matrix(self.counts)], [panels.documents()]], asides)
            case Weighted():
                return self.weighted(step)
            case Matched():
                return self.word_for_word(step)
            case Decomposed():
                said = Say("decomposed", sigma=Lit(step.sigma[:6]))
                asides = [Say("low_rank", asked=self.asked_k, k=self.k)] * (self.k < self.asked_k)
                return Frame(said, "svd", [[panels.matrix(space.X)], [panels.singular_values()]], asides)
            case Concept(i=i):
                tables: Columns = [[panels.concept(step, of_words=True)], [panels.concept(step, of_words=False)]]
                said = Say("concept", i=i + 1, sigma=Lit(step.sigma), words=self.strongest(step.u))
                opposed = Say("opposed", words=self.strongest(-step.u)) if step.u.min() < -0.1 else Say("one_sided")
                return Frame(said, "svd", tables, [opposed])
            case Truncated():
                squares = total((Tex("@s^2", s=Factor(s, base=True)) for s in space.sigma[: self.k]), 4)
                slots = {"squares": squares, "whole": step.squared_norm, "share": Lit(step.share), "error": step.error}
                slots["kept"] = np.sum(space.sigma[: self.k] ** 2)
                asides = [Say("filled_in" if step.error else "nothing_lost"), *[Say("not_unique")] * (not step.unique)]
                columns: Columns = [[panels.approximation()], [panels.singular_values(self.k)]]
                return Frame(Say("truncated", k=self.k, **slots), "truncate", columns, asides)
            case Placed(j=j):
                x = self.column(j)
                columns = [[panels.projection(names[j], x)], [panels.plot(j + 1, focus=j)]]
                return Frame(Say("placed", name=names[j], **self.projected(x, step.y)), "place", columns)
            case Folded():
                columns = [[panels.projection(Tex("q"), self.q)], [panels.plot(query=True)]]
                if not step.y.any():
                    return Frame(Say("at_origin" if any(self.q.values()) else "no_query"), "fold", columns)
                return Frame(Say("folded", **self.projected(self.q, step.y)), "fold", columns)
            case Compared(j=j):
                a, b = step.lengths
                terms = dot(self.y, space.Y[:, j]) if self.k <= CONCEPTS else Tex(r"\textstyle\sum_i y_{q,i} \, y_i")
                slots = {"terms": terms, "product": step.product, "a": a, "b": b}
                said = Say("compared" if b else "unplaced", name=names[j], cosine=Lit(step.cosine), **slots)
                found = step.cosine > CLOSE and not self.trace.last(Ranked).shares_words[j]
                return Frame(said, "rank", self.comparing(step, True), [Say("found")] * bool(found))
            case Ranked():
                return self.ranked(step)
            case Related():
                word, pair = self.words[step.word], [step.word]
                said = Say("no_stranger", word=word)
                if step.stranger is not None:
                    pair.append(step.stranger)
                    first, second = word_points(space)[pair]
                    slots = {"first": first, "second": second, "product": first @ second, "cosine": Lit(step.cosine)}
                    slots |= {"a": math.hypot(*first), "b": math.hypot(*second)}
                    said = Say(
                        "related" if self.k <= CONCEPTS else "related_briefly",
                        word=word,
                        other=self.words[pair[1]],
                        **slots,
                    )
                return Frame(said, "words", [[panels.neighbours(step)], [panels.word_plot(pair)]])
            case _:
                assert_never(step)

    def strongest(self, u: Vector) -> list[str]:
        return [self.words[i] for i in np.argsort(-u.round(10), kind="stable")[:3] if u[i] > 0]

    def weighted(self, step: Weighted) -> Frame:
        counts, X, panels = self.counts, self.space.X, self.panels
        at = int(np.argmax(X.count * (X.text < len(panels.some_documents()))))
        i, j = int(X.word[at]), int(X.text[at])
        said = Say(
            "weighted",
            word=self.words[i],
            name=self.names[j],
            tf=counts.count[at],
            length=counts.per_text(counts.count)[j],
            n=counts.size,
            df=document_frequencies(counts)[i],
            x=Lit(X.count[at]),
        )
        entry = (i, j) if j in panels.some_documents() else None
        return Frame(said, "count", [[panels.matrix(X, entry=entry)], [panels.documents()]])

    def word_for_word(self, step: Matched) -> Frame:
        j, zeros = int(np.argmax(step.cosines)), int(np.sum(step.cosines == 0))
        slots = {"product": step.products[j], "a": math.hypot(*step.q.values()), "b": step.lengths[j]}
        said = Say("matched", name=self.names[j], cosine=Lit(step.cosines[j]), **slots)
        order = None if self.data.hand_sized else np.argsort(-step.cosines, kind="stable").tolist()
        table = self.panels.documents(order, [(Say("cosine"), step.cosines)], j if step.cosines[j] else -1)
        asides = [Say("missed", zeros=zeros, n=len(self.names))] * (0 < zeros < len(self.names))
        asides += [Say("unknown", words=step.unknown[:8])] * bool(step.unknown)
        columns = [[self.panels.matrix(self.space.X, list(self.q))], [table]]
        return Frame(said if step.cosines[j] else Say("unmatched"), "match", columns, asides)

    def comparing(self, step: Compared, done: bool) -> Columns:
        steps: list[Compared] = self.trace.all(Compared)
        known = {other.j: other.cosine for other in steps if other.j < step.j + done}
        table = self.panels.comparisons(known, step.j, [other.j for other in steps], self.y)
        return [[table], [self.panels.plot(query=True, focus=step.j)]]

    def best(self, step: Ranked) -> list[int]:
        return np.flatnonzero(step.cosines == step.cosines.max()).tolist()

    def ranked(self, step: Ranked) -> Frame:
        best, names = self.best(step), self.names
        hidden = step.order[~step.shares_words[step.order] & (step.cosines[step.order] > CLOSE)]
        asides = [Say("tied", names=[names[j] for j in best[:6]] + ["…"] * (len(best) > 6))] * (len(best) > 1)
        j = int(hidden[0]) if len(hidden) else best[0]
        asides.append(
            Say("hidden_match", name=names[j], cosine=step.cosines[j]) if len(hidden) else Say("no_hidden_match")
        )
        kept = np.linalg.norm(self.space.Y[:, j]) / (self.matched.lengths[j] or 1)
        asides += [Say("faint", name=names[j], kept=rounded(kept))] * bool(len(hidden) and kept < FAINT)
        asides += [Say("one_concept")] * (self.k == 1)
        scores = [(Say("by_words"), self.matched.cosines), (Say("by_concepts"), step.cosines)]
        columns: Columns = [
            [self.panels.documents(step.order.tolist(), scores, j)],
            [self.panels.plot(query=True, focus=j)],
        ]
        return Frame(Say("ranked", name=names[best[0]], cosine=step.cosines[best[0]]), "rank", columns, asides)

    def question(self, step: Step) -> Question | None:
        panels, sigma = self.panels, self.space.sigma[: self.k]
        match step:
            case Truncated() if self.k <= 6:
                ask = Say("ask_share", k=self.k, whole=step.squared_norm)
                unsquared = [(Say("slip_unsquared"), [sigma.sum() / self.space.sigma.sum()])]
                bare = panels.singular_values()
                return Fill(
                    ask, [(Say("share"), step.share)], unsquared, columns=[[panels.matrix(self.space.X)], [bare]]
                )
            case Placed(j=j) if j < 2:
                return self.ask_coordinates(
                    Say("ask_placed", name=self.names[j]), self.names[j], self.column(j), step.y, j
                )
            case Folded() if step.y.any():
                return self.ask_coordinates(Say("ask_folded"), Tex("q"), self.q, step.y, None)
            case Compared(j=j) if self.k <= CONCEPTS and step.lengths[1] and step in self.trace.all(Compared)[:4]:
                slips: list[tuple[Say, Sequence[Value]]] = [
                    (Say("slip_no_lengths"), [step.product]),
                    (Say("slip_word_space"), [self.matched.cosines[j]]),
                ]
                ask = Say("ask_cosine", name=self.names[j])
                return Fill(ask, [(Say("cosine"), step.cosine)], slips, columns=self.comparing(step, False))
            case Ranked() if len(documents := [other.j for other in self.trace.all(Compared)]) > 1:
                right = [documents.index(j) for j in self.best(step) if j in documents]
                return Pick(Say("ask_best"), [Option(self.names[j], panels.document_xy[j]) for j in documents], right)
        return None

    def ask_coordinates(self, ask: Say, name: Value, x: dict[int, float], y: Vector, placed: int | None) -> Fill | None:
        if not 0 < len(x) <= 8:
            return None
        y, sigma = y[:CONCEPTS], self.space.sigma[: min(self.k, CONCEPTS)]
        slips: list[tuple[Say, Sequence[Value]]] = [(Say("slip_divided"), list(y / sigma))]
        columns: Columns = [[self.panels.projection(name, x)], [self.panels.plot(placed)]]
        return Fill(ask, [(Symbol("y", i + 1), value) for i, value in enumerate(y)], slips, columns=columns)

    def line(self, step: Step) -> Row | None:
        def brief(y: Vector) -> tuple[Value, ...]:
            return (*(rounded(value, 3) for value in y[:CONCEPTS]), *["…"] * (len(y) > CONCEPTS))

        match step:
            case Counted():
                return Row([Tex("X"), Tex(r"@m \times @n", m=step.words, n=step.documents)])
            case Concept():
                return Row([Tex(r"\sigma_{@i}", i=step.i + 1), step.sigma])
            case Truncated():
                return Row([Say("share"), step.share])
            case Placed():
                return Row([self.names[step.j], brief(step.y)])
            case Folded():
                return Row([Say("query"), brief(step.y)])
            case Compared():
                return Row([Say("cosine_with", name=self.names[step.j]), step.cosine])
            case Ranked():
                return Row([Say("best_line", name=self.names[step.order[0]])], "good")
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (Say("answer_ranking"), [self.names[j] for j in step.order[:5]]) if isinstance(step, Ranked) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Counted | Weighted | Matched):
            return Say("phase_matrix")
        if isinstance(step, Decomposed | Concept | Truncated):
            return Say("phase_concepts")
        return Say("documents" if isinstance(step, Placed) else "query")

    def finish(self) -> Outcome:
        space, ranked, truncated = self.space, self.trace.last(Ranked), self.trace.last(Truncated)
        result = {
            "words": self.words,
            "documents": self.names,
            "k": self.k,
            "singular_values": space.sigma,
            "U": space.U,
            "Vt": space.Y / space.sigma[: self.k, None],
            "coordinates": space.Y,
            "approximation": space.U @ space.Y if self.data.hand_sized else None,
            "share": truncated.share,
            "error": truncated.error,
            "query": self.y,
            "word_cosines": self.matched.cosines,
            "cosines": ranked and ranked.cosines,
            "ranking": ranked and [self.names[j] for j in ranked.order],
        }
        first = [rounded(value) for value in space.Y[:CONCEPTS, 0]]
        answer = {"sigma": [rounded(value) for value in space.sigma[: min(self.k, 5)]], "first": first}
        if not ranked:
            return Outcome("no-solution", result, answer)
        return Outcome("done", result, answer | {"ranking": [self.names[j] for j in ranked.order[:5]]})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """Two subjects, whose words and documents are shuffled. Each entry lists the counts that it may have."""
    plan = [
        "12 0 1 0",  # The query.
        "01 12 01 0",  # Its synonym, which the second document uses in its place.
        "12 12 01 0",  # The company that both keep.
        "0 01 12 123",  # The other subject, which the third document mixes in.
        "0 0 012 123",
    ]
    words, documents = random.sample(plan, 5), random.sample(range(4), 4)
    rows = [[f"w{i}", *(random.choice(word.split()[j]) for j in documents)] for i, word in enumerate(words, 1)]
    return [["", "d1", "d2", "d3", "d4"], *rows], {"query": f"w{words.index(plan[0]) + 1}"}


def worthwhile(replay: LsiReplay) -> bool:
    """A document without the query's words matches it, another does not, and the best is clear."""
    ranked: Ranked | None = replay.trace.last(Ranked)
    if not ranked or not replay.trace.last(Truncated).unique or not replay.space.Y.all() or not replay.space.U.all():
        return False
    first, second, *_, last = ranked.cosines[ranked.order]
    return bool(np.any(ranked.cosines[~ranked.shares_words] > CLOSE) and first - second > 0.02 and last < 0.5)


LESSON = Lesson(DOCUMENTS, Settings, LsiReplay, Fresh(draft, worthwhile, 20))
