"""How text in markup looks once its styles are resolved, and so whether a reader would take it."""

import re
from typing import NamedTuple

from fieldwright.documents.document import Style
from fieldwright.documents.grid import TICKED, UNTICKED, Run

Colour = tuple[int, ...]
"""Red, green and blue, from 0 to 255."""
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_FAINTEST = 12
_SMALLEST = 2.0
_PROMPT = re.compile(r"(?:Click (?:or tap )?(?:here )?to enter (?:text|a date)|Choose an item)\.")
_DINGBATS = {
    "wingdings": {**dict.fromkeys("xýþ", TICKED), **dict.fromkeys("¡¨mopqr", UNTICKED), "ü": "✓", "û": "✗"},
    "wingdings 2": {**dict.fromkeys("QRST", TICKED), **dict.fromkeys("£*0", UNTICKED), "P": "✓", "O": "✗"},
}


class Look(NamedTuple):
    size: float | None = None
    bold: bool = False
    raised: bool = False
    hidden: bool = False
    struck: bool = False
    colour: Colour | None = None
    background: Colour | None = WHITE
    """None, like `colour`, where it cannot be known, as over a picture. The text then counts as visible."""
    font: str = ""

    def run(self, text: str) -> Run:
        if symbols := _DINGBATS.get(self.font.lower()):
            # Symbol fonts put their glyphs on letters, or on the same places in the private use area.
            text = "".join(symbols.get(chr(ord(letter) & ~0xF000), letter) for letter in text)
        is_tiny = self.size is not None and self.size < _SMALLEST
        is_hidden = self.hidden or is_tiny or self._blends_in() or _PROMPT.fullmatch(text)
        style = Style(self.size or 0.0, self.bold, self.raised)
        return Run(text, style, "hidden" if is_hidden else "struck" if self.struck else None)

    def _blends_in(self) -> bool:
        if self.colour is None or self.background is None:
            return False
        return all(abs(ink - paper) < _FAINTEST for ink, paper in zip(self.colour, self.background, strict=True))


def colour_of(digits: str | None) -> Colour | None:
    """The colour that ends a text such as `#RRGGBB` or `AARRGGBB`."""
    match = re.search(r"[0-9a-fA-F]{6}$", digits or "")
    return tuple(bytes.fromhex(match[0])) if match else None
