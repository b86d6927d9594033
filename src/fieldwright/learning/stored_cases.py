"""The cases inside a profile: each document's words with their places, and its labels."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

from fieldwright.documents.content import Content
from fieldwright.documents.document import Shape, Style
from fieldwright.documents.page import Token
from fieldwright.errors import ProfileError
from fieldwright.evaluation.cases import Case
from fieldwright.learning.examples import Example
from fieldwright.limits import Limits
from fieldwright.schemas import Schema


def pack(examples: Sequence[Example], schema: Schema) -> str:
    cases = [
        {"id": each.case.id, "group": each.case.group, "expected": each.case.expected, "source": _source(each)}
        for each in examples
    ]
    stored = json.dumps({"schema": {"title": schema.name, **schema.json}, "cases": cases}, default=str)
    return base64.b64encode(zlib.compress(stored.encode())).decode()


def unpack(packed: str, limits: Limits) -> list[Case]:
    if not packed:
        raise ProfileError("The profile holds no cases to learn from again. Give `learn` the cases themselves.")
    try:
        stored = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), limits.max_unpacked_bytes))
        return [
            Case(each["id"], _opened(each["source"], limits), stored["schema"], each["expected"], each["group"])
            for each in stored["cases"]
        ]
    except (ValueError, LookupError, TypeError, zlib.error):
        raise ProfileError("The profile's cases are damaged or too large. Give `learn` the cases themselves.") from None


def _source(example: Example) -> Any:
    document = example.proposals.document
    if isinstance(example.case.source, str):
        return document.source_text
    content = Content.of(document)
    pages = [[[[*map(_word, cell)] for cell in row] for row in page] for page in content.pages]
    return {"pages": pages, "shapes": [[*shape[:2], *_rounded(shape[2:])] for shape in content.shapes]}


def _word(token: Token) -> list[Any]:
    edges = token.left, token.top, token.right, token.bottom
    return [token.text, _rounded(edges), token.box, round(token.quality, 3), token.style.size, token.style.bold]


def _rounded(edges: Sequence[Any]) -> list[float]:
    return [round(float(edge), 2) for edge in edges]


def _opened(source: Any, limits: Limits) -> Any:
    if isinstance(source, str):
        return source
    pages = [[[[_token(*word) for word in cell] for cell in row] for row in page] for page in source["pages"]]
    return Content(pages, shapes=[Shape(*shape) for shape in source["shapes"]]).document(limits)


def _token(text: str, edges: list[float], box: Any, quality: float, size: float, bold: bool) -> Token:
    left, top, right, bottom = edges
    return Token(text, left, top, right, bottom, box and tuple(box), quality, Style(size, bold))
