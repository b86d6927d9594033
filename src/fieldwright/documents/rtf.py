"""Rich Text Format. striprtf supplies the vocabulary, but its own reading keeps hidden and struck text."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from striprtf.striprtf import charset_map, destinations, specialchars

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.grid import TICKED, UNTICKED, Block, Run, typeset
from fieldwright.documents.look import WHITE, Colour, Look
from fieldwright.documents.sheets import Sheet
from fieldwright.limits import Limits

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([{}])|((?:\\'[0-9a-fA-F]{2}|[^\\{}])++)|\\(.)", re.DOTALL)
_ESCAPE = re.compile(r"\\'(..)|[\r\n\0]")
_STORIES = {"header", "headerr", "headerf", "footer", "footerr", "footerf", "footnote", "shptxt"}
_TABLES = {"fonttbl", "colortbl", "pict", "formfield", "ffl"}
_WRAPPERS = {"shp", "shpinst", "shpgrp", "shppict", "field", "fldrslt", "object", "result", "htmltag"}
_SWITCHES = {"b": "bold", "super": "raised", "up": "raised", "v": "hidden", "strike": "struck", "striked": "struck"}
_TWIPS_A_PIXEL = 15


class _Group(NamedTuple):
    """What a pair of braces keeps to itself."""

    story: list[Block]
    target: str = "text"
    look: Look = Look()
    font: int = 0
    shading: Colour | None = None
    in_table: bool = False
    in_shape: bool = False
    is_deleted: bool = False
    is_rtf_only: bool = False
    substitutes: int = 1
    """How many characters follow each Unicode character for the sake of old readers."""


@dataclass
class _Table:
    rows: list[list[tuple[dict[str, int], list[Block]]]] = field(default_factory=list)
    layout: list[dict[str, int]] = field(default_factory=lambda: [{}])
    """The control words of each cell of the row, the last of which is still being defined."""
    cells: list[list[Block]] = field(default_factory=lambda: [[]])

    def blocks(self) -> list[Block]:
        edges = sorted({words["cellx"] for row in self.rows for words, _ in row})
        column_at = {edge: index for index, edge in enumerate(edges)}
        sheet = Sheet()
        anchors: dict[tuple[int, int], tuple[int, int]] = {}
        for number, row in enumerate(self.rows):
            left = previous = 0
            for words, blocks in row:
                right = max(column_at[words["cellx"]], left)
                joins = (number - 1, left) if "clvmrg" in words else (number, previous) if "clmrg" in words else None
                anchor = anchors[number, left] = anchors.get(joins, (number, left)) if joins else (number, left)
                sheet.cells.setdefault(anchor, blocks)
                sheet.merged[anchor] = number, right
                previous, left = left, right + 1
        self.rows = []
        return [*sheet.blocks(), ""]


def read(data: bytes, limits: Limits) -> Opened:
    blocks, pictures = blocks_of_rtf(data, limits, {})
    return Opened(typeset(blocks), pictures)


def blocks_of_rtf(data: bytes, limits: Limits, files: Mapping[str, bytes]) -> tuple[list[Block], list[Attachment]]:
    """As `blocks_of_html`, which reads the HTML that Outlook wraps in RTF."""
    reader = _Reader(data, limits)
    if reader.html is None:
        return [*reader.above, *reader.body, *reader.below], reader.pictures
    from fieldwright.documents.html import blocks_of_html

    return blocks_of_html("".join(reader.html), limits, files)


class _Reader:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.above: list[Block] = []
        self.body: list[Block] = []
        self.below: list[Block] = []
        self.pictures: list[Attachment] = []
        self.html: list[str] | None = [] if b"\\fromhtml" in data[:200] else None
        self._limits, self._characters = limits, 0
        self._groups = [_Group(self.body)]
        self._lines: dict[int, list[Run]] = {}
        self._table = _Table()
        self._words: dict[str, int] = {}
        """The last number of each control word in the table, picture or form field that is being read."""
        self._pieces: list[str] = []
        self._fonts: dict[int, tuple[str, int]] = {}
        self._colours: list[Colour | None] = []
        self._encoding, self._to_skip = "cp1252", 0
        self._paper = None if b"shpfblwtxt1" in data or b"\\background" in data else WHITE
        is_optional = False
        for word, number, brace, text, symbol in _tokens(data.decode("latin-1")):
            if brace == "{":
                self._groups.append(self._groups[-1])
            elif brace and len(self._groups) == 2:
                self._end_paragraph()
                self._change(in_table=False)
                self._end_paragraph()
                return
            elif brace:
                self._close()
            elif word:
                self._obey(word, int(number or 1), is_optional)
            elif text:
                self._take(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "", text))
            elif symbol in "\r\n":
                self._obey("par", 1, False)
            else:
                self._write(specialchars.get(symbol, ""))
            is_optional = symbol == "*"
        raise ValueError("the last brace is missing")

    def _change(self, **changes: Any) -> None:
        self._groups[-1] = self._groups[-1]._replace(**changes)

    def _restyle(self, **changes: Any) -> None:
        self._change(look=self._groups[-1].look._replace(**changes))

    def _obey(self, word: str, number: int, is_optional: bool) -> None:
        group = self._groups[-1]
        if group.target == "ignored":
            return
        if word in _TABLES:
            self._change(target=word)
            if word != "ffl":
                self._words, self._pieces = {}, []
        elif word in _STORIES:
            story = self.above if word.startswith("header") else self.below
            self._change(story=story, target="text", in_table=False, in_shape=word == "shptxt")
        elif word == "fldinst":
            self._change(target=word)
        elif word in _WRAPPERS:
            self._change(is_rtf_only=group.is_rtf_only and word != "htmltag")
        elif is_optional or word in destinations or word in ("nonesttables", "nonshppict", "shprslt"):
            self._change(target="ignored")
        elif group.target in _TABLES:
            self._words[word] = number
        elif word == "u":
            self._write(chr(number % 0x10000))
            self._to_skip = group.substitutes
        elif not self._format(word, number):
            self._lay_out(word, number)

    def _format(self, word: str, number: int) -> bool:
        colour = self._colours[number] if 0 <= number < len(self._colours) else None
        match word:
            case _ if word in _SWITCHES:
                self._restyle(**{_SWITCHES[word]: bool(number)})
            case "nosupersub" | "sub":
                self._restyle(raised=False)
            case "fs":
                self._restyle(size=number / 2)
            case "cf":
                self._restyle(colour=colour)
            case "cb" | "chcbpat" | "highlight":
                self._restyle(background=colour or WHITE)
            case "cbpat":
                self._change(shading=colour)
            case "f" | "deff":
                self._change(font=number)
            case "plain":
                self._change(look=Look(), is_deleted=False)
            case "deleted":
                self._change(is_deleted=bool(number))
            case "htmlrtf":
                self._change(is_rtf_only=bool(number))
            case "uc":
                self._change(substitutes=number)
            case "ansicpg" if number:
                self._encoding = f"cp{number}"
            case _:
                return False
        return True

    def _lay_out(self, word: str, number: int) -> None:
        table = self._table
        match word:
            case "par" | "sect" | "page" | "nestrow" if self.html is None:
                self._end_paragraph()
            case "pard":
                self._change(in_table=False, shading=None)
            case "intbl":
                self._change(in_table=True)
            case "trowd":
                table.layout = [{}]
            case "clvmrg" | "clmrg" | "clcbpat" | "cellx":
                table.layout[-1][word] = number
                table.layout += [{}] * (word == "cellx")
            case "cell":
                self._change(in_table=True)
                self._end_paragraph()
                table.cells.append([])
            case "row":
                layout = table.layout[:-1]
                layout += [{"cellx": (1 << 20) + extra} for extra in range(len(table.cells) - 1 - len(layout))]
                table.rows.append(list(zip(layout, table.cells, strict=False)))
                table.cells = [[]]
            case "nestcell":
                self._write("\t")
            case _:
                self._write(specialchars.get(word, ""))

    def _take(self, text: str) -> None:
        group, words = self._groups[-1], self._words
        if group.target == "fonttbl" and text.strip("; "):
            self._fonts[words.get("f", 0)] = text.strip("; "), words.pop("fcharset", 0)
        elif group.target == "colortbl":
            for _ in range(text.count(";")):
                self._colours.append(tuple(words.pop(name, 0) for name in ("red", "green", "blue")) if words else None)
                words.clear()
        elif group.target in ("pict", "ffl"):
            self._pieces.append(text)
        elif group.target == "text":
            skipped = min(self._to_skip, len(text))
            self._to_skip -= skipped
            charset = self._fonts.get(group.font, ("", 0))[1]
            encoding = charset_map.get(charset, self._encoding) if charset > 2 else self._encoding
            self._write(text[skipped:].encode("latin-1").decode(_known(encoding), "replace"))

    def _write(self, text: str, *, always: bool = False) -> None:
        group, table = self._groups[-1], self._table
        if not text or not (group.target == "text" or always):
            return
        self._characters += len(text)
        self._limits.enforce("max_characters", self._characters, "The number of characters read so far")
        if self.html is not None:
            self.html.append("" if group.is_rtf_only else text)
            return
        look = group.look
        if look.background == WHITE:
            cell = table.layout[min(len(table.cells), len(table.layout)) - 1]
            is_covered = group.in_shape or (group.in_table and "clcbpat" in cell)
            look = look._replace(background=group.shading or (None if is_covered else self._paper))
        look = look._replace(struck=look.struck or group.is_deleted, font=self._fonts.get(group.font, ("", 0))[0])
        self._lines.setdefault(id(group.story), []).append(look.run(text))

    def _close(self) -> None:
        group, outer, words = self._groups[-1], self._groups[-2], self._words
        if group.story is not outer.story:
            self._end_paragraph()
        self._groups.pop()
        if group.target == "pict" != outer.target and not group.look.hidden:
            width = words.get("picwgoal", 0) * words.get("picscalex", 100) / 100 / _TWIPS_A_PIXEL
            height = words.get("pichgoal", 0) * words.get("picscaley", 100) / 100 / _TWIPS_A_PIXEL
            data = bytes.fromhex("".join("".join(self._pieces).split()))
            self.pictures.append(Attachment(f"picture {len(self.pictures) + 1}", data, (width, height)))
        elif group.target == "formfield" != outer.target:
            # A result of 25 means that the default stands.
            state = words.get("ffdefres", 0) if words.get("ffres", 25) == 25 else words["ffres"]
            shown = {1: [UNTICKED, TICKED], 2: self._pieces}.get(words.get("fftype", 0), [])
            self._write("".join(shown[state : state + 1]), always=True)

    def _end_paragraph(self) -> None:
        group = self._groups[-1]
        line = tuple(self._lines.pop(id(group.story), ()))
        if group.in_table:
            self._table.cells[-1].append(line)
            return
        if self._table.rows:
            group.story.extend(self._table.blocks())
        group.story.append(line)


def _tokens(source: str) -> Iterator[tuple[str, ...]]:
    position = 0
    while token := _TOKEN.search(source, position):
        position = token.end()
        if token[1] == "bin":
            end = position + max(int(token[2] or 0), 0)
            yield "", "", "", source[position:end].encode("latin-1").hex() or " ", ""
            position = end
        else:
            yield token.groups("")


def _known(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        return "cp1252"
