"""One record for each kind of value."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from fieldwright.values.addresses import find_addresses
from fieldwright.values.currencies import find_currencies
from fieldwright.values.datetimes import find_datetimes
from fieldwright.values.durations import find_durations
from fieldwright.values.emails import find_emails
from fieldwright.values.ibans import find_ibans
from fieldwright.values.identifiers import find_identifiers
from fieldwright.values.mention import Kind, Mention
from fieldwright.values.names import find_names
from fieldwright.values.numbers import find_amounts, find_integers, find_numbers
from fieldwright.values.phones import find_phones
from fieldwright.values.relative_dates import find_all_dates
from fieldwright.values.scan import Scan
from fieldwright.values.tax_ids import find_tax_ids
from fieldwright.values.times import find_times
from fieldwright.values.urls import find_urls


class ValueKind(NamedTuple):
    find: Callable[[Scan], Iterable[Mention]]
    nouns: str = ""
    """A field whose name ends in one of these is guessed to hold the kind."""
    formats: tuple[str, ...] = ()
    """The JSON Schema formats that declare it."""
    type: Literal["string", "number", "integer"] = "string"
    qualifies: bool = False
    """Whether its noun tells more than one that follows, as in "phone number" and "e-mail address"."""
    may_be_text: bool = False
    """Whether its values are candidates, as written, for a field of free text."""
    is_ordered: bool = False
    form: str | None = None
    """The standard form to which values are converted, in words for a model."""
    is_tidied: bool = False
    """Whether a value may be spaced and punctuated otherwise than in the document."""
    companions: tuple[Kind, ...] = ()
    """What may stand beside a value in a string that is still that one value."""
    shape: str | None = None
    """A pattern that any value matches. It is looser than the finder: a masked account is still an account."""


_MONEY = ("currency",)
_WORD = r"[!-?A-\u052f]+"

KINDS: dict[Kind, ValueKind] = {
    "text": ValueKind(lambda scan: ()),
    "name": ValueKind(
        find_names,
        "name company organisation organization person vendor supplier customer merchant employer employee author "
        "owner assignee",
        may_be_text=True,
    ),
    "address": ValueKind(find_addresses, "address", may_be_text=True, is_tidied=True),
    "identifier": ValueKind(
        find_identifiers,
        "id number no nr num code ref reference sku identifier serial postcode zip",
        ("uuid",),
        may_be_text=True,
    ),
    "number": ValueKind(find_numbers, type="number", may_be_text=True, is_ordered=True, companions=_MONEY),
    "integer": ValueKind(find_integers, type="integer", is_ordered=True, companions=_MONEY),
    "amount": ValueKind(find_amounts, type="number", is_ordered=True, companions=_MONEY),
    "currency": ValueKind(find_currencies, "currency", qualifies=True, form="ISO 4217 code"),
    "date": ValueKind(
        find_all_dates,
        "date day dob birthday birthdate deadline",
        ("date",),
        may_be_text=True,
        is_ordered=True,
        form="YYYY-MM-DD",
        companions=("datetime", "time"),
    ),
    "time": ValueKind(
        find_times, "time", ("time",), may_be_text=True, is_ordered=True, form="HH:MM", companions=("datetime",)
    ),
    "datetime": ValueKind(find_datetimes, "datetime timestamp", ("date-time",), is_ordered=True, form="ISO 8601"),
    "duration": ValueKind(find_durations, "duration term", ("duration",), may_be_text=True),
    "email": ValueKind(
        find_emails,
        "email mail",
        ("email", "idn-email"),
        qualifies=True,
        may_be_text=True,
        shape=rf"{_WORD}(?:@| ?[(\[]at[)\]] ?){_WORD}",
    ),
    "phone": ValueKind(
        find_phones,
        "phone telephone tel mobile fax cellphone",
        ("phone",),
        qualifies=True,
        may_be_text=True,
        is_tidied=True,
        shape=r"(?=(?:\D*\d){3})(?:[\dA-Z ()+*#•,./–-]|x|ext)+",
    ),
    "url": ValueKind(
        find_urls,
        "url website link homepage",
        ("uri", "url"),
        qualifies=True,
        may_be_text=True,
        shape=r"[!-\u052f]*[./][^\s。、]+",
    ),
    "iban": ValueKind(
        find_ibans, "iban", qualifies=True, is_tidied=True, shape=r"(?a)(?=.*\d)[A-Za-z]{2}[\w *•.-]{8,}"
    ),
    "tax_id": ValueKind(find_tax_ids, "vat vatin gstin tin ein abn", qualifies=True, is_tidied=True),
}
