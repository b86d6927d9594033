"""The shipped rankers with their calibration: one for each built-in schema, and a general one for all others."""

from __future__ import annotations

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from fieldwright.documents import Document
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.ranker import Floats, Ranker
from fieldwright.schemas import Schema, builtin_names, load_schema

GENERAL = "general"
FEATURES_VERSION = 1
"""Raise it when a feature changes its meaning. The tests then fail until every shipped ranker is fitted again."""


@dataclass(frozen=True, eq=False)
class Weights:
    uses_reader: bool
    ranker: Ranker = field(repr=False)
    calibration: Calibration = field(repr=False)
    seen: frozenset[str] = field(default=frozenset(), repr=False)
    """The marks of the public documents that they were fitted on."""
    features_version: int = FEATURES_VERSION
    digest: str = ""
    """That of their file."""

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        stored = json.loads(content)
        ranker = stored["ranker"]
        rows, width = ranker["hidden_shape"]
        columns = len(ranker["fields"]) + 1
        shapes = {"hidden": (rows, width), "bias": (width,), "output": (width,), "direct": (-1, columns)}
        arrays = {name: unpack(ranker[name]).reshape(shape) for name, shape in shapes.items()}
        return cls(
            stored["uses_reader"],
            Ranker(tuple(ranker["features"]), tuple(ranker["fields"]), **arrays),
            Calibration(stored["calibration"]),
            frozenset(stored["seen"]),
            stored["features_version"],
            hashlib.sha256(content).hexdigest()[:16],
        )

    def to_bytes(self) -> bytes:
        ranker = self.ranker
        stored: dict[str, Any] = {
            "features_version": self.features_version,
            "uses_reader": self.uses_reader,
            "calibration": self.calibration.fits,
            "seen": sorted(self.seen),
            "ranker": {
                "fields": ranker.fields,
                "features": ranker.features,
                "hidden_shape": ranker.hidden.shape,
                **{name: _pack(getattr(ranker, name)) for name in ("hidden", "bias", "output", "direct")},
            },
        }
        return json.dumps(stored, separators=(",", ":")).encode() + b"\n"

    def have_seen(self, documents: Iterable[Document]) -> bool:
        """Whether any of these was among the documents that they were fitted on."""
        return not self.seen.isdisjoint(map(mark, documents))


def mark(document: Document) -> str:
    """A short digest of a document's words."""
    return hashlib.sha256("".join(document.text.split()).encode(errors="replace")).hexdigest()[:10]


def builtin_name(schema: Schema) -> str | None:
    """The name of the built-in schema with the same fields, if there is one."""
    names = sorted(builtin_names(), key=lambda name: name != schema.name)
    return next((name for name in names if load_schema(name).fingerprint == schema.fingerprint), None)


def weights_for(schema: Schema) -> Weights:
    """A built-in schema's own weights, also for a copy of that schema, and else the general ones."""
    return shipped_weights(builtin_name(schema) or GENERAL)


@cache
def shipped_weights(name: str) -> Weights:
    return Weights.from_bytes(files(__package__).joinpath("shipped", f"{name}.json").read_bytes())


def _pack(weights: Floats) -> str:
    return base64.b64encode(zlib.compress(weights.astype("<f2").tobytes())).decode()


def unpack(packed: str, most: int = 100_000_000) -> Floats:
    raw = zlib.decompressobj().decompress(base64.b64decode(packed), 2 * most)
    return np.frombuffer(raw, "<f2").astype(np.float32)
