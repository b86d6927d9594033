"""What an engine is, and what it works on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from fieldwright.documents import Document
from fieldwright.engines.candidate import Slot, Table, Vote
from fieldwright.engines.draft import Draft
from fieldwright.errors import Problem
from fieldwright.models.usage import Usage
from fieldwright.schemas import Field, Schema
from fieldwright.values import Conventions

if TYPE_CHECKING:
    from fieldwright.engines.layout import Layout


class Engine(Protocol):
    """Made once for a schema, and shared between threads."""

    def propose(self, proposals: Proposals) -> None:
        """Add candidates, features, tables or votes to those of the engines before. The pipeline alone chooses."""


@dataclass(eq=False)
class Proposals:
    """Everything proposed so far for one document."""

    document: Document
    schema: Schema
    conventions: Conventions
    decide: Callable[[Proposals], Draft]
    """The record that these proposals would give, for an engine that attends only to what is in doubt."""
    learned: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)
    """By a list's path, what the table engine observed in the user's labelled rows."""
    slots: list[Slot] = field(default_factory=list)
    tables: dict[Field, list[Table]] = field(default_factory=dict)
    """For each outermost list of objects, its readings, the best first."""
    votes: dict[Field, dict[str, Vote]] = field(default_factory=lambda: defaultdict(dict))
    """For each single value and outermost list, by engine. A later vote weighs on what the earlier ones left."""
    layout: Layout | None = None
    """Describes any span as the ranker needs it."""
    balanced: set[str] = field(default_factory=set)
    """The paths of amounts and lists whose sums an engine has proved with amounts that may have no field."""
    used_reader: bool = False
    is_credit: bool = False
    """Whether the document is a credit note, whose amounts are made negative."""
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    partial: bool = False
    usage: Usage = field(default_factory=Usage)
