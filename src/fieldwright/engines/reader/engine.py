"""Decides which fields to ask the reader about, and where."""

from collections import defaultdict
from collections.abc import Sequence

from fieldwright.documents import Span
from fieldwright.engines.candidate import Contest
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader import choice_signals, second_opinion, span_signals
from fieldwright.engines.reader.answers import Answer, Answers
from fieldwright.engines.reader.questions import menu, question
from fieldwright.engines.reader.windows import Windows
from fieldwright.models.reader import Reader

_SETTLED = 0.97
_SETTLED_NULL = 0.99
_FIRST_WINDOWS, _SECOND_WINDOWS = 1, 2
_LIST_WINDOWS = 4
_CONVINCED = 0.15
"""The chance of null below which no more windows are read for a single value."""
_FRUITFUL = 0.5
_COLUMNED = 0.25


def consult(reader: Reader, layout: Layout, contests: Sequence[Contest]) -> None:
    """Add the reader's candidates and signals to the contests, which a ranker has been over once."""
    text = layout.document.text
    windows = Windows(text)
    unread = {contest: windows.ranked(contest) for contest in contests if _is_open(contest)}
    answers: Answers = {contest: [] for contest in unread}
    while wanted := [
        (contest, window)
        for contest, given in answers.items()
        for window in unread[contest][len(given) : len(given) + _appetite(contest, given)]
    ]:
        for (contest, _), answer in zip(wanted, _ask(reader, text, wanted), strict=True):
            answers[contest].append(answer)

    laid_out = sum(len(line.cells) > 1 for line in layout.document.lines) > _COLUMNED * len(layout.document.lines)
    spanned = {contest: given for contest, given in answers.items() if not _has_choices(contest)}
    for contest, given in answers.items():
        if contest in spanned:
            span_signals.propose(layout, contest, given)
            span_signals.describe(contest, spanned, laid_out=laid_out)
        else:
            choice_signals.describe(reader, text, contest, given)
    if len(windows.spans) == 1:
        second_opinion.ask(reader, text, spanned, len(contests))


def _has_choices(contest: Contest) -> bool:
    return bool(contest.field.choices) or contest.field.type == "boolean"


def _is_open(contest: Contest) -> bool:
    """Whether the reader could change the answer. It finds any text, but no number that the finders missed."""
    field = contest.field
    if field.keys[-1] is None:
        return True
    if not contest.candidates:
        return field.type == "string" and not (field.kind_declared and field.kind not in ("text", "name", "address"))
    chances: dict[object, float] = defaultdict(float)
    for candidate in contest.candidates:
        chances[candidate.value] += candidate.probability
    return max(chances.values()) < _SETTLED and contest.null_probability < _SETTLED_NULL


def _appetite(contest: Contest, given: Sequence[Answer]) -> int:
    """How many more windows to read. A list is read on for as long as items keep coming."""
    if contest.field.keys[-1] is None:
        fruitful = any(answer.null < _FRUITFUL for answer in given[-_LIST_WINDOWS // 2 :])
        return _LIST_WINDOWS if not given or fruitful else 0
    if not given:
        return _FIRST_WINDOWS
    return _SECOND_WINDOWS if len(given) == _FIRST_WINDOWS and given[0].null > _CONVINCED else 0


def _ask(reader: Reader, text: str, wanted: Sequence[tuple[Contest, Span]]) -> list[Answer]:
    preambles = [menu(choice_signals.shortlist(contest) if _has_choices(contest) else ())[0] for contest, _ in wanted]
    asked = list(zip(wanted, preambles, strict=True))
    readings = reader.read(
        [(question(contest.field), preamble + text[slice(*window)]) for (contest, window), preamble in asked]
    )
    return [
        Answer(reading, window, len(preamble), is_list=contest.field.keys[-1] is None)
        for ((contest, window), preamble), reading in zip(asked, readings, strict=True)
    ]
