"""Follow `$ref` within one schema document."""

from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from fieldwright.errors import SchemaError

_DATA_KEYWORDS = frozenset({"const", "default", "enum", "examples"})
_NAME_MAPS = frozenset({"properties", "patternProperties", "definitions", "$defs"})


class References:
    """The targets of a schema's references. Nothing outside the schema is ever fetched."""

    def __init__(self, root: dict[str, Any]) -> None:
        self._named: dict[str, Any] = {"": root}
        self._bases: dict[int, str] = {}
        self._index(root, "")

    def target(self, node: dict[str, Any]) -> Any:
        """What the node's `$ref` points to."""
        reference = node["$ref"]
        address, fragment = urldefrag(_join(self._bases.get(id(node), ""), reference))
        try:
            if fragment and not fragment.startswith("/"):
                return self._named[f"{address}#{fragment}"]
            found = self._named[address]
            for step in unquote(fragment).split("/")[1:]:
                found = found[int(step) if isinstance(found, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, TypeError, ValueError):
            raise unresolved(reference) from None
        return found

    def _index(self, node: Any, base: str) -> None:
        if isinstance(node, list):
            for inner in node:
                self._index(inner, base)
        if not isinstance(node, dict):
            return
        if isinstance(name := node.get("$id", node.get("id")), str):
            self._named.setdefault(_join(base, name).removesuffix("#"), node)
            base = urldefrag(_join(base, name)).url
        if isinstance(anchor := node.get("$anchor"), str):
            self._named[f"{base}#{anchor}"] = node
        self._bases[id(node)] = base
        for keyword, inner in node.items():
            if keyword not in _DATA_KEYWORDS:
                self._index(list(inner.values()) if keyword in _NAME_MAPS and isinstance(inner, dict) else inner, base)


def unresolved(reference: str) -> SchemaError:
    """The error for a reference with no target."""
    return SchemaError(
        f"The reference {reference!r} points to nothing in the schema, and other documents are never fetched. "
        "Put the definition under `$defs` and refer to it as '#/$defs/NAME'."
    )


def _join(base: str, reference: str) -> str:
    try:
        return base + reference if reference.startswith("#") else urljoin(base, reference)
    except ValueError:
        raise unresolved(reference) from None
