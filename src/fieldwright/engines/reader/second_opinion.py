"""The judge's own answer to the few fields that the span model is least sure of. The two err in different places."""

import re
from heapq import nsmallest

from fieldwright.engines.candidate import Candidate, Slot
from fieldwright.engines.reader.answers import Answers
from fieldwright.engines.reader.questions import open_question
from fieldwright.models.reader import Reader

_SURE, _SURE_IF_DESCRIBED = 0.72, 0.45
"""The span model is weakest on a bare name, and that is where the judge adds most."""
_FIELDS_PER_QUESTION = 3
"""A question costs the judge three times what it costs the span model, so most fields must do without."""
_WORD = re.compile(r"[^\W_]+")


def ask(reader: Reader, text: str, answers: Answers, field_count: int) -> None:
    """Mark the candidates that the judge's answers agree with."""
    sureness = {
        slot: _sureness(slot, given[0].null)
        for slot, given in answers.items()
        if slot.candidates and not slot.field.is_item and not slot.field.labels
    }
    doubtful = (each for each in sureness if sureness[each] < (_SURE_IF_DESCRIBED if each.field.description else _SURE))
    asked = nsmallest((field_count - 1) // _FIELDS_PER_QUESTION, doubtful, key=sureness.__getitem__)
    for slot, said in zip(asked, reader.answer([open_question(each.field, text) for each in asked]), strict=True):
        words = _words(said)
        agreements = [_agreement(candidate, text, words) for candidate in slot.candidates]
        best = max(agreements)
        slot.features["reader:second:asked"] = 1.0
        for candidate, agreement in zip(slot.candidates, agreements, strict=True):
            candidate.features |= {
                "reader:second:agrees": 2 * agreement,
                "reader:second:best": 2.0 * (0 < agreement == best),
                "reader:second:same": 2.0 * (agreement == 1),
                "reader:second:differs": best - agreement,
            }


def _sureness(slot: Slot, null: float) -> float:
    """The chance of null, or of the likeliest span less half of what another field claims of it."""
    role, likelihood = ("value", "chance") if slot.field.type == "string" else ("number", "cover")
    spans = (
        (each.features.get(f"reader:{role}:{likelihood}", 0.0) - each.features.get(f"reader:{role}:rival", 0.0)) / 2
        for each in slot.candidates
    )
    return max(null, *spans)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _agreement(candidate: Candidate, text: str, said: set[str]) -> float:
    """The share of words that the candidate and the answer have in common."""
    written = _words(text[candidate.spans[0].start : candidate.spans[-1].end])
    return 2 * len(written & said) / max(len(written) + len(said), 1)
