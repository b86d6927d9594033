"""What a prompt has said so far."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from fieldwright.errors import LimitError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation.prompts.hints import Hint
from fieldwright.generation.prompts.vocabulary import singular
from fieldwright.generation.shape import MAX_DEPTH, Shape
from fieldwright.schemas.kinds import name_words

_MOST_KEYS = 500
CONTAINER = "x-container"
"""The rule that marks a key as one that holds others, though none may be named."""


@dataclass(slots=True)
class Fact:
    """A value as the prompt writes it, or a list of them."""

    key: Steps
    values: list[str]
    is_named: bool = True
    """Whether the key is the prompt's own, and not inferred from the wording."""
    synonyms: tuple[str, ...] = ()
    is_list: bool = False
    is_closed: bool = False
    """Whether the list has had its "and", and what follows is something else."""


@dataclass(slots=True)
class Outline:
    """What a prompt says about the document. A place is a path that starts with the number of its record."""

    format: Format
    text: str = ""
    """The prompt, with drawings in braces and tables of keys written as bullets."""
    shape: Shape = field(default_factory=Shape)
    """The keys of one record that are named without a value."""
    facts: dict[Steps, list[Fact]] = field(default_factory=dict)
    """By the place of the object that they belong to."""
    unread: list[str] = field(default_factory=list)
    """The parts that were not understood."""
    described: list[str] = field(default_factory=list)
    """The parts that shape the document and need not appear in it: counts, types, ranges, purposes."""
    edits: list[str] = field(default_factory=list)
    """What is to be done to the finished data, such as "sorted by age"."""
    root: str = ""
    subject: str = ""
    count: int | None = None
    """How many records are asked for; 0 for several, and None for a lone one."""
    attributes: set[str] = field(default_factory=set)
    wants_samples: bool = False
    selects: bool = False
    """Whether only the named keys are wanted, of a text that may state more."""
    is_explicit: bool = True
    """Whether every key was spelled out, and none taken from everyday words."""

    def put(self, place: Steps, hint: Hint | None = None) -> Steps:
        """Add a key, stepping into lists where the place leaves that out. Returns the place as it was added."""
        hint, steps = hint or Hint(), list[str | int]()
        if self.format == "csv" and len(place) > 1:
            if hint.is_object:
                return place[:1]
            place, hint = (place[0], spell(place[1:]) if place[2:] else place[1]), Hint(hint.rules)
        node = self.shape
        for step in (*place[1:MAX_DEPTH], *[0] * (hint.is_list and isinstance(place[-1], str))):
            if node.item and isinstance(step, str):
                node, steps = node.item, [*steps, 0]
            if isinstance(step, str):
                check_width(len(node.members))
                node = node.members.setdefault(step, Shape())
            else:
                node.item, node.members = node.item or Shape(node.members, rules=node.rules), {}
                node.min_items, node = max(node.min_items, 1 if step is EVERY else step + 1), node.item
            steps.append(0 if step is EVERY else step)
        node.rules |= hint.rules | ({CONTAINER: True} if hint.is_object else {})
        return (place[0], *steps)

    def find(self, name: str) -> Steps:
        """The path of the outermost key of this name, in the singular or the plural."""
        found = [
            place
            for place, _ in self.shape.walk()
            if isinstance(key := (place or [0])[-1], str) and same_key(key, name)
        ]
        return tuple(0 if step is EVERY else step for step in min(found, key=len, default=()))


def check_width(keys: int) -> None:
    if keys > _MOST_KEYS:
        raise LimitError(f"The prompt gives one object more than {_MOST_KEYS} keys. Use --schema, or `convert`.")


def named_keys(shape: Shape) -> list[Steps]:
    """The paths that wait for a value."""
    return [place for place, node in shape.leaves() if CONTAINER not in node.rules and {*map(type, place)} >= {str}]


@lru_cache(maxsize=4096)
def key_words(name: Hashable) -> tuple[str, ...]:
    return tuple(singular(word).replace("colour", "color") for word in name_words(str(name)))


def same_key(one: Hashable, other: Hashable) -> bool:
    return "".join(key_words(one)) == "".join(key_words(other))
