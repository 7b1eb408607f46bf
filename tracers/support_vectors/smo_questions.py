"""The calculations that the SMO lesson asks for."""

from fractions import Fraction

from algorithms.arithmetic import Vector
from algorithms.support_vectors.smo import Bounded, Clipped, Solving, Unclipped, Updated
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import Fill


def calculation(step: Solving, y: Vector, C: Fraction, slots: dict[str, Value]) -> Fill | None:
    move, ai, aj = step.move, slots["ai"], slots["aj"]
    first, second = (Tex(r"\alpha_{@t}^{\mathrm{new}}", t=slots[t]) for t in "ij")
    match step:
        case Bounded():
            same = y[move.i] == y[move.j]
            swapped = [max(0, aj - ai), min(C, C + aj - ai)] if same else [max(0, aj + ai - C), min(C, aj + ai)]
            blanks = [(Tex("L"), move.L), (Tex("H"), move.H)]
            return Fill(Say("ask_bounds", C=C, **slots), blanks, [(Say("slip_other_case"), swapped)])
        case Unclipped() if move.unclipped is not None:
            ask = Say("ask_unclipped", Kii=move.K[0], Kjj=move.K[1], Kij=move.K[2], **slots)
            blanks = [(Tex(r"\eta"), move.eta), (Tex(r"\alpha_{@j}^{\mathrm{unc}}", **slots), move.unclipped)]
            slips = [(Say("slip_direction"), [move.eta, 2 * aj - move.unclipped])]
            return Fill(ask, blanks, slips)
        case Clipped():
            missed = [] if move.unclipped in (None, move.clipped) else [(Say("slip_no_clip"), [move.unclipped, None])]
            wanted = None if move.unclipped is None else Say("was_unclipped", value=move.unclipped)
            ask = Say("ask_clipped", L=move.L, H=move.H, unclipped=wanted, **slots)
            return Fill(ask, [(second, move.clipped), (first, move.first)], missed)
        case Updated():
            ask = Say(
                "ask_b", Kii=move.K[0], Kjj=move.K[1], Kij=move.K[2], first=move.first, second=move.clipped, **slots
            )
            return Fill(ask, [(Tex("b"), step.state.b)])
    return None
