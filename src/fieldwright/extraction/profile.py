"""A ranker and its calibration as one versioned JSON file."""

from __future__ import annotations

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from fieldwright.disk import write_file
from fieldwright.documents import Document
from fieldwright.errors import ProfileError
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.ranker import Floats, Ranker
from fieldwright.schemas import Schema, builtin_names, load_schema

GENERAL = "general"
_FORMAT, _VERSION = "fieldwright-profile", 1
_MOST_WEIGHTS = 100_000_000


@dataclass(frozen=True, eq=False)
class Profile:
    """What was learned about one schema, or about schemas in general."""

    schema_name: str
    fingerprint: str | None
    """That of its schema; None for the general profile, which fits any."""
    uses_reader: bool
    ranker: Ranker = field(repr=False)
    calibration: Calibration = field(repr=False)
    seen: frozenset[str] = field(default=frozenset(), repr=False)
    """For a shipped profile, the marks of the public documents that it was fitted on."""

    @classmethod
    def load(cls, path: Path | str) -> Profile:
        """Read a profile that `save` wrote."""
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except OSError as error:
            raise ProfileError(
                f"Cannot read the profile {path}: {error.strerror}. Make one with `fieldwright learn`."
            ) from None

    @classmethod
    def from_bytes(cls, content: bytes) -> Profile:
        """Read a profile from the content of its file."""
        try:
            stored = json.loads(content)
            if stored["format"] != _FORMAT:
                raise ValueError(stored["format"])
            if stored["version"] > _VERSION:
                raise ProfileError(
                    f"The profile has format version {stored['version']}, which is too new. Upgrade Fieldwright."
                )
            fits = {
                key: {name: float(weight) for name, weight in fit.items()} for key, fit in stored["calibration"].items()
            }
            ranker = _read_ranker(stored["ranker"])
            return cls(
                stored["schema"],
                stored["fingerprint"],
                stored["uses_reader"],
                ranker,
                Calibration(fits),
                frozenset(stored["seen"]),
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, zlib.error):
            raise ProfileError("The file is not a profile, or is damaged. Make one with `fieldwright learn`.") from None

    def to_bytes(self) -> bytes:
        """The content of the profile's file."""
        ranker = self.ranker
        stored = {
            "format": _FORMAT,
            "version": _VERSION,
            "schema": self.schema_name,
            "fingerprint": self.fingerprint,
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

    def save(self, path: Path | str) -> None:
        """Write the profile. An earlier file is replaced only once the new one is whole."""
        write_file(Path(path), self.to_bytes())

    @cached_property
    def digest(self) -> str:
        """Differs between profiles that could give different results."""
        return hashlib.sha256(self.to_bytes()).hexdigest()[:16]

    def has_seen(self, documents: Iterable[Document]) -> bool:
        """Whether any of these was among the documents that the profile was fitted on."""
        return not self.seen.isdisjoint(map(mark, documents))

    def require(self, schema: Schema) -> None:
        """Refuse a schema other than the one that the profile was learned for."""
        if self.fingerprint not in (None, schema.fingerprint):
            raise ProfileError(
                f"The profile was learned for the schema {self.schema_name!r}, whose field names or types differ from "
                f"those of the schema given ({schema.name!r}). Use that schema, or learn a profile for this one."
            )


def mark(document: Document) -> str:
    """A short digest of a document's words."""
    return hashlib.sha256("".join(document.text.split()).encode(errors="replace")).hexdigest()[:10]


def default_profile(schema: Schema) -> Profile:
    """A built-in schema's own profile, also for a copy of that schema, and else the general one."""
    return shipped_profile(builtin_name(schema) or GENERAL)


def builtin_name(schema: Schema) -> str | None:
    """The name of the built-in schema with the same fields, if there is one."""
    names = sorted(builtin_names(), key=lambda name: name != schema.name)
    return next((name for name in names if load_schema(name).fingerprint == schema.fingerprint), None)


@cache
def shipped_profile(name: str) -> Profile:
    return Profile.from_bytes(files(__package__).joinpath("profiles", f"{name}.json").read_bytes())


def _read_ranker(stored: dict[str, Any]) -> Ranker:
    features, fields = tuple(map(str, stored["features"])), tuple(map(str, stored["fields"]))
    rows, width = stored["hidden_shape"]
    if rows > len(features):
        raise ValueError(rows)
    shapes = {"hidden": (rows, width), "bias": (width,), "output": (width,), "direct": (len(features), len(fields) + 1)}
    return Ranker(features, fields, **{name: _unpack(stored[name], shape) for name, shape in shapes.items()})


def _pack(weights: Floats) -> str:
    return base64.b64encode(zlib.compress(weights.astype("<f2").tobytes())).decode()


def _unpack(packed: str, shape: tuple[int, ...]) -> Floats:
    raw = zlib.decompressobj().decompress(base64.b64decode(packed), 2 * min(math.prod(shape), _MOST_WEIGHTS) + 1)
    weights = np.frombuffer(raw, "<f2").reshape(shape).astype(np.float32)
    if not np.isfinite(weights).all():
        raise ValueError(shape)
    return weights
