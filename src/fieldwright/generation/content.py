"""Decide what a new document holds: its shape, then its values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, ModelError, Problem, UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, leaf_paths, spell
from fieldwright.generation.accounting import leaf_values, missing_values, not_understood
from fieldwright.generation.binding import Binding, as_data
from fieldwright.generation.editing import edited
from fieldwright.generation.filling import Filler, Origin
from fieldwright.generation.prompts import Outline, read_outline
from fieldwright.generation.prompts.hints import read_hint
from fieldwright.generation.prompts.sketch import CONTAINER, Fact
from fieldwright.generation.prompts.text import kind_of, unquoted
from fieldwright.generation.samples import Sampler
from fieldwright.generation.settling import add_required, as_elements, described_shape, fit_xml, home_of, with_required
from fieldwright.generation.shape import Shape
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
    outline, shape, record = _settle(brief)
    if brief.model is None:
        return _from_facts(brief, outline, shape, record, Usage())
    from fieldwright.extraction.sources import open_source
    from fieldwright.generation.asking import Author

    request = brief.prompt
    is_known = brief.gives_shape or (outline.is_explicit and outline.shape.members and not outline.unread)
    if brief.source is not None and not is_known:
        request += f"\n\nTake the facts from this document:\n{open_source(brief.source, None, brief.limits).text}"
    author = Author(brief.model, request)
    if not is_known:
        is_binding = outline.shape.members and not (outline.unread or outline.facts)
        is_binding = is_binding and all(key in brief.prompt for key in outline.shape.members)
        planned = author.plan(shape if is_binding else Shape(), brief.format)
        shape = (
            Shape(item=planned, min_items=outline.count or 1) if brief.format == "csv" and planned.members else planned
        )
    if brief.source is not None:
        return _from_facts(replace(brief, prompt=""), Outline(brief.format), shape, (), author.usage)
    return _from_model(brief, outline, shape, record, author, is_sampled=not outline.facts)


def rewrite(brief: Brief) -> Content:
    """Have the model edit the document in the prompt."""
    from fieldwright.generation.asking import Author

    assert brief.model
    author = Author(brief.model, brief.prompt)
    shape = author.plan(Shape(), brief.format)
    shape = Shape(item=shape, min_items=1) if brief.format == "csv" else shape
    return _from_model(brief, Outline(brief.format), shape, (), author, is_sampled=False)


def _settle(brief: Brief) -> tuple[Outline, Shape, Steps]:
    """What the prompt says, the shape of the whole document, and the path of a record in it."""
    given = Shape.of_field(brief.schema.root) if brief.schema else Shape.of_example(brief.example)
    given = given.item if given.item and not brief.schema else given
    add_required(given, brief.require, brief.format)
    outline = read_outline(brief.prompt, brief.format, None if given.is_leaf else given)
    lists = [node for _, node in given.walk() if node.item and node.item.members]
    is_several = (outline.count or 0) > 1 or any(place[0] for place in outline.facts)
    if brief.example or (brief.schema and is_several and not lists):
        outline.shape = given
        outline.count = outline.count or (0 if isinstance(brief.example, list) else outline.count)
    shape, record = (given, ()) if brief.schema and outline.shape is not given else described_shape(outline)
    if brief.require and not brief.schema and brief.format == "csv" and shape.item:
        shape.item = with_required(shape.item, brief.require, "csv")
    elif brief.require and not brief.schema:
        shape = with_required(shape if outline.shape.members else Shape(), brief.require, brief.format)
        record = tuple(shape.members) if brief.format == "xml" and len(shape.members) == 1 else ()
    if outline.count and brief.gives_shape and EVERY not in record:
        if counted := next((node for _, node in shape.walk() if node.item), None):
            counted.min_items = counted.rules["maxItems"] = max(outline.count, counted.min_items)
        elif outline.count > 1:
            outline.unread.append(f"{outline.count} {outline.subject}")
    return outline, shape, record


def _require_shape(shape: Shape) -> None:
    if not any((isinstance(place[-1], str) and len(place) > 1) or shape.members for place, _ in shape.leaves()):
        raise UsageError(
            "No shape was found. Pass required paths (--require person.name) or a schema (--schema 'name, age int'), "
            "write the paths in the prompt, as in 'person.age (integer)', or name a model that can plan one (--model).",
            "no_shape",
        )


def _bound(brief: Brief, outline: Outline, shape: Shape, record: Steps) -> Binding:
    binding = Binding(shape, brief.format, is_closed=bool(brief.schema), selects=outline.selects)
    several = any(place[0] for place in outline.facts)
    placed: dict[Steps, list[Fact]] = {}
    for place, facts in outline.facts.items():
        homes = [place]
        if not several and outline.shape.members and EVERY in record and all(fact.is_named for fact in facts):
            homes = [(at, *place[1:]) for at in range(min(outline.count or 1, 10_000))]  # "5 users with role admin"
        for home in homes:
            placed.setdefault(home_of(home, record, shape, several=several), []).extend(facts)
    binding.add_all(placed)
    return binding


def _from_facts(brief: Brief, outline: Outline, shape: Shape, record: Steps, usage: Usage) -> Content:
    """Write what the prompt and the source state, or samples where they state nothing."""
    from fieldwright.generation import extracting

    has_keys = bool(outline.shape.members) or brief.gives_shape or brief.model is not None
    if not has_keys and not outline.facts and not outline.unread:
        pairs = extracting.captioned_values(brief) if brief.source is not None else None
        _require_shape(Shape.of_example(as_data(pairs.values) if pairs else None))
        assert pairs
        return Content(as_data(pairs.values), dict.fromkeys(map(spell, pairs.values), "extracted"), pairs.warnings)
    binding = _bound(brief, outline, shape, record)
    unread, values, warnings = [*outline.unread, *binding.unplaced], binding.values, list[Problem]()
    if brief.gives_shape and not outline.facts:  # What only describes the keys is not needed beside their paths.
        unread = [part for part in unread if not read_hint(part).is_typed]
        unread = [part for part in unread if not outline.shape.members or missing_values(part, None)]
    if brief.source is not None:
        _require_shape(shape)
        found = extracting.from_source(brief, shape)
        values, warnings, usage = {**found.values, **values}, found.warnings, usage + found.usage
    elif unread and has_keys and not any(place[0] for place in outline.facts):
        found = extracting.from_prompt(brief, shape, values)
        values, warnings = {**found.values, **values}, found.warnings
        is_full = all(tuple(0 if step is EVERY else step for step in place) in values for place, _ in shape.leaves())
        if (is_full and found.values) or brief.gives_shape:
            unread = (
                [] if outline.selects else [part for part in unread if missing_values(f"a {part}", [*values.values()])]
            )
    is_constant = not any(place[0] for place in outline.facts) and (outline.count or 0) > 1 and has_keys
    is_sampled = brief.source is None and (outline.wants_samples or not values or is_constant)
    inferred = [fact for facts in outline.facts.values() for fact in facts if not fact.is_named]
    if is_sampled and is_constant and not brief.gives_shape:
        unread += [text for fact in inferred for text in fact.values]
    if not is_sampled and not brief.gives_shape and brief.format != "csv":  # A section whose values were missed
        unread += [key for (*_, key), node in shape.leaves() if isinstance(key, str) and CONTAINER in node.rules]
    if unread:
        raise not_understood(unread)
    offered = as_data(values)
    if not is_sampled and brief.source is None and (short := _miscounted(shape, offered)):
        raise not_understood([short], "State each of them, or ask for samples.")
    if brief.format == "xml" and not brief.schema:
        offered = offered if brief.gives_shape or brief.model else as_elements(shape, offered, outline)
        fit_xml(shape)
    filler = Filler("extracted", Sampler(outline.subject) if is_sampled else None)
    content = _filled(brief, shape, offered, filler)
    if lost_values := [
        *(
            Counter(str(value) for value in values.values() if value is not None)
            - Counter(map(str, leaf_values(content.data)))
        )
    ]:
        raise not_understood(lost_values)
    data = edited(content.data, "\n".join(outline.edits), brief.format)
    lost = missing_values(outline.text, data, _consumed(outline, shape))
    if lost and not outline.selects:
        raise not_understood(lost)
    return Content(data, content.origins, [*warnings, *content.warnings], usage)


def _consumed(outline: Outline, shape: Shape) -> Iterator[str]:
    """The words of the prompt that have done their work, though the document does not hold them as written."""
    yield from (*outline.described, *outline.edits, *outline.unread, outline.root)
    yield from (spell((*place, *range(min(node.min_items, 100)))) for place, node in shape.walk())
    for fact in (fact for facts in outline.facts.values() for fact in facts):
        yield from (spell(fact.key), *fact.synonyms)
        yield from (
            text
            for text in fact.values
            if kind_of(text) in ("price", "measure")
            or text.lower() in ("yes", "no", "on", "off", "enabled", "disabled")
        )


def _miscounted(shape: Shape, offered: Any) -> str | None:
    """A list that was given a length, and facts for another number of items."""
    if shape.item and isinstance(offered := offered or [], list):
        if shape.rules.get("maxItems") == shape.min_items != len(offered):
            return f"{shape.min_items} items, of which {len(offered)} are stated"
        return next(filter(None, (_miscounted(shape.item, item) for item in offered)), None)
    inner = (_miscounted(node, offered.get(key)) for key, node in shape.members.items() if isinstance(offered, dict))
    return next(filter(None, inner), None)


def _from_model(
    brief: Brief, outline: Outline, shape: Shape, record: Steps, author: Author, *, is_sampled: bool
) -> Content:
    """Have the model write the values. It must keep those that the prompt plainly states."""
    facts = [fact for facts in outline.facts.values() for fact in facts if fact.is_named or not outline.unread]
    stated = [unquoted(text) for fact in facts for text in fact.values if kind_of(text) not in ("date", "time", "day")]
    stated = [] if outline.selects else stated
    if outline.shape.members and not brief.gives_shape:
        _bound(brief, outline, shape, record)
    _require_shape(shape)
    if brief.format == "xml" and not brief.schema:
        fit_xml(shape)
    # A function's parameters are an object, so a list is asked for under a key.
    asked = Shape({_ITEMS: shape}) if shape.item else shape
    own_schema = None if brief.require or record else brief.schema
    offered, problems = author.fill(
        {**own_schema.json, "type": "object"} if own_schema else asked.json_schema(), stated
    )
    if own_schema and not problems:  # Nulls and empty lists that the schema allows are answers, not gaps.
        origins: dict[str, Origin] = dict.fromkeys(leaf_paths(offered), "model")
        return Content(offered, origins, own_schema.failed_checks(offered), author.usage)
    prefix = _ITEMS if shape.item else ""
    rejected = frozenset(problem.path.removeprefix(prefix) for problem in problems if problem.path)
    filler = Filler("model", Sampler(outline.subject) if is_sampled else None, fills_optional=False, rejected=rejected)
    content = _filled(brief, shape, offered.get(_ITEMS) if shape.item else offered, filler)
    if lost := missing_values(f"a {' '.join(stated)}", content.data):
        raise ModelError(
            f"The model {author.llm.name} left out what the prompt states: {', '.join(lost[:10])}. Use another model.",
            "facts_missing",
        )
    if "model" not in content.origins.values():
        raise ModelError(f"The model {author.llm.name} gave no valid value. Use another model.")
    cut = [problem for problem in problems if problem.code == "answer_cut"]
    return replace(content, warnings=[*cut, *content.warnings], usage=author.usage)


def _filled(brief: Brief, shape: Shape, offered: Any, filler: Filler) -> Content:
    """The shape with its values, valid under the schema. Optional fields are left out where they would break it."""
    # TOML has no null, and a key that was asked for must be there.
    filler.blank = "" if brief.format == "toml" else None
    for fills_optional in (filler.fills_optional and bool(filler.sampler), False):
        attempt = replace(filler, fills_optional=fills_optional, origins={}, gaps=[])
        data = attempt.fill(shape, offered)
        records = [] if brief.schema is None else _records(data, shape, brief.schema)
        problems = [
            problem for one in records if brief.schema for problem in Validator(brief.schema.json).problems(one)
        ]
        if not problems:
            failed = [problem for one in records if brief.schema for problem in brief.schema.failed_checks(one)]
            samples = [path for path, origin in attempt.origins.items() if origin == "sample"]
            which = "All" if len(samples) == len(attempt.origins) else "These"
            notes = [
                *_listed("sample_values", f"{which} values are samples, not facts", samples),
                *_listed("missing_values", "No value is stated for", attempt.gaps),
            ]
            return Content(data, attempt.origins, [*failed, *notes])
    remedy = "Give that field `examples`." if filler.sampler else "State its value, or make it optional."
    raise FormatError(
        f"No values were found that satisfy the schema at {problems[0].path or 'its root'}. "
        f"{problems[0].message} {remedy}",
        "schema_mismatch",
    )


def _records(data: Any, shape: Shape, schema: Schema) -> list[Any]:
    """The parts of the data that the schema describes: the whole, or each of several records."""
    if "x-kind" in shape.rules:
        return [data]
    inner = (
        [(item, shape.item) for item in data]
        if shape.item
        else [(data[key], node) for key, node in shape.members.items()]
    )
    return [record for value, node in inner for record in _records(value, node, schema)]


def _listed(code: str, message: str, paths: list[str]) -> list[Problem]:
    more = f" and {len(paths) - _PATHS_SHOWN:,} more" if len(paths) > _PATHS_SHOWN else ""
    return [Problem(None, code, f"{message}: {', '.join(paths[:_PATHS_SHOWN])}{more}.")] if paths else []
