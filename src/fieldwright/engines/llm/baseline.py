"""What the offline engines believe before a model is asked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from fieldwright.engines.candidate import Candidate, Keys, Slot, nest, overlap
from fieldwright.engines.draft import Draft, assemble, outer_keys
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.spelling import comparable
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.checks import Check
from fieldwright.schemas.field import write_path

_NEGLIGIBLE = 0.01


class Baseline:
    """An offline draft, looked up by question. It has no faith in a value that breaks the schema."""

    def __init__(self, draft: Draft, slots: Iterable[Slot], schema: Schema) -> None:
        data = assemble(schema, draft.values)
        invalid = {problem.path for problem in schema.validate(data)}
        values = {
            keys: replace(chosen, probability=0.0) if write_path(keys) in invalid else chosen
            for keys, chosen in draft.values.items()
        }
        self.draft = replace(draft, values=values)
        self.schema = schema
        self._slots = {slot.field.path: slot for slot in slots}
        self._likely = {
            path: [each for each in slot.candidates if each.probability >= _NEGLIGIBLE]
            for path, slot in self._slots.items()
        }
        self._cells: dict[Keys, list[Candidate]] = defaultdict(list)
        for keys, chosen in values.items():
            self._cells[outer_keys(keys)].append(chosen)
        self._failing = {path for check in schema.checks if any(check.failures(data)) for path in _questions(check)}

    def value(self, question: Field) -> Candidate | None:
        return self.draft.values.get(question.data_keys)

    def chosen(self, question: Field) -> list[Candidate]:
        """The question's single value, or every cell of its list."""
        return self._cells[question.data_keys]

    def missed(self, question: Field) -> float:
        """The probability that the document holds a value that was not taken."""
        return self.draft.missed.get(question.data_keys, 0.0 if self.chosen(question) else 0.5)

    def is_open(self, question: Field, escalate_below: float | None) -> bool:
        """Whether the model should be asked."""
        if escalate_below is None:
            return True
        chosen = self.chosen(question)
        certainty = min([1 - self.missed(question), *(each.probability for each in chosen)])
        return certainty < escalate_below or (bool(chosen) and question.path in self._failing)

    def support(self, question: Field, answer: Candidate | None) -> float:
        """The probability that the offline engines give to this value, or to null."""
        value, slot = self.value(question), self._slots.get(question.path)
        if agree(value, answer):
            return value.probability if value else 1 - self.missed(question)
        left = 1 - value.probability if value else self.missed(question)
        if slot is None:
            return 0.0
        # A slot's probabilities are not calibrated, so they only share out what the choice leaves.
        others = [(each, each.probability) for each in slot.candidates if not agree(each, value)]
        shares = [*others, *([(None, slot.null_probability)] if value else [])]
        total = sum(share for _, share in shares)
        return left * sum(share for each, share in shares if agree(each, answer)) / total if total else 0.0

    def support_at(self, question: Field, answer: Candidate) -> float:
        """The probability that the offline engines give to the text that the answer cites."""
        rivals = [*self.chosen(question), *self._likely.get(question.path, ())]
        return max((each.probability for each in rivals if overlap(each.spans, answer.spans)), default=0.0)

    def record(self, answers: Mapping[Field, Answer]) -> dict[str, Any]:
        """The model's data, with the offline values where it gave none."""
        given = {
            keys: cell for question, answer in answers.items() for keys, cell in cells_of(question, answer).items()
        }
        answered = set(map(outer_keys, given))
        kept = {keys: value for keys, value in self.draft.values.items() if outer_keys(keys) not in answered}
        return assemble(self.schema, kept | given)

    def confirmed(self, answers: Mapping[Field, Answer]) -> set[str]:
        """The paths of the questions that a check bears out in `record(answers)`."""
        data = self.record(answers)
        stated = {self.schema.field_at(outer_keys(keys)).path for keys in self.draft.values}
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


def cells_of(question: Field, answer: Answer) -> dict[Keys, Candidate]:
    """The values of a vetted answer under their full keys."""
    return {question.data_keys: answer.options[0]} if answer.options else nest(question.data_keys, answer.rows)


def _questions(check: Check) -> set[str]:
    return {path.partition("[]")[0] for path in check.paths}
