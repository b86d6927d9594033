"""XML in the xmltodict convention: `@name` is an attribute, `#text` is text, and a repeated element is a list."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NoReturn
from xml.etree import ElementTree
from xml.parsers import expat

from fieldwright.formats.data import MAX_DEPTH, TOO_DEEP, as_text
from fieldwright.formats.losses import Losses
from fieldwright.formats.paths import Steps

TEXT = "#text"
_ILLEGAL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_UNTYPED = "XML has no types, so numbers, booleans, empty values and lists of one will not read back as such"


@dataclass(slots=True)
class _OpenElement:
    members: dict[str, Any]
    text: list[str] = field(default_factory=list)
    last_child: str | None = None


class _Reader:
    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self.open = [_OpenElement({})]

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        self.open.append(_OpenElement({f"@{key}": value for key, value in attributes.items()}))

    def text(self, text: str) -> None:
        self.open[-1].text.append(text)

    def end(self, name: str) -> None:
        value, parent = self._value(name, self.open.pop()), self.open[-1]
        if name not in parent.members:
            parent.members[name] = value
        else:
            if parent.last_child != name:
                self.losses.add("order_lost", "Repeated elements were gathered from among their siblings", (name,))
            if not isinstance(parent.members[name], list):
                parent.members[name] = [parent.members[name]]
            parent.members[name].append(value)
        parent.last_child = name

    def _value(self, name: str, element: _OpenElement) -> Any:
        text = "".join(element.text)
        if not text.strip():
            return element.members or None
        if element.last_child:
            self.losses.add("order_lost", "Text that stood between child elements was joined", (name,))
            text = text.strip()
        return {**element.members, TEXT: text} if element.members else text


def read(text: str, losses: Losses) -> Any:
    reader, parser = _Reader(losses), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
    # A default declared once would be copied into every element.
    parser.specified_attributes = True
    try:
        parser.Parse(text, True)
        # The first pass keeps prefixes as written, so it cannot tell whether they are declared.
        expat.ParserCreate(namespace_separator="\x01").Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from error
    return reader.open[0].members


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise ValueError(f"it uses the entity {name!r}, and entities are not expanded")


def has_root(data: Any) -> bool:
    """Whether the data is one element as it stands."""
    if not isinstance(data, dict) or len(data) != 1:
        return False
    ((name, content),) = data.items()
    return not isinstance(content, list) and not name.startswith(("@", "#"))


def write(data: Any, losses: Losses) -> str:
    if has_root(data):
        ((name, content),) = data.items()
        root = _element(name, content, (name,), frozenset({"xml"}), losses)
    else:
        losses.add("root_added", "An XML document has one root, so the data is inside <root>")
        root = _element("root", data, (), frozenset({"xml"}), losses)
    ElementTree.indent(root)
    # Parsers turn a bare carriage return into a line feed.
    body = ElementTree.tostring(root, encoding="unicode").replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _element(name: str, value: Any, place: Steps, prefixes: frozenset[str], losses: Losses) -> ElementTree.Element:
    members = value if isinstance(value, dict) and value else {"item" if isinstance(value, list) else TEXT: value}
    prefixes |= {key.removeprefix("@xmlns:") for key, item in members.items() if key.startswith("@xmlns:") and item}
    element = ElementTree.Element(_name(name, prefixes, place, losses))
    for key, item in members.items():
        here = (*place, key)
        nested = isinstance(item, dict | list) and len(item) > 0
        if key == TEXT and not nested:
            element.text = _text(item, place, losses)
        elif key.startswith("@") and not nested:
            attribute = _name(key[1:], prefixes | {"xmlns"} if item else prefixes, here, losses)
            while attribute in element.attrib:
                attribute += "_"
            element.set(attribute, _text(item, here, losses))
        elif isinstance(item, list) and item:
            if len(item) == 1:
                losses.add("untyped", _UNTYPED)
            element.extend([_element(key, one, (*here, n), prefixes, losses) for n, one in enumerate(item)])
        else:
            element.append(_element(key, None if item == [] else item, here, prefixes, losses))
        if item == [] or (isinstance(value, list) and key == "item"):
            losses.add("untyped", _UNTYPED)
    return element


def _text(value: Any, place: Steps, losses: Losses) -> str:
    if value is not None and not (isinstance(value, str) and value.strip()):
        losses.add("untyped", _UNTYPED)
    text, replaced = _ILLEGAL_CHARACTER.subn("\ufffd", "" if value in ({}, []) else as_text(value))
    if replaced:
        losses.add("character_replaced", "Control characters that XML forbids became U+FFFD", place)
    return text


def _name(name: str, prefixes: frozenset[str], place: Steps, losses: Losses) -> str:
    prefix, colon, local = name.partition(":")
    legal = f"{_legal(prefix)}:{_legal(local)}" if colon and prefix in prefixes else _legal(name)
    if legal != name:
        losses.add("name_changed", "XML forbids these names, so underscores were put in", place)
    return legal


@lru_cache(maxsize=4096)
def _legal(name: str) -> str:
    name = "".join(character if _is_name(f"a{character}a") else "_" for character in name)
    return name if _is_name(name) else f"_{name}"


def _is_name(name: str) -> bool:
    try:
        return ElementTree.fromstring(f"<{name}/>").tag == name
    except ElementTree.ParseError:
        return False
