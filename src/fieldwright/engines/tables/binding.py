"""Bind the fields of a list to the sources of a grid, as one assignment."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column, Columns, concepts
from fieldwright.engines.tables.likeness import Words, cover, initials, rarities, vector, words_in
from fieldwright.engines.tables.sources import Source, side_named
from fieldwright.models import meaning
from fieldwright.models.network import Matrix, load_network
from fieldwright.structure.tables import Grid
from fieldwright.structure.tables.pieces import figure, share
from fieldwright.structure.tables.roles import WEIGHTS
from fieldwright.structure.tables.wording import listed, words_of
from fieldwright.values import name_traits

Learned = Mapping[str, Mapping[str, float]]
"""Counts from labelled documents, by the path of a field and then by what was counted."""

_CONTRASTED = (
    "name_spelled",
    "name_meant",
    "wording_meant",
    "heading_meant",
    "path_meant",
    "cosine",
    "values",
    "thing",
    "likeness",
)
_PLACED = ("leftmost", "rightmost", "first_alike", "last_alike", "same_rank", "same_rank_from_right")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONEY = re.compile(r"[$€£¥₹]|[.,]\d\d\b")
_THINGS = ("organisation", "person", "role", "degree")
_NAME_TRAITS = {"legal_form": "organisation", "organisation_word": "organisation", "person_like": "person"}
_RANGE = re.compile(r"[–—]| - | to |\d{4}-\d{4}|:\d\d-")
_ROUNDS = 8


class Bond(NamedTuple):
    source: Source
    probability: float
    features: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class _Wording:
    """What a field is called, and what that suggests of its values."""

    name: Words
    described: Words
    every: Words
    initials: Words
    labels: Matrix
    traits: dict[str, float]


@lru_cache(maxsize=1024)
def _sort(column: Column) -> str:
    """Fields of one sort often stand in the order of their columns."""
    words = {*words_in(column.field.name)}
    is_timed = any(words & listed(name) for name in ("periods", "starts", "ends")) and len(words) < 3
    if column.holds == "number":
        return "number"
    return "date" if is_timed or column.field.kind in ("date", "time", "datetime") else "text"


@lru_cache(maxsize=4096)
def _things(text: str) -> frozenset[str]:
    """What a short text shows itself to be."""
    words = {*words_of(text)}
    known = {thing for thing in _THINGS if words & listed(f"{thing}_words")}
    named = {_NAME_TRAITS[trait] for trait in name_traits(text) if trait in _NAME_TRAITS}
    return frozenset(known | (named - {"person"} if known or len(named) > 1 else named))


@lru_cache(maxsize=1024)
def _wording(column: Column, columns: Columns) -> _Wording:
    field = column.field
    owners = " ".join(key for key in column.keys[column.depth : -1] if key)
    is_shared = sum(other.field.name == field.name for other in columns.all) > 1
    path = f"{owners * is_shared} {field.name}".strip()
    name, described = words_in(path), words_in(f"{field.description} {owners}")[:16]
    both = {*name, *described}
    alike = [other for other in columns.all if _sort(other) == _sort(column)]
    traits = {
        f"field={'choice' if field.choices else field.type}": 1.0,
        f"kind={field.kind}": 1.0,
        f"holds={column.holds}": 1.0,
        "field_declared": field.kind_declared,
        "field_list": column.is_list,
        "field_outer": column.depth < max(other.depth for other in columns.all),
        "field_described": bool(described),
        "field_labelled": bool(field.labels),
        "field_words": min(len(name), 4) / 2,
        "field_first": alike[0] is column,
        "field_last": alike[-1] is column,
        "field_alone": len(alike) == 1,
        "field_percent": "percent" in both,
        **{f"field_{each}": not listed(each).isdisjoint(name) for each in ("groups", "details", "starts", "ends")},
        **{f"field_{thing}": not listed(f"{thing}_names").isdisjoint(name) for thing in _THINGS},
        f"field_sort={_sort(column)}": 1.0,
        "field_signed": not listed("signs").isdisjoint(both),
        "field_recency": listed("earlier").isdisjoint(both) - listed("later").isdisjoint(both),
        "field_is_year": "year" in name,
        **{f"means={concept.name}": 1.0 for concept in column.concepts},
        **{f"field_{part}": getattr(columns, part) is column for part in ("count", "price", "total")},
    }
    labels = meaning.embed_all(" ".join(words_in(label)) for label in (path, *field.labels))
    return _Wording(name, described, tuple(dict.fromkeys(name + described)), initials(path), labels, traits)


class _Caption(NamedTuple):
    """What stands over a source."""

    leaf: Words
    upper: Words
    every: Words
    initials: Words
    terms: Words
    concepts: frozenset[str]


class _Heading(NamedTuple):
    caption: _Caption
    values: Matrix
    traits: dict[str, float]


@lru_cache(maxsize=4096)
def _caption(heading: str, above: str) -> _Caption:
    leaf, upper, own = words_in(heading)[:20], words_in(above)[:20], terms(heading)
    meant = frozenset(concept.name for concept in concepts() if own in concept.captions)
    return _Caption(leaf, upper, tuple(dict.fromkeys(leaf + upper)), initials(heading) + initials(above), own, meant)


def _heading(source: Source, sources: Sequence[Source]) -> _Heading:
    cells = [cell for cell in source.sample if cell]
    texts = [cell.text for cell in cells]
    sizes = [size for cell in cells if cell.kind == "number" and (size := figure(cell.text)) is not None]
    leaf, upper, *_ = caption = _caption(source.heading, source.upper)
    things = [_things(cell.text[:60]) for cell in cells[:4] if cell.kind == "text"]
    traits = {
        f"origin={source.origin}": 1.0,
        **{f"cells={kind}": count / len(cells) for kind, count in Counter(cell.kind for cell in cells).items()},
        "has_heading": bool(leaf),
        "levels": bool(upper),
        "heading_words": min(len(leaf), 6) / 3,
        "filled": len(cells) / len(source.sample),
        "distinct": len(set(texts)) / (len(texts) or 1),
        "length": log1p(sum(map(len, texts)) / (len(texts) or 1)) / 2,
        "spaces": share(" " in text for text in texts),
        "empty": not cells,
        "generic": bool(leaf) and listed("names").issuperset(leaf),
        "percent": max(share("%" in text for text in texts), float("percent" in leaf)),
        "money": share(_MONEY.search(text) for text in texts),
        "years": share(_YEAR.fullmatch(text) for text in texts),
        "whole": share(size % 1 == 0 for size in sizes),
        "negative": share(size < 0 for size in sizes),
        "magnitude": log1p(sum(map(abs, sizes)) / (len(sizes) or 1)) / 6,
        "counting": len(sizes) > 1 and sizes[0] <= 10 and all(a < b for a, b in pairwise(sizes)),
        "sided": source.side is not None,
        "side_named": side_named(source.heading) is not None,
        "table_headed": share(each.heading for each in sources if each.origin == "column"),
        f"part={source.part}": 1.0,
        "numbering": len(sizes) > 2 and sizes == [*range(1, len(sizes) + 1)],
        "rows": min(len(source.sample), 8) / 4,
        "is_half": source.origin[-1].isdigit(),
        "lower": share(text[0].islower() for text in texts),
        "titled": share(text.istitle() for text in texts),
        "letters": sum(map(str.isalpha, "".join(texts))) / (sum(map(len, texts)) or 1),
        "ranges": share(cell.kind == "date" and _RANGE.search(cell.text) for cell in cells),
        "clock": share(cell.kind == "date" and ":" in cell.text for cell in cells),
        **{f"are_{thing}": share(thing in each for each in things) for thing in _THINGS},
    }
    values = meaning.embed(" ".join(text[:40] for text in texts[:6] if any(map(str.isalpha, text))))
    return _Heading(caption, values, traits)


def pair_features(cells: Cells, grid: Grid, sources: Sequence[Source]) -> list[list[dict[str, float]]]:
    """For each field, the features of each source."""
    columns = cells.columns
    headings = [_heading(source, sources) for source in sources]
    wholes = [(source, heading) for source, heading in zip(sources, headings, strict=True) if source.origin == "column"]
    wordings = [_wording(column, columns) for column in columns.all]
    rare = rarities([heading.caption.every for _, heading in wholes])
    printed = {word for heading in headings for word in heading.caption.every}
    years = [max(_YEAR.findall(f"{source.upper} {source.heading}"), default="") for source in sources]
    sorts = {
        source.place: next((kind for kind in ("number", "date") if each.traits.get(f"cells={kind}", 0) > 0.5), "text")
        for source, each in wholes
    }
    wanted = {each for each in _THINGS if any(wording.traits[f"field_{each}"] for wording in wordings)}
    longest, latest = max(each.traits["length"] * each.traits["letters"] for _, each in wholes), max(years)
    for source, year, (_, _, traits) in zip(sources, years, headings, strict=True):
        traits |= {
            f"source={grid.source}": 1.0,
            "summed": source.origin == "column" and cells.is_summed(source, grid),
            "wordiest": traits["length"] * traits["letters"] / (longest or 1),
            "half_unwanted": source.origin[-1].isdigit() and len(columns.all) <= len(wholes),
            "latest": bool(year) and year == latest,
        }
    weights = [tuple(rare.get(word, 1.0) for word in heading.caption.every) for heading in headings]
    table = []
    for column, wording in zip(columns.all, wordings, strict=True):
        sort, meant = _sort(column), vector(wording.every)
        alike = [other for other in columns.all if _sort(other) == sort]
        order, rank = [place for place in sorts if sorts[place] == sort], alike.index(column)
        digits = {word for word in wording.every if word.isdigit() and word in printed}
        things = [f"are_{each}" for each in wanted if wording.traits[f"field_{each}"]]
        others = [f"are_{each}" for each in wanted if not wording.traits[f"field_{each}"]]
        row = []
        for source, (caption, values, traits), year, rarity in zip(sources, headings, years, weights, strict=True):
            at = order.index(source.place) if source.place in order else None
            met = len(digits.intersection(caption.every))
            features = {
                **wording.traits,
                **traits,
                **_words(column, columns, caption, rarity),
                "values": float(meant @ values),
                "same_sort": sorts.get(source.place) == sort,
                "thing": max([0.0, *map(traits.__getitem__, things)]),
                "other_thing": max([0.0, *map(traits.__getitem__, others)]),
                "half_in_order": source.origin[-1] == str(min(rank, 1)) and len(alike) > len(order),
                "reads": cells.share_read(column, source),
                "digits_missed": (len(digits) - met) / (len(digits) or 1),
                "digits_met": met / (len(digits) or 1),
                "recency": wording.traits["field_recency"] * (1 if year == latest else -1) * bool(year),
                "same_part": source.part is not None and wording.traits[f"field_{source.part}"],
                "other_part": source.part is not None and not wording.traits[f"field_{source.part}"],
                "leftmost": source.place == 0,
                "rightmost": source.place == len(wholes) - 1,
                "first_alike": at == 0,
                "last_alike": at == len(order) - 1,
                "same_rank": at == rank,
                "same_rank_from_right": at is not None and len(order) - at == len(alike) - rank,
                "surplus": max(min(len(order) - len(alike), 4), -2) / 2,
            }
            row.append(features)
        table.append(row)
    _add_contrasts(table, sources)
    return table


@lru_cache(maxsize=256)
def _rarities(columns: Columns) -> dict[str, float]:
    return rarities([_wording(column, columns).every for column in columns.all])


@lru_cache(maxsize=4096)
def _words(column: Column, columns: Columns, heading: _Caption, rarity: tuple[float, ...]) -> Mapping[str, float]:
    """`rarity` is that of each of the heading's words. Most sources share a heading, or have none."""
    wording, in_fields = _wording(column, columns), _rarities(columns)
    in_headings = dict(zip(heading.every, rarity, strict=True))
    offered, wanted = heading.every + heading.initials, wording.every + wording.initials
    name, described = cover(wording.name, offered, in_fields), cover(wording.described, offered, in_fields)
    leaf, path = cover(heading.leaf, wanted, in_headings), cover(heading.every, wanted, in_headings)
    caption, own = heading.terms, {concept.name for concept in column.concepts}
    labelled = float((wording.labels @ vector(heading.leaf)).max())
    features = {
        "name_spelled": name.spelled,
        "name_meant": name.meant,
        "described_spelled": described.spelled,
        "wording_meant": max(name.meant, described.meant),
        "heading_spelled": leaf.spelled,
        "heading_meant": leaf.meant,
        "heading_in_name": cover(heading.leaf, wording.name, in_headings).meant,
        "upper_meant": cover(heading.upper, wanted, in_headings).meant,
        "path_meant": path.meant,
        "cosine": float(vector(wording.every) @ vector(heading.every)),
        "in_order": len(wording.name) > 1 and " ".join(wording.name) in " ".join(heading.upper + heading.leaf),
        "label_cosine": labelled,
        "label": caption in column.captions,
        "label_inside": any(
            caption[at : at + size] in column.captions for size in (1, 2) for at in range(len(caption))
        ),
        "same_concept": bool(own & heading.concepts),
        "other_concept": bool(own and heading.concepts and not own & heading.concepts),
        "names_list": cover(words_in(str(column.field.keys[0])), heading.leaf).meant,
    }
    features["likeness"] = max(
        (features["wording_meant"] + path.meant) / 2, labelled**2, features["same_concept"] * 0.8
    )
    return features


def _add_contrasts(table: list[list[dict[str, float]]], sources: Sequence[Source]) -> None:
    """How each pair compares with the field's other columns, and with the column's other fields."""
    values = np.array([[[pair[name] for name in _CONTRASTED] for pair in row] for row in table], np.float32)
    reads = np.array([[pair["reads"] > 0.3 or not pair["filled"] for pair in row] for row in table])[:, :, None]
    places = np.array([source.place for source in sources])
    is_rival = (places[:, None] != places[None, :]) | (places[:, None] < 0) & ~np.eye(len(places), dtype=bool)
    fitting = values * reads
    columns = (fitting[:, None, :, :] * is_rival[None, :, :, None]).max(axis=2)
    fields = (fitting[None, :, :, :] * ~np.eye(len(table), dtype=bool)[:, :, None, None]).max(axis=1)
    names = [f"{name}_over_{rival}" for rival in ("columns", "fields") for name in _CONTRASTED]
    margins = np.tanh(4 * np.concatenate([values - columns, values - fields], axis=2)).tolist()
    best = fitting[:, :, -1].max(axis=1)
    # A column that is likest to a field which has a better one is still free.
    claimed = (fitting[:, :, -1] * (fitting[:, :, -1] >= best[:, None] - 0.02)).tolist()
    for at, row in enumerate(table):
        others = (float(best.sum()) - float(best[at])) / max(len(table) - 1, 1)
        for place, pair in enumerate(row):
            pair.update(zip(names, margins[at][place], strict=True))
            rival = max((each[place] for field, each in enumerate(claimed) if field != at), default=0.0)
            # Where a heading names the field, its place among the columns says nothing more.
            pair.update({name: pair[name] * max(1 - 1.5 * float(best[at]), 0) for name in _PLACED})
            pair.update(others_named=others, best_named=float(best[at]), claimed=rival)


def bind(cells: Cells, grid: Grid, sources: Sequence[Source], learned: Learned) -> dict[Column, Bond]:
    columns, table = cells.columns, pair_features(cells, grid, sources)
    scores = load_network(WEIGHTS / "columns.npz").score([pair for row in table for pair in row])
    scores = scores.reshape(len(table), len(sources))
    odds = np.exp(np.clip(scores.astype(np.float64), -20, 20))
    for at, column in enumerate(columns.all):
        for place, source in enumerate(sources):
            if column.holds == "number" and any(source.sample) and not table[at][place]["reads"]:
                odds[at, place] = 1e-9
            # A currency's sign and a side's mark are of use to one sort of field only, which has no other source.
            if source.origin in ("currency", "side"):
                is_wanted = source.origin in (column.field.kind, "side") and table[at][place]["reads"] > 0.5
                odds[at, place] = is_wanted * (20.0 if odds[at].max() < 20 else 1.0) + 1e-9
        if counts := learned.get(column.field.path):
            odds[at] = _corrected(
                odds[at], [(counts.get(f"bound:{s.key}", 0), counts.get(f"seen:{s.key}", 0)) for s in sources]
            )
    clashes = np.array([[bool(one.uses & other.uses) for other in sources] for one in sources], float)
    chances = _marginals(odds, clashes)
    bonds: dict[Column, Bond] = {}
    left = chances.copy()
    while left.max() > 0.25:
        at, place = map(int, np.unravel_index(left.argmax(), left.shape))
        if chances[at, place] > 0.6 * (1 - chances[at].sum()):
            same = [each for each, source in enumerate(sources) if source.sample == sources[place].sample]
            bonds[columns.all[at]] = Bond(sources[place], float(chances[at, same].sum()), table[at][place])
            left[:, clashes[place] > 0] = 0
        left[at] = 0
    return bonds


def _corrected(odds: Matrix, counts: list[tuple[float, float]]) -> Matrix:
    """The network counts for half a labelled document."""
    bound, seen = np.array(counts).T
    chances = (odds / (1 + odds.sum()) / 2 + bound) / (0.5 + np.maximum(seen, bound))
    corrected: Matrix = chances / max(1 - chances.sum(), 1e-3)
    return corrected


def _marginals(odds: Matrix, clashes: Matrix) -> Matrix:
    """Belief propagation: each field takes one source or none, and no two fields take sources that clash."""
    freedom = np.ones_like(odds)
    for _ in range(_ROUNDS):
        weights = odds * freedom
        rest = np.maximum(1 + weights.sum(axis=1, keepdims=True) - weights @ clashes, 1)
        pressure = odds @ clashes / rest
        freedom = np.sqrt(freedom / (1 + np.maximum(pressure.sum(axis=0) - pressure, 0)))
    weights = odds * freedom
    chances: Matrix = weights / (1 + weights.sum(axis=1, keepdims=True))
    return chances
