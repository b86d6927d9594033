"""What was learned from a user's cases, kept apart from the shipped weights as one versioned JSON file."""

from __future__ import annotations

import hashlib
import json
import math
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from fieldwright.disk import write_file
from fieldwright.documents import Document
from fieldwright.errors import ProfileError
from fieldwright.extraction.likeness import Wording, most_alike, wording_of
from fieldwright.schemas import Schema

_FORMAT, _VERSION = "fieldwright-profile", 2

Numbers = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, eq=False)
class Adaptation:
    """Additions to the shipped weights. They name their features, so they still hold when those are fitted again."""

    weights: Numbers = field(default_factory=dict)
    """By field path, or by "" for every field, and then by feature."""
    tables: Mapping[str, Numbers] = field(default_factory=dict)
    """By a list's path, what the table engine observed in labelled rows."""
    wording: Wording = field(default_factory=dict)
    """The words of the sender or layout that this holds for."""
    taught: tuple[str, ...] = ()
    """The paths of the fields that were mended for this very layout."""
    overruling: tuple[str, ...] = ()
    """The paths of the fields in which the labels made the ranker better than the forms engine."""

    def __add__(self, other: Adaptation) -> Adaptation:
        weights = {path: Counter(self.weights.get(path, {})) for path in (*self.weights, *other.weights)}
        for path, added in other.weights.items():
            weights[path].update(added)
        return Adaptation(
            weights, {**self.tables, **other.tables}, {}, self.taught + other.taught, self.overruling + other.overruling
        )


UNADAPTED = Adaptation()


@dataclass(frozen=True, eq=False)
class Profile:
    """What was learned about one schema."""

    schema_name: str
    fingerprint: str | None
    """That of its schema."""
    uses_reader: bool
    calibration: Numbers = field(default_factory=dict, repr=False)
    everywhere: Adaptation | None = field(default=None, repr=False)
    """What holds for any document; None where the cases were of too few layouts to tell."""
    layouts: tuple[Adaptation, ...] = field(default=(), repr=False)
    """What holds besides, each for the documents of one sender or layout."""
    cases: str = field(default="", repr=False)
    """The labelled cases, packed, from which `learn` can fit it again. Extraction does not read them."""
    seen: frozenset[str] = field(default=frozenset(), repr=False)
    """The marks of the documents that its weights were fitted on."""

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
            if stored["version"] == 1:
                from fieldwright.extraction.profile_1 import migrated

                stored = migrated(stored)
            return cls(
                stored["schema"],
                stored["fingerprint"],
                stored["uses_reader"],
                _numbers(stored["calibration"]),
                stored["everywhere"] and _adaptation(stored["everywhere"]),
                tuple(map(_adaptation, stored["layouts"])),
                stored["cases"],
                frozenset(stored.get("seen", ())),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError, zlib.error):
            raise ProfileError("The file is not a profile, or is damaged. Make one with `fieldwright learn`.") from None

    def to_bytes(self, *, with_cases: bool = True) -> bytes:
        """The content of the profile's file."""
        stored = {
            "format": _FORMAT,
            "version": _VERSION,
            "schema": self.schema_name,
            "fingerprint": self.fingerprint,
            "uses_reader": self.uses_reader,
            "calibration": self.calibration,
            "everywhere": self.everywhere and asdict(self.everywhere),
            "layouts": [*map(asdict, self.layouts)],
            "cases": self.cases if with_cases else "",
            "seen": sorted(self.seen),
        }
        return json.dumps(stored, separators=(",", ":")).encode() + b"\n"

    def save(self, path: Path | str) -> None:
        """Write the profile. An earlier file is replaced only once the new one is whole."""
        write_file(Path(path), self.to_bytes())

    @cached_property
    def digest(self) -> str:
        """Differs between profiles that could give different results."""
        return hashlib.sha256(self.to_bytes(with_cases=False)).hexdigest()[:16]

    def adaptations(self, document: Document) -> tuple[Adaptation, ...]:
        """What applies to this document. Where nothing does, the shipped weights stand as they are."""
        at = most_alike(wording_of(document), [each.wording for each in self.layouts]) if self.layouts else None
        return tuple(filter(None, (self.everywhere, None if at is None else self.layouts[at])))

    def require(self, schema: Schema) -> None:
        """Refuse a schema other than the one that the profile was learned for."""
        if self.fingerprint not in (None, schema.fingerprint):
            raise ProfileError(
                f"The profile was learned for the schema {self.schema_name!r}, whose field names or types differ from "
                f"those of the schema given ({schema.name!r}). Use that schema, or learn a profile for this one."
            )


def _adaptation(stored: Mapping[str, Any]) -> Adaptation:
    tables = {path: _numbers(counts) for path, counts in stored["tables"].items()}
    marks = (tuple(map(str, stored.get(name, ()))) for name in ("taught", "overruling"))
    return Adaptation(_numbers(stored["weights"]), tables, _numbers({"": stored["wording"]})[""], *marks)


def _numbers(stored: Mapping[str, Any]) -> Numbers:
    if not all(math.isfinite(number) for inner in stored.values() for number in inner.values()):
        raise ValueError(stored.keys())
    return stored
