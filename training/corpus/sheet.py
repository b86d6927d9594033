"""What a document prints, and where each of its kind's fields went."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import Any

from training.corpus.kinds import Block, Field, Kind
from training.corpus.values import Value, Writer

Row = dict[Field, Value | None]


@dataclass(eq=False)
class Text:
    """Printed text. Its HTML is a link, because a browser records in a PDF where each link came to lie."""

    text: str
    address: str
    boxes: list[list[float]] = field(default_factory=list)

    def link(self, inner: str) -> str:
        return f'<a href="{self.address}">{inner}</a>'

    def __str__(self) -> str:
        return self.link(escape(self.text).replace("\n", "<br>")) if self.text else ""


@dataclass
class Answer:
    value: Value | None
    binding: dict[str, Any]


@dataclass
class Group:
    shared: Row
    rows: list[Row]


@dataclass
class Listing:
    """The records of a table. Its bindings have each field that the page states."""

    groups: list[Group]
    tables: list[int] = field(default_factory=list)
    bindings: dict[Field, dict[str, Any]] = field(default_factory=dict)
    totals: dict[Field, Answer] = field(default_factory=dict)
    cells: dict[str, dict[Field, Answer]] = field(default_factory=dict)
    """The cells of each row that has a name of its own."""
    scale: int = 1


@dataclass
class Sheet:
    name: str
    kind: Kind
    writer: Writer
    format: str
    width: float = 0
    """How many characters fit across the page."""
    html: str = ""
    page_rule: str = ""
    title: Text | None = None
    issuer: Text | None = None
    texts: dict[str, Text] = field(default_factory=dict)
    pages: list[tuple[float, float]] = field(default_factory=list)
    pairs: list[dict[str, Any]] = field(default_factory=list)
    choices: list[dict[str, Any]] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)
    flow: list[tuple[str, Any]] = field(default_factory=list)
    """Headings, paragraphs, pairs, choices and tables in reading order, for the formats that are not made from HTML."""
    crowd: set[str] = field(default_factory=set)
    """The words of the parts that were borrowed from other kinds."""
    answers: dict[tuple[Block, Field], Answer] = field(default_factory=dict)
    listings: dict[Block, Listing] = field(default_factory=dict)

    def text(self, text: str) -> Text:
        address = f"box:{self.name}/{len(self.texts)}"
        return self.texts.setdefault(address, Text(text, address))

    def heading(self, text: str) -> Text:
        self.flow.append(("heading", heading := self.text(text)))
        return heading

    def paragraph(self, text: str, style: str = "") -> str:
        self.flow.append(("paragraph", paragraph := self.text(text)))
        return f'<p class="{style}">{paragraph}</p>'

    def add(self, collection: str, **entry: Any) -> int:
        entries = getattr(self, collection)
        entries.append(entry)
        self.flow.append((collection, entry))
        return len(entries) - 1
