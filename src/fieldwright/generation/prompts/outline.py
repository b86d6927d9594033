"""What a prompt says: keys without values as a shape, and facts as a tree."""

from __future__ import annotations

from dataclasses import dataclass, field

from fieldwright.errors import LimitError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation.prompts.hints import Hint
from fieldwright.generation.prompts.vocabulary import same_key
from fieldwright.generation.shape import MAX_DEPTH, Shape

MOST_KEYS = 500
CLAUSE, SENTENCE, LINE = 1, 2, 3


@dataclass(slots=True)
class Fact:
    """A value as the prompt writes it."""

    key: str
    """The prompt's own name for it, if there is one."""
    value: str | Group
    cues: tuple[str, ...] = ()
    """Keys that its wording suggests, the best first."""
    joint: int = 0
    """What parts it from the fact before: a `CLAUSE`'s end, a `SENTENCE`'s, a `LINE`'s or nothing."""
    kind: str = "name"
    is_bare: bool = False
    """Whether no wording came with it."""
    is_unread: bool = False
    is_outer: bool = False
    """Whether it is about the whole of a list, as a title is."""

    @property
    def is_quantity(self) -> bool:
        return self.cues[:1] == ("quantity",)

    def __str__(self) -> str:
        return self.value if isinstance(self.value, str) else self.key


@dataclass(slots=True, eq=False)
class Group:
    """The facts of an object, or of all the items of a list."""

    path: Steps = ()
    parent: Group | None = None
    is_list: bool = False
    count: int = 0
    facts: list[Fact] = field(default_factory=list)
    clauses: list[tuple[int, str]] = field(default_factory=list)
    """The wording of the facts, each part after its joint."""

    @property
    def has_values(self) -> bool:
        return any(isinstance(fact.value, str) or fact.value.has_values for fact in self.facts)

    def groups(self, latest: int = 0) -> list[Group]:
        """Those inside this one, the outermost first."""
        inner = [fact.value for fact in self.facts[-latest:] if isinstance(fact.value, Group)]
        return [*inner, *(one for group in inner for one in group.groups(latest))]

    def values(self) -> list[Fact]:
        return [one for fact in self.facts for one in ([fact] if isinstance(fact.value, str) else fact.value.values())]


@dataclass(slots=True)
class Outline:
    format: Format
    text: str = ""
    shape: Shape = field(default_factory=Shape)
    """The keys of one record that are named without a value."""
    top: Group = field(default_factory=Group)
    unread: list[str] = field(default_factory=list)
    spent: list[str] = field(default_factory=list)
    """The wording that did its work and need not appear in the document: counts, types, ranges, the topic."""
    root: str = ""
    subject: str = ""
    measure: str = ""
    """The key of bare numbers, as in "a list with prices"."""
    topic: str = ""
    """What a post or a recipe is about, which is a fact only beside others."""
    attributes: set[str] = field(default_factory=set)
    wants_samples: bool = False
    wants_blanks: bool = False
    unsampled: list[str] = field(default_factory=list)
    """The parts that samples would not be true to, such as "the largest rivers"."""
    selects: bool = False
    """Whether only the named keys are wanted, of a text that may state more."""
    is_explicit: bool = True
    """Whether every key was spelled out, and none taken from everyday words."""

    def put(self, path: Steps, hint: Hint) -> None:
        """Add a key, stepping into lists where the path leaves that out."""
        path = path[1:] if path[1:] and path[0] == self.root else path
        if self.format == "csv":
            if hint.is_object:
                return
            path, hint = (spell(path) if path[1:] else path[0],), Hint(hint.rules)
        node = self.shape
        for step in (*path[:MAX_DEPTH], *[0] * (hint.is_list and isinstance(path[-1], str))):
            if isinstance(step, str):
                node = node.item or node
                if len(node.members) > MOST_KEYS:
                    raise LimitError(f"The prompt gives one object more than {MOST_KEYS} keys. Use --schema.")
                node = node.members.setdefault(step, Shape())
            else:
                node.item, node.members = node.item or Shape(node.members, rules=node.rules), {}
                node.min_items, node = max(node.min_items, 1 if step is EVERY else step + 1), node.item
        node.rules, node.is_container = node.rules | hint.rules, node.is_container or hint.is_object

    def spelled(self, name: str) -> str:
        """The key for a name of several words."""
        is_kept = self.format == "csv" or " " not in name
        return name if is_kept else (name if name.isupper() else name.lower()).replace(" ", "_")

    def find(self, name: str) -> Steps:
        """The path of the outermost key of this name, in the singular or the plural."""
        found = [path for path, _ in self.shape.walk() if path and path[-1] is not EVERY and same_key(path[-1], name)]
        return tuple(0 if step is EVERY else step for step in min(found, key=len, default=()))
