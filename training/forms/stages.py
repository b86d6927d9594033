"""The networks, each of which needs the ones before it: roles, pairs, binder."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fieldwright.engines.forms.binding import BINDER, Binder, Readings
from fieldwright.evaluation.matching import same
from fieldwright.learning.examples import UNLABELLED, label_of
from fieldwright.models import meaning
from fieldwright.models.network import Network, load_network, sigmoid
from fieldwright.schemas import load_schema
from fieldwright.structure.choices import choices
from fieldwright.structure.features import FEATURES
from fieldwright.structure.pairs import SCORER, Pairing, matrix
from fieldwright.structure.sheet import ROLES, Sheet
from fieldwright.values import settle
from training.forms import descent
from training.forms.examples import Example
from training.forms.truth import CAPTION, Truth


def _sheet(example: Example, rng: random.Random) -> Sheet:
    """Some captions are known, as they are under a schema."""
    named = [pair["caption"]["text"] for pair in example.structure["pairs"] if pair["caption"]]
    known = rng.sample(named, int(len(named) * rng.choice([0, 0, 0.15, 0.4, 0.7])))
    return Sheet(example.document, {meaning.words(text.replace("#", "")) for text in known})


def fit_roles(examples: Iterable[Example]) -> None:
    rng, rows, roles, held = random.Random(0), [], [], []
    for example in examples:
        sheet, truth = _sheet(example, rng), Truth(example.structure)
        pairing = Pairing(sheet)
        for whole in (phrase for phrase in sheet.phrases if not phrase.is_box):
            inner = [each for each in pairing.within(whole.first) if each is not whole]
            inner += [rest for each in inner if not each.ends_run and (rest := sheet.beside(each, 1))]
            inner += pairing.wrapped(whole)
            for phrase in (whole, *inner):
                role = truth.role(phrase)
                if rng.random() < (0.3 if phrase is not whole and role > 2 else 0.7):
                    names, row = sheet.role_features(phrase)
                    rows.append(row), roles.append(role), held.append(example.is_held_out)
    rows, roles, held = np.array(rows), np.array(roles), np.array(held)
    # Real pages have words that no kind has, so shape and place must be able to decide alone.
    blurred = rows[~held].copy()
    blurred[:, len(names) :] += np.random.default_rng(0).normal(0, 0.12, (len(blurred), meaning.DIMENSIONS))
    names += [f"meaning:{at}" for at in range(meaning.DIMENSIONS)]
    targets = np.eye(4)[roles[~held]] * 0.94 + 0.015
    network = descent.fit(names, descent.classes(blurred, targets), 4, hidden=64, epochs=12, decay=0.1, dropout=0.08)
    _save(network, ROLES)
    right = network(rows[held]).argmax(axis=1) == roles[held]
    print(
        f"roles: {len(rows)} phrases; right on held-out kinds, by role:",
        *(f"{right[roles[held] == at].mean():.3f}" for at in range(4)),
    )


def fit_pairs(examples: Iterable[Example]) -> None:
    rng, blocks, labels, held = random.Random(0), [], [], []
    for example in examples:
        pairing, truth = Pairing(_sheet(example, rng)), Truth(example.structure)
        captions = [
            each for each in pairing.captions() if rng.random() < (0.5 if truth.role(each) == CAPTION else 0.15)
        ]
        if pairs := [*choices(pairing), *(pair for caption in captions for pair in pairing.read(caption))]:
            blocks.append(matrix(pairs).astype(np.float16))
            labels += map(truth.label, pairs)
            held += [example.is_held_out] * len(pairs)
    rows, labels, held = np.concatenate(blocks), np.array(labels, np.float32), np.array(held)
    network = descent.fit(FEATURES, descent.classes(rows[~held], labels[~held, None]), hidden=96, epochs=12, decay=0.08)
    _save(network, SCORER)
    found, true = sigmoid(network(rows[held].astype(np.float32))[:, 0]) > 0.5, labels[held] == 1
    print(
        f"pairs: {len(rows)} readings; F1 on held-out kinds {2 * (found & true).sum() / (found.sum() + true.sum()):.3f}"
    )


def is_same(value: Any, label: Any) -> bool:
    if isinstance(label, list):
        return len(value) == len(label) and all(any(same(item, each) for item in value) for each in label)
    return same(value, label)


def _questions(example: Example) -> Iterator[tuple[Readings, np.ndarray]]:
    """Each labelled field's answers, and whether each is right and, last, whether none is."""
    conventions = settle(example.document.text, None)
    for spec, expected in example.cases:
        binder = Binder(field for field in load_schema(spec).leaves if None not in field.keys[:-1])
        for readings in binder.readings(Sheet(example.document, binder.known), conventions):
            field, answers, label = readings.field, readings.answers, label_of(expected, readings.field)
            if label is UNLABELLED or not answers:
                continue
            if label in (None, "", []):
                # An empty box is a reason for null only if it is the field's own.
                fits = readings.rows[:, readings.names.index("fit")]
                right = [
                    not each.items and fit > max(0.45, fits.max() - 0.15)
                    for each, fit in zip(answers, fits, strict=True)
                ]
                is_answered = any(
                    flag and each.pair.probability > 0.3 for flag, each in zip(right, answers, strict=True)
                )
            else:
                values = ([item.value for item in each.items] for each in answers)
                right = [bool(items) and is_same(items if field.is_item else items[0], label) for items in values]
                is_answered = any(right)
            yield readings, np.array([*right, not is_answered])


def fit_binder(examples: Iterable[tuple[Example, float]]) -> None:
    groups = []
    for example, weight in examples:
        for readings, right in _questions(example):
            groups.append((readings.rows.astype(np.float16), right, weight))
    _save(
        descent.fit(readings.names, descent.rankings(groups), hidden=128, epochs=12, decay=0.15, dropout=0.05), BINDER
    )


def _save(network: Network, path: Path) -> None:
    network.save(path)
    load_network.cache_clear()
