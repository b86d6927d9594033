"""One document of a file."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fieldwright.documents.document import Origin
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import OTHER, Typing, type_of
from fieldwright.parts.offers import Fit, Offer, Wording

SURE = 0.9


@dataclass(eq=False)
class Part:
    origin: Origin
    pages: list[int]
    cues: list[Cues]
    """Of the pages that are not blank."""
    certainty: float = 1.0
    """That a document begins here."""
    offer: Offer | None = None
    """None if it fits no schema."""
    xml: str | None = None
    context: list[int] = field(default_factory=list)
    """The pages of the message that it came with."""
    _fits: dict[Offer, Fit] = field(default_factory=dict)

    @cached_property
    def typing(self) -> Typing:
        return type_of(self.cues)

    @cached_property
    def amounts(self) -> set[str]:
        return {amount for page in self.cues for amount in page.amounts}

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.cues)

    @property
    def is_bill(self) -> bool:
        """Whether it surely is one."""
        return bool(self.xml) or (self.typing.bill >= SURE and bool(self.amounts))

    @property
    def is_trifle(self) -> bool:
        """Whether it has next to no figures and no title, as a logo or a cover sheet."""
        figures = sum(len(page.figures) for page in self.cues)
        return not (self.amounts or self.typing.is_titled or self.cues[0].number) and figures < 4

    @property
    def is_credit(self) -> bool:
        """Whether the page says that it is a credit note. An e-invoice has its own signs."""
        is_titled = any(title.type == "credit_note" for title in self.cues[0].titles)
        return not self.xml and is_titled and self.typing.probabilities["credit_note"] > 0.5

    def is_surely(self, name: str | None) -> bool:
        """Whether it is of this type, or of any that is known."""
        typing = self.typing
        return (name or typing.name) != OTHER and typing.of(name or typing.name) >= SURE

    def share(self, offers: Sequence[Offer]) -> float:
        """The probability that its offer is the right one among these."""
        odds = {offer: math.exp(min(self.fit(offer).odds, 50)) for offer in offers}
        return odds[self.offer] / (1 + sum(odds.values())) if self.offer else 0.0

    def fit(self, offer: Offer) -> Fit:
        if offer not in self._fits:
            self._fits[offer] = offer.fit(self._wording, self.typing)
        return self._fits[offer]

    def absorb(self, other: Part) -> None:
        self.pages += other.pages
        self.cues += other.cues
        self.xml = self.xml or other.xml
