"""Tell whether a saved result was made from a document."""

import hashlib
from collections.abc import Mapping
from typing import Any


def digest(document: str | bytes) -> str:
    """What a line of batch output holds as `source.digest`."""
    content = document.encode(errors="surrogatepass") if isinstance(document, str) else document
    return hashlib.sha256(content).hexdigest()[:32]


def misquoted(line: Mapping[str, Any], text: str) -> float:
    """The share of a result's quotations that the text lacks: the only sign, in a line without a digest."""
    quotes = {
        _squeezed(str(place.get("text", "")))
        for found in (line.get("fields") or {}).values()
        for place in found.get("evidence") or ()
    }
    whole = _squeezed(text)
    return sum(quote not in whole for quote in quotes) / (len(quotes) or 1)


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text))
