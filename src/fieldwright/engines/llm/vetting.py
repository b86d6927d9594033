"""Keep one of the values that several passages gave, weigh its places, and withhold what is invalid."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from fieldwright.documents import Document
from fieldwright.engines.candidate import INDIRECT, Candidate
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline, cells_of
from fieldwright.engines.llm.functions import is_judgement
from fieldwright.engines.llm.grounding import rejection
from fieldwright.engines.llm.spelling import comparable, letters
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path
from fieldwright.schemas.kinds import name_words

_CAPTION_LENGTH = 40
_CAPTION_WEIGHT = 0.5
_STEM_LENGTH = 4
_MOST_PLACES = 4
_UNCLAIMED = 0.05
"""The weight of a place that neither the offline engines nor a caption speak for."""


def vet(answers: Mapping[Field, Answer], baseline: Baseline, document: Document) -> dict[Field, Answer]:
    """The answers with the likeliest places of one value each, and only valid values."""
    vetted = {
        question: replace(answer, options=_places(question, answer, baseline, document), rejected=list(answer.rejected))
        for question, answer in answers.items()
    }
    _withhold_invalid(vetted, baseline)
    return vetted


def _places(question: Field, answer: Answer, baseline: Baseline, document: Document) -> list[Candidate]:
    """The places of the best value among the passages' answers, the likeliest first."""
    for each in answer.options:
        each.features["captioned"] = captioned = _caption_match(question, each, document)
        each.probability = _UNCLAIMED + baseline.support_at(question, each) + _CAPTION_WEIGHT * captioned
        # A passage that states a value knows better than one from which a value merely follows.
        each.probability *= _UNCLAIMED if INDIRECT in each.features else 1
    places = sorted(answer.options, key=lambda place: -place.probability)
    values = Counter(comparable(option.value) for option in answer.options)
    if len(values) > 1:
        best = values.most_common(1)[0][0] if is_judgement(question) else comparable(places[0].value)
        places = [place for place in places if comparable(place.value) == best]
        for place in places:
            place.features["loose"] = 1.0
    return places[:_MOST_PLACES]


def _caption_match(question: Field, candidate: Candidate, document: Document) -> float:
    """How much of the field's name stands just before the value."""
    stems = [letters(word)[:_STEM_LENGTH] for word in name_words(question.name)]
    if not (stems and candidate.spans):
        return 0.0
    start = candidate.spans[0].start
    caption = document.text[max(start - _CAPTION_LENGTH, 0) : start].rstrip().rpartition("\n")[2]
    written = {letters(word)[:_STEM_LENGTH] for word in caption.split()}
    return (sum(stem in written for stem in stems) / len(stems)) ** 2


def _withhold_invalid(answers: Mapping[Field, Answer], baseline: Baseline) -> None:
    problems = baseline.schema.validate(baseline.record(answers))
    reasons = {problem.path: problem.message for problem in problems if problem.code == "invalid_value"}
    for question, answer in answers.items() if reasons else ():
        invalid = set()
        for keys, cell in cells_of(question, answer).items():
            if reason := reasons.get(write_path(keys)):
                invalid.add(cell)
                reason = f"which breaks the schema: {reason.rstrip('.')}"
                answer.rejected.append(rejection(keys, "invalid_value", cell.value, reason))
        answer.options = answer.options if invalid.isdisjoint(answer.options) else []
        rows = ({keys: cell for keys, cell in row.items() if cell not in invalid} for row in answer.rows)
        answer.rows = list(filter(None, rows))
