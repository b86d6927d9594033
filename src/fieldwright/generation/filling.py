"""Fill a shape with the values on offer. The gaps stay empty, or get samples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from fieldwright.errors import LimitError
from fieldwright.formats.paths import Steps, spell
from fieldwright.generation.shape import MAX_VALUES, Shape

if TYPE_CHECKING:
    from fieldwright.generation.samples import Sampler

Origin = Literal["converted", "extracted", "model", "sample"]

_SAMPLE_ITEMS = 2


@dataclass
class Filler:
    """One pass over a shape, which records where each value came from."""

    origin: Origin
    """Of the values on offer."""
    sampler: "Sampler | None"
    blank: str | None = None
    """What stands in a gap where there is no sampler."""
    fills_optional: bool = True
    rejected: frozenset[str] = frozenset()
    """The paths of offered values that are not to be used."""
    origins: dict[str, Origin] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)

    def fill(self, shape: Shape, offered: Any, place: Steps = ()) -> Any:
        if shape.item:
            items = offered if isinstance(offered, list) else []
            length = max(len(items), 0 if shape.item.is_leaf else shape.min_items)
            if self.sampler:
                length = max(shape.min_items, len(items) or min(_SAMPLE_ITEMS, shape.rules.get("maxItems", MAX_VALUES)))
            self._make_room(length)
            return [self.fill(shape.item, items[n] if n < len(items) else None, (*place, n)) for n in range(length)]
        if shape.members:
            given = offered if isinstance(offered, dict) else {}
            record = {
                key: self.fill(member, given.get(key), (*place, key))
                for key, member in shape.members.items()
                if (self.fills_optional and member.rules)
                or not member.optional
                or (key in given and (not member.rules or not _is_empty(given[key])))
            }
            if self.sampler:
                self.sampler.reconcile(
                    record, {key for key in record if self.origins.get(spell((*place, key))) == "sample"}
                )
            return record
        return self._value(shape, offered, place)

    def _value(self, shape: Shape, offered: Any, place: Steps) -> Any:
        self._make_room(1)
        path = spell(place)
        if offered is not None and path not in self.rejected:
            self.origins[path] = self.origin
            return offered
        if self.sampler is None:
            self.gaps.append(path)
            return self.blank
        self.origins[path] = "sample"
        return self.sampler.sample(place, shape.rules)

    def _make_room(self, values: int) -> None:
        if len(self.origins) + len(self.gaps) + values > MAX_VALUES:
            raise LimitError(f"The shape has more than {MAX_VALUES:,} values. Ask for shorter lists or fewer fields.")


def _is_empty(value: Any) -> bool:
    return value in (None, []) or (isinstance(value, dict) and all(map(_is_empty, value.values())))


def leaves(value: Any, place: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, key))
    else:
        yield place, value
