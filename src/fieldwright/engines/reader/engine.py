"""Decides which fields to ask the reader about, and where."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from fieldwright.documents import Span
from fieldwright.engines.candidate import Keys, Slot
from fieldwright.engines.engine import Proposals
from fieldwright.engines.forms import is_settled
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader import choice_features, second_opinion, span_features
from fieldwright.engines.reader.answers import Answer, Answers
from fieldwright.engines.reader.questions import menu, question
from fieldwright.engines.reader.windows import Windows
from fieldwright.errors import ModelError, Problem
from fieldwright.models.reader import Reader, load

_SETTLED = 0.97
_SETTLED_NULL = 0.99
_FIRST_WINDOWS, _SECOND_WINDOWS = 1, 2
_LIST_WINDOWS = 4
_CONVINCED = 0.15
"""The chance of null below which no more windows are read for a single value."""
_FRUITFUL = 0.5
_COLUMNED = 0.25


class ReaderEngine:
    """Adds the reader's candidates and features to the slots that are still open."""

    def __init__(self, folder: Path | None) -> None:
        self.load: Callable[[], Reader] = partial(load, folder)

    def propose(self, proposals: Proposals) -> None:
        try:
            reader = self.load()
        except ModelError as error:
            message = f"Only the layout engine ran, so values in running text may be missed. {error}"
            proposals.warnings.append(Problem(None, "reader_unavailable", message))
            return
        proposals.used_reader = True
        if proposals.layout:
            proposals.decide(proposals)
            settled = {field.data_keys for field, votes in proposals.votes.items() if is_settled(votes.get("forms"))}
            _read(reader, proposals.layout, proposals.slots, settled)


def _read(reader: Reader, layout: Layout, slots: Sequence[Slot], settled: Collection[Keys]) -> None:
    text = layout.document.text
    windows = Windows(text)
    unread = {slot: windows.ranked(slot) for slot in slots if slot.field.data_keys not in settled and _is_open(slot)}
    answers: Answers = {slot: [] for slot in unread}
    while wanted := [
        (slot, window)
        for slot, given in answers.items()
        for window in unread[slot][len(given) : len(given) + _windows_to_read(slot, given)]
    ]:
        for (slot, _), answer in zip(wanted, _ask(reader, text, wanted), strict=True):
            answers[slot].append(answer)

    laid_out = sum(len(line.cells) > 1 for line in layout.document.lines) > _COLUMNED * len(layout.document.lines)
    spanned = {slot: given for slot, given in answers.items() if not _has_choices(slot)}
    for slot, given in answers.items():
        slot.ranked_by = None
        if slot in spanned:
            span_features.propose(layout, slot, given)
            span_features.describe(slot, spanned, laid_out=laid_out)
        else:
            choice_features.describe(reader, text, slot, given)
    if len(windows.spans) == 1:
        second_opinion.ask(reader, text, spanned, len(slots))


def _has_choices(slot: Slot) -> bool:
    return bool(slot.field.choices) or slot.field.type == "boolean"


def _is_open(slot: Slot) -> bool:
    """Whether the reader could change the answer. It finds any text, but no number that the finders missed."""
    field = slot.field
    if field.is_item:
        return True
    if not slot.candidates:
        return field.type == "string" and not (field.kind_declared and field.kind not in ("text", "name", "address"))
    chances: dict[object, float] = defaultdict(float)
    for candidate in slot.candidates:
        chances[candidate.value] += candidate.probability
    return max(chances.values()) < _SETTLED and slot.null_probability < _SETTLED_NULL


def _windows_to_read(slot: Slot, given: Sequence[Answer]) -> int:
    """How many more windows to read. A list is read on for as long as items keep coming."""
    if slot.field.is_item:
        fruitful = any(answer.null < _FRUITFUL for answer in given[-_LIST_WINDOWS // 2 :])
        return _LIST_WINDOWS if not given or fruitful else 0
    if not given:
        return _FIRST_WINDOWS
    return _SECOND_WINDOWS if len(given) == _FIRST_WINDOWS and given[0].null > _CONVINCED else 0


def _ask(reader: Reader, text: str, wanted: Sequence[tuple[Slot, Span]]) -> list[Answer]:
    preambles = [menu(choice_features.shortlist(slot) if _has_choices(slot) else ())[0] for slot, _ in wanted]
    asked = list(zip(wanted, preambles, strict=True))
    readings = reader.read(
        [(question(slot.field), preamble + text[slice(*window)]) for (slot, window), preamble in asked]
    )
    return [
        Answer(reading, window, len(preamble), is_list=slot.field.is_item)
        for ((slot, window), preamble), reading in zip(asked, readings, strict=True)
    ]
