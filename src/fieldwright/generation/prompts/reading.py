"""Where in the document the words being read belong."""

from dataclasses import dataclass, field

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts.sketch import Fact, Outline, check_width, key_words, named_keys, same_key
from fieldwright.generation.prompts.vocabulary import singular
from fieldwright.generation.shape import Shape

_AMOUNTS = ("score", "price", "age", "grade", "rating", "point", "salary", "total", "weight", "temperature")
_SECOND: dict[Steps, Steps] = {("location",): ("city",), ("time",): ("end time",)}


@dataclass
class Reading:
    """One pass over a prompt."""

    outline: Outline
    known: Shape
    """The keys that the whole prompt names, or that came some other way."""
    is_given: bool = False
    """Whether they came some other way."""
    has_facts: bool = False
    """Whether the whole prompt states any."""
    owner: Steps = (0,)
    """The object that the next key belongs to."""
    parent: Steps = ()
    """The owner that the line is indented under."""
    topic: Steps = ()
    """An item of the list that was last spoken of."""
    last: Fact | None = None
    joint: str = "."
    """What joins this clause to the one before."""
    following: str = ""
    is_naming: bool = False
    """Whether this enumeration is of keys, as "id, name, email" is and "milk, eggs, bread" is not."""
    is_invited: bool = False
    """Whether it was announced as such, by a word like "columns"."""
    has_values: bool = False
    """Whether any of its clauses is a key and a value."""
    is_attributes: bool = False
    is_row: bool = False
    """Whether commas part the cells of one record, because lines or semicolons part the records."""
    is_list: bool = False
    """Whether the document is called a list."""
    has_request: bool = False
    rows: set[Steps] = field(default_factory=set)

    def __post_init__(self) -> None:
        names = [str([step for step in place if isinstance(step, str)][-1]) for place in named_keys(self.known)]
        self.keys = frozenset(word for name in names for word in key_words(name))
        records = [node.item for _, node in self.known.walk() if node.item and node.item.members]
        self.columns = list(records[0].members) if records else names
        self.has_columns = len(self.columns) > 1

    @property
    def is_in_item(self) -> bool:
        """Whether the owner is one of several."""
        return isinstance(self.owner[-1], int) and bool(self.owner[1:] or self.outline.count is not None)

    @property
    def held(self) -> list[Fact]:
        return self.outline.facts.get(self.owner, [])

    def start(self) -> None:
        """Begin a sentence."""
        parent = self.parent or self.owner[:1]
        is_same_list = isinstance(parent[-1], int) and self.owner[: len(parent) - 1] == parent[:-1]
        self.owner, self.last, self.joint = self.owner[: len(parent)] if is_same_list else parent, None, "."
        self.is_attributes = False

    def outside(self) -> Steps:
        """The place of what holds the owner."""
        return self.owner[: max((at for at, step in enumerate(self.owner) if isinstance(step, str)), default=1)]

    def free(self, item: Steps) -> Steps:
        """The first item of this one's list, from this one on, that has no facts."""
        while item in self.outline.facts and isinstance(index := item[-1], int):
            item = (*item[:-1], index + 1)
        return item

    def own(self, key: Steps) -> Steps:
        """A key as its owner has it: without the root or the owner's name, which it may repeat."""
        key = key[1:] if key[1:] and key[0] in (self.outline.root, *self.owner[1:2]) else key
        return (*key[:-1], f"@{str(key[-1]).lstrip('@')}") if self.is_attributes else key

    def spelled(self, name: str) -> str:
        return name if self.outline.format == "csv" else name.replace(" ", "_")

    def add(self, facts: list[Fact]) -> bool:
        """Give the facts to the owner, or to the next record if they start as the owner's did."""
        held, first = self.held, facts[0]
        check_width(len(held))
        model = self.outline.facts.get((*self.owner[:-1], 0), []) if isinstance(self.owner[-1], int) else []
        is_foreign = first.is_named and model and all(first.key != one.key for one in model)
        if is_foreign and self.owner[1:] and not self.keys & {*key_words(first.key[-1])} and not model[-1].is_named:
            self.owner = self.outside() if self.owner[-1] or self.joint != ", " else self.owner
        elif held and (first.key, first.values) == (held[0].key, held[0].values) and first.key == ("name",):
            facts = facts[1:]
        elif isinstance(self.owner[-1], int) and any(one.key == first.key for one in held):
            fills_column = len(facts) == 1 and not first.is_named and self.joint.strip() not in (".", ";")
            if fills_column and self.is_row and not self.has_columns:
                first.key = ("description",)
            elif not (fills_column and len(held) < len(self.columns)) and (held[0].key == first.key or self.is_in_item):
                self.owner = self.free(self.owner)
        for fact in facts:  # "3 cats", then "1 cat"
            twins = (one.key for one in model if one.synonyms == fact.synonyms != () and same_key(one.key, fact.key))
            fact.key = next(twins, fact.key)
            if (
                fact.key == ("value",) and (noun := singular(self.outline.subject.lower())) in _AMOUNTS
            ):  # "Scores: Ali 14"
                fact.key = (noun,)
        taken = {one.key for one in self.held}
        for fact in facts:  # "At the Ritz in Paris"
            fact.key = _SECOND.get(fact.key, fact.key) if fact.key in taken and not fact.is_named else fact.key
            taken.add(fact.key)
        if self.owner in self.rows:
            return False
        self.outline.facts.setdefault(self.owner, []).extend(facts)
        self.last = facts[-1] if facts else None
        return True

    def add_rows(self, rows: list[list[Fact]]) -> None:
        self.owner = self.owner if isinstance(self.owner[-1], int) else self.outline.put((*self.owner, 0))
        for row in filter(None, rows):
            self.owner = self.free(self.owner)
            self.outline.facts[self.owner] = row
            self.rows.add(self.owner)
