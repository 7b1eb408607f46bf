"""A choice of steps, typed as pages are in a print dialog."""

import re

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.numbers import half_width


def chosen_steps(text: str, count: int) -> list[int]:
    """Positions from 0, for text such as "1, 4-6, last" or "all"."""
    limits.check("characters", len(text), limits.CELL_CHARACTERS)
    spelled = re.sub("all|全部", "1-last", half_width(text).lower())
    spelled = re.sub(r"\s*(?:[-–—~至到]|\.\.)\s*", "-", re.sub("last|最后", str(count), spelled))
    chosen: list[int] = []
    for part in re.findall(r"[^\s,;、]+", spelled) or [""]:
        match = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= count:
            raise InputError("bad_steps", text=quoted(text), count=count)
        chosen += range(first - 1, last)
    return list(dict.fromkeys(chosen))
