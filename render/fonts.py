"""The two fonts that dependencies carry, so that exports need none from the machine."""

import io
from dataclasses import dataclass
from pathlib import Path

from tracers.assets import package_file


@dataclass(frozen=True)
class Font:
    family: str
    path: Path
    number: int = 0  # In a collection.

    def subset(self, text: str) -> bytes:
        """A font file with only what the text needs."""
        from fontTools import subset, ttLib  # Only exports pay for it.

        subsetter, file = subset.Subsetter(subset.Options(layout_features=["ssty"])), io.BytesIO()
        subsetter.populate(text=text)
        with ttLib.TTFont(self.path, fontNumber=self.number, lazy=True) as font:
            subsetter.subset(font)
            font.save(file)
        return file.getvalue()


MATHEMATICS = Font("STIX Two Math", package_file("ziamath", "fonts/STIXTwoMath-Regular.ttf"))
CHINESE = Font("Noto Sans CJK SC", package_file("noto_cjk_sans_otc", "NotoSansCJK-Regular.ttc"), 2)
