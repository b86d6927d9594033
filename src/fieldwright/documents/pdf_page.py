"""One page of a PDF: what it shows as text, and what is left to OCR."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pypdfium2 as pdfium

from fieldwright.documents.bidi import in_logical_order
from fieldwright.documents.characters import Frame, is_in
from fieldwright.documents.content import Content
from fieldwright.documents.document import Box, Erasure
from fieldwright.documents.drawing import Drawing
from fieldwright.documents.forms import Annotations
from fieldwright.documents.hidden import text_layer_of
from fieldwright.documents.legibility import needs_ocr
from fieldwright.documents.outlines import Figure
from fieldwright.documents.struck import strikes_among
from fieldwright.documents.text_layer import Piece, page_of, pieces_of
from fieldwright.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(slots=True)
class PdfPage:
    """Everything that is needed from pdfium, so that OCR does not run under its lock."""

    size: tuple[float, float]
    shown: list[Piece]
    hidden: list[Piece]
    struck: list[Piece]
    figures: list[Figure]
    is_doubtful: bool
    """Whether it may be a scan."""
    pictures: list[tuple[Box, "Image"]]

    @classmethod
    def of(
        cls, page: pdfium.PdfPage, frame: Frame, annotations: Annotations, limits: Limits, has_layers: bool
    ) -> "PdfPage":
        drawing = Drawing.of(page, frame, limits, has_layers)
        layer = text_layer_of(page, frame, drawing)
        if annotations.covers:
            layer = layer.under(annotations.covers, frame)
        shown, hidden, struck = pieces_of(layer.shown, frame), pieces_of(layer.hidden, frame), []
        lines = {line.edges: line for line in drawing.lines}
        strikes = strikes_among([*lines, *annotations.strikes], shown)
        strikes = {line: at for line, at in strikes.items() if line not in lines or not drawing.is_covered(lines[line])}
        if places := [place for line in strikes for place in strikes[line]]:
            marked = [(character, is_in(character, places, frame)) for character in layer.shown]
            shown = pieces_of([c._replace(text="") if is_out else c for c, is_out in marked], frame)
            struck = pieces_of([c if is_out else c._replace(text="") for c, is_out in marked], frame)
        shown += annotations.entries
        pictures = []
        if drawing.pictures or hidden:
            from fieldwright.documents.pictures import lettered_pictures

            pictures = lettered_pictures(page, drawing, frame.size, hidden)
        figures = [figure for figure in drawing.figures if figure.edges not in strikes]
        figures += (Figure("mark", edges) for edges in annotations.marks)
        return cls(frame.size, shown, hidden, struck, figures, needs_ocr(drawing, frame.size, shown), pictures)

    def content(self, scans: list[Content]) -> Content:
        """The page, given what OCR found in each of its pictures."""
        pieces, figures = [*self.shown], [*self.figures]
        for (edges, _), scan in zip(self.pictures, scans, strict=False):
            from fieldwright.documents.pictures import placed

            words, shapes = placed(scan, edges, self.size, self.shown)
            pieces += words
            figures += shapes
        content = in_logical_order(Content.of_page(*page_of(pieces, figures, self.size)))
        content.scanned = [1] if len(pieces) > len(self.shown) else []
        content.unread = [problem for scan in scans for problem in scan.unread][:1]
        content.erasures = self._erasures("hidden", self.hidden) + self._erasures("struck", self.struck)
        return content

    def _erasures(self, cause: Literal["hidden", "struck"], pieces: list[Piece]) -> list[Erasure]:
        [page] = in_logical_order(Content([page_of(pieces, [], self.size)[0]])).pages
        return [Erasure(cause, 1, " ".join(word.text for word in cell)) for row in page for cell in row]
