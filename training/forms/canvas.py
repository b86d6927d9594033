"""A page that is set word by word, without a browser, and read back as a PDF, a scan or plain text would be."""

from __future__ import annotations

from random import Random
from typing import Any

from fieldwright.documents import Document, read_text
from fieldwright.documents.columns import arrange
from fieldwright.documents.content import Content
from fieldwright.documents.document import Shape, Style
from fieldwright.documents.page import Token
from fieldwright.documents.rows import phrases_of
from fieldwright.limits import DEFAULT_LIMITS

Text = dict[str, Any]
"""As in the corpus: `text`, and `boxes` for where it lies."""


class Canvas:
    def __init__(self, rng: Random, medium: str, size: float) -> None:
        self.rng, self.medium, self.size = rng, medium, size
        self.shapes: list[Shape] = []
        self._words: list[tuple[Token, Text]] = []

    def width(self, text: str, size: float) -> float:
        return len(text) * 0.5 * (self.size if self.medium == "text" else size)

    def wrap(self, text: str, width: float, size: float, first: float | None = None) -> list[str]:
        """`first` is the room on the first line, if that differs."""
        lines: list[str] = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in paragraph.split():
                room = first if first and len(lines) == 1 else width
                if lines[-1] and self.width(f"{lines[-1]} {word}", size) > room:
                    lines.append("")
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines

    def put(self, words: str, x: float, y: float, style: Style, into: Text | None = None) -> Text:
        """Set one line with its foot at `y`, as a new text or as more of one."""
        text = into or {"text": "", "boxes": []}
        text["text"] = f"{text['text']} {words}".strip()
        height = style.size * (self.rng.uniform(0.85, 1.25) if self.medium == "scan" else 1)
        for word in words.split():
            right = x + self.width(word, style.size)
            shown = style if self.medium == "pdf" else Style()
            self._words.append((Token(word, x, y - height, right, y, None, 1.0, shown, True), text))
            x = right + self.width(" ", style.size) * 0.6
        return text

    def right_edge(self) -> float:
        return self._words[-1][0].right

    def lines(self, lines: list[str], x: float, y: float, style: Style, into: Text | None = None) -> Text:
        for number, line in enumerate(lines):
            into = self.put(line, x, y + number * self.leading(style), style, into)
        return into

    def leading(self, style: Style) -> float:
        return 1.2 * (self.size if self.medium == "text" else style.size)

    def draw(self, kind: str, *edges: float) -> None:
        if self.medium == "pdf" or (
            self.medium == "scan" and kind != "fill" and (kind != "rule" or self.rng.random() < 0.9)
        ):
            self.shapes.append(Shape(kind, 1, *edges))

    def outline(self, left: float, top: float, right: float, bottom: float) -> None:
        for edges in (
            (left, top, right, top),
            (left, bottom, right, bottom),
            (left, top, left, bottom),
            (right, top, right, bottom),
        ):
            self.draw("rule", *edges)

    def document(self) -> Document:
        """What was set. From now on each text has its boxes."""
        page = arrange(phrases_of(token for token, _ in self._words))
        if self.medium != "text":
            for token, text in self._words:
                text["boxes"].append([0, *token[1:5]])
            return Content([page], shapes=self.shapes).document(DEFAULT_LIMITS)
        owners = {(round(token.left, 2), token.top): text for token, text in self._words}
        lines, spaced, foot = [], self.rng.random() < 0.5, 0.0
        for row in page:
            lines += [""] * (spaced and row[0][0].top - foot > self.size)
            line, foot = "", row[0][0].bottom
            for cell in row:
                line = line.ljust(round(cell[0].left / self.size * 2) - 1)
                for token in cell:
                    line += " " + token.text
                    box = [0, 6 * (len(line) - len(token.text)), 12 * len(lines), 6 * len(line), 12 * len(lines) + 12]
                    owners.get((round(token.left, 2), token.top), {"boxes": []})["boxes"].append(box)
            lines.append(line)
        return read_text("\n".join(lines))
