"""Read the keys that one sentence names, and which of them holds which."""

from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.hints import Hint, read_hint
from fieldwright.generation.prompts.phrases import Cursor, Phrase, read_phrase
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token

_AFTER_A_NAME = words.INSIDE | words.HOLDS | words.FILLERS | {"and", ";", "|", "as", "where", "at"}
_BEFORE_A_CONTAINER = words.FILLERS - {"each"} | {"a", "direct", "child"}
_EXAMPLES = {"such", "e.g", "e.g.", "example", "either"}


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
        while at < len(self._tokens) and self._tokens[at].word not in _EXAMPLES:
            at = self._set_scene(at) or self._name_keys(at) or at + 1
        return self._last

    def _set_scene(self, at: int) -> int:
        """Follow "under `stats`, ...", "it holds ..." and "each entry has ..." to the parent of what comes next."""
        cursor, sketch = Cursor(self._tokens, at), self._sketch
        if cursor.word() in words.INSIDE - {"of"} and cursor.word(1) == "it":
            self._parent = sketch.topic
            return at + 2
        if cursor.word() in words.INSIDE - {"of"} and (at == 0 or self._tokens[at - 1].word in words.FILLERS):
            chain = self._chain(at, adjacent=False)
            if chain and not chain[0].is_root:
                self._parent = sketch.topic = self._container(chain)
                return chain[-1].end
        each = cursor.take(words.EACH)
        if cursor.take(words.ITEM_NOUNS if each else {"it"}) or each:
            cursor.skip(words.FILLERS)
            if cursor.word() in words.HOLDS:
                self._parent = self._last or sketch.topic
                if each and self._parent and isinstance(self._parent[-1], str):
                    self._parent = sketch.put((*self._parent, EVERY))
                return cursor.at
        return 0

    def _name_keys(self, at: int) -> int:
        """Place the names that start here. Returns the index after all that was said about them, or 0."""
        group = self._group(at)
        chain = self._chain(group[-1].end, adjacent=True) if group else []
        if not group or not self._are_names(group, chain, at):
            return 0
        if self.first_name is None:
            self.first_name = self._tokens[at].start
        end = chain[-1].end if chain else group[-1].end
        holds = self._holds(end)
        hint = Hint() if holds else read_hint(self._description(end))
        described = len(group) == 1 and self._is_subject(at) and "type" in hint.rules and not group[0].note
        if described and not chain and len(group[0].steps) == 1:
            chain = self._later_chain(end)
        if self._starts_a_sibling(group[0], at):
            self._parent = _outer(self._parent)
        for phrase in group:
            own = read_hint(phrase.note)
            alone = len(group) == 1 or Cursor(self._tokens, end).word() == "as"
            self._place(phrase, chain, own if own.is_typed or not alone else hint, bool(holds) and phrase is group[-1])
        if holds:
            self._parent = self._sketch.topic = self._last
        return holds or (len(self._tokens) if described and not self._has_clause(end) else end)

    def _group(self, at: int) -> list[Phrase]:
        """An enumeration of phrases, such as "name, age (integer) and a `tags` list"."""
        group: list[Phrase] = []
        closed = False
        while phrase := read_phrase(self._tokens, at):
            if group and not phrase.strong and not self._ends_cleanly(phrase):
                break
            group.append(phrase)
            cursor = Cursor(self._tokens, phrase.end)
            joints = [cursor.take({",", "|"}), cursor.take({"and"})]
            if not any(joints) or (closed and not phrase.plural_before):
                break
            cursor.skip({"then", "finally", "followed", "by", "also"}, 2)
            closed, at = bool(joints[1]), cursor.at
        self._share_nouns(group)
        return group

    @staticmethod
    def _share_nouns(group: list[Phrase]) -> None:
        """In "the columns a and b" and "a and b attributes", the noun is about both."""
        for run, spreads in ((group, "plural_before"), (group[::-1], "plural_after")):
            noun = ""
            for phrase in run:
                noun = phrase.noun if getattr(phrase, spreads) and not phrase.count else "" if phrase.noun else noun
                phrase.noun = phrase.noun or noun

    def _ends_cleanly(self, phrase: Phrase) -> bool:
        following = Cursor(self._tokens, phrase.end)
        if following.word() == "as" and phrase.name.endswith("ed"):  # "..., formatted as a date"
            return False
        return following.token() is None or bool(phrase.note) or following.word() in _AFTER_A_NAME

    def _is_subject(self, at: int) -> bool:
        return at == 0 or self._tokens[at - 1].word in {",", ";", "and", "where", "include", "add"}

    def _are_names(self, group: list[Phrase], chain: list[Phrase], at: int) -> bool:
        first, before = group[0], self._tokens[at - 1].word if at else ""
        invited = before in words.HOLDS | words.ASKS
        if first.marked or first.is_root or (invited and any(phrase.marked for phrase in group)):
            return True
        if self._marked_only or (self._sketch.format == "csv" and first.noun in words.LIST_NOUNS | words.OBJECT_NOUNS):
            return False
        if read_hint(first.note).is_typed or first.plural_before:
            return True
        if first.noun and (first.determined or invited or at == 0 or len(group) > 1):
            # "Write a shopping list" names no key, but "it has a tracks list" does.
            return first.noun in words.FIELD_NOUNS or at == 0 or invited or bool(chain or self._holds(first.end))
        if len(group) == 1 and self._sketch.find(first.name, any_number=first.each):
            return self._is_subject(at) or self._tokens[at].word in words.EACH
        lower_case = all(phrase.name.islower() for phrase in group)
        listed = len(group) > 1 and invited and self._ends_cleanly(first)
        placed = at == 0 and bool(chain) and (chain[0].strong or first.each)
        lone = invited and before not in ("for", ":") and self._is_lone_name(first)
        guessed = lower_case and (listed or placed or lone)
        self._sketch.guessed |= guessed
        return guessed

    def _is_lone_name(self, phrase: Phrase) -> bool:
        """As in "start with team" and "give its species", where nothing but a key could be meant."""
        bare = not phrase.determined or self._tokens[phrase.end - 2].word == "its"
        following = Cursor(self._tokens, phrase.end)
        return bare and (following.token() is None or following.word() in {",", ";"})

    def _chain(self, at: int, *, adjacent: bool) -> list[Phrase]:
        """The containers in "inside the `author` object, which is under `novel`", innermost first."""
        chain: list[Phrase] = []
        while True:
            cursor = Cursor(self._tokens, at)
            cursor.skip(_BEFORE_A_CONTAINER, 8)
            link = cursor.take(words.INSIDE)
            if not link and cursor.word() == "for" and cursor.word(1) in words.EACH | {"the"}:
                link = cursor.take({"for"})
            phrase = read_phrase(self._tokens, cursor.at) if link else None
            if phrase is None or len(chain) > 10:
                return chain
            known = self._sketch.find(phrase.name, any_number=phrase.each or phrase.index is not None)
            picked = phrase.each or phrase.index is not None
            plain = link not in ("in", "of", "for") or (bool(chain) and not phrase.determined) or picked
            is_table = self._sketch.format == "csv"
            if is_table or not (phrase.strong or phrase.is_list or known or (plain and (adjacent or bool(chain)))):
                return chain
            chain.append(phrase)
            at = phrase.end

    def _later_chain(self, start: int) -> list[Phrase]:
        """The containers of a key that is described first and placed after, as in "..., located in the X object"."""
        for at in range(start, min(len(self._tokens), start + 60)):
            if self._tokens[at].word in words.INSIDE - {"of"}:
                chain = self._chain(at, adjacent=False)
                if chain and chain[0].strong:
                    return chain
        return []

    def _holds(self, at: int) -> int:
        """The index of the names that follow "has", "with" and the like, or 0."""
        cursor = Cursor(self._tokens, at)
        for _ in range(8):
            if cursor.word() in words.HOLDS - {"for"} and self._sketch.format != "csv":
                inner = self._group(cursor.at + 1)
                # "Gives the width and height, as a string" describes a value.
                is_value = inner and not inner[0].strong and inner[0].determined and self._says_type(cursor.at)
                return cursor.at + 1 if inner and not is_value and self._could_be_held(inner) else 0
            if not cursor.take(words.FILLERS | words.NOUNS | words.ITEM_NOUNS | _RESTATING):
                break
        return 0

    def _could_be_held(self, group: list[Phrase]) -> bool:
        first = group[0]
        return first.strong or (self._ends_cleanly(first) and (len(group) > 1 or self._is_lone_name(first)))

    def _says_type(self, at: int) -> bool:
        return "type" in read_hint(self._description(at)).rules

    def _has_clause(self, start: int) -> bool:
        """Whether another key is described later in the sentence."""
        joints = (at for at in range(start, len(self._tokens)) if self._tokens[at].word in ("and", ";", ","))
        phrases = (read_phrase(self._tokens, at + 1) for at in joints)
        return any(phrase and phrase.marked and self._tokens[phrase.end - 1].text[0] not in "'\"" for phrase in phrases)

    def _description(self, at: int) -> str:
        """The text from here to the end of the sentence, or to the next clause that names a key."""
        rest = self._tokens[at : at + 80]
        for index, token in enumerate(rest):
            if token.steps and index and rest[index - 1].word in ("and", ";", ",") and token.text[0] not in "'\"":
                rest = rest[:index]
                break
        return self._text[rest[0].start : rest[-1].end] if rest else ""

    def _starts_a_sibling(self, phrase: Phrase, at: int) -> bool:
        """As the second table does in "an A table with x and y, and a B table with z"."""
        joined = at > 0 and self._tokens[at - 1].word in ("and", ",")
        return joined and bool(self._last) and phrase.noun in words.OBJECT_NOUNS and self._parent != self._sketch.root

    def _container(self, chain: list[Phrase]) -> Steps:
        """The path that a chain leads to."""
        sketch, place, outer = self._sketch, (), None
        for phrase in reversed(chain):
            if outer is None:
                place = self._locate(phrase)
            elif not _is_item_of(phrase, outer):
                place = self._inside(place, phrase)
            elif sketch.format == "xml" and phrase.index is not None:
                place = (*_outer(place), outer.name, phrase.name)
            if phrase.is_list or phrase.each or phrase.index is not None:
                place = (*(place if isinstance(place[-1], str) else place[:-1]), phrase.item_step)
            if phrase.is_root:
                sketch.root = place
            outer = phrase
        return sketch.put(place)

    def _inside(self, container: Steps, phrase: Phrase) -> Steps:
        """The path of a phrase in a container. "Each artwork" is an item of the `artworks` that are there."""
        steps = phrase.steps
        if steps[0] == _last_name(container) and (len(steps) > 1 or phrase.is_list or phrase.index is not None):
            return (*_outer(container), *steps) if len(steps) > 1 else container
        node = self._sketch.shape.at(container)
        members = (node.item or node).members if node else {}
        if (phrase.each or phrase.index is not None) and len(steps) == 1:
            steps = next(((name,) for name in words.plurals(phrase.name) if name in members), steps)
        return (*container, *steps)

    def _locate(self, phrase: Phrase) -> Steps:
        """The path of a phrase that has no container: where its name already is, else under the current parent."""
        head = str(phrase.steps[0])
        known = self._sketch.find(head, any_number=phrase.each or phrase.index is not None)
        return (*known, *phrase.steps[1:]) if known else (*(self._parent or self._sketch.root), *phrase.steps)

    def _place(self, phrase: Phrase, chain: list[Phrase], hint: Hint, holds: bool) -> None:
        sketch, steps = self._sketch, phrase.steps
        if sketch.format == "csv":
            self._last = sketch.put((spell(steps) if len(steps) > 1 else steps[0],), hint)
            return
        if phrase.noun == "attribute" and sketch.format == "xml" and not phrase.name.startswith("@"):
            steps = phrase.steps = (*steps[:-1], f"@{steps[-1]}")
        if chain and not (len(steps) > 1 and steps[0] in sketch.shape.members):
            container = self._container(chain)
            is_item = (phrase.each and _is_item_of(phrase, chain[0])) or (chain[0].each and chain[0].steps == steps)
            place = sketch.put(container, Hint(is_list=True)) if is_item else self._inside(container, phrase)
        elif phrase.is_root:
            place = steps
        elif len(steps) > 1 or (not self._parent and (holds or not phrase.strong)) or (phrase.each and holds):
            place = self._locate(phrase)
        else:
            place = (*(self._parent or sketch.root), *steps)
        repeated = phrase.is_list or phrase.count > 1 or (holds and (phrase.each or self._says_list(phrase.end)))
        if repeated and isinstance(place[-1], str):
            place = (*place, phrase.count - 1 if phrase.count > 1 else phrase.item_step)
        self._last = sketch.put(place, hint)
        if phrase.is_root:
            self._parent = sketch.root = self._last
        if phrase.is_root or repeated or hint.is_object or hint.is_list or phrase.noun in words.OBJECT_NOUNS:
            sketch.topic = self._last

    def _says_list(self, at: int) -> bool:
        return any(token.word in words.LIST_NOUNS for token in self._tokens[at : self._holds(at)])


_RESTATING = frozenset({"a", "an", "of", "in", "turn", "where", "every", *words.PLURAL_NOUNS, "entries", "items"})


def _is_item_of(inner: Phrase, outer: Phrase) -> bool:
    """As "step" is in "each step in the steps list"."""
    picks_one = inner.index is not None and not (inner.is_list or inner.marked or inner.noun)
    is_whole_list = outer.is_list and not outer.each and outer.index is None
    return words.is_singular(inner.name, outer.name) or (picks_one and is_whole_list)


def _last_name(place: Steps) -> str | None:
    return next((step for step in reversed(place) if isinstance(step, str)), None)


def _outer(place: Steps) -> Steps:
    names = [index for index, step in enumerate(place) if isinstance(step, str)]
    return place[: names[-1]] if names else ()
