"""Undo the ways in which the same text can be typed or saved, remembering where each character came from."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence

_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff"
_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_LINE_BREAKS = "\r\x0b\x85\u2028\u2029"
_HYPHENS = "\u2010\u2011\u2012\u2212"
_COMPATIBLE = "\u0132\u0133\ufb00-\ufb06\uff01-\uff5e\uffe0-\uffe6"
_TERMINAL_COLOUR = r"\x1b\[[\d;]{0,20}m"
_IRREGULAR = re.compile(
    f"(?P<invisible>{_TERMINAL_COLOUR}|[{_INVISIBLE}]|\r(?=\n))|(?P<line_break>[{_LINE_BREAKS}])|(?P<space>[{_SPACES}])"
    f"|(?P<hyphen>[{_HYPHENS}])|(?P<surrogate>[\ud800-\udfff])|[{_COMPATIBLE}]|\\w[\u0300-\u036f]{{1,8}}"
)
_REPLACEMENTS: dict[str | None, str] = {
    "invisible": "",
    "line_break": "\n",
    "space": " ",
    "hyphen": "-",
    "surrogate": "\ufffd",
}
_EMPHASIS = re.compile(r"(?<![\w*`])(\*{1,3}|_|`)(?=[^\s*_`])([^*`\n]{1,200}?)(?<![\s_])\1(?![\w*`])")

_Edit = tuple[str, Sequence[int]]
"""What takes a match's place, and the offset that each of its characters came from."""


def normalise(text: str) -> str:
    """The text with plain spaces, hyphens and line breaks, no ligatures and composed accents."""
    return _IRREGULAR.sub(lambda match: _regular(match)[0], text)


def normalise_with_offsets(source: str) -> tuple[str, Sequence[int] | None]:
    """The normalised text less Markdown's emphasis marks, and `Document.source_offsets` for it."""
    regular, to_source = _rewrite(source, _IRREGULAR, _regular)
    text, to_regular = _rewrite(regular, _EMPHASIS, lambda match: (match[2], range(*match.span(2))))
    if to_source and to_regular:
        return text, array("I", (to_source[offset] for offset in to_regular))
    return text, to_source or to_regular


def _regular(match: re.Match[str]) -> _Edit:
    text = _REPLACEMENTS.get(match.lastgroup, unicodedata.normalize("NFKC", match[0]))
    return text, [match.start()] * len(text)


def _rewrite(
    text: str, pattern: re.Pattern[str], edit: Callable[[re.Match[str]], _Edit]
) -> tuple[str, Sequence[int] | None]:
    pieces: list[str] = []
    offsets = array("I")
    done = 0
    for match in pattern.finditer(text):
        replacement, origins = edit(match)
        pieces += text[done : match.start()], replacement
        offsets.extend(range(done, match.start()))
        offsets.extend(origins)
        done = match.end()
    if not done:
        return text, None
    offsets.extend(range(done, len(text) + 1))
    return "".join(pieces) + text[done:], offsets
