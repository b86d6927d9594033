"""Part the facts of a prompt into records, and put each under a key: one that was asked for, or else its own."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind
from fieldwright.generation.prompts.outline import CLAUSE, LINE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.text import NUMBER, bare, kind_of, read_key, shield, tagged, unquoted
from fieldwright.generation.prompts.vocabulary import TRUTH, is_key_noun, key_words, same_key, singular
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape

Record = dict[Steps, Fact]
_CODES = re.compile(r"\b(?:version|release|phone|mobile|zip|postcode|postal|isbn|password|pin)\b")
_FIGURES = ("number", "year", "measure", "price", "rate", "age")
_SPELLED = {"email": "email", "phone": "phone|mobile|tel", "url": "url|link|website", "date": "date|day|birthday|dob"}
_PEOPLE = "name|person|who|author|artist|director|owner|assignee|manager|employee|student|player|customer|staff|guest"
_DISTINCT = {"email", "phone", "url", "date", "day", "time", "price", "city", "country", "color", "job"}


@dataclass
class Binder:
    outline: Outline
    is_closed: bool = False
    """Whether a fact must have a key that was asked for."""
    ask: Callable[[str, list[str]], dict[str, str]] = lambda _text, _values: {}
    """Finds the keys of values in a text, where their wording gives none."""
    unplaced: list[str] = field(default_factory=list)

    def bind(self, group: Group, shape: Shape) -> Any:
        """The group's facts as an object or a list."""
        outer, facts = ([fact for fact in group.facts if fact.is_outer == is_outer] for is_outer in (True, False))
        outer, facts = ([one for one in some if _is_stated(one)] for some in (outer, facts))
        noun = singular(str(group.path[-1]).lower() if group.path else self.outline.subject).split("_")[-1]
        record, is_list = shape.item or shape, group.is_list or bool(shape.item)
        table = _Table(self, _columns(record), noun, is_list)
        if outer and (whole := table.rows([*outer, *(replace(fact, joint=CLAUSE) for fact in facts)])) and not whole[1:] and not (facts and table.is_plain(facts)):
            return self._object(whole[0], record)
        while len(facts) > 2 and is_list and facts[-1].joint and _is_of_the_whole(facts[-1], facts):
            outer.insert(len(outer), facts.pop())
        if not facts and not outer:
            return None
        if facts and (table.is_plain(facts) or (group.path and is_list and not table.columns and all(fact.is_bare and fact.joint == CLAUSE for fact in facts[1:]) and facts[0].is_bare)):
            data: Any = [self._typed(str(fact.value), (noun,), record) for fact in facts]
        elif facts and (rows := table.rows(facts) or table.split(group)):
            data = [self._object(row, record) for row in rows]
            is_lone = not data[1:] and not (shape.item and (table.columns or any(map(words.is_key_name, data[0])))) and not group.count and (len(rows[0]) > 1 or rows[0] != {("name",): facts[0]})
            data = data[0] if is_lone else data
        elif not (data := self._verbatim(group, table)):
            wording = [text for _, text in group.clauses if text and any((fact.key or str(fact)) in text for fact in table.faults)]
            self.unplaced += wording or [*map(str, table.faults)]
            return None
        if not outer:
            return data
        if table.columns or not (rows := _Table(self, {}, noun, False).rows(outer)) or (isinstance(data, dict) and {*data} & {path[0] for path in rows[0]}):
            self.unplaced += [str(fact.value) for fact in outer]
            return data
        about = self._object(rows[0], Shape())
        name = self.outline.subject if words.is_plural(self.outline.subject) and not group.path else "items"
        return about | (data if isinstance(data, dict) else {name: data})

    def _verbatim(self, group: Group, table: "_Table") -> list[str]:
        """The items of a list of phrases, such as the steps of a recipe."""
        parted = max((joint for joint, _ in group.clauses[1:]), default=0)
        items = [text for _, text in group.clauses]
        is_whole = all(joint == parted for joint, _ in group.clauses[1:]) and all(isinstance(fact.value, str) for fact in group.facts)
        is_steps = parted == LINE and all(re.match("[UWV][DWKP]", tagged(shield(item))[1]) and kind(item.split()[0]) == "name" for item in items) and not any(":" in item for item in items)
        is_phrases = is_steps or table.noun in words.listed("phrase_lists") or not any(re.search("[#LQ]|.U|X", tagged(shield(item))[1]) for item in items)
        return items if group.is_list and parted and is_whole and is_phrases and not table.columns else []

    def _object(self, record: Record, shape: Shape) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for path, fact in record.items():
            node = shape.at(path) or Shape()
            value = self._typed(fact.value, path, node.item or node) if isinstance(fact.value, str) else self.bind(fact.value, node)
            if self.outline.format == "csv" and isinstance(value, list) and not any(isinstance(item, dict) for item in value):
                value = ", ".join(map(str, value))
            holder: Any = data
            for step in path[:-1]:
                holder = holder.setdefault(step, {}) if isinstance(holder, dict) else None
            if not isinstance(holder, dict) or (path[-1] in holder and not isinstance(value, dict)):
                self.unplaced.append(fact.key)
            else:
                holder[path[-1]] = [value] if node.item and not isinstance(value, list) else value
        return data

    def _typed(self, text: str, path: Steps, shape: Shape) -> Any:
        """A value keeps its written form unless it is plainly a number or a boolean, or is to be one."""
        stated, name = shape.rules.get("type"), " ".join(key_words(path[-1]))
        if stated in ("integer", "number") and (figure := re.fullmatch(rf"\D?({NUMBER})(?![\d.,])(?!.*illion)\D*", text)):
            self.outline.spent.append(text)
            return json.loads(figure[1].replace(",", ""))
        if re.fullmatch(r"\[[^][{}]*\]", text):
            return [self._typed(bare(item.strip()), path, Shape()) for item in shield(text[1:-1]).split(",") if item.strip()]
        if kind_of(text) == "age" and "age" in name:
            self.outline.spent.append(text)
            text = re.split("[- ]", text)[0]
        if stated == "string" or text != unquoted(text) or (not stated and self.outline.format in ("csv", "xml")):
            return unquoted(text)
        if re.fullmatch(NUMBER, text) and not _CODES.search(name):
            number = json.loads(text.replace(",", ""))
            if str(number) == text.replace(",", "") or likely_type(path, {}) == "number" or re.search(r"\.[05]0$", text):
                self.outline.spent.append(text)
                return number
        if text != "NO" and text.lower() in TRUTH and not name.endswith(("status", "state", "mode") if len(text) > 5 else "name"):
            self.outline.spent.append(text)
            return TRUTH[text.lower()]
        return None if text in ("null", "") else text


@dataclass
class _Table:
    """The ways to read a run of facts as records. One counts only if it names every fact, in each record alike."""

    binder: Binder
    columns: dict[Steps, Shape]
    noun: str
    is_list: bool
    faults: list[Fact] = field(default_factory=list)

    def is_plain(self, facts: list[Fact]) -> bool:
        """Whether the facts are a list of single values."""
        kinds = {fact.kind for fact in facts}
        return (
            not self.columns
            and (self.is_list or (len(facts) > 1 and len(kinds) == 1))
            and all(not fact.key and not fact.is_unread and fact.is_bare for fact in facts)
            and len({fact.joint for fact in facts[1:]}) < 2
            and all(fact.joint for fact in facts[1:])
            and (len(kinds - {"name", "person", "city", "country", "color", "job", "department", "month"}) == 0 or not kinds & {"name", "person"} or "id" in kinds)
        )

    def rows(self, facts: list[Fact]) -> list[Record]:
        self.faults = [fact for fact in facts if fact.is_unread]
        if self.faults:
            return []
        is_tally = len(facts) > 2 and all(fact.key and kind_of(str(fact)) in _FIGURES for fact in facts) and sum(words.is_key_name(fact.key) for fact in facts) * 2 < len(facts)
        keys = Counter(fact.key for fact in facts)
        unpaired = [part for fact in facts for part in self._unpaired(fact, keys, is_tally=is_tally)]
        wants_rows = self.columns or (self.binder.outline.format == "csv" and (self.is_list or is_tally or (unpaired[0] != facts[0] or facts[0].is_bare))) or (self.is_list and any(fact.cues[:1] == ("quantity",) for fact in facts if fact.joint or fact is facts[0])) or (self.binder.outline.format == "xml" and self.is_list)
        best: list[Record] = []
        for reading in (unpaired, facts) if wants_rows else (facts, unpaired):
            for parts in self._partings(reading):
                if (rows := self._named(parts)) and (reading is facts or rows[1:] or len(rows[0]) == len(self.columns) or unpaired == facts):
                    if all(len(row) >= len(self.columns) for row in rows):
                        return rows
                    best = best or rows
        return best

    def split(self, group: Group) -> list[Record]:
        """The rows, if each clause has one word for each column."""
        rows = [[cell(bare(word)) for word in shield(text).split()] for _, text in group.clauses]
        is_even = rows[1:] and all(len(row) == len(self.columns) and not any(str(one) in words.FUNCTION_WORDS for one in row) for row in rows)
        return self._named(rows) if is_even else []

    def _unpaired(self, fact: Fact, keys: Counter[str], *, is_tally: bool) -> list[Fact]:
        """A pair whose key may itself be a value, as in "Monday: Ana" and "3 apples"."""
        if not fact.key or self._column(fact.key) or not isinstance(fact.value, str):
            return [fact]
        if fact.cues[:1] == ("quantity",) and not fact.joint and not self.columns and keys[fact.key] > 1:
            return [fact]
        if fact.cues[:1] == ("quantity",):
            return [replace(cell(fact.value, ("quantity", "qty", "count")), joint=fact.joint), cell(fact.key, ("item", "name"))]
        if is_key_noun(fact.key.split()[-1]) and kind(fact.key) == "name" and not self.columns and not is_tally or fact.value in TRUTH and fact.cues:
            return [fact]
        return [replace(cell(fact.key), joint=fact.joint), cell(fact.value)]

    def _partings(self, facts: list[Fact]) -> Iterator[list[list[Fact]]]:
        def mark(fact: Fact) -> str:
            is_amount = not fact.key and (fact.kind == "measure" or fact.cues[:1] == ("quantity",))
            return fact.key.lower() or ("quantity" if is_amount else (fact.cues or (fact.kind.replace("person", "name"),))[0])

        def is_bare(fact: Fact) -> bool:
            return not fact.key and kind_of(str(fact.value)) == "name" and fact.is_bare

        starts = [[at for at, fact in enumerate(facts) if fact.joint >= joint and not (at and fact.value == facts[0].value and not self.is_list and not self.columns)] for joint in (LINE, SENTENCE)]
        starts.append([at for at, fact in enumerate(facts) if fact.joint and mark(fact) == mark(facts[0])])
        starts.append([at for at, fact in enumerate(facts[:-1]) if fact.joint and is_bare(fact) and not facts[at + 1].joint])
        if self.columns and len(facts) % len(self.columns) == 0 and all(fact.joint for fact in facts[len(self.columns) :: len(self.columns)]):
            starts.insert(2, [*range(0, len(facts), len(self.columns))])
        for some in (*(some for some in starts if any(some)), []):
            cuts = sorted({0, *some, len(facts)})
            yield [facts[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]

    def _named(self, parts: list[list[Fact]]) -> list[Record]:
        parts = [[fact for at, fact in enumerate(part) if not at or fact.key or fact.value != part[0].value or not fact.joint or kind_of(str(fact.value)) != "name"] for part in parts]
        if parts[1:] and len({len(part) for part in parts}) == 1:
            parts = [list(part) for part in zip(*map(_agreed, zip(*parts, strict=True)), strict=True)]
        rows: list[Record] = []
        for part in parts:
            if not (row := self._record(part, is_lone=not parts[1:])):
                return []
            rows.append(row)
        widest = max(rows, key=len)
        for row in rows[1:] and rows:
            odd = [fact for path, fact in row.items() if path not in widest and not (fact.key and len(row.keys() & widest.keys()) > 1)]
            is_alike = next(iter(row)) == next(iter(widest)) or (len(row) > 1 and row.keys() == widest.keys())
            is_headed = widest is rows[0] and len(rows) > 2 and all(len(one) < len(widest) for one in rows[1:]) and all(fact.joint < SENTENCE for part in parts[1:] for fact in part)
            if odd or is_headed or not is_alike or (len(row) == 1 < len(widest)):
                self.faults = self.faults or odd or [*row.values()]
                return []
        return rows

    def _column(self, key: str) -> Steps:
        said = key_words(key)
        for is_match in (
            lambda path: same_key("_".join(path), key),
            lambda path: same_key(path[-1], key) or same_key("_".join(path[-2:]), key),
            lambda path: {*said} < {*key_words(path[-1])} or ({*said} > {*key_words(path[-1])} and said[0] == self.noun),
        ):
            if len(found := [path for path in self.columns if is_match(path)]) == 1:
                return found[0]
        return ()

    def _record(self, facts: list[Fact], *, is_lone: bool) -> Record:
        keys: dict[int, Steps] = {}
        if {"firstname", "lastname"} <= {"".join(key_words(path[-1])) for path in self.columns} and len(facts) < len(self.columns):
            first, _, last = str(facts[0].value).partition(" ")
            facts = [Fact("first name", first), Fact("last name", last), *facts[1:]] if last and not facts[0].key else facts
        prefixes = Counter(fact.key.lower().split()[0] for fact in facts if " " in fact.key)
        for at, fact in enumerate(facts):
            if fact.key:
                keys[at] = self._column(fact.key) or self._spelled(fact, prefixes)
        loose = [at for at in range(len(facts)) if at not in keys]
        free = [path for path in self.columns if path not in keys.values()]
        if len(loose) == len(free) and all(self._suits(facts[at], path, free) for at, path in zip(loose, free, strict=True)):
            keys |= zip(loose, free, strict=True)
        elif free:
            keys |= self._matched({at: facts[at] for at in loose}, free)
        is_strict = self.binder.is_closed or any(path not in keys.values() for path in self.columns)
        for at in loose:
            if at not in keys and not is_strict and not (self.columns and facts[at].is_bare and facts[at].kind in ("name", "person")) and (name := self._own_name(facts, at, {path[-1] for path in keys.values()})):
                keys[at] = (self.binder.outline.spelled(name),)
        if is_lone and not self.columns and (left := {str(facts[at].value): at for at in loose if at not in keys}):
            found = self.binder.ask(self.binder.outline.text, [*left])
            keys |= {left[value]: (key,) for value, key in found.items()}
        twice = Counter(keys.values())
        faults = [fact for at, fact in enumerate(facts) if twice[keys.get(at, ())] != 1]
        if is_strict and not self.binder.outline.selects:
            faults += [facts[at] for at, path in keys.items() if path not in self.columns and isinstance(facts[at].value, str) and (self.binder.is_closed or not is_lone or self.binder.outline.format == "csv" or not is_key_noun(key_words(path[-1])[-1]))]
        self.faults = self.faults or faults
        return {} if faults else {keys[at]: fact for at, fact in enumerate(facts)}

    def _matched(self, facts: dict[int, Fact], free: list[Steps]) -> dict[int, Steps]:
        """Columns by the facts' wording, then in order if as many are left on each side."""
        keys: dict[int, Steps] = {}
        for at, fact in facts.items():
            cues = (*fact.cues, *(_PEOPLE.split("|") if fact.kind == "person" or (not at and not fact.cues) else ()))
            named = (path for cue in cues for path in free if singular(cue) in key_words(path[-1]) and path not in keys.values())
            if path := next((path for path in named if self._suits(fact, path, ())), ()):
                keys[at] = path
        left = [at for at in facts if at not in keys]
        free = [path for path in free if path not in keys.values()]
        for at in left:
            suited = [path for path in free if self._suits(facts[at], path, ())]
            if suited and (len(left) == len(free) or len(suited) == 1):
                keys[at] = suited[0]
                free, left = [path for path in free if path != suited[0]], [one for one in left if one != at]
        return keys

    def _suits(self, fact: Fact, path: Steps, rivals: Sequence[Steps]) -> bool:
        """Whether nothing speaks against the value under this key."""
        text, own = unquoted(str(fact.value)), key_words(path[-1]) or ("",)
        found, wanted = fact.kind, likely_type(path, self.columns[path].rules)
        if text in ("", "-", "n/a", "N/A", "none"):
            return True
        cued = [rival for cue in fact.cues[:2] for rival in rivals if singular(cue) in key_words(rival[-1])]
        if cued and not {*own} & {*map(singular, fact.cues)} and (not fact.is_bare or found in _DISTINCT - {"city", "job"}):
            return False
        if wanted in ("integer", "number") and not re.search(r"\d", text) and not words.count_of(text) and own[-1] not in ("size", "rating", "score", "stock", "quantity", "amount", "year"):
            return False
        if found == "person" and own[-1] in ("city", "country", "role", "department") and any(re.fullmatch(_PEOPLE, key_words(rival[-1])[-1]) for rival in rivals) and " " in text:
            return False
        if found in ("email", "url", "date", "time", "day", "price", "number") and re.fullmatch(f"{_PEOPLE}|city", own[-1]):
            return False
        is_wanted = {name: bool(re.fullmatch(pattern, own[-1])) for name, pattern in _SPELLED.items()}
        return not (is_wanted["email"] and found != "email") and not ((is_wanted["date"] or is_wanted["phone"]) and found in ("person", "city", "email", "price"))

    def _own_name(self, facts: list[Fact], at: int, taken: set[Any]) -> str:
        """The key of a value that has only its wording and its place to go by."""
        fact, found = facts[at], facts[at].kind
        title, person = words.SUBJECTS.get(self.noun) or words.SUBJECTS.get(singular(self.binder.outline.subject), ("name", "name"))
        is_bare = fact.is_bare
        others = [one for one in facts if one is not fact]
        if is_bare and found == "name" and str(fact).islower() and " " in str(fact) and not self.is_list and others and all(one.key for one in others):
            names = []  # More likely a part of the request than a name
        elif fact.cues[:1] == ("by",) and person != "name":
            names = [person]
        elif fact.cues[:2] == ("name", "title"):
            names = [title if title == "title" else "name"]
        elif is_bare and not at and (found in ("name", "person") or (found == "id" and others[0:1] and others[0].kind != "person" and others[0].kind != "name") or (found in ("city", "job", "color") and title != "name")) and not (self.noun in ("task",) and found == "person"):
            names = [title if found != "person" or title != "item" else "name"]
        elif is_bare and not at and found in ("city", "country") and self.noun not in ("", "city", "country") and kind_of(str(others[0].value) if others else "") == "number" and self.noun in _PEOPLE:
            names = ["name"]
        elif found == "measure" and not at and others and others[0].is_bare:
            names = ["quantity"]
        elif fact.cues:
            names = [fact.cues[0], *(["location"] if fact.cues[0] == "city" else ["city"] if fact.cues[0] == "location" and found == "city" else [])]
        elif found == "person" or (found == "name" and at == 1 and facts[0].kind == "id"):
            names = [person if found == "person" else title]
        elif found in ("id", "hours", "number") and (not at or (facts[0].kind, found) == ("day", "hours")) and others:
            names = [found]
        elif found in _FIGURES and (self.binder.outline.measure or likely_type((self.noun,), {}) != "string"):
            names = [self.binder.outline.measure or self.noun]
        elif found == "name" and at == 1 and facts[0].cues[:1] in (("quantity",), ("day",), ("time",), ("date",)) or (found == "name" and at == 1 and kind_of(str(facts[0].value)) == "measure"):
            names = ["item" if facts[0].cues[:1] != ("day",) and facts[0].cues[:1] != ("time",) and facts[0].cues[:1] != ("date",) else self.noun if is_key_noun(self.noun) else "name"]
        elif found == "number" and re.search(r"\.\d\d$", str(fact)) and (title == "item" or self.binder.outline.subject in ("menu", "prices", "products")):
            names = ["price"]
        elif found in ("number", "measure") and title == "item" or (found == "measure" and self.noun == "ingredient"):
            names = ["quantity"]
        elif found == "number" and at == 1 and facts[0].kind == "person" and 0 < words.count_of(str(fact.value)) < 100 and (others[1:] or self.noun in ("person", "friend", "kid", "child", "family")):
            names = ["age"]
        else:
            names = ["value"] * (len(facts) == 2 and at == 1 and found in _FIGURES)
        return next((name for name in names if self.binder.outline.spelled(name) not in taken), "")

    def _spelled(self, fact: Fact, prefixes: Counter[str]) -> Steps:
        """The key as it is written. "Database host" and "database port" share a section."""
        first, _, rest = fact.key.partition(" ")
        rest = rest or ("enabled" if prefixes[first.lower()] and str(fact) in TRUTH else "")
        if self.binder.outline.format == "csv" or isinstance(fact.value, Group):
            return (fact.key,)
        if rest and first.lower() in words.listed("sections") and any(prefixes[name] > 1 for name in words.listed("sections")):
            return (first.lower(), self.binder.outline.spelled(rest))
        return read_key(fact.key) if "." in fact.key and not rest and EVERY not in read_key(fact.key) and read_key(fact.key) else (self.binder.outline.spelled(fact.key),)



def _agreed(column: Sequence[Fact]) -> list[Fact]:
    """Give the bare values of one column the same cues: those that the known names among them have."""
    if any(fact.key or not fact.is_bare for fact in column):
        if len(said := {fact.cues for fact in column if not fact.is_bare}) == 1 and not any(fact.key for fact in column) and len({kind_of(str(fact)) for fact in column}) == 1:
            return [replace(fact, cues=min(said), is_bare=False) for fact in column]  # "Ana scored 9, Ben 7"
        cued = {fact.cues[0]: fact.cues for fact in column if fact.cues and not fact.key}
        is_place = len(cued) > 1 and cued.keys() <= {"city", "location", "country", "works_in", "department"}
        return [replace(fact, cues=cued.get("location") or cued.get("department") or cued["city"]) if is_place else fact for fact in column]
    ((cues, kind), count), *_ = Counter((fact.cues, fact.kind) for fact in column if fact.cues).most_common(1) or [(((), "name"), 0)]
    kinds = {kind_of(str(fact.value)) for fact in column}
    people = sum(fact.kind == "person" for fact in column)
    if kinds == {"name"} and people >= max(count, 1):
        return [replace(fact, cues=(), kind="person") for fact in column]
    if kinds == {"name"} or kinds == {"number", "year"}:
        return [replace(fact, cues=cues, kind=kind) if kinds == {"name"} and count * 3 >= len(column) else replace(fact, cues=(), kind=min(kinds)) for fact in column]
    is_most = count * 2 > len(column) or Counter(fact.kind for fact in column)["hours"] * 2 > len(column)
    return [replace(fact, cues=cues, kind=kind if cues else "hours") if is_most and fact.kind == "name" else fact for fact in column]


def _is_stated(fact: Fact) -> bool:
    return isinstance(fact.value, str) or fact.value.has_values


def _is_of_the_whole(fact: Fact, facts: list[Fact]) -> bool:
    is_alone = sum(one.key == fact.key for one in facts) == 1 and not facts[0].key
    return bool(fact.key) and is_alone and bool({*key_words(fact.key)} & {"total", "currency", "subtotal", "tax"})


def _columns(shape: Shape) -> dict[Steps, Shape]:
    """The keys of a record that wait for a value."""
    return {path: node for path, node in shape.walk() if path and EVERY not in path and not node.members and not node.is_container and not (node.item and (node.item.members or not node.item.rules))}
