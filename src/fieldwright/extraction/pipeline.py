"""One extraction from top to bottom: propose, rank, decode, sign, calibrate."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.documents import Document
from fieldwright.engines.builtin import BuiltinEngine
from fieldwright.engines.bullets import BulletEngine
from fieldwright.engines.draft import Draft
from fieldwright.engines.einvoice import EinvoiceEngine
from fieldwright.engines.engine import Engine, Proposals
from fieldwright.engines.fitting import Fitting
from fieldwright.engines.layout import LayoutEngine
from fieldwright.engines.tables import TableEngine
from fieldwright.extraction.confidence import Calibration, calibrate, is_calibrated
from fieldwright.extraction.credit import negate
from fieldwright.extraction.decoding import decode
from fieldwright.extraction.familiarity import circumstances
from fieldwright.extraction.finish import finish
from fieldwright.extraction.profile import UNADAPTED, Adaptation, Profile
from fieldwright.extraction.ranker import Ranker
from fieldwright.extraction.ranking import rank
from fieldwright.extraction.result import Result
from fieldwright.extraction.weights import Weights, builtin_name, shipped_weights
from fieldwright.schemas import Schema
from fieldwright.values import settle

if TYPE_CHECKING:
    from fieldwright.engines.llm.guidance import Guidance
    from fieldwright.models.llm import LLM


class Pipeline:
    """The engines and weights for one schema. `reader` is True for the downloaded one, a folder, or False."""

    def __init__(
        self,
        schema: Schema,
        weights: Weights,
        *,
        locale: str | None = None,
        reader: bool | str | Path = False,
        llm: LLM | None = None,
        escalate_below: float | None = None,
        guidance: Guidance | None = None,
    ) -> None:
        self.schema, self.weights, self._locale = schema, weights, locale
        self.adaptation = UNADAPTED
        self._model = llm.name if llm else None
        self.engines: list[Engine] = [LayoutEngine(schema), TableEngine(schema)]
        if not builtin_name(schema):
            from fieldwright.engines.forms import FormsEngine

            self.engines.append(BuiltinEngine(schema, lambda name: shipped_weights(name).ranker.rank))
            self.engines.append(FormsEngine(schema))
        if reader:
            from fieldwright.engines.reader import ReaderEngine

            self.engines.append(ReaderEngine(None if reader is True else Path(reader)))
        if not builtin_name(schema):
            self.engines.append(BulletEngine(schema))
        if llm:
            from fieldwright.engines.llm.engine import LlmEngine

            self.engines.append(LlmEngine(llm, escalate_below, guidance))
        self.engines.append(EinvoiceEngine())

    def using(self, **weights: Any) -> Pipeline:
        """The same engines with another ranker or calibration."""
        other = copy(self)
        other.weights = replace(self.weights, **weights)
        return other

    def adapted(self, profile: Profile, document: Document) -> Pipeline:
        """With what the profile has learned about documents like this one."""
        adaptations = profile.adaptations(document)
        # A model's calibration goes by its name, and holds whatever the layout.
        fits = {key: fit for key, fit in profile.calibration.items() if adaptations or key == self._model}
        calibration = Calibration({**self.weights.calibration.fits, **fits})
        ranker, adaptation = _adapted(self.weights.ranker, adaptations)
        other = self.using(ranker=ranker, calibration=calibration)
        other.adaptation = adaptation
        return other

    def run(self, document: Document, *, is_credit: bool = False) -> Result:
        proposals = self.propose(document, is_credit=is_credit)
        draft = self.decide(proposals)
        calibrated = is_calibrated(self.weights.calibration, draft, proposals.used_reader, self._model)
        return finish(draft, proposals, calibrated=calibrated)

    def propose(self, document: Document, *, is_credit: bool = False) -> Proposals:
        conventions = settle(document.text, self._locale)
        proposals = Proposals(document, self.schema, conventions, self.decide, self.adaptation.tables)
        proposals.is_credit, fitting = is_credit, Fitting(document, conventions)
        for engine in self.engines:
            engine.propose(proposals)
            fitting.sift(proposals)
        return proposals

    def decide(self, proposals: Proposals) -> Draft:
        draft = choose(proposals, self.weights.ranker, self.adaptation)
        calibrate(self.weights.calibration, draft, self.schema, proposals.used_reader, self._model)
        return draft


def choose(proposals: Proposals, ranker: Ranker, adaptation: Adaptation = UNADAPTED) -> Draft:
    """The likeliest record, with all that its confidence is worked out from."""
    rankings = rank(proposals, ranker, adaptation)
    draft = decode(rankings, proposals.document, proposals.schema)
    draft.circumstances = circumstances(proposals.document, rankings, ranker)
    if proposals.is_credit:
        negate(draft, proposals.schema)
    return draft


@lru_cache(maxsize=8)
def _adapted(ranker: Ranker, adaptations: tuple[Adaptation, ...]) -> tuple[Ranker, Adaptation]:
    adaptation = sum(adaptations, UNADAPTED)
    return ranker.plus(adaptation.weights) if adaptation.weights else ranker, adaptation
