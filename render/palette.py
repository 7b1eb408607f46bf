"""Colours by role, for light and dark pages. The classes start from Okabe and Ito's colour-blind-safe set."""

from tracers.kit.marks import Role

CLASS_COLOURS = [
    ("#00659f", "#56b4e9"),
    ("#b04400", "#ff9152"),
    ("#007353", "#35c99b"),
    ("#a03f79", "#e39ac4"),
    ("#7a6000", "#e6d24a"),
    ("#5a4fcf", "#a9a2ff"),
    ("#096e7a", "#5fd6e0"),
    ("#7a4b2a", "#c99f7e"),
]
PALETTE = {
    "ink": ("#24292f", "#e8e6e1"),
    "paper": ("#ffffff", "#14171c"),
    "muted": ("#5e666e", "#9aa3ad"),
    "grid": ("#ebedf0", "#272c33"),
    "focus": ("#d98a00", "#ffc247"),
    "good": ("#006f52", "#3fd0a4"),
    "bad": ("#b82535", "#ff9fa8"),
    "model": ("#5b3fa8", "#c9bafa"),
    **{f"class{number}": colours for number, colours in enumerate(CLASS_COLOURS)},
}
# Plotly's name for each class's shape, and the character that stands for it in legends.
CLASS_SHAPES = [("circle", "●"), ("x", "✖"), ("square", "■"), ("triangle-up", "▲"), ("diamond", "◆")]


def colour(role: Role) -> str:
    """The role's key in the palette."""
    return role if isinstance(role, str) else f"class{role % len(CLASS_COLOURS)}"


def lettering(role: Role) -> str:
    """The colour of a mark's label. Two of the roles are too faint to read."""
    return "ink" if role in ("muted", "focus") else colour(role)


def class_shape(role: Role) -> tuple[str, str]:
    return CLASS_SHAPES[0 if isinstance(role, str) else role % len(CLASS_SHAPES)]


def stylesheet() -> str:
    variables = "".join(f"--{name}:light-dark({light},{dark});" for name, (light, dark) in PALETTE.items())
    return f".mlr,.standalone{{{variables}}}" + "".join(
        f".mlr .tone-{name}{{--tone:var(--{name})}}" for name in PALETTE
    )
