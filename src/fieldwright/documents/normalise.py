"""Undo the ways in which the same text can be typed or saved, remembering where each character came from."""

import re
import unicodedata
from array import array
from collections.abc import Sequence

_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff"
_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_LINE_BREAKS = "\r\x0b\x85\u2028\u2029"
_HYPHENS = "\u2010\u2011\u2012\u2212"
_COMPATIBLE = "\u0132\u0133\ufb00-\ufb06\uff01-\uff5e\uffe0-\uffe6"
_IRREGULAR = re.compile(
    f"(?P<line_break>\r\n|[{_LINE_BREAKS}])|(?P<invisible>[{_INVISIBLE}])|(?P<space>[{_SPACES}])"
    f"|(?P<hyphen>[{_HYPHENS}])|(?P<surrogate>[\ud800-\udfff])|[{_COMPATIBLE}]|\\w[\u0300-\u036f]{{1,8}}"
)
_REPLACEMENTS: dict[str | None, str] = {
    "line_break": "\n",
    "invisible": "",
    "space": " ",
    "hyphen": "-",
    "surrogate": "\ufffd",
}


def normalise(text: str) -> str:
    """The text with plain spaces, hyphens and line breaks, no ligatures and composed accents."""
    return _IRREGULAR.sub(_replacement, text)


def source_offsets(text: str) -> Sequence[int] | None:
    """For each offset into the normalised text and for its end, the offset into `text`; None if all are equal."""
    offsets = array("I")
    done = 0
    for match in _IRREGULAR.finditer(text):
        if (length := len(_replacement(match))) != len(match[0]):
            offsets.extend(range(done, match.start()))
            offsets.extend([match.start()] * length)
            done = match.end()
    if not done:
        return None
    offsets.extend(range(done, len(text) + 1))
    return offsets


def _replacement(match: re.Match[str]) -> str:
    return _REPLACEMENTS.get(match.lastgroup, unicodedata.normalize("NFKC", match[0]))
