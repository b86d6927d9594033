"""Turn the groups of facts of a prompt into objects and lists."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import Outline
from fieldwright.generation.prompts.facts import kind
from fieldwright.generation.prompts.outline import CLAUSE, LINE, Fact, Group
from fieldwright.generation.prompts.text import NUMBER, bare, kind_of, shield, tags_of, unquoted
from fieldwright.generation.prompts.vocabulary import TRUTH, is_key_name, is_plural, key_words, listed, singular
from fieldwright.generation.records import Ask, Record, Table, columns_of
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape

_CODES = re.compile(r"\b(?:version|release|phone|mobile|zip|postcode|postal|isbn|password|pin)\b")


@dataclass
class Binder:
    outline: Outline
    is_closed: bool
    """Whether a fact must have a key that was asked for."""
    ask: Ask
    unplaced: list[str] = field(default_factory=list)

    def bind(self, group: Group, shape: Shape) -> Any:
        """The group's facts as an object or a list. Those that find no place are listed in `unplaced`."""
        stated = [fact for fact in group.facts if isinstance(fact.value, str) or fact.value.has_values]
        outer, facts = [fact for fact in stated if fact.is_outer], [fact for fact in stated if not fact.is_outer]
        noun = singular(str(group.path[-1]).lower() if group.path else self.outline.subject).split("_")[-1]
        record, is_list = shape.item or shape, group.is_list or bool(shape.item)
        table = Table(self.outline, columns_of(record), noun, is_list, self.is_closed)
        whole = table.rows([*outer, *(replace(fact, joint=CLAUSE) for fact in facts)]) if outer else []
        if len(whole) == 1 and not (facts and table.is_plain(facts)):
            return self._object(whole[0], record)
        while is_list and facts[2:] and not facts[0].key and _is_a_sum(facts):
            outer.append(facts.pop())
        data = self._items(group, facts, table, shape) if facts else None
        if not outer:
            return data
        rows = [] if table.columns else replace(table, is_list=False).rows(outer)
        about = self._object(rows[0], Shape()) if len(rows) == 1 else {}
        data = (
            data
            if isinstance(data, dict)
            else {self.outline.subject if is_plural(self.outline.subject) else "items": data}
        )
        self.unplaced += [*map(str, outer)] if not about or about.keys() & data else []
        return about | data

    def _items(self, group: Group, facts: list[Fact], table: Table, shape: Shape) -> Any:
        record = shape.item or shape
        is_series = (
            group.path
            and table.is_list
            and all(fact.is_bare and fact.joint == CLAUSE * bool(at) for at, fact in enumerate(facts))
        )
        if table.is_plain(facts) or (is_series and not table.columns):
            return [self._typed(str(fact), (table.noun,), record) for fact in facts]
        rows = table.rows(facts) or table.split(group)
        if not rows and not table.is_list:
            rows = replace(table, ask=self.ask).rows(facts)  # Last, since it loads the reader.
        is_run_on = (
            group.path and not table.columns and table.is_list and any(one.joint and not one.key for one in facts)
        )
        if rows[1:] or (rows and not (is_run_on and len(facts) > 2 and facts[0].key)):
            data = [self._object(row, record) for row in rows]
            is_item = group.count or (shape.item and (table.columns or any(map(is_key_name, data[0]))))
            return data if data[1:] or is_item else data[0]
        if phrases := _phrases(group, table):
            return phrases
        wording = [
            text for _, text in group.clauses if text and any((one.key or str(one)) in text for one in table.faults)
        ]
        self.unplaced += wording or [*map(str, table.faults or facts)]
        return None

    def _object(self, record: Record, shape: Shape) -> dict[str, Any]:
        data: dict[Any, Any] = {}
        for path, fact in record.items():
            node, holder = shape.at(path) or Shape(), data
            value = (
                self.bind(fact.value, node)
                if isinstance(fact.value, Group)
                else self._typed(fact.value, path, node.item or node)
            )
            if self.outline.format == "csv" and isinstance(value, list) and dict not in map(type, value):
                value = ", ".join(map(str, value))
            for step in path[:-1]:
                holder = holder.setdefault(step, {}) if isinstance(holder, dict) else holder
            if not isinstance(holder, dict) or path[-1] in holder:
                self.unplaced.append(fact.key)
            else:
                holder[path[-1]] = [value] if node.item and not isinstance(value, list | dict) else value
        return data

    def _typed(self, text: str, path: Steps, shape: Shape) -> Any:
        """A value keeps its written form unless it is plainly a number or a boolean, or is to be one."""
        stated, name = shape.rules.get("type"), " ".join(key_words(path[-1]))
        if re.fullmatch(r"\[[^][{}]*\]", text):
            return [self._typed(bare(item.strip()), path, Shape()) for item in shield(text[1:-1]).split(",") if item]
        is_figure = stated in ("integer", "number") or (kind_of(text) == "age" and "age" in name)
        if is_figure and (figure := re.fullmatch(rf"\D?({NUMBER})(?![\d.,])(?!.*illion)\D*", text)):
            value = json.loads(figure[1].replace(",", ""))
        elif stated == "string" or text != unquoted(text) or (not stated and self.outline.format in ("csv", "xml")):
            return unquoted(text)
        elif re.fullmatch(NUMBER, text) and not _CODES.search(name):
            value = json.loads(text.replace(",", ""))
            is_kept = str(value) == text.replace(",", "") or re.search(r"\.[05]0$", text)
            value = value if is_kept or likely_type(path, {}) == "number" else text
        elif text in ("null", ""):
            value = None
        elif text != "NO" and not name.endswith(("status", "state", "mode") if len(text) > 5 else "name"):
            value = TRUTH.get(text.lower(), text)
        else:
            return text
        self.outline.spent.append(text)
        return value


def _phrases(group: Group, table: Table) -> list[str]:
    """The items of a list of phrases, such as the steps of a recipe, as they are written."""
    joints, items = {joint for joint, _ in group.clauses[1:]}, [text for _, text in group.clauses]
    if not group.is_list or len(joints) != 1 or group.groups() or table.columns:
        return []
    tags = [tags_of(shield(item)) for item in items]
    is_steps = joints == {LINE} and all(re.match("[UWV][DWKP]", one) for one in tags) and ":" not in "".join(items)
    is_steps = is_steps and all(kind(item.split()[0]) == "name" for item in items)
    is_wordy = not any(re.search("[LQ]|.U|X", one) for one in tags) and not re.search(r"\d", "".join(items))
    return items if is_steps or is_wordy or table.noun in listed("phrase_lists") else []


def _is_a_sum(facts: list[Fact]) -> bool:
    """Whether the last fact is about the whole list."""
    last, is_alone = facts[-1], sum(one.key == facts[-1].key for one in facts) == 1
    return bool(last.joint and is_alone and {*key_words(last.key)} & {"total", "currency", "subtotal", "tax"})
