"""Decides which fields to ask the reader about, and where."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fieldwright.documents import Document
from fieldwright.engines.candidate import Slot
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader import features
from fieldwright.engines.reader.answers import Answer, Answers, Rivals
from fieldwright.engines.reader.questions import question_of, shortlist
from fieldwright.engines.reader.windows import Windows
from fieldwright.errors import ModelError, Problem
from fieldwright.models.reader import load
from fieldwright.models.reader.encoder import Encoder
from fieldwright.models.reader.loading import encoder_name

_SETTLED = 0.97
_FIRST_WINDOWS, _SECOND_WINDOWS = 2, 3
_LIST_WINDOWS = 4
_CONVINCED = 0.15
"""The chance of null below which no more windows are read for a single value."""
_FRUITFUL = 0.5
_COLUMNED = 0.25


class ReaderEngine:
    """Adds the reader's candidates and features to the slots."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def propose(self, proposals: Proposals) -> None:
        try:
            encoder = load(self._folder, proposals.document.text)
        except ModelError as error:
            message = f"Only the layout engine ran, so values in running text may be missed. {error}"
            proposals.warnings.append(Problem(None, "reader_unavailable", message))
            return
        proposals.used_reader = True
        if proposals.layout and proposals.slots:
            proposals.decide(proposals)
            _read(encoder, proposals.layout, proposals.slots)


def _read(encoder: Encoder, layout: Layout, slots: Sequence[Slot]) -> None:
    windows = Windows(layout.document.text, encoder.splitter)
    if not windows.parts:
        return
    # One pass answers all fields, and each helps to tell the others apart, so a short text is asked about all.
    unread = {slot: windows.ranked(slot) for slot in slots if len(windows.parts) == 1 or _is_open(slot)}
    choices = {slot: shortlist(slot) for slot in unread}
    questions = {slot: question_of(slot.field, choices[slot]) for slot in unread}
    answers: Answers = {slot: [] for slot in unread}
    while wanted := _wanted(unread, answers):
        for number, asked in wanted.items():
            window = windows.parts[number]
            for slot, reading in zip(asked, encoder.read(window, [questions[slot] for slot in asked]), strict=True):
                answers[slot].append(
                    Answer(reading, window, is_list=slot.field.is_item, has_choices=bool(choices[slot]))
                )

    setting = _setting(layout.document, len(windows.parts))
    rivals = Rivals(answer for slot, given in answers.items() if not choices[slot] for answer in given)
    for slot, given in answers.items():
        slot.ranked_by = None
        if choices[slot]:
            features.describe_choices(layout.document.text, slot, choices[slot], given, setting)
        else:
            features.propose(layout, slot, given)
            features.describe_spans(slot, given, rivals, setting)


def _is_open(slot: Slot) -> bool:
    """Whether the reader could change the answer. It finds any text, but no number that the finders missed."""
    field = slot.field
    if not slot.candidates:
        return field.type == "string" and not (field.kind_declared and field.kind not in ("text", "name", "address"))
    chances: dict[object, float] = defaultdict(float)
    for candidate in slot.candidates:
        chances[candidate.value] += candidate.probability
    return field.is_item or max(chances.values()) < _SETTLED


def _wanted(ranked: dict[Slot, list[int]], answers: Answers) -> dict[int, list[Slot]]:
    """The fields to ask next, by window."""
    wanted = defaultdict(list)
    for slot, given in answers.items():
        for number in ranked[slot][len(given) : len(given) + _windows_to_read(slot, given)]:
            wanted[number].append(slot)
    return wanted


def _windows_to_read(slot: Slot, given: Sequence[Answer]) -> int:
    """A list is read on for as long as items keep coming."""
    if slot.field.is_item:
        fruitful = any(answer.null < _FRUITFUL for answer in given[-_LIST_WINDOWS:])
        return _LIST_WINDOWS if not given or fruitful else 0
    if not given:
        return _FIRST_WINDOWS
    unconvinced = len(given) == _FIRST_WINDOWS and all(answer.null > _CONVINCED for answer in given)
    return _SECOND_WINDOWS if unconvinced else 0


def _setting(document: Document, windows: int) -> str:
    if sum(len(line.cells) > 1 for line in document.lines) > _COLUMNED * len(document.lines):
        return "laid_out"
    return "long" if windows > _FIRST_WINDOWS else encoder_name(document.text)
