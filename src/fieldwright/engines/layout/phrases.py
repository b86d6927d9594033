"""The captions under which a field may be printed."""

from collections import defaultdict
from functools import cache

from fieldwright import lang
from fieldwright.engines.layout.terms import Terms, name_terms, terms, weight
from fieldwright.schemas import Field, builtin_names, load_schema

_BORROWED = 0.85
"""The trust in a caption that the schema does not state."""


def phrases(field: Field) -> dict[Terms, float]:
    """The field's name and labels at full trust, and other wordings of its name at less."""
    name = name_terms(field.name)
    stated = [name, *map(terms, field.labels), terms(str(field.json.get("title", "")))]
    if parents := [key for key in field.keys if key is not None][:-1]:
        stated.append(name_terms(parents[-1]) + name)
    borrowed = [] if field.labels else [*_rewordings(name), *_builtin_labels().get((name, _is_numeric(field)), ())]
    return {phrase: trust for group, trust in ((borrowed, _BORROWED), (stated, 1.0)) for phrase in group if phrase}


def is_common_caption(text: Terms) -> bool:
    """Whether forms often print these words as a caption, whatever the schema."""
    return text in _synonyms() or (len(text) > 1 and weight(text[-1]) < 1 and text[:-1] in _synonyms())


def _rewordings(name: Terms) -> list[Terms]:
    return [
        name[:start] + other + name[end:]
        for start in range(len(name))
        for end in range(start + 1, min(start + 3, len(name)) + 1)
        for other in _synonyms().get(name[start:end], ())
    ]


@cache
def _synonyms() -> dict[Terms, list[Terms]]:
    found: dict[Terms, list[Terms]] = defaultdict(list)
    for wordings in lang.groups("synonym").values():
        group = [terms(wording) for wording in wordings]
        for wording in group:
            found[wording] += [other for other in group if other != wording]
    return found


@cache
def _builtin_labels() -> dict[tuple[Terms, bool], list[Terms]]:
    """The labels of built-in fields, for a user's field of the same name."""
    found: dict[tuple[Terms, bool], list[Terms]] = defaultdict(list)
    for schema in map(load_schema, builtin_names()):
        for field in schema.fields:
            found[name_terms(field.name), _is_numeric(field)] += map(terms, field.labels)
    return found


def _is_numeric(field: Field) -> bool:
    return field.type in ("number", "integer")
