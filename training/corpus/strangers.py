"""Parts of other kinds that have nothing to do with a kind. They crowd its pages, or are asked for in vain."""

from __future__ import annotations

import re
from functools import cache

from training.corpus.kinds import Block, Field, Kind, library

_COMMON = {"number", "date", "no", "of", "id", "code", "type"}


@cache
def words(part: Field | Block | Kind | None) -> set[str]:
    """The telling words of its names and English captions."""
    if part is None:
        return set()
    if isinstance(part, Kind):
        return words(part.issuer).union(*map(words, part.blocks))
    captions = part.captions.get("en", []) if isinstance(part, Field) else []
    own = set(re.findall("[a-z0-9]+", " ".join(part.names + captions).lower())) - _COMMON
    return own if isinstance(part, Field) else own.union(*map(words, part.fields + part.grouping))


def _blocks(language: str) -> list[Block]:
    return [block for kind in library().kinds.values() if language in kind.titles for block in kind.blocks]


@cache
def strange_fields(kind: Kind, language: str = "en") -> list[Field]:
    fields = [f for block in _blocks(language) if not block.is_table for f in block.fields if not f.shared]
    return [f for f in fields if f.generator not in ("=", "count", "period") and not words(f) & words(kind)]


@cache
def strange_tables(kind: Kind, language: str) -> list[Block]:
    tables = [block for block in _blocks(language) if block.is_table and block.titles]
    return [block for block in tables if len(words(block) & words(kind)) < 2]
