"""The shape so far, while a prompt is being read."""

from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Step, Steps, spell
from fieldwright.generation.prompts.hints import Hint
from fieldwright.generation.prompts.vocabulary import is_singular, plurals
from fieldwright.generation.shape import MAX_DEPTH, Shape


class Sketch:
    """Takes paths as loosely as people write them, and remembers where each name was put."""

    def __init__(self, format: Format) -> None:
        self.format = format
        self.shape = Shape()
        self.root: Steps = ()
        """The key that everything is under, once the prompt has named one."""
        self.topic: Steps = ()
        """What "it" and "each one" refer to."""
        self.guessed = False
        """Whether an ordinary word was taken for a name because of where it stood."""
        self.coined = False
        """Whether a key was made up from several words."""
        self.records = ""
        """What the prompt calls the records, if the shape is that of one among several."""
        self.places: dict[str, Steps] = {}

    def find(self, name: str, *, any_number: bool = False) -> Steps | None:
        """Where a name was last put."""
        if name in self.shape.members:
            return (name,)
        spellings = [*plurals(name), name] if any_number else [name]
        return next((self.places[one] for one in spellings if one in self.places), None)

    def put(self, steps: Steps, hint: Hint | None = None) -> Steps:
        """Add a path, stepping into lists where it leaves that out. Returns the path as it was added."""
        hint = hint or Hint()
        if hint.is_list and isinstance(steps[-1], str):
            steps = (*steps, EVERY)
        place: Steps = ()
        for step in steps[: MAX_DEPTH // 2]:
            node = self.shape.at(place)
            if node and self.format == "xml" and (wrapped := self._wrapped(node, place, step)):
                place = (*place, wrapped) if wrapped != step else place
            elif node and node.item and isinstance(step, str):
                place = (*place, EVERY)
            elif node and node.members and not isinstance(step, str):
                node.item, node.members = Shape(node.members), {}
            place = (*place, step)
            self.shape.add(place)
            if isinstance(step, str):
                self.places[step] = place
        self.shape.add(place, hint.rules)
        return place

    def put_column(self, steps: Steps, hint: Hint) -> None:
        """Add a CSV column, whose name is one key and whose cell is one value."""
        name = spell(steps) if len(steps) > 1 else steps[0]
        self.put((name,), Hint({"type": "string"}) if hint.is_list else hint)

    def as_attribute(self, steps: Steps) -> Steps:
        """The path of a key that is called an attribute, which only XML has."""
        return (*steps[:-1], f"@{str(steps[-1]).removeprefix('@')}") if self.format == "xml" else steps

    def _wrapped(self, node: Shape, place: Steps, step: Step) -> str | None:
        """The `moon` of a `moons` list. XML may write the list as one element round its items."""
        plural = str(place[-1]) if place else ""
        if node.item and isinstance(step, str) and is_singular(step, plural):
            node.members, node.item = {step: Shape(item=node.item, min_items=node.min_items)}, None
            return step
        return None if isinstance(step, str) else next((key for key in node.members if is_singular(key, plural)), None)
