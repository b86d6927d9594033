"""Schemas that a user might write for a document, with their labels and what each field is bound to."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from training.corpus.kinds import Block, Field, library
from training.corpus.sheet import Answer, Listing, Row, Sheet
from training.corpus.strangers import strange_fields, words
from training.corpus.values import DATES, INTEGERS, MONEY, NUMBERS, Value, lists, unit_of


@dataclass
class Node:
    """A schema, and the bindings of its paths."""

    schema: dict[str, Any]
    bindings: dict[str, Any]

    def put(self, name: str, child: Node) -> None:
        self.schema["properties"][name] = child.schema
        self.bindings |= {f".{name}{path}": binding for path, binding in child.bindings.items()}


def _object() -> Node:
    return Node({"type": "object", "properties": {}}, {})


def _array(item: Node, binding: Any) -> Node:
    return Node(
        {"type": "array", "items": item.schema}, {"": binding} | {f"[]{p}": b for p, b in item.bindings.items()}
    )


def _snake(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower().replace("'", "")).strip("_")


class Asker:
    """One user's way of asking about a document."""

    def __init__(self, sheet: Sheet, rng: Random) -> None:
        self.sheet, self.rng = sheet, rng
        self.described = rng.choice([0, 0, 0.4, 1])
        self.coverage = rng.choice([0.5, 0.8, 1])
        self.nested, self.camel, self.literal = self.chance(0.3), self.chance(0.12), self.chance(0.12)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def case(self) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """The schema, its labels and its bindings."""
        sheet, root, expected = self.sheet, _object(), {}
        if sheet.issuer and self.chance(0.5):
            answer = Answer(Value("", sheet.issuer.text), {"text": sheet.issuer})
            self._single(root, expected, sheet.kind.issuer, answer)
        tables = [block for block in sheet.kind.blocks if block.is_table]
        asked = [block for block in tables if self.chance(0.7)] or self.rng.sample(tables, min(1, len(tables)))
        if len(tables) == 1 and sheet.listings[tables[0]].cells and self.chance(0.2):
            asked = []
        tables_only = asked and self.chance(0.15)
        for block in sheet.kind.blocks:
            if block in asked:
                self._table(root, expected, block, sheet.listings[block])
            if not tables_only and block.is_table:
                self._figures(root, expected, block, sheet.listings[block], block in asked)
            elif not tables_only:
                self._section(root, expected, block)
        strangers = [] if tables_only else [f for f in strange_fields(sheet.kind) if not words(f) & sheet.crowd]
        for stranger in self.rng.sample(strangers, min(len(strangers), self.rng.choice([0, 1, 1, 2]))):
            self._single(root, expected, stranger, None)
        if self.chance(0.25):
            properties = list(root.schema["properties"].items())
            root.schema["properties"] = dict(self.rng.sample(properties, len(properties)))
        return root.schema, expected, {path[1:]: binding for path, binding in root.bindings.items()}

    def _free(self, parent: Node, name: str) -> str | None:
        name = self.sheet.writer.dated(name)
        if self.camel:
            name = re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
        return None if name in parent.schema["properties"] else name

    def _name(self, field: Field, prefix: str = "") -> str:
        name = self.rng.choice(field.names)
        if self.literal and len(caption := _snake(self.sheet.writer.say(field.captions))) > 3:
            name = caption
        uppers = [self.rng.choice(upper.names) for upper in field.uppers]
        parts = [*uppers, name] if self.coverage < 1 or not name[0].isalpha() else [name, *uppers]
        return "_".join([prefix] * bool(prefix and not name.startswith(prefix)) + parts)

    def _leaf(self, field: Field, binding: Any, owner: str = "", scale: int = 1) -> tuple[Node, Any]:
        """A field's schema, and the function from its value to its label."""
        generator, note, options, factor = field.generator, "", [], 1
        schema: dict[str, Any] = {"type": "string"}
        as_printed = False
        if generator in ("one", "many"):
            options = self.sheet.writer.options(field.argument)
            if self.chance(0.75):
                options = self.rng.choice(lists(field.argument)["en"]).replace("~", "").split(", ")
                schema["enum"] = options = (
                    list(map(_snake, options)) if self.chance(0.6) and _plain(options) else options
                )
            if generator == "many":
                schema = {"type": "array", "items": schema}
        elif generator == "list":
            schema = {"type": "array", "items": schema}
        elif generator in DATES:
            schema["format"] = "date"
        elif generator == "email" and self.chance(0.4):
            schema["format"] = "email"
        elif generator in INTEGERS and not unit_of(field) and self.chance(0.06):
            as_printed = True
        elif generator in NUMBERS | INTEGERS | {"yesno"}:
            schema["type"] = "boolean" if generator == "yesno" else "integer" if generator in INTEGERS else "number"
            if generator == "signed":
                note = self.rng.choice(["negative for money out", "credits positive, debits negative"])
            elif scale > 1 and generator in MONEY:
                whole = self.coverage < 1
                note = (
                    "in whole currency units"
                    if whole
                    else f"in {'thousands' if scale == 1000 else 'millions'}, as printed"
                )
                factor = scale if whole else 1
        if note or self.chance(self.described):
            description = self.rng.choice(field.descriptions or field.captions.get("en") or [field.names[0]])
            context = [owner, *(self.rng.choice(upper.names) for upper in field.uppers), note]
            if field.descriptions or note or self.chance(0.5):
                description = ", ".join(filter(None, [description, *context])).replace("_", " ")
                schema["description"] = self.sheet.writer.dated(description)

        def label(value: Value | None) -> Any:
            if value and options:
                return [options[i] for i in value.label] if generator == "many" else options[value.label[0]]
            if value and as_printed:
                return value.text
            return value and (value.label * factor if factor > 1 else value.label)

        return Node(schema, {"": binding}), label

    def _single(
        self,
        parent: Node,
        labels: dict[str, Any],
        field: Field,
        answer: Answer | None,
        prefix: str = "",
        scale: int = 1,
    ) -> None:
        binding, value = (answer.binding, answer.value) if answer else (None, None)
        if field.generator == "many" and value and "choice" in binding and self.chance(0.35):
            for place, option in enumerate(self.rng.choice(lists(field.argument)["en"]).split(", ")):
                if name := self._free(parent, _snake(f"{field.names[0] * self.nested} {option}")):
                    parent.put(name, Node({"type": "boolean"}, {"": binding | {"option": place}}))
                    labels[name] = place in value.label
        elif name := self._free(parent, self._name(field, prefix)):
            node, convert = self._leaf(field, binding, prefix, scale)
            parent.put(name, node)
            labels[name] = convert(value)

    def _section(self, root: Node, expected: dict[str, Any], block: Block) -> None:
        answers = {field: self.sheet.answers.get((block, field)) for field in block.fields}
        owner = self.rng.choice(block.names)
        pairs = [self.sheet.pairs[a.binding["pair"]] if "pair" in a.binding else None for a in answers.values() if a]
        mappable = pairs and all(pair and pair["section"] and pair["caption"] for pair in pairs)
        if mappable and not any(pair["caption"].text[0].isdigit() for pair in pairs) and self.chance(0.03):
            if name := self._free(root, owner):
                binding = {"pairs": [answer.binding["pair"] for answer in answers.values() if answer]}
                root.put(name, Node({"type": "object", "additionalProperties": {"type": "string"}}, {"": binding}))
                expected[name] = {p["caption"].text.rstrip(" :"): p["value"].text for p in pairs if p["value"]}
            return
        name = self._free(root, owner) if self.nested and block.titles else None
        parent, labels = (_object(), {}) if name else (root, expected)
        uses = Counter(f.names[0] for b in self.sheet.kind.blocks if not b.is_table for f in b.fields)
        for field, answer in answers.items():
            if self.chance(self.coverage):
                qualified = not name and (uses[field.names[0]] > 1 or ("party" in block.options and field.shared))
                self._single(parent, labels, field, answer, owner if qualified else "")
        if name and labels:
            root.put(name, parent)
            expected[name] = labels

    def _record(self, fields: list[Field], listing: Listing) -> tuple[Node, Any]:
        """The schema of a row, and the function from a row to its label."""
        item, readers = _object(), []
        for field in fields:
            parent, keys, name = item, [], self._name(field)
            node, convert = self._leaf(field, listing.bindings.get(field), scale=listing.scale)
            if self.nested and len(field.uppers) == 1:
                keys, name = [field.uppers[0].names[0]], field.names[-1 if "$" in field.names[0] else 0]
                parent = Node(item.schema["properties"].setdefault(keys[0], _object().schema), {})
            if name := self._free(parent, name):
                parent.put(name, node)
                item.bindings |= {f".{key}{path}": binding for key in keys for path, binding in parent.bindings.items()}
                readers.append((keys, name, field, convert))

        def read(row: Row) -> dict[str, Any]:
            label: dict[str, Any] = {}
            for keys, name, field, convert in readers:
                value = row.get(field) if field in listing.bindings else None
                (label.setdefault(keys[0], {}) if keys else label)[name] = convert(value)
            return label

        return item, read

    def _table(self, root: Node, expected: dict[str, Any], block: Block, listing: Listing) -> None:
        fields = list(block.fields)
        debit, credit = library().shared["debit"], library().shared["credit"]
        if debit in listing.bindings and self.chance(0.5):
            fields = [g for f in fields for g in ([debit, credit] if f.generator == "signed" else [f])]
        stated = [f for f in fields if f in listing.bindings]
        odds = {True: max(0.65, self.coverage), False: 0.4}
        kept = {*stated[:1], self.rng.choice(stated[1:] or stated)}
        fields = [f for f in fields if f in kept or self.chance(odds[f in stated] * (not f.uppers or f in stated))]
        if self.chance(0.25):
            self.rng.shuffle(fields)
        grouping = [f for f in block.grouping if f in listing.bindings]
        binding, name = {"tables": listing.tables}, self.rng.choice(block.names)
        if grouping and self.chance(0.45):
            (item, read), (outer, read_outer) = self._record(fields, listing), self._record(grouping, listing)
            inner = self._free(outer, name) or "rows"
            outer.put(inner, _array(item, binding))
            node, name = (
                _array(outer, binding),
                re.sub("(?<=[^aeou])ys$", "ies", grouping[0].names[0] + "s").replace("sss", "sses"),
            )
            labels = [read_outer(group.shared) | {inner: list(map(read, group.rows))} for group in listing.groups]
        else:
            item, read = self._record(grouping[: self.chance(0.75)] + fields, listing)
            node, labels = _array(item, binding), [read(row | g.shared) for g in listing.groups for row in g.rows]
            if block.descriptions and self.chance(self.described):
                node.schema["description"] = self.rng.choice(block.descriptions)
        if name := self._free(root, name):
            root.put(name, node)
            expected[name] = labels

    def _figures(self, root: Node, expected: dict[str, Any], block: Block, listing: Listing, listed: bool) -> None:
        """Single cells of a table: a total, or what some named rows hold."""
        if listing.cells and self.chance(0.1 if listed else 0.7):
            for row in self.rng.sample(list(listing.cells), min(len(listing.cells), 2)):
                cells = list(listing.cells[row].items())
                for field, answer in self.rng.sample(cells, min(len(cells), 2)):
                    prefix = f"fy{row}" if row.isdigit() else _snake(row)
                    if prefix.count("_") < 4:
                        self._single(root, expected, field, answer, prefix, listing.scale)
        alone = sum(b.is_table for b in self.sheet.kind.blocks) == 1
        if listing.totals and not any("totals" in b.options for b in self.sheet.kind.blocks) and self.chance(0.4):
            field, answer = self.rng.choice(list(listing.totals.items()))
            self._single(root, expected, field, answer, "total" if alone else f"total_{block.names[0]}", listing.scale)


def _plain(options: list[str]) -> bool:
    """Whether the options can be told apart as identifiers."""
    return len({_snake(option) for option in options}) == len(options)
