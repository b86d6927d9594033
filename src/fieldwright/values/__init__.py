"""Find and parse one kind of value each."""

from fieldwright.values.addresses import address_traits, join_address
from fieldwright.values.finders import find, parse, settle
from fieldwright.values.kinds import KINDS
from fieldwright.values.mention import Conventions, Kind, Mention
from fieldwright.values.names import is_legal_form, name_traits

__all__ = [
    "KINDS",
    "Conventions",
    "Kind",
    "Mention",
    "address_traits",
    "find",
    "is_legal_form",
    "join_address",
    "name_traits",
    "parse",
    "settle",
]
