"""Sets the content of a rough form on a canvas, section by section, each in one of several designs."""

from __future__ import annotations

from random import Random
from typing import Any

from fieldwright.documents import Document
from fieldwright.documents.document import Style
from training.corpus.kinds import Kind
from training.corpus.values import MONEY
from training.forms import front, invented
from training.forms.canvas import Canvas, Text
from training.forms.rough import Author, Entry, Section


def rough_form(kind: Kind, seed: str, schemas: int = 2) -> tuple[Document, dict[str, Any], list[tuple[dict, dict]]]:
    """A document, its structure, and schemas with their labels."""
    author = Author(kind, Random(seed))
    typist = Typist(author)
    return typist.canvas.document(), typist.structure, [author.case() for _ in range(schemas)]


class Typist:
    def __init__(self, author: Author) -> None:
        self.author, self.rng, self.chance = author, author.rng, author.chance
        rng, chance = self.rng, self.chance
        self.size = size = rng.uniform(7.5, 10.5)
        self.canvas = Canvas(rng, rng.choice(["pdf", "pdf", "scan"] + ["text"] * 2 * (not author.is_official)), size)
        self.is_text = self.canvas.medium == "text"
        self.plain, self.small = Style(size, chance(0.35)), Style(size * rng.uniform(0.62, 1), chance(0.3))
        self.filled = Style(size * rng.choice([1, 1, 1.1, 1.2]), chance(0.15))
        self.case = rng.choice([str, str, str.upper, str.upper, str.title])
        self.colons, self.sloppiness = rng.choice([0, 0, 0.5, 0.9, 1]), rng.choice([0, 0, 0.25, 0.6])
        # A sheet that sits crooked in the typewriter has all its values too high, or too low.
        self.drift = rng.choice([0] * 7 + [-1, -0.7, 0.9])
        self.shouting, self.numbering, self.count = chance(0.25), rng.choice(["", "", "", "{}.", "{}", "{}a"]), 0
        self.marks = rng.choice(
            ["glyph", "bracket", "bare", "blank"]
            + ["drawn", "lettered", "drawn", "lettered", "ring"] * (not self.is_text)
        )
        self.box_first, self.step = chance(0.72), size * rng.uniform(1.25, 2.3)
        self.structure: dict[str, Any] = {"title": None, "pairs": [], "choices": [], "tables": [], "headings": []}
        designs = (
            [self._typed] * 10
            + [self._boxed] * 4
            + [self._ledger, self._ledger, self._signed, self._signed, self._strip, self._headed, self._headed]
        )
        if author.is_official:
            designs = [self._boxed] * 5 + [self._ledger] * 3 + [self._typed]
            self.colons, self.drift, self.sloppiness = rng.choice([0, 0, 0.5]), 0, 0
            self.numbering = rng.choice(["", "{}", "{}", "{}."])
        self._designs, self._design = designs, rng.choice(designs)
        self._page(rng.uniform(480, 580))

    def _page(self, width: float) -> None:
        author, y, sections = self.author, front.head(self, width, 40.0), list(self.author.sections)
        parties = [each for each in sections if "party" in each.block.options and each.title and not each.columns]
        if parties and author.english and self.chance(0.15):
            y, sections = front.parties(self, parties, width, y), [each for each in sections if each not in parties]
        elif len(parties) == 1 and self.chance(0.35):
            y = front.addressee(self, parties[0], width, y)
            sections.remove(parties[0])
        while sections:
            if len(sections) > 1 and self.chance(0.3):
                cut = width * self.rng.uniform(0.42, 0.58)
                lower = y + self.rng.choice([0, 0, 0.6, 2]) * self.size
                y = max(
                    self._section(sections.pop(0), 20, cut - 14, y),
                    self._section(sections.pop(0), 20 + cut, width - cut, lower),
                )
            else:
                y = self._section(sections.pop(0), 20, width, y)
            if author.english and self.chance(0.5 if author.is_official else 0.3):
                said = [author.say("mention") for _ in range(1 + 3 * author.is_official)]
                said.append(invented.sentence(self.rng, self.rng.randint(6, 30)))
                prose = " ".join(self.rng.sample(said, self.rng.randint(1, len(said))))
                lines = self.canvas.wrap(prose, width, self.small.size)
                self.canvas.lines(lines, 20, y, Style(self.small.size))
                y += len(lines) * self.canvas.leading(self.small) + 0.6 * self.size
            if author.english and self.chance(0.3):
                self.canvas.put(author.say("stamp"), self.rng.uniform(20, width - 60), y, self.plain)
                y += self.step

    def _section(self, section: Section, x: float, width: float, y: float) -> float:
        """Like every design, it takes the foot of its first line and gives that of the next."""
        entries = [entry for entry in section.entries if entry.printed or section.columns]
        is_party = "party" in section.block.options
        if is_party and not section.columns and section.title and self.chance(0.55):
            return self._address_block(section, entries, x, width, y)
        if section.title:
            style, title = Style(self.size * self.rng.choice([1, 1, 1.15]), self.chance(0.8)), section.title
            title = (title.upper() if self.chance(0.55) else title) + ":" * self.chance(0.2)
            indent = (width - self.canvas.width(title, style.size)) / 2 * self.chance(0.2)
            self.structure["headings"].append(self.canvas.put(title, x + indent, y, style))
            if self.author.english and not indent and self.chance(0.15):
                start = self.canvas.right_edge() + 0.3 * self.size
                self.canvas.put(
                    self.canvas.wrap(self.author.say("mention"), x + width - start, self.size)[0],
                    start,
                    y,
                    Style(self.size),
                )
            if self.chance(0.3):
                self.canvas.draw("fill", x, y - style.size - 1, x + width, y + 2)
            y += self.size * self.rng.uniform(1.4, 2)
        if section.columns:
            return self._grid(section, x, width, y)
        design = self._design if self.chance(0.7) else self.rng.choice(self._designs)
        written = [entry for entry in entries if not entry.options]
        cut = self.rng.randint(0, len(written)) if len(written) < len(entries) else len(written)
        y = design(written[:cut], x, width, y)
        questions = [entry for entry in entries if entry.options and entry.field.generator == "yesno"]
        if questions and self.chance(0.3):
            y = self._questionnaire(questions, x, width, y)
            entries = [entry for entry in entries if entry not in questions]
        ticks = [entry for entry in entries if entry.options]
        while ticks:
            across = 2 if width > 400 and len(ticks) > 1 and self.chance(0.35) else 1
            y = max(self._choice(ticks.pop(0), x + at * width / 2, width / across - 8, y) for at in range(across))
        return design(written[cut:], x, width, y) + self.size * self.rng.uniform(0, 1)

    def _caption(self, entry: Entry, colons: float = 1) -> str:
        self.count += 1
        entry.number = self.numbering.format(self.count)
        colon = ":" * (self.chance(self.colons * colons) and entry.caption[-1] != "?")
        return f"{entry.number} {self.case(entry.caption)}{colon}".strip()

    def _value(
        self, entry: Entry, x: float, y: float, width: float, align: float = 0, hang: float = 0
    ) -> tuple[Text | None, float]:
        """The value, and how far below `y` its last line is. Later lines start `hang` further left."""
        text = entry.text if self.chance(0.7) else entry.text.replace("\n", ", ")
        if not text:
            return None, 0
        text = text.upper() if self.shouting and "@" not in text else text
        lines = self.canvas.wrap(text, width + hang, self.filled.size, width)
        x += align * max(width - max(self.canvas.width(line, self.filled.size) for line in lines), 0)
        value = self.canvas.put(lines[0], x, y, self.filled)
        self.canvas.lines(lines[1:], x - hang, y + (leading := self.canvas.leading(self.filled)), self.filled, value)
        return value, (len(lines) - 1) * leading

    def _hint(self, x: float, y: float, width: float) -> float:
        """Sometimes small print, which is neither caption nor value. Gives the room that it took."""
        if not self.chance(self.author.wordiness / 3):
            return 0
        style = Style(min(self.small.size, 0.9 * self.size))
        lines = self.canvas.wrap(self.author.say(self.rng.choice(["hint", "hint", "mention"])), width, style.size)[:3]
        self.canvas.lines(lines, x, y, style)
        return len(lines) * self.canvas.leading(style)

    def pair(self, caption: Text | None, value: Text | None) -> None:
        self.structure["pairs"].append({"section": None, "caption": caption, "value": value})

    def _rows(self, entries: list[Entry], x: float, width: float, most: int) -> list[list[tuple[Entry, float, float]]]:
        """Entries in rows of uneven length, each with its left edge and width."""
        rows, is_even, count = [], self.chance(0.4), self.rng.randint(1, most)
        while entries:
            count = count if is_even else self.rng.randint(1, most)
            row, entries = entries[:count], entries[count:]
            shares = [1 if is_even else 18 + min(len(entry.caption) + len(entry.text), 50) for entry in row]
            unit = width / (count if is_even else sum(shares))
            rows.append([(entry, x + unit * sum(shares[:at]), unit * shares[at]) for at, entry in enumerate(row)])
        return rows

    def _typed(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        canvas, rng, em = self.canvas, self.rng, self.size
        tab, is_flush, is_ruled = rng.uniform(0.3, 0.5) * self.chance(0.4), self.chance(0.12), self.chance(0.5)
        is_packed, stacking = self.chance(0.2), rng.choice([0, 0, 0.2])
        if tab and entries and self.chance(0.5):
            tab = min((max(canvas.width(entry.caption, em) for entry in entries) + 2 * em) / width, 0.5)
        for row in self._rows(entries, x, width, rng.choice([1, 1 + int(width / 200), 1 + int(width / 200)])):
            drop, edge = 0.0, 0.0
            for entry, left, room in row:
                left = max(left, edge + em) if not is_packed or not edge else edge + em * rng.choice([0.3, 0.3, 1.5])
                lines = canvas.wrap(self._caption(entry), max(room * rng.choice([0.3, 0.55, 0.55, 0.7]), 9 * em), em)
                indent = max(tab * room - max(canvas.width(line, em) for line in lines) - em, 0) * is_flush
                caption, foot = (
                    canvas.lines(lines, left + indent, y, self.plain),
                    (len(lines) - 1) * canvas.leading(self.plain),
                )
                edge = max(canvas.right_edge(), left + 0.93 * canvas.width(max(lines, key=len), em))
                start = max(edge + em * rng.choice([0.3, 0.3, 0.3, 1, 2, 4]), left + tab * room)
                level = y + foot * self.chance(0.8) + em * self.sloppiness * rng.uniform(-1.5, 0.6)
                level += em * self.drift * self.chance(0.7)
                if self.chance(stacking) or (len(entry.text) > 45 and self.chance(0.3)):
                    start, level = left + em * rng.choice([0, 0, 2, 4, 7]), y + foot + 1.3 * em
                    level += self._hint(left, level - 0.1 * em, room - 6)
                elif is_ruled:
                    canvas.draw("rule", edge + 2, y + foot + 1, left + room - 4, y + foot + 1)
                if not entry.text and is_ruled and self.is_text and self.chance(0.5):
                    canvas.put("_" * 10, start, y + foot, self.plain)
                elif not entry.text and self.chance(0.12) and start + 9 * em < left + room:
                    canvas.put(self.author.say("unit"), start + 4 * em, y + foot, Style(em))
                hang = (start - left) * (len(row) == 1 and self.chance(0.25))
                value, depth = self._value(entry, start, level, max(left + room - start - 4, 9 * em), hang=hang)
                self.pair(caption, value)
                drop = max(drop, foot, level - y + depth)
                edge = max(
                    [
                        edge,
                        *(
                            start + canvas.width(line, self.filled.size)
                            for line in canvas.wrap(entry.text, max(left + room - start - 4, 9 * em), self.filled.size)
                        ),
                    ]
                )
            y += drop + self.step + em * max(self.sloppiness, -self.drift)
        return y

    def _boxed(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        canvas, rng, em = self.canvas, self.rng, self.size
        top, slack, lined = y - em, em * rng.choice([0, 0.2, 0.5, 1.2]), self.chance(0.85)
        is_apart = self.chance(0.5)
        beside, aligns = rng.choice([0, 0, 0.5]), rng.choice([[0], [0], [0, 0.1, 0.3], [0.5]])
        for row in self._rows(entries, x, width, 1 + int(width / 140)):
            bottom = top
            for entry, left, room in row:
                words = self._caption(entry, 0.25)
                is_beside = self.chance(beside) and room > 16 * em
                lines = canvas.wrap(words, 0.4 * room if is_beside else room - 6 - 2 * em * is_apart, self.small.size)
                indent = 0.0
                if is_apart and entry.number:
                    canvas.put(entry.number, left + 2, top + self.small.size + 1, Style(self.small.size, True))
                    lines[0], indent = lines[0].removeprefix(entry.number), 2.2 * self.small.size
                caption = canvas.lines(lines, left + 2 + indent, top + self.small.size + 1, self.small)
                foot = top + len(lines) * canvas.leading(self.small)
                if not is_beside:
                    foot += self._hint(left + 2, foot + self.small.size, room - 6)
                is_money = entry.field and entry.field.generator in MONEY
                if is_beside:
                    value, depth = self._value(entry, left + 0.46 * room, foot + rng.uniform(0, 0.3) * em, 0.52 * room)
                else:
                    foot += slack + self.filled.size
                    if is_money and entry.text[:1] in "0123456789" and self.chance(0.5):
                        canvas.put("$", left + 2, foot, self.plain)
                    align = rng.choice([0, 1, 1]) if is_money else rng.choice(aligns)
                    value, depth = self._value(entry, left + 3 + em * bool(is_money), foot, room - 8 - em, align)
                self.pair(caption, value)
                bottom = max(bottom, foot + depth + 0.4 * em)
            for _, left, room in row * lined:
                canvas.outline(left, top, left + room, bottom)
            top = bottom
        return top + 1.5 * em if entries else y

    def _ledger(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        """Numbered lines whose leaders run to a column of boxes."""
        canvas, em = self.canvas, self.size
        column, dotted, is_numbered = x + width * self.rng.uniform(0.6, 0.8), self.chance(0.6), self.chance(0.7)
        repeats, align, is_boxed = is_numbered and self.chance(0.7), self.rng.choice([0, 1, 1]), self.chance(0.6)
        arrows, arrow = self.rng.choice([0, 0.3]), self.rng.choice("▶►>=+")
        if width > 400 and self.author.is_official and len(entries) > 3 and self.chance(0.3):
            notes = canvas.wrap(self.author.say("mention"), 7 * em, 0.8 * em)[: len(entries)]
            canvas.lines(notes, x, y, Style(0.8 * em))
            x, width = x + 8 * em, width - 8 * em
        for entry in entries:
            self.count += 1
            entry.number = f"{self.count}{self.rng.choice(['', '', '', 'a', 'b'])}" * is_numbered
            canvas.put(entry.number, x, y, Style(em, True))
            lines = canvas.wrap(entry.caption, column - x - 7 * em, em)
            caption = canvas.lines(lines, x + 2.6 * em * is_numbered, y, Style(em))
            y += (len(lines) - 1) * canvas.leading(self.plain)
            if dotted:
                canvas.put(
                    ". " * int((column - 5 * em - canvas.right_edge()) / em),
                    canvas.right_edge() + 0.3 * em,
                    y,
                    Style(em),
                )
            if entry.field and entry.field.generator in MONEY and self.chance(0.08):
                self._box(False, column - 4.6 * em, y)
            elif self.chance(arrows):
                canvas.put(arrow, column - 4 * em, y, Style(em))
            canvas.put(entry.number * repeats, column - 2.4 * em, y, Style(em, True))
            value, depth = self._value(entry, column + 3, y, x + width - column - 6, align)
            self.pair(caption, value)
            if is_boxed:
                canvas.outline(column, y - 1.15 * em, x + width, y + depth + 0.2 * em)
            y += depth + 1.4 * em
        return y

    def _signed(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        """Values on a line, with their captions under it."""
        align, space = self.rng.choice([0, 0, 0.5]), self.size * self.rng.uniform(0.1, 1.2)
        for row in self._rows(entries, x, width, 1 + int(width / 150)):
            filled = [
                self._value(entry, left + 2, y, room - 12, abs(align - self.sloppiness * self.rng.random()))
                for entry, left, room in row
            ]
            y += max(depth for _, depth in filled)
            feet = []
            for (entry, left, room), (value, _) in zip(row, filled, strict=True):
                self.canvas.draw("rule", left, y + 1.5, left + room - 8, y + 1.5)
                lines = self.canvas.wrap(self._caption(entry, 0), room - 10, self.small.size)
                indent = align * max(room - 10 - self.canvas.width(lines[0], self.small.size), 0)
                self.pair(self.canvas.lines(lines, left + indent, y + 1.3 * self.size, self.small), value)
                feet.append(len(lines) * self.canvas.leading(self.small))
            y += max(feet) + space + 1.4 * self.size
        return y

    def _headed(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        """Each caption as a heading, over a paragraph or a list."""
        rng, em = self.rng, self.size
        style, indent = Style(em * rng.choice([1, 1.1, 1.3]), self.chance(0.7)), em * rng.choice([0, 0, 1, 3, 7])
        bullet, space = rng.choice(["", "•", "-"]), rng.uniform(1.25, 2) * em
        for entry in entries:
            lines = self.canvas.wrap(self._caption(entry), width, style.size)
            caption = self.canvas.lines(lines, x, y, style)
            y += (len(lines) - 1) * self.canvas.leading(style) + space
            if bullet and entry.text and entry.field and entry.field.generator == "list":
                value, items = None, entry.text.split("\n")
                for at, item in enumerate(items):
                    level = y + (depth := at * self.canvas.leading(self.filled))
                    self.canvas.put(bullet, x + indent, level, self.filled)
                    value = self.canvas.put(item, x + indent + 0.9 * em, level, self.filled, value)
            else:
                value, depth = self._value(entry, x + indent, y, width - indent)
            self.pair(caption, value)
            y += depth + self.step + 0.4 * em
        return y

    def _strip(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        """A row of headers over a row of values."""
        align = self.rng.choice([0, 0.5])
        for row in self._rows(entries, x, width, 2 + int(width / 130)):
            wrapped = [self.canvas.wrap(self._caption(entry, 0.2), room - 10, self.size) for entry, _, room in row]
            foot = y + max(map(len, wrapped)) * self.canvas.leading(self.plain) + 0.2 * self.size
            depths = []
            for (entry, left, room), lines in zip(row, wrapped, strict=True):
                indent = align * max(room - 10 - self.canvas.width(lines[0], self.size), 0)
                caption = self.canvas.lines(lines, left + indent, y, self.plain)
                value, depth = self._value(entry, left, foot, room - 10, align)
                self.pair(caption, value)
                depths.append(depth)
            y = foot + max(depths) + self.step + 0.3 * self.size
        return y

    def _grid(self, section: Section, x: float, width: float, y: float) -> float:
        count, first, align = len(section.columns), x + 0.36 * width, self.rng.choice([0, 1])
        room, is_ruled = 0.64 * width / count, self.chance(0.5)
        rows = [{"role": "header", "cells": []}]
        for at, title in enumerate(section.columns):
            indent = align * max(room - 10 - self.canvas.width(title, self.size), 0)
            lines = self.canvas.wrap(self.case(title), room - 10, self.size)
            rows[0]["cells"].append(self.canvas.lines(lines[:2], first + at * room + indent, y, Style(self.size, True)))
        y += 2.6 * self.size
        for start in range(0, len(section.entries), count):
            entries = section.entries[start : start + count]
            lines = self.canvas.wrap(self._caption(entries[0], 0.4), first - x - 10, self.size)
            label = self.canvas.lines(lines, x, y, self.plain)
            filled = [self._value(entry, first + at * room, y, room - 10, align) for at, entry in enumerate(entries)]
            rows.append({"role": "total", "cells": [label, *(value for value, _ in filled if value)]})
            bottom = y + max((len(lines) - 1) * self.canvas.leading(self.plain), *(depth for _, depth in filled))
            for at, entry in enumerate(entries):
                entry.caption = entries[0].caption
                if is_ruled:
                    self.canvas.outline(
                        first + at * room - 3, y - 1.2 * self.size, first + at * room + room - 3, bottom + 3
                    )
            y = bottom + 1.2 * self.size + 3
        self.structure["tables"].append({"title": None, "rows": rows})
        return y + self.size

    def _address_block(self, section: Section, entries: list[Entry], x: float, width: float, y: float) -> float:
        """A party's title is the caption of its name, and its address follows without one."""
        words = self.author.say("party").replace("%", section.title) if self.author.english else section.title
        is_boxed, top = self.chance(0.5), y - 1.1 * self.size
        style = self.small if is_boxed else self.plain
        words = self.case(words) + ":" * self.chance(0.2 if is_boxed else 0.6)
        lines = self.canvas.wrap(words, min(width, self.rng.uniform(220, 400)), style.size)
        title = self.canvas.lines(lines, x + 2, y, style)
        y += (len(lines) - 1) * self.canvas.leading(style)
        left = (
            self.canvas.right_edge() + self.size
            if self.chance(0.2) and len(words) < 20
            else x + 2 + self.size * self.rng.choice([0, 0, 1])
        )
        y += self.rng.choice([1.2, 1.4, 2, 2.8, 4]) * self.size * (left < x + 2 * self.size)
        spacing = self.rng.choice([0, 0, 0, 1]) * self.size
        bare = section.name_and_address()
        if bare and self.chance(0.4):
            bare += [entry for entry in entries if entry.value and entry.field.generator == "phone"][:1]
        for entry in bare:
            value, depth = self._value(entry, left, y, x + width - left)
            self.pair(title if entry is bare[0] else None, value)
            entry.is_bare = True
            y += depth + self.canvas.leading(self.filled) + spacing
        if is_boxed:
            self.canvas.outline(x, top, x + width, y - 0.7 * self.size)
            y += 0.6 * self.size
        self.structure["headings"] += [] if is_boxed and len(bare) == len(entries) else [title]
        for entry in {*entries, *bare}:
            entry.printed = not entry.options
        return self._typed([entry for entry in entries if entry not in bare and entry.printed], x, width, y + 3)

    def _box(self, ticked: bool, x: float, y: float) -> Text:
        canvas, em = self.canvas, self.size
        if self.marks not in ("drawn", "lettered", "ring"):
            glyphs = {"glyph": ("☐", "☑"), "bracket": ("[ ]", "[x]"), "bare": ("", "X"), "blank": ("___", "_x_")}
            return canvas.put(glyphs[self.marks][ticked], x, y, Style(em))
        canvas.draw("frame", x, y - em, x + em, y)
        if ticked and self.marks != "lettered":
            canvas.draw("mark", x + 2, y - em + 2, x + em - 2, y - 2)
        elif ticked:
            canvas.put("X", x + 0.25 * em, y, Style(em))
        return {"text": "", "boxes": [[0, x, y - em, x + em, y]]}

    def _option(
        self, words: str, ticked: bool, x: float, y: float, room: float, is_offered: bool = True
    ) -> tuple[dict[str, Any], float, float]:
        """The option, its right edge and its foot."""
        em = self.size
        lines = self.canvas.wrap(self.case(words), room - 3 * em, em)
        length, foot = (
            self.canvas.width(max(lines, key=len), em),
            y + (len(lines) - 1) * self.canvas.leading(self.plain),
        )
        if self.marks == "ring" and is_offered and len(words.split()) < 5 and len(lines) == 1:
            label, mark = self.canvas.put(lines[0], x, y, Style(em)), {"text": "", "boxes": []}
            if ticked:
                self.canvas.draw("ring", x - 3, y - em - 2, self.canvas.right_edge() + 3, y + 2)
                mark["boxes"].append([0, x - 4, y - em, x - 1, y])
        elif self.box_first:
            mark, label = self._box(ticked, x, y), self.canvas.lines(lines, x + 1.9 * em, y, Style(em))
        else:
            label, mark = self.canvas.lines(lines, x, y, Style(em)), self._box(ticked, x + length + 0.6 * em, foot)
        return {"label": label, "mark": mark, "ticked": ticked}, x + length + 2.2 * em, foot

    def _choice(self, entry: Entry, x: float, width: float, y: float) -> float:
        canvas, em, options, caption = self.canvas, self.size, [], None
        if entry.field.generator == "yesno" and entry.caption[-1] != "?" and self.chance(0.6):
            is_ticked = entry.ticked == [0]
            if self.chance(0.2):
                lines = canvas.wrap(entry.caption, 0.7 * width, em)
                label, y = canvas.lines(lines, x, y, Style(em)), y + (len(lines) - 1) * canvas.leading(self.plain)
                dots = ". " * int((x + width - 3 * em - canvas.right_edge()) / em)
                canvas.put(dots * self.chance(0.7), canvas.right_edge() + 0.3 * em, y, Style(em))
                option = {"label": label, "mark": self._box(is_ticked, x + width - 2 * em, y), "ticked": is_ticked}
            else:
                option, _, y = self._option(entry.caption, is_ticked, x, y, width, is_offered=False)
            is_shown = is_ticked or self.marks not in ("bare", "blank")
            entry.value = type(self.author.writer.draw(entry.field))("", is_ticked) if is_shown else None
            options.append(option)
        else:
            left = x
            if entry.field.generator == "yesno" or self.chance(0.88):
                lines = canvas.wrap(self._caption(entry), width * 0.7, em)
                caption = canvas.lines(lines, x, y, self.plain)
                y += (len(lines) - 1) * canvas.leading(self.plain)
                left = canvas.right_edge() + em * self.rng.choice([0.5, 1, 3])
                if left > x + width - 12 * em or self.chance(0.15 if len(entry.options) == 2 else 0.5):
                    left, y = x + em * self.rng.choice([0, 1]), y + 1.4 * em
                elif len(entry.options) == 2 and self.chance(0.3):
                    left = max(left, x + width - 14 * em)
            across = self.rng.choice([0, 0, 0, 1, 2, 3]) if x + width - left > 30 * em else self.rng.choice([0, 0, 1])
            edge, foot, space = left, y, em * self.rng.uniform(0.4, 3)
            for at, words in enumerate(entry.options):
                room = (x + width - left) / max(across, 1)
                is_full = at % across == 0 if across else edge + canvas.width(words, em) + 2 * em > x + width
                if at and is_full:
                    edge, y = left, foot + 1.35 * em
                option, edge, bottom = self._option(
                    words, at in entry.ticked, left + at % across * room if across else edge, y, room
                )
                edge, foot = edge + space, max(foot, bottom)
                options.append(option)
            y = foot
        self.structure["choices"].append({"section": None, "caption": caption, "options": options})
        return y + self.step

    def _questionnaire(self, entries: list[Entry], x: float, width: float, y: float) -> float:
        """Questions whose boxes stand under one row of answers."""
        canvas, em = self.canvas, self.size
        words = list(entries[0].options) + ["Unsure"] * (self.author.english and self.chance(0.25))
        lefts = [x + width - 3.6 * em * (len(words) - at) for at in range(len(words))]
        labels = [
            canvas.put(each, left - 0.2 * em, y, Style(em, True)) for each, left in zip(words, lefts, strict=True)
        ]
        spares = [
            Entry(self.author.say("mention")[:-1] + "?", "", ticked=[self.rng.randrange(2)])
            for _ in range(self.rng.randint(0, 3))
        ]
        for entry in self.rng.sample(entries + spares, len(entries + spares)):
            lines = canvas.wrap(self._caption(entry, 0), lefts[0] - x - 2 * em, em)
            caption = canvas.lines(lines, x, y := y + 1.5 * em, Style(em))
            depth = (len(lines) - 1) * canvas.leading(self.plain)
            level = y + depth * self.rng.choice([0, 0.5, 1])
            options = [
                {"label": label, "mark": self._box(at in entry.ticked, left, level), "ticked": at in entry.ticked}
                for at, (label, left) in enumerate(zip(labels, lefts, strict=True))
            ]
            self.structure["choices"].append({"section": None, "caption": caption, "options": options})
            y += depth
        return y + self.step
