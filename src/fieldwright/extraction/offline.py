"""The engines that need no LLM, run in order."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from fieldwright.documents import Document
from fieldwright.engines import tables
from fieldwright.engines.candidate import Contest
from fieldwright.engines.layout import Captions, Layout, contested
from fieldwright.errors import ModelError, Problem
from fieldwright.extraction.confidence import calibrate
from fieldwright.extraction.counterparts import counterpart
from fieldwright.extraction.draft import Draft
from fieldwright.extraction.profile import shipped_profile
from fieldwright.extraction.ranker import Ranker
from fieldwright.extraction.resolve import resolve
from fieldwright.schemas import Field, Schema
from fieldwright.values import Conventions, settle


@dataclass(slots=True)
class Survey:
    """Everything proposed for one document."""

    document: Document
    conventions: Conventions
    contests: list[Contest]
    tables: dict[Field, list[tables.Table]]
    read: bool = False
    """Whether the reader took part."""
    warnings: list[Problem] = field(default_factory=list)


class Offline:
    """Proposes and chooses values for one schema. `reader` is True for the downloaded one, a folder, or False."""

    def __init__(self, schema: Schema, locale: str | None, reader: bool | str | Path) -> None:
        self.schema, self._locale, self._reader = schema, locale, reader
        self._captions = Captions(contested(schema))
        lists = [each for each in schema.root.walk() if each.item and each.keys[-1] and not _is_plain(each.item)]
        self._tables = [each for each in lists if each.item and each.item.children and None not in each.keys]
        self.gaps = [
            Problem(each.path, "needs_model", f"{each.path} nests lists too deeply to be filled offline. Use --model.")
            for each in lists
            if each not in self._tables
        ]
        """The lists that no offline engine fills."""
        self._counterpart = counterpart(schema)

    def survey(self, document: Document, ranker: Ranker | None) -> Survey:
        """Gather candidates. The ranker, which only the reader needs, tells it which fields are still open."""
        conventions = settle(document.text, self._locale)
        layout = Layout(document, self.schema, self._captions, conventions)
        found = {each: tables.propose(document, each, conventions, self.schema.checks) for each in self._tables}
        survey = Survey(document, conventions, layout.contests(), found)
        if self._counterpart:
            self._counterpart.vote(
                _builtin_draft(self._counterpart.schema, document, self._locale), layout, survey.contests
            )
        if self._reader and ranker:
            ranker.rank(survey.contests)
            self._read(survey, layout)
        return survey

    def choose(self, survey: Survey, ranker: Ranker) -> Draft:
        """Rank the candidates and choose among them jointly."""
        ranker.rank(survey.contests)
        draft = resolve(survey.document, self.schema, self._captions, survey.contests, survey.tables)
        draft.warnings += survey.warnings
        return draft

    def _read(self, survey: Survey, layout: Layout) -> None:
        from fieldwright.engines.reader import consult
        from fieldwright.models.reader import load

        try:
            reader = load(None if isinstance(self._reader, bool) else Path(self._reader))
        except ModelError as error:
            message = f"Only the layout engine ran, so values in running text may be missed. {error}"
            survey.warnings.append(Problem(None, "reader_unavailable", message))
        else:
            consult(reader, layout, survey.contests)
            survey.read = True


def _builtin_draft(schema: Schema, document: Document, locale: str | None) -> Draft:
    offline, profile = _builtin_engines(schema, locale), shipped_profile(schema.name)
    draft = offline.choose(offline.survey(document, None), profile.ranker)
    calibrate(profile.calibration.offline(False), draft, schema)
    return draft


@lru_cache(maxsize=16)
def _builtin_engines(schema: Schema, locale: str | None) -> Offline:
    return Offline(schema, locale, False)


def _is_plain(item: Field) -> bool:
    """Whether a list of these is one of single values, or inside a row one of strings."""
    in_row = None in item.keys[:-1]
    return item.type == "string" and not item.choices if in_row else item.type not in ("object", "array")
