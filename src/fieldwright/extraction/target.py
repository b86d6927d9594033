"""One schema, ready to be extracted from one document at a time."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fieldwright.documents import Document
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.result import Result
from fieldwright.extraction.weights import weights_for
from fieldwright.schemas import Schema

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM


class Target:
    def __init__(
        self,
        schema: Schema,
        profile: Profile | None,
        *,
        locale: str | None,
        reader: bool | str | Path,
        llm: LLM | None,
        escalate_below: float | None,
    ) -> None:
        self.schema, self.profile, weights = schema, profile, weights_for(schema)
        # A model that is asked about every field leaves nothing for the reader to do.
        reader = (profile or weights).uses_reader and (llm is None or escalate_below is not None) and reader
        self.needs_reader = bool(reader)
        self._pipeline = Pipeline(schema, weights, locale=locale, reader=reader, llm=llm, escalate_below=escalate_below)

    @property
    def settings(self) -> list[object]:
        """What bears on its results."""
        return [self.schema.json, self._pipeline.weights.digest, self.profile and self.profile.digest]

    def run(self, document: Document) -> Result:
        pipeline = self._pipeline.adapted(self.profile, document) if self.profile else self._pipeline
        return pipeline.run(document)
