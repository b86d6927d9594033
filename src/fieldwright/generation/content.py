"""Decide what a new document holds: its shape, then its values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, ModelError, Problem, UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation import extracting
from fieldwright.generation.accounting import misread, not_understood, unaccounted
from fieldwright.generation.binding import Binder
from fieldwright.generation.editing import edited
from fieldwright.generation.filling import Filler, Origin, leaves
from fieldwright.generation.prompts import Outline, read_outline
from fieldwright.generation.prompts.hints import read_hint
from fieldwright.generation.prompts.outline import Fact, Group
from fieldwright.generation.prompts.text import kind_of, unquoted
from fieldwright.generation.prompts.vocabulary import SAMPLE_KEYS, TRUTH, key_words, phrase, same_key, singular
from fieldwright.generation.samples import Sampler
from fieldwright.generation.shape import MAX_VALUES, Shape
from fieldwright.generation.shaping import add_required, as_document, fit_xml, with_required
from fieldwright.generation.wishes import Wishes
from fieldwright.limits import Limits
from fieldwright.models.usage import Usage
from fieldwright.schemas import Schema
from fieldwright.schemas.validation import Validator

if TYPE_CHECKING:
    from fieldwright.generation.asking import Author
    from fieldwright.models.llm import LLM

_ITEMS = "items"
_PATHS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Brief:
    """Everything that the caller gave."""

    prompt: str
    format: Format
    require: list[str]
    schema: Schema | None
    source: str | bytes | Path | None
    model: LLM | None
    reader: bool | str | Path
    limits: Limits
    example: Any = None
    """A document in the prompt that shows the shape."""
    wishes: Wishes = field(default_factory=Wishes)

    @property
    def gives_shape(self) -> bool:
        return bool(self.schema or self.require or self.example)


@dataclass(frozen=True, slots=True)
class Content:
    data: Any
    origins: dict[str, Origin]
    warnings: list[Problem]
    usage: Usage = field(default_factory=Usage)


def compose(brief: Brief) -> Content:
    outline = read_outline(brief.prompt, brief.format)
    shape = _shape(brief, outline)
    if brief.model is None:
        return _from_source(brief, outline, shape) if brief.source is not None else _from_prompt(brief, outline, shape)
    from fieldwright.generation.asking import Author

    unread = outline.unread or any(fact.is_unread for fact in outline.top.values())
    is_known = brief.gives_shape or (
        outline.is_explicit and shape.members and not unread and not outline.top.has_values
    )
    request = brief.prompt
    if brief.source is not None and not is_known:
        request += f"\n\nTake the facts from this document:\n{extracting.text_of(brief)}"
    author = Author(brief.model, request)
    if not is_known:
        is_binding = not (unread or outline.top.has_values) and all(key in brief.prompt for key in shape.members)
        is_binding = is_binding and all(node.members or not node.is_container for _, node in shape.walk())
        shape = author.plan(_listed(shape, outline) if is_binding and shape.members else Shape(), brief.format)
        outline.root, outline.top.is_list = "", False
    if brief.source is not None:
        content = _from_source(brief, Outline(brief.format), shape)
        return replace(content, usage=content.usage + author.usage)
    return _from_model(brief, outline, shape, author, is_sampled=not outline.top.has_values or bool(unread))


def rewrite(brief: Brief) -> Content:
    """Have the model edit the document in the prompt."""
    from fieldwright.generation.asking import Author

    assert brief.model
    author = Author(brief.model, brief.prompt)
    return _from_model(brief, Outline(brief.format), author.plan(Shape(), brief.format), author, is_sampled=False)


def _shape(brief: Brief, outline: Outline) -> Shape:
    """The shape of one record, or of the whole document if the caller gave that."""
    if not brief.gives_shape:
        return outline.shape
    if not (brief.schema or brief.example):
        described = Shape({outline.root: outline.shape}) if outline.root and outline.shape.members else outline.shape
        return with_required(described, brief.require, brief.format)
    given = Shape.of_field(brief.schema.root) if brief.schema else Shape.of_example(brief.example)
    outline.top.is_list |= isinstance(brief.example, list)
    given = given.item if given.item and not brief.schema else given
    add_required(given, brief.require, brief.format)
    return given


def _rows_of(shape: Shape, outline: Outline) -> Steps | None:
    """The path of the list that holds the prompt's records, if the shape has one."""
    lists = [path for path, node in shape.walk() if node.item and EVERY not in path]
    named = [path for path in lists if not path or same_key(path[-1], outline.subject)]
    is_all = len(lists) == 1 and all(path[: len(lists[0])] == lists[0] for path, _ in shape.leaves())
    is_grouped = any(
        fact.is_outer or (isinstance(fact.value, Group) and fact.value.has_values) for fact in outline.top.facts
    )
    return None if is_grouped else named[0] if named else lists[0] if is_all else None


def _listed(shape: Shape, outline: Outline) -> Shape:
    """The shape with as many records, and items in each list, as the prompt asks for."""
    top, rows = outline.top, _rows_of(shape, outline)
    if (
        rows is None
        and (top.is_list or outline.format == "csv")
        and not (shape.members and not top.count and all(not node.is_leaf for node in shape.members.values()))
    ):
        shape, rows = (
            Shape(item=shape, min_items=1, rules={} if top.is_list or not top.has_values else {"maxItems": 1}),
            (),
        )
    counts = [(rows, top.count), *((group.path, group.count) for group in top.groups())]
    for path, count in counts:
        nodes = (
            node
            for place, node in shape.walk()
            if node.item and tuple(step for step in place if step is not EVERY) == path
        )
        if count and (node := next(nodes, None)):
            node.min_items = node.rules["maxItems"] = max(count, node.min_items)
    return shape


def _require_shape(shape: Shape) -> None:
    if not any(node.members for _, node in shape.walk()):
        raise UsageError(
            "No shape was found. Pass required paths (--require person.name) or a schema (--schema 'name, age int'), "
            "write the paths in the prompt, as in 'person.age (integer)', or name a model that can plan one (--model).",
            "no_shape",
        )


def _from_source(brief: Brief, outline: Outline, shape: Shape) -> Content:
    if unread := [*outline.unread, *(str(fact.value) for fact in outline.top.values())]:
        raise not_understood(unread, "With a source, the prompt may only give the shape, unless you name a --model.")
    if shape.is_leaf:
        found = extracting.captioned_values(brief)
        _require_shape(Shape.of_example(found.data))
        return Content(found.data, {spell(place): "extracted" for place, _ in leaves(found.data)}, found.warnings)
    whole = shape if brief.schema or (brief.require and brief.format != "csv") else _listed(shape, outline)
    found = extracting.from_source(brief, whole)
    content = _filled(brief, outline, whole, found.data, Filler("extracted", None))
    return replace(content, warnings=[*found.warnings, *content.warnings], usage=found.usage)


def _from_prompt(brief: Brief, outline: Outline, shape: Shape) -> Content:
    """Write what the prompt states, or samples where it asks for them or states nothing."""
    _tidy(brief, outline, shape)
    top, rows = outline.top, _rows_of(shape, outline) or ()
    stated = _stated(brief, outline, shape, rows)
    if doubts := misread(outline, shape, stated):
        raise not_understood(doubts)
    is_constant = top.count > 1 and isinstance(stated, list) and len(stated) == 1 and bool(shape.members)
    if is_constant := is_constant and all(fact.key for fact in top.facts) and not top.groups():
        stated *= min(top.count, MAX_VALUES)  # "5 users with role admin"
    is_sampled = (outline.wants_samples or not top.has_values or is_constant) and not outline.wants_blanks
    if is_sampled and outline.unsampled:
        raise not_understood(outline.unsampled, "Samples would not be true to it. State the facts, or name a --model.")
    if stated is None:
        _require_shape(shape)
    elif not is_sampled or shape.is_leaf:
        _check_counts(stated, top, rows)
    top.is_list = top.is_list if stated is None or rows else isinstance(stated, list)
    is_one = bool(brief.schema or (brief.require and brief.format != "csv")) and _rows_of(shape, outline) is None
    if is_one and top.count > 1 and brief.require:
        raise not_understood([f"{top.count} {outline.subject}"])
    whole = shape if is_one and not (top.count or isinstance(stated, list)) else _listed(shape, outline)
    stated = [stated] if whole.item and isinstance(stated, dict) else stated
    whole.grow(stated)
    if not is_sampled and (empty := [spell(path) for path, node in whole.leaves() if node.is_container]):
        raise not_understood(empty)
    sampler = Sampler(outline.subject) if is_sampled else None
    content = _filled(brief, outline, whole, stated, Filler("extracted", sampler))
    attributes = {key_words(place[-1]) for place, _ in leaves(content.data) if str(place[-1]).startswith("@")}
    lost = [name for name in outline.attributes if key_words(name) not in attributes and not brief.gives_shape]
    keys = (spell(place) for place, _ in leaves(stated))  # XML and feeds may have named these otherwise.
    if lost := lost or unaccounted(outline.text, content.data, [*outline.spent, *keys]):
        raise not_understood(lost)
    return content


def _tidy(brief: Brief, outline: Outline, shape: Shape) -> None:
    """Settle what only the whole prompt shows."""
    top, asked = outline.top, any(node.is_leaf and not node.is_container for node in shape.members.values())
    if outline.root and [*shape.members] == [outline.root] and not brief.gives_shape:
        shape.members = shape.members[outline.root].members or shape.members
    inner = top.facts[0].value if len(top.facts) == 1 else None
    is_rows = isinstance(inner, Group) and (asked or top.is_list or (brief.gives_shape and not shape.at(inner.path)))
    if is_rows and isinstance(inner, Group) and inner.is_list and inner.has_values:
        shape.members.pop(top.facts[0].key, None)  # The keys that were asked for are those of this list's items.
        top = outline.top = replace(inner, path=(), parent=None)
        outline.subject = str(inner.path[-1]).lower()
    if outline.topic and top.has_values:
        key = "" if outline.subject == "recipe" else "topic"
        top.facts.insert(0, Fact(key, outline.topic, ("name", "title"), is_outer=True))
    for group in (top, *top.groups()):
        node, noun = shape.at(group.path), singular(str(group.path[-1]) if group.path else outline.subject)
        if brief.gives_shape:  # What only describes the keys is not needed beside their paths.
            described = [fact for fact in group.facts if fact.is_unread and read_hint(str(fact)).is_typed]
            group.facts = [fact for fact in group.facts if fact not in described]
            outline.spent += map(str, described)
        elif outline.wants_samples and node and (node.item or node).is_leaf and not group.has_values:
            (node.item or node).members = {key: Shape() for key in SAMPLE_KEYS.get(noun, ())}


def _stated(brief: Brief, outline: Outline, shape: Shape, rows: Steps) -> Any:
    """The prompt's facts as data, by the rules or else by extraction."""
    binder = Binder(outline, bool(brief.schema), partial(extracting.keys_of, brief))
    stated = binder.bind(outline.top, shape.at(rows) or shape)
    if outline.unread or (binder.unplaced and outline.top.count):
        raise not_understood([*outline.unread, *binder.unplaced])
    if binder.unplaced:
        return extracting.from_prose(brief, outline, shape, binder.unplaced)
    is_map = brief.format not in ("csv", "xml") and shape.is_leaf and phrase("mapping").search(outline.text)
    if is_map and isinstance(stated, list) and all(isinstance(row, dict) and len(row) == 2 for row in stated):
        pairs = {str(key): value for key, value in (row.values() for row in stated)}
        stated = pairs if len(pairs) == len(stated) else stated
    for step in reversed(rows if stated else ()):
        stated = {step: stated}
    return stated


def _check_counts(stated: Any, top: Group, rows: Steps) -> None:
    """Refuse a list that was given a length, and facts for another number of items."""
    for group in (top, *top.groups()):
        path = group.path or rows
        items = {place[: len(path) + 1] for place, _ in leaves(stated) if place[: len(path)] == path}
        length = len(items) if all(isinstance(item[-1], int) for item in items) else 1
        if group.count and length != group.count and (items or not group.parent or not group.parent.is_list):
            raise not_understood(
                [f"{group.count} items, of which {length} are stated"], "State each of them, or ask for samples."
            )


def _from_model(brief: Brief, outline: Outline, shape: Shape, author: Author, *, is_sampled: bool) -> Content:
    """Have the model write the values. It must keep those that the prompt plainly states."""
    facts = [] if outline.selects else outline.top.values()
    is_read = not any(fact.is_unread for fact in facts)
    texts = (unquoted(str(fact.value)) for fact in facts if fact.key or is_read)
    stated = [
        text
        for text in texts
        if kind_of(text) not in ("date", "time", "day") and text.lower() not in TRUTH and not text.islower()
    ]
    _require_shape(shape)
    is_own = brief.schema and not brief.require and outline.top.count < 2
    shape = (
        shape
        if is_own or (brief.require and brief.format != "csv" and _rows_of(shape, outline) is None)
        else _listed(shape, outline)
    )
    if brief.format == "xml" and not brief.schema:
        fit_xml(shape)
    # A function's parameters are an object, so a list is asked for under a key.
    asked = Shape({_ITEMS: shape}) if shape.item else shape
    offered, problems = author.fill(
        {**brief.schema.json, "type": "object"} if is_own and brief.schema else asked.json_schema(), stated
    )
    if is_own and brief.schema and not problems:  # Nulls and empty lists that the schema allows are answers, not gaps.
        origins: dict[str, Origin] = {spell(place): "model" for place, _ in leaves(offered)}
        return Content(offered, origins, brief.schema.failed_checks(offered), author.usage)
    prefix = _ITEMS if shape.item else ""
    rejected = frozenset(problem.path.removeprefix(prefix) for problem in problems if problem.path)
    filler = Filler("model", Sampler(outline.subject) if is_sampled else None, fills_optional=False, rejected=rejected)
    content = _filled(brief, outline, shape, offered.get(_ITEMS) if shape.item else offered, filler)
    if lost := unaccounted(" ".join(stated), content.data):
        raise ModelError(
            f"The model {author.llm.name} left out what the prompt states: {', '.join(lost[:10])}. Use another model.",
            "facts_missing",
        )
    if "model" not in content.origins.values():
        raise ModelError(f"The model {author.llm.name} gave no valid value. Use another model.")
    cut = [problem for problem in problems if problem.code == "answer_cut"]
    return replace(content, warnings=[*cut, *content.warnings], usage=author.usage)


def _filled(brief: Brief, outline: Outline, shape: Shape, offered: Any, filler: Filler) -> Content:
    """The shape with its values, valid under the schema. Optional fields are left out where they would break it."""
    filler.blank = (
        "" if brief.format == "toml" else None
    )  # TOML has no null, and a key that was asked for must be there.
    if (
        brief.format == "xml"
        and not brief.schema
        and (brief.gives_shape or (outline.is_explicit and not outline.top.has_values))
    ):
        fit_xml(shape)
    for fills_optional in (filler.fills_optional and bool(filler.sampler), False):
        attempt = replace(filler, fills_optional=fills_optional, origins={}, gaps=[])
        data = attempt.fill(shape, offered)
        records = data if shape.item and "x-kind" not in shape.rules else [data]
        if not brief.schema:
            return _finished(brief, outline, data, attempt, [])
        if not (problems := [one for record in records for one in Validator(brief.schema.json).problems(record)]):
            failed = [problem for record in records for problem in brief.schema.failed_checks(record)]
            return _finished(brief, outline, data, attempt, failed)
    remedy = "Give that field `examples`." if filler.sampler else "State its value, or make it optional."
    raise FormatError(
        f"No values were found that satisfy the schema at {problems[0].path or 'its root'}. "
        f"{problems[0].message} {remedy}",
        "schema_mismatch",
    )


def _finished(brief: Brief, outline: Outline, data: Any, filler: Filler, warnings: list[Problem]) -> Content:
    """The data in its order and under its final names."""
    data = edited(data, brief.wishes.order, brief.format) if brief.wishes.order else data
    sources = {
        "".join(key_words(_last_key(place)))
        for place, _ in leaves(data)
        if filler.origins.get(spell(place)) == filler.origin
    }
    if not brief.gives_shape or (isinstance(data, list) and brief.format != "csv"):
        data = as_document(data, outline)
    data = data if brief.schema or brief.require else brief.wishes.keyed(data)
    places = [(spell(place), place, value) for place, value in leaves(data)]
    gaps = [path for path, _, value in places if filler.gaps and value == filler.blank]
    origins = {
        path: filler.origins.get(path)
        or (filler.origin if not filler.sampler or "".join(key_words(_last_key(place))) in sources else "sample")
        for path, place, value in places
        if not (filler.gaps and value == filler.blank)
    }
    samples = [path for path, origin in origins.items() if origin == "sample"]
    which = "All" if len(samples) == len(origins) else "These"
    notes = [
        *_warning("sample_values", f"{which} values are samples, not facts", samples),
        *_warning("missing_values", "No value is stated for", gaps),
    ]
    return Content(data, origins, [*warnings, *notes])


def _last_key(place: Steps) -> str:
    return next((step for step in reversed(place) if isinstance(step, str)), "")


def _warning(code: str, message: str, paths: list[str]) -> list[Problem]:
    more = f" and {len(paths) - _PATHS_SHOWN:,} more" if len(paths) > _PATHS_SHOWN else ""
    return [Problem(None, code, f"{message}: {', '.join(paths[:_PATHS_SHOWN])}{more}.")] if paths else []
