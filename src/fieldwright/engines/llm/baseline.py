"""What the offline engines believe before a model is asked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from fieldwright.engines.candidate import Candidate, Keys, Row, nest, overlap, rows_of
from fieldwright.engines.draft import assemble, outer_keys
from fieldwright.engines.engine import Proposals
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.functions import KEY, VALUE
from fieldwright.engines.llm.spelling import comparable
from fieldwright.schemas import Field
from fieldwright.schemas.checks import Check
from fieldwright.schemas.field import write_path

_NEGLIGIBLE = 0.01


class Baseline:
    """An offline draft, looked up by question. It has no faith in a value that breaks the schema."""

    def __init__(self, proposals: Proposals) -> None:
        draft, schema = proposals.decide(proposals), proposals.schema
        data = assemble(schema, draft.values)
        invalid = {problem.path for problem in schema.validate(data)}
        values = {
            keys: replace(chosen, probability=0.0) if write_path(keys) in invalid else chosen
            for keys, chosen in draft.values.items()
        }
        self.draft = replace(draft, values=values)
        self.schema, self.conventions = schema, proposals.conventions
        self.singles = [leaf for leaf in schema.leaves if None not in leaf.keys]
        self._slots = {slot.field.path: slot for slot in proposals.slots}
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
        return [row[VALUE,] for row in self.rows(question)] if question.entry else self._cells[question.data_keys]

    def rows(self, question: Field) -> list[Row]:
        """Of a list, or of a map as the model is asked for it. Offline, a tuple's items stand in no set position."""
        if not question.entry:
            return [] if question.positions else rows_of(question.data_keys, self.draft.values)
        return [
            {(KEY,): Candidate(keys[-1], (), cell.engine, probability=cell.probability), (VALUE,): cell}
            for keys, cell in self.draft.values.items()
            if self.schema.field_at(keys) is question.entry
        ]

    def missed(self, question: Field) -> float:
        """The probability that the document holds a value that was not taken."""
        return self.draft.missed.get(question.data_keys, 0.0 if self.chosen(question) else 0.5)

    def is_open(self, question: Field, escalate_below: float | None) -> bool:
        """Whether the model should be asked."""
        if escalate_below is None:
            return True
        chosen = self.chosen(question)
        certainty = min([1 - self.missed(question), *(each.probability for each in chosen)])
        return (
            bool(question.positions) or certainty < escalate_below or (bool(chosen) and question.path in self._failing)
        )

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
        """The model's data, with the offline values where it has no answer."""
        given = {
            keys: cell for question, answer in answers.items() for keys, cell in cells_of(question, answer).items()
        }
        answered = {*map(outer_keys, given), *(each.data_keys for each, answer in answers.items() if answer.is_whole)}
        kept = {keys: value for keys, value in self.draft.values.items() if outer_keys(keys) not in answered}
        return assemble(self.schema, kept | given)

    def confirmed(self, answers: Mapping[Field, Answer]) -> set[str]:
        """The paths of the questions that a check bears out in `record(answers)`."""
        data = self.record(answers) if self.schema.checks else {}
        return {path for check in self.schema.checks if _proves(check, data) for path in _questions(check)}

    def refuted(self, answers: Mapping[Field, Answer]) -> set[str]:
        """The paths of the questions for which a sum fails that comes out with the offline value instead."""
        data, refuted = self.record(answers) if self.schema.checks else {}, set()
        for check in (check for check in self.schema.checks if any(check.failures(data))):
            involved = [question for question in answers if question.path in _questions(check)]
            for group in (*([each] for each in involved), involved):
                if _proves(check, self.record({each: answers[each] for each in answers if each not in group})):
                    refuted |= {each.path for each in group}
                    break
        return refuted

    def objections(self, answers: Mapping[Field, Answer]) -> dict[str, str]:
        """For the path of each question, the check or the validator of several values that `record(answers)` fails."""
        data, objections = self.record(answers), {}
        for problem in (each for each in self.schema.validate(data) if each.code == "invalid_value"):
            where = problem.path or ""
            for path in (question.path for question in answers):
                if not where or f"{path}.".startswith(f"{where}.") or where.startswith(f"{path}["):
                    objections[path] = problem.message
        return objections | self.failed_checks(answers)

    def failed_checks(self, answers: Mapping[Field, Answer]) -> dict[str, str]:
        data = self.record(answers) if self.schema.checks else {}
        failures = ((check, next(check.failures(data), None)) for check in self.schema.checks)
        return {path: failure.message for check, failure in failures if failure for path in _questions(check)}


def agree(one: Candidate | None, other: Candidate | None) -> bool:
    if one is None or other is None:
        return one is other
    return comparable(one.value) == comparable(other.value)


def cells_of(question: Field, answer: Answer) -> dict[Keys, Candidate]:
    """The values of a vetted answer under their full keys."""
    if question.entry:
        return entries_of(question, answer.rows)
    return {question.data_keys: answer.options[0]} if answer.options else nest(question.data_keys, answer.rows)


def entries_of(question: Field, rows: Iterable[Row]) -> dict[Keys, Candidate]:
    """A map's rows of keys and values, under their full keys."""
    assert question.entry
    whole = (row for row in rows if (KEY,) in row and (VALUE,) in row)
    entries = {(*question.entry.data_keys[:-1], str(row[KEY,].value)): row[VALUE,] for row in whole}
    return {keys: cell for keys, cell in entries.items() if keys[-1] not in question.json.get("properties", ())}


def _proves(check: Check, data: Mapping[str, Any]) -> bool:
    """An inequality holds for too many wrong values to bear one out, and a sum with nothing in it proves nothing."""
    is_stated = all(_at(data, path) not in (None, []) for path in _questions(check))
    return "==" in check.text and is_stated and not any(check.failures(data))


def _at(data: Any, path: str) -> Any:
    return reduce(lambda holder, key: holder.get(key) if isinstance(holder, dict) else None, path.split("."), data)


def _questions(check: Check) -> set[str]:
    return {path.partition("[]")[0] for path in check.paths}
