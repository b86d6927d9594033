"""One extraction from top to bottom: propose, rank, decode, calibrate."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.documents import Document
from fieldwright.engines.builtin import BuiltinEngine, closest_builtin
from fieldwright.engines.draft import Draft
from fieldwright.engines.einvoice import EinvoiceEngine
from fieldwright.engines.engine import Engine, Proposals
from fieldwright.engines.layout import LayoutEngine
from fieldwright.engines.lists import TableEngine
from fieldwright.extraction.confidence import calibrate, is_calibrated
from fieldwright.extraction.decoding import decode
from fieldwright.extraction.finish import finish
from fieldwright.extraction.profile import Profile, builtin_name, shipped_profile
from fieldwright.extraction.ranking import rank
from fieldwright.extraction.result import Result
from fieldwright.schemas import Schema
from fieldwright.values import settle

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM


class Pipeline:
    """The engines and weights for one schema. `reader` is True for the downloaded one, a folder, or False."""

    def __init__(
        self,
        schema: Schema,
        profile: Profile,
        *,
        locale: str | None = None,
        reader: bool | str | Path = False,
        llm: LLM | None = None,
        escalate_below: float | None = None,
    ) -> None:
        self.schema, self.profile, self._locale = schema, profile, locale
        self._model = llm.name if llm else None
        self.engines: list[Engine] = [LayoutEngine(schema), TableEngine(schema, has_model=llm is not None)]
        if not builtin_name(schema) and (builtin := closest_builtin(schema)):
            self.engines.append(BuiltinEngine(builtin, shipped_profile(builtin.schema.name).ranker.rank))
        if reader:
            from fieldwright.engines.reader import ReaderEngine

            self.engines.append(ReaderEngine(None if reader is True else Path(reader)))
        if llm:
            from fieldwright.engines.llm.engine import LlmEngine

            self.engines.append(LlmEngine(llm, escalate_below))
        self.engines.append(EinvoiceEngine())

    def using(self, **weights: Any) -> Pipeline:
        """The same engines with another ranker or calibration."""
        other = copy(self)
        other.profile = replace(self.profile, **weights)
        return other

    def run(self, document: Document) -> Result:
        proposals = self.propose(document)
        draft = self.decide(proposals)
        calibrated = is_calibrated(self.profile.calibration, draft, proposals.used_reader, self._model)
        return finish(draft, proposals, calibrated=calibrated)

    def propose(self, document: Document) -> Proposals:
        proposals = Proposals(document, self.schema, settle(document.text, self._locale), self.decide)
        for engine in self.engines:
            engine.propose(proposals)
        return proposals

    def decide(self, proposals: Proposals) -> Draft:
        rankings = rank(proposals, self.profile.ranker)
        draft = decode(rankings, proposals.document, self.schema)
        calibrate(self.profile.calibration, draft, self.schema, proposals.used_reader, self._model)
        return draft
