"""What a format could not carry."""

from collections.abc import Sequence
from dataclasses import dataclass

from fieldwright.errors import Problem
from fieldwright.formats.paths import Step, spell

_PLACES_NAMED = 5


class Losses:
    """Collects losses, as one problem for each kind however often it occurs."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], list[str]] = {}

    def add(self, code: str, message: str, place: Sequence[Step] = ()) -> None:
        places = self._places.setdefault((code, message), [])
        if place and len(places) <= _PLACES_NAMED and (path := spell(place)) not in places:
            places.append(path)

    def problems(self) -> list[Problem]:
        return [_problem(code, message, places) for (code, message), places in self._places.items()]


def _problem(code: str, message: str, places: list[str]) -> Problem:
    where = f": {', '.join(places[:_PLACES_NAMED])}" if places else ""
    more = " and more" if len(places) > _PLACES_NAMED else ""
    return Problem(places[0] if len(places) == 1 else None, code, f"{message}{where}{more}.")


@dataclass(frozen=True, slots=True)
class Written:
    """A document, and what its format could not carry."""

    text: str
    losses: list[Problem]
