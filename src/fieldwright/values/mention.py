"""A typed value found in text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = str
"""A key of `KINDS`."""
Scalar = str | int | float | bool


@dataclass(frozen=True, slots=True)
class Conventions:
    """How one document writes numbers and dates. None means that nothing settles it."""

    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    language: str | None = None
    region: str | None = None
    cues: tuple[str, ...] = ()
    """The country of each thing that points to one, such as a phone number. A locale's country stands alone."""
    whole_units: bool = False
    """Whether money has no fractions here, so that either mark before three digits parts thousands."""
    today: str | None = None
    """The day on which a message was written, from which "tomorrow" counts."""


class Mention(NamedTuple):
    """One reading of a stretch of text. Mentions may overlap: a ranker chooses between them."""

    start: int
    end: int
    value: Scalar
    """In its output form: ISO for dates, `HH:MM` for times, ISO 4217 for currencies."""
    traits: tuple[str, ...] = ()
    """What the finder noticed, such as `checksum_ok` or `percent`, from a small closed set. Rankers learn from them."""
    doubt: str | None = None
    """Why the reading is ambiguous and what settles it, worded for the user."""
