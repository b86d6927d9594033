"""The wording of tables: captions that mean the same, and the lines that close a table."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from fieldwright.engines.layout.terms import DIGITS, FUNCTION_TERMS, Terms, terms
from fieldwright.schemas import builtin_names, load_schema
from fieldwright.structure.tables.wording import WORDING

Holds = Literal["text", "number", "code", "date", "unit", "any"]
Summary = Literal["total", "carried", "adjustment"]


def _terms(name: str) -> frozenset[str]:
    return frozenset(terms(WORDING["words"][name]))


def _words(name: str) -> frozenset[str]:
    return frozenset(WORDING["words"][name].split())


QUALIFIERS, MODIFIERS, CARRIED_OR_CHARGED = map(_terms, ("qualifiers", "modifiers", "carried_or_charged"))
_TOTALS, _ADJUSTMENTS, _FILLERS = map(_terms, ("totals", "adjustments", "fillers"))
STARTS, ENDS, GROUPS, DETAILS, TITLE_FILLERS = map(_terms, ("starts", "ends", "groups", "details", "title_fillers"))
_UNITS, RATES, PERIODS, SINCE, UNTIL, ONGOING = map(_words, ("units", "rates", "periods", "since", "until", "ongoing"))
PRONOUNS, CONJUNCTIONS, LINKING_VERBS, REQUESTS = map(_words, ("pronouns", "conjunctions", "linking", "requests"))
SECTIONS = {name: frozenset(terms(words)) for name, words in WORDING["sections"].items()}
THING_NAMES, THING_WORDS = (
    {name: frozenset(terms(thing[part])) for name, thing in WORDING["things"].items()} for part in ("names", "words")
)
CAPITALISED_UNITS = _words("capitalised_units")
PARTITIVES = ("of", "de", "di")
_CARRIED = tuple(" ".join(terms(phrase)) for phrase in WORDING["phrases"]["carried"].split(","))


@dataclass(frozen=True, eq=False)
class Concept:
    """A kind of column, and every caption that it goes by."""

    name: str
    holds: Holds
    captions: frozenset[Terms]


@cache
def concepts() -> tuple[Concept, ...]:
    """The kinds of column that tables commonly have."""
    listed = [leaf for name in builtin_names() for leaf in load_schema(name).leaves if None in leaf.keys]
    found = []
    for name, group in WORDING["captions"].items():
        captions = {
            *group["words"].split(","),
            *(label for leaf in listed if leaf.name == name for label in leaf.labels),
        }
        found.append(Concept(name, group["holds"], frozenset(map(terms, captions))))
    return tuple(found)


def is_figure_caption(text: str) -> bool:
    """Whether the text announces a number, as "qty" and "unit price" do."""
    caption = terms(text)
    return any(concept.holds == "number" and caption in concept.captions for concept in concepts())


def is_unit(word: str) -> bool:
    """Whether the word is a unit of measure."""
    bare = word.lower().strip(".,()/")
    return bare in _UNITS or (
        len(bare) > 2 and (bare.removesuffix("s") in _UNITS or bare.replace("xes", "x") in _UNITS)
    )


def less_one_letter(word: str) -> list[str]:
    """Two words share one of these if they differ by a letter."""
    return [word[:at] + word[at + 1 :] for at in range(len(word), -1, -1)]


_MISREAD_TOTALS = frozenset(variant for word in _TOTALS if len(word) > 7 for variant in less_one_letter(word))


@lru_cache(maxsize=4096)
def summary_of(label: str) -> Summary | None:
    """What a line with these words does, if it sums rows up and is not one of them."""
    every = [term for term in terms(label) if term != DIGITS and term.isalpha()]
    phrase = " ".join(every)
    if any(
        phrase == carried or (" " in carried and len(every) < 6 and f" {carried} " in f" {phrase} ")
        for carried in _CARRIED
    ):
        return "carried"
    words = [term for term in every if not (term in FUNCTION_TERMS or term in QUALIFIERS or term in _FILLERS)]
    totals = sum(term in _TOTALS for term in words)
    known = totals + sum(term in _ADJUSTMENTS for term in words)
    unknown = sum(len(term) > 2 and term not in _TOTALS and term not in _ADJUSTMENTS for term in words)
    is_misread = len(phrase) < 20 and not _MISREAD_TOTALS.isdisjoint(less_one_letter("".join(every)))
    if (totals and unknown <= known) or is_misread:
        return "total"
    if known > unknown or (known == unknown > 0 and "%" in label) or (not words and _FILLERS.intersection(every)):
        return "adjustment"
    return None


def is_plain_sum(label: str) -> bool:
    """Whether the words can only caption a sum: "Total due" and "Opening balance", but not "Total protein"."""
    words = [term for term in terms(label) if term != DIGITS and term.isalpha()]
    if summary_of(label) == "carried":
        return len(words) > 1 or not {*CARRIED_OR_CHARGED, "page"}.issuperset(words)
    known = (_TOTALS, _ADJUSTMENTS, _FILLERS, QUALIFIERS, FUNCTION_TERMS)
    return summary_of(label) == "total" and all(any(word in each for each in known) for word in words)
