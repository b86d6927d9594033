"""A Python type as a schema: a Pydantic class, a dataclass, a `TypedDict`, or a list or union of them."""

from __future__ import annotations

import operator
from dataclasses import is_dataclass
from functools import reduce
from types import NoneType, UnionType
from typing import Annotated, Any, Union, cast, get_args, get_origin, get_type_hints, is_typeddict

ITEMS = "items"
"""A result's data is an object, so a list stands under this key."""


def is_annotation(spec: Any) -> bool:
    if isinstance(spec, type):
        return hasattr(spec, "model_json_schema") or is_dataclass(spec) or hasattr(spec, "__required_keys__")
    return get_origin(spec) is not None or type(spec).__name__ == "TypeAliasType"


def members(spec: Any) -> list[Any]:
    """The classes of a union, each of which allows None if the union does. Anything else stands alone."""
    if type(spec).__name__ == "TypeAliasType":
        return members(spec.__value__)
    if get_origin(spec) is Annotated and len(inner := members(get_args(spec)[0])) > 1:
        return inner
    if get_origin(spec) not in (Union, UnionType):
        return [spec]
    classes = [each for arg in get_args(spec) if arg is not NoneType for each in members(arg)]
    return [each | None for each in classes] if NoneType in get_args(spec) else classes


def name_of(annotation: Any) -> str:
    """That of the class, or of the classes in a list or union."""
    args = get_args(annotation)[: 1 if get_origin(annotation) is Annotated else None]
    if get_origin(annotation) is dict or not args:
        return str(getattr(annotation, "__name__", "custom"))
    return " or ".join(name_of(arg) for arg in args if arg not in (NoneType, ...))


def portable(annotation: Any, within: tuple[Any, ...] = ()) -> Any:
    """With each `typing.TypedDict` rebuilt from `typing_extensions`, since Pydantic refuses it on Python 3.11."""
    import typing_extensions

    if is_typeddict(annotation) and annotation not in within:
        hints = get_type_hints(annotation, include_extras=True)
        marks = {True: typing_extensions.Required, False: typing_extensions.NotRequired}
        fields = {
            name: hint if get_origin(hint) in marks.values() else marks[name in annotation.__required_keys__][hint]
            for name, hint in ((name, portable(hint, (*within, annotation))) for name, hint in hints.items())
        }
        rebuilt = cast(Any, typing_extensions).TypedDict(annotation.__name__, fields)
        rebuilt.__doc__ = annotation.__doc__
        return rebuilt
    args = tuple(portable(arg, within) for arg in get_args(annotation))
    if args == get_args(annotation):
        return annotation
    origin = get_origin(annotation)
    return reduce(operator.or_, args) if origin is UnionType else origin[args if len(args) > 1 else args[0]]
