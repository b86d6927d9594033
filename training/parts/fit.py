"""The examples of each model, and one regression that fits them all."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Sequence
from copy import copy
from random import Random
from typing import NamedTuple

import numpy as np

from fieldwright.parts import model
from fieldwright.parts.boundaries import boundary_features
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import BILLS, TYPES, type_features, type_of
from fieldwright.parts.model import Features
from fieldwright.parts.offers import Offer, Wording
from fieldwright.schemas import load_schema
from training.parts.samples import Sample

_PENALTY = 1.0
_AGAINST_A_CUT = """later_page next_page next_page_of_count before_last_page title_of_terms_or_annex same_number
    same_top_nothing_changed same_margins same_words same_codes same_amounts copy awaited_total continued
    cites_number to_be_continued prose prose_after_prose lower_case few_words bias"""
_TRUST = 15.0
"""How firmly a cue of a boundary is held to its plain sense, against the quirks of generated documents."""


class Example(NamedTuple):
    options: Sequence[Features]
    right: int
    group: str
    weight: float = 1.0


def fit_all(texts: list[Sample], printed: list[Sample], rng: Random) -> None:
    """Write the weights. Each model's accuracy is printed for a fifth of the kinds and layouts, held out."""
    weights: dict[str, dict[str, float]] = {}
    for name, examples in (
        ("boundary", _boundaries(texts, printed, rng)),
        ("type", _types(texts, printed)),
        ("fit", _fits(printed, rng)),
    ):
        weights[name] = _fitted(name, list(examples))
        model.FILE.write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n")
        model.weights.cache_clear()


def _boundaries(texts: list[Sample], printed: list[Sample], rng: Random) -> Iterator[Example]:
    def example(page: Cues, earlier: list[Cues], begins: bool, weight: float = 1.0) -> Example:
        return Example([{}, boundary_features(page, earlier)], begins, sample.group, weight)

    terms = [each for each in texts if each.type == "terms"]
    for pool in (texts, printed):
        starts = [each for each in pool if each.type != "terms"]
        bills = [each for each in pool if each.type in BILLS]
        for sample in starts:
            pages = sample.pages
            for at in range(1, len(pages)):
                # A wrong cut loses values, which is worse than a cut that is missed.
                yield example(pages[at], pages[:at], False, 2)
                if pool is printed:
                    bare = [_unnumbered(page) for page in pages]
                    yield example(bare[at], bare[:at], False)
            before = rng.choice(rng.choice([starts, bills]))
            if before is not sample:
                yield example(pages[0], before.pages, True, 1 if sample.type in BILLS or pool is printed else 0.5)
            if sample.sibling and sample.sibling[0].figures != pages[0].figures and rng.random() < 0.5:
                yield example(sample.sibling[0], pages, True)
            if pool is printed and sample.type in BILLS:
                # Terms are often printed by another program, in other type and on other paper.
                page = copy(rng.choice(terms).pages[0])
                page.sizes, page.paper = rng.choice(printed).pages[0].sizes, rng.choice([792.0, 842.0])
                yield example(page, pages, False, 2)


def _unnumbered(page: Cues) -> Cues:
    bare = copy(page)
    bare.numbering = None
    return bare


def _types(texts: list[Sample], printed: list[Sample]) -> Iterator[Example]:
    for pool, weight in ((texts, 1), (printed, 2)):
        for sample in pool:
            if sample.type:
                yield Example(type_features(sample.pages), TYPES.index(sample.type), sample.group, weight)


def _fits(printed: list[Sample], rng: Random) -> Iterator[Example]:
    """Each document with a schema that was written for another of its kind, and with those of other kinds."""
    offers = []
    for sample in (each for each in printed if each.schemas):
        title = {"title": sample.group} if rng.random() < 0.4 else {}
        offers.append((sample, Offer(load_schema(rng.choice(sample.schemas) | title))))
    builtins = [Offer(load_schema(name), name) for name in ("invoice", "receipt")]
    for sample, own in offers:
        wording, typing = Wording(sample.pages), type_of(sample.pages)
        alike = [offer for other, offer in offers if other.group == sample.group]
        rivals = [offer for other, offer in rng.sample(offers, 6) if other.type == "other" or other.type != sample.type]
        labelled = [(own, True), (rng.choice(alike), True), *((each, False) for each in rivals if each not in alike)]
        if sample.type in BILLS or rng.random() < 0.3:
            labelled += [(each, each.builtin == sample.type) for each in builtins]
        for offer, fits in labelled:
            yield Example([{}, offer.features(wording, typing)[0]], fits, sample.group)


def _fitted(name: str, examples: list[Example]) -> dict[str, float]:
    names = sorted({key for each in examples for option in each.options for key, value in option.items() if value})
    columns = {key: at for at, key in enumerate(names)}
    rows = np.zeros((len(examples), len(examples[0].options), len(names)), np.float32)
    for at, each in enumerate(examples):
        for place, option in enumerate(each.options):
            for key, value in option.items():
                if value:
                    rows[at, place, columns[key]] = value
    right, weight = np.array([int(each.right) for each in examples]), np.array([each.weight for each in examples])
    held = np.array([zlib.crc32(each.group.encode()) % 5 == 0 for each in examples])
    prior, penalty = np.zeros(len(names)), _PENALTY
    if name == "boundary":
        prior, penalty = np.array([-1.5 if key in _AGAINST_A_CUT.split() else 1.0 for key in names]), _TRUST
    trial = _regress(rows[~held], right[~held], weight[~held], prior, penalty)
    accuracy = ((rows[held] @ trial).argmax(axis=1) == right[held]).mean()
    print(f"{name}: {len(examples)} examples, {accuracy:.3f} right of {held.sum()} held out", flush=True)
    return dict(zip(names, _regress(rows, right, weight, prior, penalty).round(3).tolist(), strict=True))


def _regress(rows: np.ndarray, right: np.ndarray, weight: np.ndarray, prior: np.ndarray, penalty: float) -> np.ndarray:
    """A conditional logit, by Newton's method with bounded steps."""
    weights, chosen = prior.astype(np.float32), rows[np.arange(len(rows)), right]
    weight, flat = weight.astype(np.float32), rows.reshape(-1, rows.shape[2])
    for _ in range(30):
        scores = (flat @ weights).reshape(rows.shape[:2])
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        expected = np.einsum("eo,eof->ef", shares, rows)
        gradient = weight @ (expected - chosen) + penalty * (weights - prior)
        mass = (shares * weight[:, None]).reshape(-1, 1)
        curvature = flat.T @ (flat * mass) - expected.T @ (expected * weight[:, None])
        step = np.linalg.solve(curvature + penalty * np.eye(len(weights)), gradient)
        weights -= (step / max(1, np.abs(step).max() / 1.5)).astype(np.float32)
        if np.abs(step).max() < 0.01:
            break
    return weights.astype(float)
