"""A file's pages, grouped into documents."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fieldwright.documents import Document
from fieldwright.documents.selection import lines_on
from fieldwright.schemas import Schema

_FIRST_PAGE = re.compile(r"\bpage:? +1 ?(?:of|/) ?\d", re.IGNORECASE)


class Part(NamedTuple):
    pages: tuple[int, ...]
    attachment: str | None = None
    context: tuple[int, ...] = ()
    """The pages of a message that is read with it."""


def divide(document: Document, pages: Sequence[int], schemas: Sequence[Schema], *, split: bool) -> list[Part]:
    """Each attached bill is a document, and so is what follows a first page's number."""
    origins = {page: origin for origin in document.origins for page in origin.pages}
    own = [page for page in pages if page not in origins or not origins[page].is_message]
    parts: list[Part] = []
    for page in own if split and all(schema.name in ("invoice", "receipt") for schema in schemas) else ():
        lines, origin = lines_on(document, page), origins.get(page)
        is_first = origin and origin.pages[0] == page
        if lines and (not parts or is_first or _FIRST_PAGE.search(document.text, lines[0].start, lines[-1].end)):
            parts.append(Part((page,), origin.name if origin else None))
        elif parts:
            parts[-1] = parts[-1]._replace(pages=(*parts[-1].pages, page))
    return parts if len(parts) > 1 else [Part(tuple(pages))]
