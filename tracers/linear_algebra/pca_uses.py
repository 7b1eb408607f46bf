"""The PCA lesson's last frames: what the components are used for."""

from typing import TYPE_CHECKING

from algorithms.linear_algebra.pca import Boxed, Projected, Restored, Stored
from tracers.kit.frame import Frame, Plot
from tracers.kit.phrases import Factor, Lit, Say, Tex, dot, joined, product, total
from tracers.linear_algebra.pca_tables import storage

if TYPE_CHECKING:
    from tracers.linear_algebra.pca import PcaReplay


def projected(replay: "PcaReplay", step: Projected) -> Frame:
    i, k, hand_sized = step.row, replay.chosen.k, replay.data.hand_sized
    terms = dot(replay.solved.units[0].entries(), step.z)
    said = Say("projected_sample", x=replay.picture.plane.name(i), terms=terms, y=Lit(step.y[0]))
    asides = [*[Say("other_scores", y=tuple(step.y))] * (k > 1), *[Say("rest_alike")] * (not hand_sized)]
    parts = [("z", (replay.scaled or replay.centred).Z), ("y", replay.trace.last(Restored).scores)]
    table = replay.tables.samples(parts, i, i + 1 if hand_sized else None)
    return replay.show(said, "project", replay.picture.projecting(i, k), table, asides)


def restoration(replay: "PcaReplay", step: Restored) -> Plot:
    picture = replay.picture
    return picture.curves(step.restored) if picture.long else replay.raw(picture.restored(step.restored))


def restored(replay: "PcaReplay", step: Restored) -> Frame:
    k, solved, scaled = replay.chosen.k, replay.solved, replay.scaled
    moved = total((product(step.scores[0, j], solved.units[j].entries()[0]) for j in range(k)), 4)
    moved = Tex(r"@d \times \left(@parts\right)", d=scaled.divisors[0], parts=moved) if scaled else moved
    slots = {"x": replay.picture.plane.name(0), "mean": replay.centred.mean[0], "first": Lit(step.restored[0, 0])}
    said = Say("restored_scaled" if scaled else "restored", moved=moved, **slots)
    dropped = total(solved.eigenvalues[k:], 5)
    error = Say("restore_error", divisor=replay.divisor, dropped=dropped, error=step.squared_error)
    table = replay.tables.samples([("x", replay.data.X), (r"\hat x", step.restored)], 0)
    return replay.show(said, "restore", restoration(replay, step), table, [error])


def stored(replay: "PcaReplay", step: Stored) -> Frame:
    n, k, extra = replay.n, replay.chosen.k, step.total - step.scores_and_axes
    said = Say("stored", n=n, m=replay.m, k=k, extra=extra, total=Lit(step.total), original=step.original)
    share = round(100 * step.total / step.original, 1)
    verdict = Say("saves" if step.total < step.original else "saves_nothing", share=share)
    plot = restoration(replay, replay.trace.last(Restored))
    return replay.show(said, "restore", plot, storage(step, n * k, bool(replay.scaled)), [verdict])


def boxed(replay: "PcaReplay", step: Boxed) -> Frame:
    ends = zip(step.low, step.high, strict=True)
    sides = joined(r" \times ", (Tex(r"\left(@high - @low\right)", high=high, low=Factor(low)) for low, high in ends))
    said = Say("boxed_3" if replay.m == 3 else "boxed", sides=sides, size=Lit(step.size))
    asides = [Say("against_upright", upright=step.upright)] * (step.upright is not None)
    return replay.show(said, "box", replay.picture.boxed(step), replay.tables.ranges(step), asides)
