"""What the offline engines believe, as the second witness to a model's answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from fieldwright.engines.candidate import Candidate, Contest, Keys, overlap
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.grounding import keys_of
from fieldwright.engines.llm.rows import Row
from fieldwright.engines.llm.spelling import comparable
from fieldwright.extraction.assemble import assemble
from fieldwright.extraction.draft import Draft
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.checks import Check
from fieldwright.schemas.field import write_path

_NEGLIGIBLE = 0.01


class Witness:
    """An offline draft, looked up by question. It has no faith in a value that breaks the schema."""

    def __init__(self, draft: Draft, contests: Iterable[Contest], schema: Schema) -> None:
        data = assemble(schema, draft.values)
        invalid = {problem.path for problem in schema.validate(data)}
        values = {
            keys: replace(chosen, probability=0.0) if write_path(keys) in invalid else chosen
            for keys, chosen in draft.values.items()
        }
        self.draft = replace(draft, values=values)
        self.schema = schema
        self._contests = {contest.field.path: contest for contest in contests}
        self._likely = {
            path: [each for each in contest.candidates if each.probability >= _NEGLIGIBLE]
            for path, contest in self._contests.items()
        }
        self._rows: dict[Keys, dict[int, Row]] = defaultdict(lambda: defaultdict(dict))
        for keys, chosen in values.items():
            question = question_keys(keys)
            if question != keys:
                self._rows[question][int(keys[len(question)])][keys[len(question) + 1 :]] = chosen
        self._failing = {path for check in schema.checks if any(check.failures(data)) for path in _questions(check)}

    def value(self, question: Field) -> Candidate | None:
        return self.draft.values.get(keys_of(question))

    def rows(self, question: Field) -> list[Row]:
        return [row for _, row in sorted(self._rows[keys_of(question)].items())]

    def chosen(self, question: Field) -> list[Candidate]:
        """The question's single value, or every cell of its list."""
        value = self.value(question)
        return [value] if value else [cell for row in self.rows(question) for cell in row.values()]

    def missed(self, question: Field) -> float:
        """The probability that the document holds a value that was not taken."""
        return self.draft.missed.get(keys_of(question), 0.0 if self.chosen(question) else 0.5)

    def is_open(self, question: Field, escalate_below: float | None) -> bool:
        """Whether the model should be asked."""
        if escalate_below is None:
            return True
        chosen = self.chosen(question)
        certainty = min([1 - self.missed(question), *(each.probability for each in chosen)])
        return certainty < escalate_below or (bool(chosen) and question.path in self._failing)

    def support(self, question: Field, answer: Candidate | None) -> float:
        """The probability that the offline engines give to this value, or to null."""
        value, contest = self.value(question), self._contests.get(question.path)
        if agree(value, answer):
            return value.probability if value else 1 - self.missed(question)
        left = 1 - value.probability if value else self.missed(question)
        if contest is None:
            return 0.0
        # A contest's probabilities are not calibrated, so they only share out what the choice leaves.
        others = [(each, each.probability) for each in contest.candidates if not agree(each, value)]
        shares = [*others, *([(None, contest.null_probability)] if value else [])]
        total = sum(share for _, share in shares)
        return left * sum(share for each, share in shares if agree(each, answer)) / total if total else 0.0

    def support_at(self, question: Field, answer: Candidate) -> float:
        """The probability that the offline engines give to the text that the answer cites."""
        rivals = [*self.chosen(question), *self._likely.get(question.path, ())]
        return max((each.probability for each in rivals if overlap(each.spans, answer.spans)), default=0.0)

    def record(self, answers: Mapping[Field, Answer]) -> dict[str, Any]:
        """The model's data, with the offline values where it gave none."""
        given = {keys: cell for question, answer in answers.items() for keys, cell in cells_of(question, answer)}
        answered = set(map(question_keys, given))
        kept = {keys: value for keys, value in self.draft.values.items() if question_keys(keys) not in answered}
        return assemble(self.schema, kept | given)

    def confirmed(self, answers: Mapping[Field, Answer]) -> set[str]:
        """The paths of the questions that a check bears out in `record(answers)`."""
        data = self.record(answers)
        stated = {self.schema.field_at(question_keys(keys)).path for keys in self.draft.values}
        stated |= {question.path for question, answer in answers.items() if answer.options or answer.rows}
        # An inequality holds for too many wrong values to bear one out.
        equations = (check for check in self.schema.checks if "==" in check.text and _questions(check) <= stated)
        return {path for check in equations if not any(check.failures(data)) for path in _questions(check)}

    def objections(self, answers: Mapping[Field, Answer]) -> dict[str, str]:
        """For the path of each question in a check that fails in `record(answers)`, the failure."""
        data = self.record(answers)
        failures = ((check, next(check.failures(data), None)) for check in self.schema.checks)
        return {path: failure.message for check, failure in failures if failure for path in _questions(check)}


def agree(one: Candidate | None, other: Candidate | None) -> bool:
    if one is None or other is None:
        return one is other
    return comparable(one.value) == comparable(other.value)


def question_keys(keys: Keys) -> Keys:
    """The keys of the single value or outermost list that holds this value."""
    return keys[: next((at for at, key in enumerate(keys) if isinstance(key, int)), len(keys))]


def cells_of(question: Field, answer: Answer) -> Iterator[tuple[Keys, Candidate]]:
    """The values of a vetted answer under their full keys."""
    keys = keys_of(question)
    yield from ((keys, option) for option in answer.options)
    yield from (((*keys, index, *at), cell) for index, row in enumerate(answer.rows) for at, cell in row.items())


def _questions(check: Check) -> set[str]:
    return {path.partition("[]")[0] for path in check.paths}
