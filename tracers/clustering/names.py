"""How the clustering lessons write a cluster, a centre and a set of samples."""

from collections.abc import Iterable

from tracers.kit.phrases import Prose, Symbol, Tex, Value


def group(cluster: int) -> Symbol:
    return Symbol("G", cluster + 1)


def centre(cluster: int) -> Symbol:
    return Symbol("m", cluster + 1)


def braced(members: Iterable[Value]) -> Prose:
    """A set has commas in Chinese too, which a list in words has not. Unlike a formula, it can wrap."""
    slots = {f"x{i}": member for i, member in enumerate(members)}
    return Prose("{" + ", ".join(f"@{slot}" for slot in slots) + "}", slots)


def in_formula(listing: Value) -> Value:
    """A `braced` set with its members as symbols. Anything else is left as it is."""
    return Tex(r"\{@members\}", members=[*listing.slots.values()]) if isinstance(listing, Prose) else listing
