"""Pages with tables in many designs, set straight into a `Document`, which is far quicker than printing them."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from random import Random
from typing import Any, NamedTuple

from fieldwright.documents import Document, read_text
from fieldwright.documents.content import Content
from fieldwright.documents.document import Shape, Style
from fieldwright.documents.page import Token
from fieldwright.documents.rows import phrases_of, rows_of
from fieldwright.limits import DEFAULT_LIMITS
from training.corpus.kinds import Block, Kind
from training.corpus.values import Value, Writer
from training.tables.contents import Column, Contents, business_table, published_table, question, sentence, total_word

_NARROW, _WIDE = "iljtfr.,:;'()/-I !|", "mwMW%@"


class Truth(NamedTuple):
    roles: tuple[str, ...]
    """Any of these is right."""
    row: int | None
    """None where it is not known which lines go together."""


@dataclass
class Example:
    name: str
    document: Document
    schema: Any
    expected: dict[str, Any]
    truths: dict[int, Truth] = field(default_factory=dict)
    """By the offset of a word."""


@dataclass
class Cell:
    text: str
    first: int
    last: int
    align: str
    rows: int = 1


@dataclass
class Line:
    role: str
    cells: list[Cell]
    bold: bool = False
    notes: tuple[str, ...] = ()


class Paper:
    """Sets words and rules down the pages. Plain text has fixed widths, and a scan no styles."""

    def __init__(self, rng: Random, writer: Writer, medium: str = "") -> None:
        self.rng, self.writer, self.chance = rng, writer, writer.chance
        self.medium = medium or rng.choices(["pdf", "scan", "text", "bars", "markup"], [55, 12, 17, 7, 9])[0]
        self.is_fixed = self.medium in ("text", "bars", "markup")
        self.size = 12.0 if self.is_fixed else rng.uniform(7, 12)
        self.leading = 12.0 if self.is_fixed else self.size * rng.uniform(1.0, 1.45)
        self.is_mono, self.has_bold = self.is_fixed or self.chance(0.08), self.chance(0.8)
        self.page, self.y, self.rows = 1, 48.0, 0
        self.foot = rng.choice([300, 450, 760, 760, 2000]) if self.medium in ("pdf", "scan", "text") else 1e9
        self.tokens: dict[int, list[tuple[Token, Truth | None]]] = defaultdict(list)
        self.shapes: list[Shape] = []
        self.running = [writer.fake.company(), sentence(rng, 2, 4)]

    def width(self, text: str) -> float:
        if self.is_mono:
            return len(text) * self.size / 2
        return self.size * sum(
            0.28 if c in _NARROW else 0.85 if c in _WIDE else 0.66 if c.isupper() else 0.53 for c in text
        )

    def new(self, *roles: str) -> Truth:
        self.rows += 1
        return Truth(roles, self.rows)

    def write(self, text: str, x: float, y: float, truth: Truth | None, bold: bool = False, scale: float = 1) -> None:
        scale, jitter = (1 if self.is_fixed else scale), self.size * 0.12 * (self.medium == "scan")
        x, y = (round(x / 6) * 6, y // 12 * 12) if self.is_fixed else (x + self.rng.uniform(-1, 1) * jitter, y)
        top, bottom = (
            edge + self.rng.uniform(-1.5, 1) * jitter * sign for edge, sign in ((y, 1), (y + self.size * scale, -1))
        )
        style = Style(
            self.size * scale * (self.medium == "pdf"), bold and self.has_bold and self.medium in ("pdf", "markup")
        )
        for word in text.split():
            right = x + self.width(word) * scale
            self.tokens[self.page].append((Token(word, x, top, right, bottom, style=style, spaced=True), truth))
            x = right + self.width(" ") * scale

    def shape(self, kind: Any, left: float, top: float, right: float, bottom: float) -> None:
        if not self.is_fixed or kind in ("cell", "header"):
            self.shapes.append(Shape(kind, self.page, left, top, right, bottom))

    def skip(self, most: float) -> None:
        self.y += self.rng.randint(0, round(most)) * 12 if self.is_fixed else self.rng.uniform(0.1, most) * self.leading

    def line(self, *texts: tuple[float, str], bold: bool = False, scale: float = 1, role: str = "outside") -> None:
        truth, end = self.new(role), 0.0
        for x, text in texts:
            self.write(text, x := max(x, end), self.y, truth, bold, scale)
            end = x + self.width(f"{text}   ") * scale
        self.y += self.leading * (1 if self.is_fixed else scale)

    def turn(self) -> None:
        self.skip(3)
        if self.chance(0.8):
            self.line(
                *[(48, self.running[1])] * self.chance(0.5),
                (self.rng.choice([280, 480]), self.rng.choice(["Page {} of 3", "{}"]).format(self.page)),
            )
        self.page, self.y = self.page + 1, 48.0
        if self.chance(0.6):
            self.line((48, self.running[0]), *[(400, self.writer.day(self.writer.today).text)] * self.chance(0.6))
            self.skip(2)

    def clutter(self, most: int) -> None:
        """Paragraphs, addresses and captions with values."""
        rng, fake, writer = self.rng, self.writer.fake, self.writer
        for _ in range(rng.randint(0, most)):
            kind, tab, second = rng.randrange(7), rng.uniform(130, 200), rng.uniform(290, 400)
            colon, is_double = ":" * self.chance(0.7), self.chance(0.5)

            def pair(
                x: float, is_tabbed: bool = self.chance(0.7), colon: str = colon, tab: float = tab
            ) -> list[tuple[float, str]]:
                caption, value = rng.choice(
                    [
                        ("Date", writer.day(writer.today).text),
                        ("Account number", str(rng.randrange(10**8))),
                        ("Reference", fake.bothify("??-####").upper()),
                        ("Contact", fake.name()),
                        ("Phone", fake.phone_number()),
                        ("Amount due", writer.money(rng.uniform(9, 9000)).text),
                        (sentence(rng, 1, 2), sentence(rng, 1, 3)),
                        (sentence(rng, 1, 3), str(rng.randrange(999))),
                    ]
                )
                return [(x, caption + colon), (x + tab - 48, value)] if is_tabbed else [(x, f"{caption}: {value}")]

            if kind == 0:
                for text in textwrap.wrap(sentence(rng, 8, 60) + ".", rng.randint(70, 110)):
                    self.line((48, text))
            elif kind == 1:
                self.line((rng.choice([48, 200]), sentence(rng, 1, 5)), bold=True, scale=rng.uniform(1, 1.6))
            elif kind == 5:
                starts = rng.choice([(48, 310), (48, 220, 392)])
                room = int((starts[1] - 66) / self.width("n"))
                texts = [
                    [text for _ in range(3) for text in textwrap.wrap(sentence(rng, 5, 25) + ".", room)] for _ in starts
                ]
                for level in zip(*texts, strict=False):
                    self.line(*zip(starts, level, strict=True))
            elif kind == 6:
                mark = rng.choice(["•", "{}.", "({})", "2.{}", "-"])
                for number in range(1, rng.randint(3, 6)):
                    for at, text in enumerate(textwrap.wrap(sentence(rng, 3, 25) + ".", 80)):
                        self.line(*[(48, mark.format(number))] * (at == 0), (84, text))
            elif kind == 2:
                for text in (fake.company(), *fake.address().split("\n")):
                    self.line((48, text), *(pair(second) if is_double else []))
            else:
                for _ in range(rng.randint(1, 4)):
                    self.line(*pair(48), *(pair(second) if is_double else []))
            self.skip(2)

    def example(self, name: str, schema: Any, expected: dict[str, Any]) -> Example:
        pages = [self.tokens[page] for page in range(1, self.page + 1)]
        if self.medium in ("text", "bars"):
            document = read_text("\f".join(_typed([token for token, _ in page]) for page in pages))
            truths = {(at, token.top): truth for at, page in enumerate(pages, 1) for token, truth in page if truth}
            places = {w.start: (line.page, w.top) for line in document.lines for cell in line.cells for w in cell.words}
            # Rules of bars take no line.
            tops = sorted({(at, t.top) for at, page in enumerate(pages, 1) for t, truth in page if truth})
            shifted = dict(zip(sorted({(line.page, line.top) for line in document.lines}), tops, strict=False))
            is_level = len(tops) == len(document.lines)
            found = {start: truths.get(shifted[place]) for start, place in places.items()} if is_level else {}
        else:
            rows = [rows_of(phrases_of(token for token, _ in page)) for page in pages]
            document = Content(rows, shapes=self.shapes).document(DEFAULT_LIMITS)
            truths = {(at, token.left, token.top): truth for at, page in enumerate(pages, 1) for token, truth in page}
            words = ((line.page, w) for line in document.lines for cell in line.cells for w in cell.words)
            found = {w.start: truths.get((page, w.left, w.top)) for page, w in words}
        return Example(name, document, schema, expected, {start: truth for start, truth in found.items() if truth})


def _typed(tokens: list[Token]) -> str:
    lines: dict[int, str] = defaultdict(str)
    for token in sorted(tokens, key=lambda token: token.left):
        line = lines[int(token.top // 12)]
        lines[int(token.top // 12)] = (line + " " * bool(line)).ljust(int(token.left // 6) - 8) + token.text
    return "\n".join(lines[at] for at in range(4, max(lines, default=0) + 1))


class Design:
    """One table on the paper."""

    def __init__(self, paper: Paper, contents: Contents) -> None:
        self.paper, self.contents, rng, chance = paper, contents, paper.rng, paper.chance
        self.rules = rng.choice(
            ["grid"] * 4 + ["rows", "rows", "book", "book", "book", "none", "none", "zebra", "upright"]
        )
        self.is_boxed = paper.medium == "markup" or (self.rules == "grid" and not paper.is_fixed)
        modes = ["rows"] * 3 + ["once", "column", "sections", "sections"] + ["span"] * 3 * self.is_boxed
        self.grouping = rng.choice(modes) if contents.grouping else None
        self.columns = list(contents.columns)
        if contents.grouping and self.grouping in ("once", "column", "span"):
            self.columns.insert(0, contents.grouping)
        elif chance(0.15):
            form = rng.choice(["{}", "{}", "{}.", "{:02}"])
            numbers: list[Value | None] = [Value(form.format(at + 1), at + 1) for at in range(contents.length)]
            self.columns.insert(0, Column([rng.choice(["No.", "#", "S. No", "", "Pos"])], [], [], "position", numbers))
        figures, texts = rng.choice("rrrrcl"), rng.choice("llllc")
        self.aligns = [
            figures if column.is_figure and at else texts if at else "l" for at, column in enumerate(self.columns)
        ]
        self.valign, self.header_valign = rng.choice([0, 0, 0, 0.5, 0.5, 1]), rng.choice([0, 0.5, 1, 1])
        self.padding = (
            rng.choice([0, 0, 0, 12]) if paper.is_fixed else paper.size * rng.choice([0, 0.15, 0.3, 0.5, 0.9])
        )
        self.padding = max(self.padding, 2.0) if self.rules in ("grid", "rows") and not paper.is_fixed else self.padding
        self.gap = 6 * rng.choice([2, 3, 4, 6]) if paper.is_fixed else paper.size * rng.choice([0.6, 1, 1.5, 2, 3, 5])
        self.wrap, self.heading_wrap = rng.choice([11, 14, 20, 28, 40, 60]), rng.choice([8, 12, 16, 40])
        if paper.medium == "bars":
            self.padding, self.gap, self.wrap, self.heading_wrap = 0, 18, 999, 999
        # A record may take two lines, with some of its cells on the second.
        is_staggered = len(self.columns) > 3 and not self.is_boxed and paper.medium != "bars" and chance(0.15)
        self.lowered = (
            set(rng.sample(range(1, len(self.columns)), rng.randint(1, len(self.columns) // 2)))
            if is_staggered
            else set()
        )
        if chance(0.5):
            self.lowered = set(range(len(self.columns) - len(self.lowered), len(self.columns)))
        self.is_header_lowered = chance(0.6)
        self.is_headed = chance(0.94) or self.grouping == "sections"
        self.valign = 0 if self.lowered else self.valign
        self.last_valign = rng.choice([0.5, 0.7, 1]) if contents.is_bill and chance(0.15) else self.valign
        self.header, self.body = self._header(), self._body()
        self.has_leaders = self.rules in ("none", "book") and paper.medium != "bars" and chance(0.08)

    def _header(self) -> list[Line]:
        paper = self.paper
        is_flat, is_centred, capitals = (
            paper.medium == "bars" or paper.chance(0.15),
            paper.chance(0.4),
            paper.chance(0.2),
        )
        paths = [[" ".join(column.path)] if is_flat else column.path for column in self.columns]
        depth, lines, bold = max(map(len, paths)), [], paper.chance(0.8)
        for level in range(depth):
            cells = []
            for _, run in groupby(enumerate(paths), lambda p, n=level + 1: p[1][:n] if n < len(p[1]) else p[0]):
                (at, path), *others = run
                if level < len(path):
                    is_leaf = level + 1 == len(path)
                    align = "c" if is_centred or not is_leaf else self.aligns[at]
                    text = path[level].upper() if capitals else path[level]
                    cells.append(Cell(text, at, at + len(others), align, depth - level if is_leaf else 1))
            lines.append(Line("header", cells, bold))
        if paper.chance(0.1):
            numbers = paper.rng.choice(["{}", "({})", ""])
            units = (paper.rng.choice(["$", "(%)", "EUR", "'000", "No.", "$m"]) * c.is_figure for c in self.columns)
            texts = [numbers.format(at + 1) or unit for at, unit in enumerate(units)]
            lines += [Line("header", [Cell(text, at, at, self.aligns[at]) for at, text in enumerate(texts)])] * any(
                texts
            )
        if self.is_boxed and paper.chance(0.15):
            lines.insert(0, Line("title", [Cell(self.contents.title or "Summary", 0, len(paths) - 1, "c")], bold))
        return lines if self.is_headed else []

    def _total(self, rows: range, word: str) -> Line:
        writer, cells = self.paper.writer, []
        is_exact, only_last = writer.chance(0.85), self.contents.is_bill and writer.chance(0.7)
        for at, column in enumerate(self.columns):
            values = [value for row in rows if (value := column.values[row])]
            if at and column.is_figure and values and (not only_last or at == len(self.columns) - 1):
                total = sum(value.label for value in values) * (1 if is_exact else writer.rng.uniform(0.1, 1.3))
                text = writer.number(total, 0 if isinstance(values[0].label, int) else max(writer.decimals, 1))
                cells.append(Cell(text, at, at, self.aligns[at]))
        first = cells[0].first if cells else 1
        start = writer.rng.choice([0, 0, first - 1])
        return Line(
            "total",
            [Cell(word, start, first - 1, writer.rng.choice("llr")), *cells] if cells else [],
            writer.chance(0.7),
        )

    def _body(self) -> list[Line]:
        paper, contents, rng, chance = self.paper, self.contents, self.paper.rng, self.paper.chance
        blank, width, lines = rng.choice(["", "", "", "-", "–", "n/a", ".."]), len(self.columns), []
        titles = contents.grouping.values if contents.grouping else [None] * contents.length
        is_summed = contents.is_summed and chance(0.9 if contents.is_bill else 0.6)
        has_subtotals, is_bold, indent = is_summed and self.grouping and chance(0.5), chance(0.7), "  " * chance(0.4)
        notes = rng.choice([0, 0, 0, 0.3, 1]) * ((contents.is_bill or chance(0.15)) and not self.is_boxed)
        caption = f"{contents.grouping.path[0]}: " if contents.grouping and chance(0.25) else ""
        cased = rng.choice([str, str, str, str, str, str.upper, str.title])
        align, bold_lead, is_unmerged = rng.choice("lllc"), chance(0.08), chance(0.3) and self.grouping == "rows"
        for title, run in groupby(range(contents.length), titles.__getitem__):
            rows = list(run)
            if title and self.grouping in ("rows", "sections"):
                role = "group" if self.grouping == "rows" else "section"
                cells = [Cell(caption + title.text if at == 0 else "", at, at, "l") for at in range(width)]
                lines.append(
                    Line(role, cells if is_unmerged else [replace(cells[0], last=width - 1, align=align)], is_bold)
                )
            for row in rows:
                cells = [
                    Cell(cased(v.text) if (v := c.values[row]) else blank, at, at, self.aligns[at])
                    for at, c in enumerate(self.columns)
                ]
                if self.grouping in ("span", "once"):
                    cells[:1] = (
                        [] if row != rows[0] else [replace(cells[0], rows=len(rows) if self.grouping == "span" else 1)]
                    )
                elif self.grouping == "rows":
                    cells[0].text = indent + cells[0].text
                under = [
                    rng.choice(
                        [
                            sentence(rng, 2, 9),
                            f"{sentence(rng, 1, 2)}: {rng.randrange(10**6)}",
                            f"* {sentence(rng, 1, 4)}",
                            sentence(rng, 1, 3),
                            f"{sentence(rng, 1, 2)}: {sentence(rng, 1, 3)}",
                            f"{paper.writer.day(paper.writer.start).text} - {paper.writer.day(paper.writer.end).text}",
                            f"{sentence(rng, 1, 2)} {rng.randint(2, 30)}% {paper.writer.money(rng.random() * 50).text}",
                        ]
                    )
                    for _ in range(rng.choice([1, 1, 1, 2, 3, 5]))
                ]
                lines.append(Line("data", cells, bold_lead and chance(0.5), tuple(under) * chance(notes)))
            if has_subtotals:
                word = rng.choice(
                    [paper.writer.phrase("subtotal"), f"Total {title.text if title else ''}", total_word(paper.writer)]
                )
                lines.append(self._total(range(rows[0], rows[-1] + 1), word))
        if is_summed:
            total = self._total(range(contents.length), total_word(paper.writer))
            lines.insert(0 if chance(0.12) and self.grouping != "sections" else len(lines), total)
            for word in rng.sample(
                ["VAT 20%", "Sales tax", "Discount", "Shipping", "Amount due", "Paid", "Balance"],
                rng.randint(0, 3) * contents.is_bill,
            ):
                if total.cells and lines[0] is not total:
                    amount = replace(total.cells[-1], text=paper.writer.money(rng.uniform(1, 900)).text)
                    lines.append(Line("total", [replace(total.cells[0], text=word), amount], chance(0.3)))
        return [line for line in lines if line.cells]

    def _wrapped(self, line: Line, cell: Cell) -> list[str]:
        is_lowered = cell.first in self.lowered and (
            line.role == "data" or (line.role == "header" and self.is_header_lowered)
        )
        return [""] * is_lowered + self._broken(line, cell)

    def _broken(self, line: Line, cell: Cell) -> list[str]:
        is_figure = self.columns[cell.first].is_figure and line.role != "header"
        if cell.last > cell.first or is_figure or not cell.text.strip():
            return [cell.text]
        if self.columns[cell.first].generator == "code" and line.role == "data" and self.paper.medium != "bars":
            return cell.text.split("\n")
        room = self.heading_wrap if line.role == "header" else self.wrap + 5 * (cell.first % 3)
        if line.role == "header":
            room = max(room, min(self.wrap, max(len(v.text) if v else 0 for v in self.columns[cell.first].values)))
        return textwrap.wrap(cell.text.replace("\n", ", "), room, break_long_words=False, break_on_hyphens=False)

    def draw(self) -> None:
        paper, rng = self.paper, self.paper.rng
        widths = [6.0] * len(self.columns)
        for line in self.header + self.body:
            for cell in line.cells if line.role not in ("group", "section", "title") or len(line.cells) > 1 else ():
                needed = max(map(paper.width, self._wrapped(line, cell)))
                short = needed - sum(widths[cell.first : cell.last + 1]) - self.gap * (cell.last - cell.first)
                for at in range(cell.first, cell.last + 1) if short > 0 else ():
                    widths[at] += short / (cell.last - cell.first + 1)
        slack = [rng.choice([0, 0, 0, 20, 90]) * (not column.is_figure) for column in self.columns]
        widths = [
            (width + extra + 5) // 6 * 6 if paper.is_fixed else width + extra
            for width, extra in zip(widths, slack, strict=True)
        ]
        self.edges = list(accumulate((width + self.gap for width in widths), initial=48.0))
        repeats, is_paged = paper.chance(0.6), paper.chance(0.25) and paper.foot < 1e9
        preamble = [sentence(rng, 1, 2) for _ in range(rng.choice([0, 0, 1, 2]))]
        if self.grouping != "sections":
            self._lines(self.header)
        if self.contents.is_bill and paper.medium in ("pdf", "scan") and not self.is_boxed and paper.chance(0.15):
            paper.line((48, sentence(rng, 3, 12)))
        waiting: list[Line] = []
        for line in self.body:
            if line.role == "section":
                self._lines(waiting)
                paper.skip(2)
                paper.y += 12 * (paper.medium in ("markup", "bars"))
                if is_paged:
                    paper.turn()
                for caption in preamble:
                    paper.line(
                        (48, f"{caption}: {rng.randrange(99)}"),
                        (220, preamble[0].upper()),
                        (380, "Max"),
                        (430, f"{rng.random() * 99:.2f}"),
                    )
                paper.line(
                    (48, line.cells[0].text),
                    *[(380, "Ref"), (430, f"{rng.random() * 99:.2f}")] * bool(preamble),
                    bold=line.bold,
                )
                self._lines(self.header)
                waiting = []
                continue
            if paper.y + len(waiting) * paper.leading > paper.foot and self.grouping != "span" and waiting:
                carried = self.body[-1:] if self.body[-1].role == "total" and paper.chance(0.4) else []
                words = rng.choice([("Subtotal",), ("Carried forward", "Brought forward"), ("Page total",)])
                sums = [
                    replace(each, cells=[replace(each.cells[0], text=w), *each.cells[1:]])
                    for each in carried
                    for w in words
                ]
                self._lines(waiting + sums[:1])
                paper.turn()
                self._lines(self.header * repeats)
                self._lines(sums[1:])
                waiting = []
            waiting.append(line)
        self._lines(waiting)
        paper.y += 12 * (paper.medium in ("markup", "bars"))

    def _lines(self, lines: list[Line]) -> None:
        paper, edges = self.paper, self.edges
        if not lines:
            return
        is_header = lines[0].role in ("header", "title")
        wrapped = [[self._wrapped(line, cell) for cell in line.cells] for line in lines]
        sizes = [
            [-(-len(texts) // cell.rows) for cell, texts in zip(line.cells, row, strict=True)]
            for line, row in zip(lines, wrapped, strict=True)
        ]
        heights = [
            (max(size, default=1) + len(line.notes)) * paper.leading + self.padding
            for line, size in zip(lines, sizes, strict=True)
        ]
        tops = list(accumulate(heights, initial=paper.y))
        for at, (line, row) in enumerate(zip(lines, wrapped, strict=True)):
            truth = (
                Truth(("header",), None) if line.role == "header" else paper.new(line.role.replace("title", "outside"))
            )
            for cell, texts in zip(line.cells, row, strict=True):
                box = edges[cell.first], tops[at], edges[cell.last + 1], tops[min(at + cell.rows, len(lines))]
                self._cell(line, cell, texts, box, truth if cell.rows == 1 or is_header else None)
            for place, note in enumerate(line.notes, -len(line.notes)):
                lead = next((at for at, column in enumerate(self.columns) if column.generator in ("item", "pick")), 0)
                y = tops[at + 1] + place * paper.leading - (self.padding if paper.is_fixed else self.padding / 2)
                paper.write(
                    "| " * (paper.medium == "bars") + note,
                    edges[lead] + self.gap / 2 - 12 * (paper.medium == "bars"),
                    y,
                    paper.new("note"),
                    scale=0.85 if self.gap % 2 > 0.7 else 1,
                )
            if paper.medium == "bars":
                for edge in edges:
                    paper.write("|", edge - 6, tops[at], None)
            if self.rules == "rows" or (self.rules in ("book", "upright") and line.role == "total"):
                paper.shape("rule", edges[0], tops[at], edges[-1], tops[at] + 0.5)
            if self.rules == "zebra" and (at % 2 or is_header):
                paper.shape("fill", edges[0], tops[at], edges[-1], tops[at + 1])
        for y in (tops[0], tops[-1]) if self.rules in ("book", "rows", "upright", "grid") else ():
            paper.shape("rule", edges[0], y, edges[-1], y + 0.5)
        for x in edges if self.rules == "upright" else edges[:: len(edges) - 1] * (self.rules == "grid"):
            paper.shape("rule", x, tops[0], x + 0.5, tops[-1])
        paper.y = tops[-1]
        if is_header and paper.medium == "text" and self.rules in ("book", "rows"):
            paper.write("-" * int((edges[-1] - edges[0]) / 6), edges[0], paper.y, Truth(("header", "outside"), None))
            paper.y += 12
        elif is_header and self.rules == "none" and paper.medium in ("pdf", "scan", "text"):
            paper.skip(1)

    def _cell(self, line: Line, cell: Cell, texts: list[str], box: tuple[float, ...], truth: Truth | None) -> None:
        paper, (left, top, right, bottom) = self.paper, box
        room = bottom - top - self.padding - (len(texts) + len(line.notes)) * paper.leading
        valign = (
            self.header_valign
            if line.role == "header"
            else 0.5
            if cell.rows > 1 and self.gap % 2 > 0.6
            else self.last_valign
            if cell.first == len(self.columns) - 1
            else self.valign
        )
        y = (
            top
            + room * valign * (paper.medium != "markup")
            + (0 if paper.is_fixed else self.padding / 2 + (paper.leading - paper.size) / 2)
        )
        for at, text in enumerate(texts):
            spare = right - left - self.gap - paper.width(text)
            x = (
                left
                + self.gap / 2
                + max(spare, 0) * {"l": 0, "c": 0.5, "r": 1}[cell.align]
                + 12 * text.startswith("  ")
            )
            if self.has_leaders and cell.first == 0 and line.role == "data" and at == len(texts) - 1:
                text += " " + "." * int(spare / paper.width(".") - 1)
            paper.write(text, left if paper.medium == "markup" else x, y + at * paper.leading, truth, line.bold)
        if paper.medium == "markup":
            paper.shape("header" if line.role == "header" and self.valign else "cell", *box)
        elif self.is_boxed:
            for edges in (
                (left, top, right, top + 0.5),
                (left, bottom, right, bottom + 0.5),
                (left, top, left + 0.5, bottom),
                (right, top, right + 0.5, bottom),
            ):
                paper.shape("rule", *edges)
        elif cell.last > cell.first and line.role == "header" and self.rules == "book":
            paper.shape("rule", left + self.gap / 2, bottom, right - self.gap / 2, bottom + 0.5)


def _on_its_side(contents: Contents) -> Contents:
    lead, *others = contents.columns
    captions: list[Value | None] = [Value(" ".join(column.path), "") for column in others]
    records = [
        Column([value.text if value else ""], [], [], "pick", [column.values[at] for column in others])
        for at, value in enumerate(lead.values)
    ]
    return Contents(contents.title, contents.names, [Column(lead.path, [], [], "pick", captions), *records])


def drawn(name: str, tables: list[tuple[Kind, Block]]) -> Example:
    """A document with up to three tables, and a question about one of them or, at times, about one that it lacks."""
    rng = Random(name)
    kind, block = rng.choice(tables)
    is_business = rng.random() < 0.45
    writer = Writer(rng, rng.choice([*kind.titles, "en"]) if is_business else rng.choice(["en"] * 9 + ["de"]))
    paper = Paper(rng, writer)
    every = [business_table(writer, block) if is_business else published_table(writer)]
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        other = rng.choice(tables)[1]
        every.append(published_table(writer) if writer.chance(0.6) or other is block else business_table(writer, other))
    every = [contents for contents in every if len(contents.columns) > 1] or [published_table(writer)]
    is_absent, is_grouped = writer.chance(0.08), False
    paper.clutter(3)
    for number, contents in enumerate(rng.sample(every, len(every)), 1):
        if writer.chance(0.65):
            paper.line(
                (48, f"Table {number}. " * writer.chance(0.3) + contents.title),
                bold=True,
                scale=rng.choice([1, 1, 1.3]),
            )
            paper.skip(1)
        is_turned = contents.length < 6 and not contents.grouping and len(contents.columns) > 2 and writer.chance(0.12)
        design = Design(paper, _on_its_side(contents) if is_turned else contents)
        design.draw()
        is_grouped |= contents is every[0] and design.grouping is not None
        paper.skip(2)
        if writer.chance(0.25):
            paper.line((48, rng.choice(["Source: ", "Note: ", "* ", "(1) "]) + sentence(rng, 3, 14)), scale=0.85)
        paper.clutter(2)
    schema, expected = question(
        writer, published_table(writer) if is_absent else every[0], is_grouped and not is_absent
    )
    return paper.example(name, schema, {key: [] for key in expected} if is_absent else expected)
