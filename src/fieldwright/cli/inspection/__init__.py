"""A document's structure, drawn over its pages."""

from __future__ import annotations

import base64
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from fieldwright.documents import Document, Span, read_file, render_page
from fieldwright.documents.document import Box, Word, enclosing
from fieldwright.errors import UsageError
from fieldwright.evaluation.templates import templates
from fieldwright.limits import Limits
from fieldwright.structure.outline import outline
from fieldwright.structure.sheet import Sheet
from fieldwright.structure.tables import Piece, grids_of

_MARGIN = 8
_MOST_PICTURES = 40
"""Later pages are drawn as text, so that the file stays small enough to open."""


class Mark(NamedTuple):
    """A rectangle on a page. `target` is the id of what it is part of."""

    role: str
    target: str
    edges: Box


@dataclass
class Page:
    number: int
    view: Box
    """Left, top, width and height."""
    picture: str | None
    words: list[tuple[str, Word]]
    marks: list[Mark] = field(default_factory=list)
    found: dict[str, list[dict[str, object]]] = field(default_factory=lambda: defaultdict(list))


def inspection(name: str, data: bytes, password: str | None, limits: Limits) -> str:
    document = read_file(data, password=password, limits=limits)
    words: dict[int, list[tuple[str, Word]]] = {erasure.page: [] for erasure in document.erasures}
    for line in document.lines:
        words.setdefault(line.page, []).extend(
            (document.text[word.start : word.end], word) for cell in line.cells for word in cell.words
        )
    pages = {number: _page(number, words[number], data, password, limits) for number in sorted(words)}
    for count, (kind, entry, parts) in enumerate(_findings(document)):
        target, numbers = f"found-{count}", []
        for role, spans in parts:
            for span in (span for span in spans if span.start < span.end):
                page = pages[document.lines[document.line_at(span.start)].page]
                numbers.append(page.number)
                if edges := _edges(document, span, page):
                    page.marks.append(Mark(role, target, edges))
        if numbers:
            pages[min(numbers)].found[kind].append({"id": target, **entry})
    for cause, number, text in document.erasures:
        pages[number].found["erased"].append({"cause": cause, "text": text})
    problems = [problem.message for problem in (*document.unread, *document.warnings)]
    return templates(__name__).get_template("page.html").render(name=name, pages=pages.values(), problems=problems)


def _page(number: int, words: list[tuple[str, Word]], data: bytes, password: str | None, limits: Limits) -> Page:
    if number <= _MOST_PICTURES and all(word.box for _, word in words):
        try:
            picture = Image.open(io.BytesIO(render_page(data, number, password=password, limits=limits)))
        except UsageError:
            pass  # Such a page has no picture.
        else:
            picture.convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=80)
            return Page(number, (0, 0, *picture.size), base64.b64encode(jpeg.getvalue()).decode(), [])
    left, top, right, bottom = enclosing([word[2:6] for _, word in words] or [(0, 0, 0, 0)])
    view = left - _MARGIN, top - _MARGIN, max(right - left, 480) + 2 * _MARGIN, bottom - top + 2 * _MARGIN
    return Page(number, view, None, words)


def _edges(document: Document, span: Span, page: Page) -> Box | None:
    if page.picture:
        box, (_, _, width, height) = document.cite(span).box, page.view
        return box and (box[0] * width, box[1] * height, box[2] * width, box[3] * height)
    return enclosing(word[2:6] for word in words) if (words := document.words(span)) else None


def _findings(document: Document) -> Iterator[tuple[str, dict[str, object], list[tuple[str, Iterable[Span]]]]]:
    """Each thing that was found: its kind, what is said about it, and the places of its parts by role."""
    sheet, parts = Sheet(document), list[tuple[str, Iterable[Span]]]
    for grid in (grid for grid in grids_of(document) if not grid.is_side):
        rows = [(row.role, [cell.text if cell else "" for cell in row.cells]) for row in grid.rows]
        paths = [" / ".join(piece.text for piece in path) for path in grid.paths]
        cells = parts(("cell", _spans(row.cells)) for row in grid.rows)
        yield (
            "tables",
            {"source": grid.source, "paths": paths, "rows": rows},
            cells + [("header", _spans(path)) for path in grid.paths],
        )
    found = outline(sheet)
    for heading in found.headings:
        yield "sections", {"text": heading.text}, [("heading", heading.spans)]
    for paragraph in found.paragraphs:
        yield "paragraphs", {}, [("paragraph", paragraph.spans)]
    for pair in (*found.pairs, *found.groups):
        entry: dict[str, object] = {
            "section": " / ".join(heading.text for heading in sheet.section(pair.caption)),
            "caption": pair.caption.text if pair.is_captioned else "",
            "value": pair.value and pair.value.text,
            "options": [(option.label.text, option.ticked) for option in pair.options],
            "probability": pair.probability,
        }
        places = parts(("ticked" if option.ticked else "option", option.label.spans) for option in pair.options)
        places += [
            ("caption", pair.caption.spans if pair.is_captioned else ()),
            ("value", pair.value.spans if pair.value else ()),
        ]
        yield "choices" if pair.options else "pairs", entry, places


def _spans(pieces: Iterable[Piece | None]) -> Iterator[Span]:
    """One for each line of each piece."""
    for piece in filter(None, pieces):
        lines: dict[float, list[Word]] = defaultdict(list)
        for word in piece.words:
            lines[round(word.top)].append(word)
        yield from (Span(words[0].start, words[-1].end) for words in lines.values())
