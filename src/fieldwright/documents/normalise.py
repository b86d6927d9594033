"""Undo the ways in which the same text can be typed or saved, remembering where each character came from."""

import re
import unicodedata
from array import array
from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from functools import partial

from fieldwright.documents.document import Erasure
from fieldwright.documents.raised import raised_text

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
_ERASED = re.compile(
    r"(?:(?<!~)~~(?P<marked>[^\s~][^~\n]{0,500}?)(?<!\s)~~(?!~)|<(?P<tag>del|s|strike)>(?P<tagged>[^<\n]+)</(?P=tag)>"
    r"|<!--(?P<comment>(?:(?!<!--|-->)[\s\S])*+)-->|(?P<overlaid>(?:.\u0336)+))(?: (?=[^\s|]))?"
)
# After one or two letters, as in R² and cm³, they are a power.
_RAISED = re.compile(
    r"(?:(?<=[\d%)€$£])|(?<=\d[.,])|(?<=\w{3}))(?<![⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]++(?![/⁄])|<sup>(?P<tagged>\w{1,4})</sup>"
    r"|(?<![⁰¹²³⁴-⁹])(?P<fraction>[⁰¹²³⁴-⁹]++[/⁄][₀-₉]+)"
)
_NOTE = re.compile(r"^[ \t]*+(?:([⁰¹²³⁴-⁹]+)|<sup>(\d+)</sup>)", re.MULTILINE)

_Edit = tuple[str, Sequence[int]]
"""What takes a match's place, and the offset that each of its characters came from."""


def normalise(text: str) -> str:
    """The text with plain spaces, hyphens and line breaks, no ligatures and composed accents."""
    return _IRREGULAR.sub(lambda match: _regular(match)[0], text)


def notes_in(text: str) -> set[str]:
    """The numbers of the footnotes that start a line."""
    return {unicodedata.normalize("NFKC", raised or tagged) for raised, tagged in _NOTE.findall(text)}


def without_marks(text: str, before: str = "", notes: Collection[str] = ()) -> str:
    """The text without the superscript digits that mark footnotes, and with raised cents as cents."""
    if text.isascii():
        return text
    start = len(before)
    return _RAISED.sub(lambda mark: mark[0] if mark.start() < start else _raised(notes, mark)[0], before + text)[start:]


def normalise_with_offsets(source: str) -> tuple[str, Sequence[int] | None, list[Erasure]]:
    """The text as its reader takes it, `Document.source_offsets` for it, and what is struck out or commented out."""
    erasures: list[Erasure] = []
    feeds = [feed.start() for feed in re.finditer("\f", source)]

    def erase(match: re.Match[str]) -> _Edit:
        start, end = match.span()
        words = match[match.lastgroup or 0].replace("\u0336", "").strip()
        erasures.append(
            Erasure("hidden" if match.lastgroup == "comment" else "struck", bisect(feeds, start) + 1, words)
        )
        if source.startswith("  ", end):
            # The columns to the right stay where they were typed.
            return " " * (end - start), range(start, end)
        return (" ", [end - 1]) if match[0].endswith(" ") and source[start - 1 : start].strip() else ("", [])

    text, to_source = source, None
    edits: list[tuple[re.Pattern[str], Callable[[re.Match[str]], _Edit]]] = [(_ERASED, erase), (_IRREGULAR, _regular)]
    edits += (_EMPHASIS, _unmarked), (_RAISED, partial(_raised, notes_in(source)))
    for pattern, edit in edits:
        text, offsets = _rewrite(text, pattern, edit)
        to_source = array("I", (to_source[at] for at in offsets)) if to_source and offsets else to_source or offsets
    return text, to_source, erasures


def _unmarked(match: re.Match[str]) -> _Edit:
    return match[2], range(*match.span(2))


def _raised(notes: Collection[str], match: re.Match[str]) -> _Edit:
    start, end = match.span()
    before = match.string[max(start - 40, 0) : start].rpartition("\n")[2]
    digits = unicodedata.normalize("NFKC", match["tagged"] or match[0])
    if match["fraction"]:
        text = " " * before[-1:].isdecimal() + digits
    else:
        text = raised_text(before, digits, match.string[end : end + 8], notes)
    origins = range(*match.span("tagged" if match["tagged"] else 0))
    return text, [start] * (len(text) - len(origins)) + list(origins[: len(text)])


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
