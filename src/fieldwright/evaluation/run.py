"""`evaluate`, the library's way to do what the `eval` command does."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fieldwright.evaluation.summary import Summary
    from fieldwright.models.llm import LLM


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The strict scores of a run; None where no label or value bears on one."""

    f1: float | None
    precision: float | None
    recall: float | None
    failed: int
    """The number of cases that gave no result, and so lost all their fields."""
    _summary: Summary = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Every score, as `fieldwright eval --json` prints them."""
        scores: dict[str, Any] = json.loads(json.dumps(asdict(self._summary)))
        return scores


def evaluate(
    cases: str | Path,
    *,
    schema: Any = None,
    results: str | Path | None = None,
    url: str | None = None,
    model: str | LLM | None = None,
    profile: str | Path | None = None,
    locale: str | None = None,
    reader: bool | str | Path = True,
) -> Evaluation:
    """Score extraction against a ground-truth file: in this process, on saved `results` or on the server at `url`.

    `schema` serves the cases that name none. The last four arguments are those of `Extractor`.
    """
    from fieldwright.evaluation.cases import read_cases
    from fieldwright.evaluation.outcomes import outcomes_of
    from fieldwright.evaluation.outputs import check_source, extracted, saved
    from fieldwright.evaluation.summary import summarise

    check_source(results, url, tuned=any((model, profile, locale)))
    labelled = read_cases(cases, schema)
    if results is not None:
        outputs = saved(labelled, Path(results))
    elif url is not None:
        from fieldwright.evaluation.remote import requested

        outputs = list(requested(labelled, url))
    else:
        from fieldwright.extraction.extractor import Extractor
        from fieldwright.schemas import load_schema

        if schema is not None:
            load_schema(schema)  # A wrong argument must not score as failed cases.
        build = partial(Extractor, model=model, profile=profile, locale=locale, reader=reader)
        outputs = list(extracted(labelled, build))
    summary = summarise(outcomes_of(labelled, outputs))
    return Evaluation(summary.f1, summary.precision, summary.recall, summary.failed, summary)
