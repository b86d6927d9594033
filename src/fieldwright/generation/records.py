"""Part a run of facts into records, and give each fact a key: one that was asked for, or else its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind
from fieldwright.generation.prompts.outline import LINE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.text import bare, kind_of, read_key, shield
from fieldwright.generation.prompts.vocabulary import TRUTH, is_key_name, key_words, listed, same_key, singular
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape

Record = dict[Steps, Fact]
Ask = Callable[[str, list[str]], dict[str, str]]
"""Finds the keys of values in a text, where their wording gives none."""

_FIGURES = ("number", "year", "measure", "price", "rate", "age")
_WORDS = {"name", "person", "city", "country", "color", "job", "department", "month", "diet"}
_DISTINCT = ("email", "phone", "url", "date", "day", "time", "price", "country", "color")
_PEOPLE = ("name", "person", "who", "author", "artist", "director", "owner", "assignee", "employee", "student")
_BLANKS = ("", "-", "n/a", "none", "tbd", "tbc", "unknown", "closed", "free")


def columns_of(shape: Shape) -> dict[Steps, Shape]:
    """The keys of a record that wait for a value."""
    nodes = ((path, node) for path, node in shape.walk() if path and EVERY not in path and not node.is_container)
    return {path: node for path, node in nodes if node.is_leaf or (node.item and node.item.is_leaf and node.item.rules)}


@dataclass
class Table:
    """The ways to read facts as records. One counts only if it names every fact, in each record alike."""

    outline: Outline
    columns: dict[Steps, Shape]
    noun: str
    """What a record is of."""
    is_list: bool
    is_closed: bool
    ask: Ask | None = None
    faults: list[Fact] = field(default_factory=list)

    def is_plain(self, facts: list[Fact]) -> bool:
        """Whether the facts are a list of single values."""
        kinds, joints = {fact.kind for fact in facts}, {fact.joint for fact in facts[1:]}
        is_alike = kinds <= _WORDS or not kinds & {"name", "person"} or "id" in kinds
        is_several = (self.is_list and is_alike) or (len(facts) > 1 and len(kinds) == 1)
        return (
            is_several and not self.columns and all(fact.is_bare for fact in facts) and len(joints) < 2 and all(joints)
        )

    def rows(self, facts: list[Fact]) -> list[Record]:
        self.faults = [fact for fact in facts if fact.is_unread or _is_wording(fact)]
        is_tally = len(facts) > 2 and all(fact.key and kind_of(str(fact)) in _FIGURES for fact in facts)
        is_tally &= sum(is_key_name(fact.key) for fact in facts) * 2 < len(facts)
        keys, format, best = Counter(fact.key for fact in facts), self.outline.format, list[Record]()
        unpaired = [part for fact in facts for part in self._unpaired(fact, keys[fact.key] > 1, is_tally)]
        if format == "csv" and facts[1:] and len({key.partition(" ")[2] for key in keys}) == 1 and " " in facts[0].key:
            pairs = ((fact, fact.key.partition(" ")) for fact in facts)  # "Oak seats 8, Elm seats 4"
            unpaired = [
                one
                for fact, (name, _, key) in pairs
                for one in (replace(cell(name), joint=fact.joint), Fact(key, fact.value))
            ]
        is_labelled = is_tally or unpaired[0] != facts[0] or facts[0].is_bare
        is_counted = format in ("csv", "xml") or any(
            fact.is_quantity for fact in facts if fact.joint or fact is facts[0]
        )
        wants_rows = self.columns or (format == "csv" and is_labelled) or (self.is_list and is_counted)
        for reading in () if self.faults else (unpaired, facts) if wants_rows else (facts, unpaired):
            for rows in map(self._named, self._partings(reading)):
                if rows and (reading == facts or rows[1:] or len(rows[0]) == len(self.columns)):
                    if all(len(row) >= len(self.columns) for row in rows):
                        return rows
                    best = best or rows
        return best

    def split(self, group: Group) -> list[Record]:
        """The rows, if each clause has one word for each column."""
        rows = [[cell(bare(word)) for word in shield(text).split()] for _, text in group.clauses]
        is_even = all(len(row) == len(self.columns) and not {*map(str, row)} & words.FUNCTION_WORDS for row in rows)
        return self._named(rows) if rows[1:] and is_even else []

    def _unpaired(self, fact: Fact, recurs: bool, is_tally: bool) -> list[Fact]:
        """A pair whose key may itself be a value, as in "Monday: Ana" and "3 apples"."""
        if not fact.key or self._column(fact.key) or isinstance(fact.value, Group):
            return [fact]
        if fact.is_quantity and (fact.joint or self.columns or not recurs):
            return [
                replace(cell(fact.value, ("quantity", "qty", "count")), joint=fact.joint),
                cell(fact.key, ("item", "name")),
            ]
        is_named = is_key_name(fact.key) and kind(fact.key) == "name" and not (self.columns or is_tally)
        is_named |= recurs and fact.key.islower() and kind(fact.key) == "name" and not self.columns
        return [fact] if is_named or fact.cues else [replace(cell(fact.key), joint=fact.joint), cell(fact.value)]

    def _partings(self, facts: list[Fact]) -> Iterator[list[list[Fact]]]:
        """By lines, by sentences, by the number of columns, where the first kind of fact recurs, and not at all."""

        def mark(fact: Fact) -> str:
            own = "quantity" if fact.kind == "measure" else (*fact.cues, fact.kind.replace("person", "name"))[0]
            return fact.key.lower() or own

        width, opens = (
            len(self.columns) or len(facts),
            [(at, fact) for at, fact in enumerate(facts) if at and fact.joint],
        )
        opens = [
            (at, fact)
            for at, fact in opens
            if fact.value != facts[0].value or self.is_list or self.columns or fact.kind not in _WORDS
        ]
        for starts in (
            *([at for at, fact in opens if fact.joint >= joint] for joint in (LINE, SENTENCE)),
            [*range(width, len(facts), width)]
            if not len(facts) % width and all(one.joint for one in facts[width::width])
            else [],
            [at for at, fact in opens if mark(fact) == mark(facts[0])],
            [
                at
                for at, fact in opens
                if fact.is_bare and fact.kind in _WORDS and facts[at + 1 :] and not facts[at + 1].joint
            ],
        ):
            yield from [[facts[start:end] for start, end in pairwise([0, *starts, len(facts)])]] if starts else []
        yield [
            [
                fact
                for at, fact in enumerate(facts)
                if not (at and fact.joint and fact.is_bare and fact.value == facts[0].value)
            ]
        ]

    def _named(self, parts: list[list[Fact]]) -> list[Record]:
        if parts[1:] and len({*map(len, parts)}) == 1:
            parts = [[*part] for part in zip(*map(_agreed, zip(*parts, strict=True)), strict=True)]
        rows: list[Record] = []
        for part in parts:
            rows.append(self._record(part, is_lone=not parts[1:]))
            if not rows[-1]:
                return []
        widest = max(rows, key=len)
        is_headed = len(rows) > 2 and all(len(row) < len(rows[0]) for row in rows[1:]) and parts[1][0].joint < SENTENCE
        for row in rows[1:] and rows:
            shared = row.keys() & widest.keys()
            odd = [fact for path, fact in row.items() if path not in shared and not (fact.key and len(shared) > 1)]
            odd += [row[path] for path in shared if len(rows) < 3 and _differ(row[path], widest[path])]
            is_alike = next(iter(row)) == next(iter(widest)) or (len(row) > 1 and row.keys() == widest.keys())
            if odd or is_headed or not is_alike or len(row) == 1 < len(widest):
                self.faults = self.faults or odd or [*row.values()]
                return []
        return rows

    def _column(self, key: str) -> Steps:
        said = {*key_words(key)}
        for found in (
            [path for path in self.columns if same_key("_".join(map(str, path)), key)],
            [path for path in self.columns if same_key(path[-1], key) or same_key("_".join(map(str, path[-2:])), key)],
            [
                path
                for path in self.columns
                if said < {*key_words(path[-1])} or said == {*key_words(path[-1]), self.noun}
            ],
        ):
            if len(found) == 1:
                return found[0]
        return ()

    def _record(self, facts: list[Fact], *, is_lone: bool) -> Record:
        first, _, last = str(facts[0]).partition(" ")
        if (
            last
            and facts[0].is_bare
            and len(facts) < len(self.columns)
            and self._column("first name")
            and self._column("last name")
        ):
            facts = [Fact("first name", first), Fact("last name", last), *facts[1:]]
        prefixes = Counter(fact.key.lower().split()[0] for fact in facts if " " in fact.key)
        keys = {
            at: self._column(fact.key) or self._spelled(fact, prefixes) for at, fact in enumerate(facts) if fact.key
        }
        loose = {at: fact for at, fact in enumerate(facts) if not fact.key}
        keys |= self._matched(loose, [path for path in self.columns if path not in keys.values()], is_lone=is_lone)
        is_strict = self.is_closed or any(path not in keys.values() for path in self.columns)
        for at, fact in loose.items():
            if at not in keys and not is_strict and not (self.columns and fact.is_bare and fact.kind in _WORDS):
                names = (self.outline.spelled(name) for name in self._own_names(facts, at) if name)
                keys |= next(({at: (name,)} for name in names if (name,) not in keys.values()), {})
        if (
            self.ask
            and is_lone
            and not self.columns
            and (left := {str(fact): at for at, fact in loose.items() if at not in keys})
        ):
            keys |= {left[value]: (key,) for value, key in self.ask(self.outline.text, [*left]).items()}
        uses = Counter(keys.values())
        faults = [fact for at, fact in enumerate(facts) if uses[keys.get(at, ())] != 1]
        extra = [
            facts[at] for at, path in keys.items() if path not in self.columns and isinstance(facts[at].value, str)
        ]
        faults += [fact for fact in extra if is_strict and (self.is_closed or not is_lone or not is_key_name(fact.key))]
        self.faults = self.faults or faults
        return {} if faults else {keys[at]: fact for at, fact in enumerate(facts)}

    def _matched(self, facts: dict[int, Fact], free: list[Steps], *, is_lone: bool) -> dict[int, Steps]:
        """Columns in order if nothing speaks against that, else by wording, then as the only one that suits."""
        is_row = not is_lone or all(fact.is_bare for fact in facts.values())
        is_prose = (
            is_lone and all(fact.is_bare and str(fact).islower() for fact in facts.values()) and len(facts) != len(free)
        )
        if is_row and len(facts) == len(free) and all(map(self._suits, facts.values(), free, [free] * len(free))):
            return dict(zip(facts, free, strict=True))
        keys: dict[int, Steps] = {}
        for at, fact in () if is_prose else facts.items():
            cues = (*fact.cues, *_PEOPLE * (fact.kind == "person" or (not at and not fact.cues)))
            named = (path for cue in cues for path in free if singular(cue) in key_words(path[-1]))
            keys |= next(
                ({at: path} for path in named if path not in keys.values() and self._suits(fact, path, ())), {}
            )
        for at in [at for at in facts if at not in keys and not is_prose]:
            left = [path for path in free if path not in keys.values()]
            suited = [path for path in left if self._suits(facts[at], path, ())]
            is_forced = len(facts) - len(keys) == len(left) or len(suited) == 1
            keys |= (
                {at: suited[0]}
                if suited and is_forced and (is_row or facts[at].is_bare or (not str(facts[at]).islower() and keys))
                else {}
            )
        return keys

    def _suits(self, fact: Fact, path: Steps, rivals: Sequence[Steps]) -> bool:
        """Whether nothing speaks against the value under this key."""
        own, cues = key_words(path[-1]) or ("",), [*map(singular, fact.cues)]
        is_cued_elsewhere = not {*own} & {*cues} and any({*cues[:2]} & {*key_words(rival[-1])} for rival in rivals)
        is_numeric = likely_type(path, self.columns[path].rules) in ("integer", "number") and own[-1] not in listed(
            "graded"
        )
        return str(fact).lower() in _BLANKS or not (
            (is_cued_elsewhere and (not fact.is_bare or fact.kind in _DISTINCT))
            or (is_numeric and not re.search(r"\d", str(fact)) and not words.count_of(str(fact)))
            or (
                own[-1] in (*_PEOPLE, "city")
                and fact.kind in ("email", "url", "date", "time", "day", "price", "number")
            )
            or (own[-1] == "email" and fact.kind != "email")
            or (own[-1] in ("date", "day", "dob", "phone") and fact.kind in ("person", "city", "email", "price"))
        )

    def _own_names(self, facts: list[Fact], at: int) -> list[str]:
        """The keys for a value that has only its wording and its place to go by."""
        fact, found, first, subject = facts[at], facts[at].kind, facts[0], singular(self.outline.subject)
        title, person = words.SUBJECTS.get(self.noun) or words.SUBJECTS.get(subject, ("name", "name"))
        title, person = ("title", "author") if title == "name" and "titled " in self.outline.text else (title, person)
        after = facts[at + 1] if facts[at + 1 :] else Fact("", "")
        if fact.cues[:2] == ("name", "title") or (fact.cues[:1] == ("by",) and person != "name"):
            return [person if fact.cues[0] == "by" else title.replace("item", "name")]
        if fact.is_bare and found in ("name", "city") and after.cues[:1] == ("to",) and at and str(fact).istitle():
            return ["from"]
        if fact.is_bare and at and found in _WORDS and kind_of(str(facts[at - 1])) == "address" and str(fact).istitle():
            return ["city"]
        if fact.is_bare and not at and found in _WORDS and (not fact.cues or title == "title"):
            is_request = (
                str(fact).islower() and " " in str(fact) and not self.is_list and all(one.key for one in facts[1:])
            )
            return [] if is_request else [title if found != "person" or title == "title" else "name"]
        if fact.is_bare and not at and facts[1:] and found in ("id", "number", "measure"):
            return [
                {
                    "measure": "quantity",
                    "id": "id" if after.kind in ("name", "person") or is_key_name(self.noun) else "name",
                }.get(found, found)
            ]
        if fact.cues and fact.cues[0] in listed("light_verbs"):
            return []
        if fact.cues:
            return [fact.cues[0], {"city": "location", "location": "city" * (found == "city")}.get(fact.cues[0], "")]
        if found == "person" or (found, first.kind) == ("hours", "day"):
            return [person if found == "person" else "hours"]
        if found == "name":
            is_amount, is_led = (
                first.is_quantity or first.kind == "measure",
                first.kind in ("id", "day", "time", "date", "rank"),
            )
            return ["item" if is_amount else title * is_led] * (at == 1)
        is_age = first.kind == "person" and 0 < words.count_of(str(fact)) < 100 and at == 1
        is_age &= self.noun in listed("aged") or (len(facts) > 2 and not self.is_list)
        is_price = re.search(r"\.\d\d$", str(fact)) and (title == "item" or subject in ("menu", "product"))
        measure = self.outline.measure or self.noun * (likely_type((self.noun,), {}) != "string")
        usual = (
            "age" if is_age else "price" if is_price else "quantity" if title == "item" else "value" * (len(facts) == 2)
        )
        return [measure or usual] * (found in _FIGURES)

    def _spelled(self, fact: Fact, prefixes: Counter[str]) -> Steps:
        """The key as it is written. "Database host" and "database port" share a section."""
        first, _, rest = fact.key.partition(" ")
        if self.outline.format == "csv" or isinstance(fact.value, Group):
            return (fact.key,)
        rest = rest or "enabled" * bool(prefixes[first.lower()] and fact.value in TRUTH)
        if rest and first.lower() in listed("sections") and any(prefixes[name] > 1 for name in listed("sections")):
            return (first.lower(), self.outline.spelled(rest))
        path = read_key(fact.key) if "." in fact.key and not rest else ()
        return path if path and all(isinstance(step, str) for step in path) else (self.outline.spelled(fact.key),)


def _is_wording(fact: Fact) -> bool:
    """Whether a value with no key is more likely a part of the request that was not understood."""
    is_grammar = words.phrase(r"<format>|<noun>s?|top level|required|`.*").fullmatch(str(fact))
    return (
        not fact.key and bool(is_grammar or str(fact).endswith(":")) and fact.kind == "name" and not str(fact).istitle()
    )


def _differ(one: Fact, other: Fact) -> bool:
    """Whether one of two unnamed values of a column is a figure, and the other a word."""
    is_known = one.key or other.key or {str(one).lower(), str(other).lower()} & {*_BLANKS}
    return (
        not is_known
        and str(one)[:1].isdigit() != str(other)[:1].isdigit()
        and (one.kind in _WORDS) != (other.kind in _WORDS)
    )


def _agreed(column: Sequence[Fact]) -> list[Fact]:
    """Give the unnamed values of one column the same cues: those of the ones that have wording, or are known."""
    spellings, said = {kind_of(str(fact)) for fact in column}, {fact.cues for fact in column if not fact.is_bare}
    if any(fact.key for fact in column) or (said and len(spellings) > 1):
        return [*column]
    if said:  # "Ana scored 9, Ben 7", "Ana in Porto, Ben in Elsby"
        is_one = len(said) == 1 or {cues[0] for cues in said} <= {
            "city",
            "location",
            "country",
            "works_in",
            "department",
        }
        return [replace(fact, cues=max(said), is_bare=False) if is_one else fact for fact in column]
    known = Counter((fact.kind, fact.cues) for fact in column if fact.kind != "name")
    (found, cues), count = max(
        known.items(), key=lambda one: (one[1], one[0][0] == "person"), default=(("name", ()), 0)
    )
    if spellings == {"number", "year"} or (spellings == {"name"} and count * 3 < len(column) and found != "person"):
        return [replace(fact, kind=min(spellings), cues=()) for fact in column]
    is_shared = spellings == {"name"} or count * 2 > len(column)
    return [replace(fact, kind=found, cues=cues) if is_shared and fact.kind in _WORDS else fact for fact in column]
