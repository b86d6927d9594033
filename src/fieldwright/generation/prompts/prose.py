"""Read the keys that one sentence names, and which of them holds which."""

from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.groups import ends_cleanly, read_chain, read_group, stands_alone
from fieldwright.generation.prompts.hints import Hint, read_hint
from fieldwright.generation.prompts.phrases import Cursor, Phrase
from fieldwright.generation.prompts.placing import locate, outside, place_container, place_within
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token

_EXAMPLES = {"such", "e.g", "e.g.", "example", "either"}
_JOINTS = {",", ";", "and"}
_PLACING = words.INSIDE - {"of"}
_BEFORE_HOLDS = (words.FILLERS | words.NOUNS | words.ITEM_NOUNS | words.PLURAL_NOUNS.keys() | words.EACH) | {
    "a",
    "an",
    "of",
    "in",
    "turn",
    "where",
}
_LONGEST_DESCRIPTION = 80


class Sentence:
    """Adds what one sentence says to the sketch."""

    def __init__(self, text: str, tokens: list[Token], sketch: Sketch, parent: Steps, *, marked_only: bool) -> None:
        self._text, self._tokens, self._sketch = text, tokens, sketch
        self._parent = parent
        self._marked_only = marked_only
        self._last: Steps = ()
        self.first_name: int | None = None
        """Where in the text the first name starts, if there is one."""

    def read(self) -> Steps:
        """Returns the path of the last key named."""
        at = 0
        while at < len(self._tokens) and self._word(at) not in _EXAMPLES:
            at = self._enter_container(at) or self._enter_topic(at) or self._name_keys(at)
        return self._last

    def _word(self, at: int) -> str:
        return self._tokens[at].word if 0 <= at < len(self._tokens) else ""

    def _enter_container(self, at: int) -> int:
        """Follow an opening such as "under `stats`," or "inside it". Returns the index after it, or 0."""
        if self._word(at) not in _PLACING:
            return 0
        if self._word(at + 1) == "it":
            self._parent = self._sketch.topic
            return at + 2
        opens = at == 0 or self._word(at - 1) in words.FILLERS
        chain = read_chain(self._tokens, at, self._sketch, after_name=False) if opens else []
        if not chain or chain[0].is_root:
            return 0
        self._parent = self._sketch.topic = place_container(self._sketch, chain, self._parent)
        return chain[-1].end

    def _enter_topic(self, at: int) -> int:
        """Follow "it holds" and "each entry has" to what was last spoken of. Returns the verb's index, or 0."""
        cursor = Cursor(self._tokens, at)
        each = cursor.take(words.EACH)
        pronoun = cursor.take(words.ITEM_NOUNS if each else {"it"})
        cursor.skip(words.FILLERS)
        if not (each or pronoun) or cursor.word() not in words.HOLDS:
            return 0
        self._parent = self._last or self._sketch.topic
        if each and self._parent and isinstance(self._parent[-1], str) and self._sketch.format != "csv":
            self._parent = self._sketch.put((*self._parent, EVERY))
        return cursor.at

    def _name_keys(self, at: int) -> int:
        """Place the names that start here, if any. Returns the index after all that was said about them."""
        group = read_group(self._tokens, at)
        chain = read_chain(self._tokens, group[-1].end, self._sketch, after_name=True) if group else []
        if not group or not self._are_names(group, chain, at):
            # The rest of an enumeration of ordinary words is no different, and rereading it would be quadratic.
            hopeful = (phrase.marked or (phrase.strong and not self._marked_only) for phrase in group)
            prose = next((index for index, is_hopeful in enumerate(hopeful) if index and is_hopeful), len(group))
            return group[prose - 1].end if prose > 2 else at + 1
        if self.first_name is None:
            self.first_name = self._tokens[at].start
        end = (chain or group)[-1].end
        held = self._held(end)
        hint = Hint() if held else read_hint(self._description(end))
        is_definition = len(group) == 1 and self._opens_clause(at) and "type" in hint.rules and not group[0].note
        if is_definition and not chain and len(group[0].steps) == 1:
            chain = self._later_chain(end)
        if self._starts_a_sibling(group[0], at):
            self._parent = outside(self._parent)
        shared = hint if len(group) == 1 or self._word(end) == "as" else Hint()
        for phrase in group:
            own = phrase.hint()
            self._place(phrase, chain, own if own != Hint() else shared, held if phrase is group[-1] else 0)
        if held:
            self._parent = self._sketch.topic = self._last
        return held or (self._clause_end(end) if is_definition else end)

    def _opens_clause(self, at: int) -> bool:
        return at == 0 or self._word(at - 1) in _JOINTS | {"where", "include", "add"}

    def _are_names(self, group: list[Phrase], chain: list[Phrase], at: int) -> bool:
        first, invited = group[0], self._word(at - 1) in words.HOLDS | words.ASKS
        if first.marked or first.is_root or (invited and any(phrase.marked for phrase in group)):
            return True
        is_container = first.noun in words.LIST_NOUNS | words.OBJECT_NOUNS
        if self._marked_only or (is_container and self._sketch.format == "csv"):
            return False
        if first.hint().is_typed or first.plural_before:
            return True
        if first.noun and (first.determined or invited or at == 0 or len(group) > 1):
            # "Write a shopping list" names no key, but "it has a tracks list" does.
            return not is_container or at == 0 or invited or bool(chain or self._held(first.end))
        if len(group) == 1 and self._sketch.find(first.name, any_number=first.each):
            return self._opens_clause(at) or first.each
        return self._guess(group, chain, at, invited)

    def _guess(self, group: list[Phrase], chain: list[Phrase], at: int, invited: bool) -> bool:
        """Whether ordinary words are names, to judge by where they stand."""
        first = group[0]
        listed = invited and len(group) > 1 and ends_cleanly(self._tokens, first)
        alone = invited and self._word(at - 1) not in ("for", ":") and stands_alone(self._tokens, first)
        placed = at == 0 and bool(chain) and (chain[0].strong or first.each)
        guessed = (listed or alone or placed) and all(phrase.name.islower() for phrase in group)
        self._sketch.guessed |= guessed
        return guessed

    def _later_chain(self, start: int) -> list[Phrase]:
        """The containers of a key that is described first and placed after, as in "..., located in the X object"."""
        links = (at for at in range(start, self._clause_end(start)) if self._word(at) in _PLACING)
        chains = (read_chain(self._tokens, at, self._sketch, after_name=False) for at in links)
        return next((chain for chain in chains if chain and chain[0].strong), [])

    def _held(self, at: int) -> int:
        """The index of the names that follow "has", "with" and the like, or 0."""
        cursor = Cursor(self._tokens, at)
        cursor.skip(_BEFORE_HOLDS, 8)
        if self._sketch.format == "csv" or not cursor.take(words.HOLDS - {"for"}):
            return 0
        inner = read_group(self._tokens, cursor.at)
        if not inner or inner[0].strong:
            return cursor.at if inner else 0
        # "Gives the width and height, as a string" and ": string" describe a value.
        is_value = inner[0].determined and "type" in read_hint(self._description(at)).rules
        listed = ends_cleanly(self._tokens, inner[0]) and (len(inner) > 1 or stands_alone(self._tokens, inner[0]))
        return cursor.at if listed and not is_value and not read_hint(inner[0].name).is_typed else 0

    def _clause_end(self, start: int) -> int:
        """The index of the next clause that names a key, or of the sentence's end."""
        stop = min(len(self._tokens), start + _LONGEST_DESCRIPTION)
        for at in range(start, stop - 1):
            named = self._tokens[at + 1 + (self._word(at + 1) == "the" and at + 2 < stop)]
            if self._word(at) in _JOINTS and named.steps and named.text[0] not in "'\"":
                return at
        return stop

    def _description(self, start: int) -> str:
        tokens = self._tokens[start : self._clause_end(start)]
        return self._text[tokens[0].start : tokens[-1].end] if tokens else ""

    def _starts_a_sibling(self, phrase: Phrase, at: int) -> bool:
        """As the second table does in "an A table with x and y, and a B table with z"."""
        follows = self._word(at - 1) in _JOINTS and bool(self._last)
        return follows and phrase.noun in words.OBJECT_NOUNS and self._parent != self._sketch.root

    def _place(self, phrase: Phrase, chain: list[Phrase], hint: Hint, held: int) -> None:
        sketch = self._sketch
        if sketch.format == "csv":
            sketch.put_column(phrase.steps, hint)
            return
        if phrase.noun == "attribute":
            phrase.steps = sketch.as_attribute(phrase.steps)
        place = self._path(phrase, chain, bool(held))
        says_list = any(token.word in words.LIST_NOUNS for token in self._tokens[phrase.end : held])
        repeated = phrase.is_list or phrase.count > 1 or (bool(held) and (phrase.each or says_list))
        if repeated and isinstance(place[-1], str):
            place = (*place, phrase.count - 1 if phrase.count > 1 else phrase.item_step)
        self._last = sketch.put(place, hint)
        if phrase.is_root:
            self._parent = sketch.root = self._last
        if phrase.is_root or repeated or hint.is_object or hint.is_list or phrase.noun in words.OBJECT_NOUNS:
            sketch.topic = self._last

    def _path(self, phrase: Phrase, chain: list[Phrase], holds: bool) -> Steps:
        sketch, is_dotted = self._sketch, len(phrase.steps) > 1
        if chain and not (is_dotted and phrase.steps[0] in sketch.shape.members):
            return place_within(sketch, phrase, chain, self._parent)
        if phrase.is_root:
            return phrase.steps
        refers_back = (holds and phrase.each) or (not self._parent and (holds or not phrase.strong))
        if is_dotted or refers_back:
            return locate(sketch, phrase, self._parent)
        return (*(self._parent or sketch.root), *phrase.steps)
