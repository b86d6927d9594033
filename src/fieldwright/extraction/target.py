"""One schema, ready to be extracted from one document at a time."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fieldwright.documents import Document
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.extraction.credit import is_signed
from fieldwright.extraction.likeness import most_alike, wording_of
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.result import Result
from fieldwright.extraction.weights import builtin_name, weights_for
from fieldwright.parts.offers import Offer
from fieldwright.schemas import Schema

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM


class Target(Offer):
    def __init__(
        self,
        schema: Schema,
        profile: Profile | None,
        *,
        locale: str | None,
        reader: bool | str | Path,
        llm: LLM | None,
        escalate_below: float | None,
        guidance: Guidance,
    ) -> None:
        super().__init__(schema, builtin_name(schema))
        self.profile, weights = profile, weights_for(schema)
        # A model that is asked about every field leaves nothing for the reader to do.
        reader = (profile or weights).uses_reader and (llm is None or escalate_below is not None) and reader
        self.needs_reader = bool(reader)
        self._pipeline = Pipeline(
            schema, weights, locale=locale, reader=reader, llm=llm, escalate_below=escalate_below, guidance=guidance
        )

    @property
    def settings(self) -> list[object]:
        """What bears on its results."""
        return [self.schema.json, self._pipeline.weights.digest, self.profile and self.profile.digest]

    def knows(self, document: Document) -> bool:
        """Whether the profile was learned from documents worded like this one."""
        layouts = [each.wording for each in self.profile.layouts] if self.profile else []
        return most_alike(wording_of(document), layouts) is not None

    def run(self, document: Document, *, is_credit: bool = False) -> Result:
        pipeline = self._pipeline.adapted(self.profile, document) if self.profile else self._pipeline
        return pipeline.run(document, is_credit=is_credit and is_signed(self))
