"""What a user's examples teach: about each sender or layout among them, and about documents in general."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from fieldwright.extraction.likeness import Wording, most_alike, shared_wording, wording_of
from fieldwright.extraction.profile import Adaptation, Numbers, Profile
from fieldwright.extraction.ranker import Ranker
from fieldwright.learning.examples import Example
from fieldwright.learning.numerics import Vector
from fieldwright.learning.regression import Regression
from fieldwright.learning.validation import folds

_PULLS = (3.0, 10.0, 30.0, 100.0)
"""How firmly the weights for all documents may be held to zero, against the summed loss."""
_FOLDS = 4
_LAYOUT_PULL = 1.0
_PLAINLY_RIGHT = 0.7


class Adapter:
    """Fits adaptations to any part of the examples, so that the rest can test them."""

    def __init__(self, examples: Sequence[Example], ranker: Ranker) -> None:
        self._regression = Regression(examples, ranker)
        self._wordings = {example: wording_of(example.proposals.document) for example in examples}
        layouts = self._layouts(examples)
        self._is_varied = len(layouts) > 1
        self._pulls = self._best_pulls(examples, layouts) if self._is_varied else {}

    def fit(self, examples: Sequence[Example], blank: Profile) -> Profile:
        """What holds everywhere, and then for each layout. A layout changes only the fields that it got wrong."""
        regression, shared = self._regression, self._shared(examples)
        layouts, groups = [], self._layouts(examples)
        for members in groups:
            doubted = {path for path, chance in regression.chances(members, shared) if chance < _PLAINLY_RIGHT}
            added = regression.fit(members, _LAYOUT_PULL, shared, doubted) if doubted else regression.zero
            own, overruling = regression.named(added), _overruling(members, regression.chances(members, shared + added))
            tables = self._tables(members)
            if own or overruling or tables or not self._is_varied:
                wording = shared_wording([self._wordings[each] for each in members])
                layouts.append(Adaptation(own, tables, wording, tuple(sorted({*own, *overruling})), overruling))
        mended = {path for paths in self._pulls.values() for path in paths}
        # The forms engine is overruled in a field that was learned for all, or that it fails in most layouts.
        failing = Counter(
            path for members in groups for path in _overruling(members, regression.chances(members, shared))
        )
        overruling = _overruling(examples, regression.chances(examples, shared))
        overruling = tuple(path for path in overruling if path in mended or 2 * failing[path] > len(groups))
        everywhere = Adaptation(regression.named(shared), overruling=overruling)
        return replace(blank, everywhere=everywhere if self._is_varied else None, layouts=tuple(layouts))

    def _tables(self, members: Sequence[Example]) -> dict[str, Numbers]:
        """What the labels show of each list that was misread in one of these documents."""
        misread = {field for example in members for field in example.misread_lists}
        counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for example, field in product(members, sorted(misread, key=lambda field: field.path)):
            for path, observed in example.observed.get(field, {}).items():
                counts[field.path][path].update(observed)
        return {name: {path: dict(each) for path, each in paths.items()} for name, paths in counts.items()}

    def _shared(self, examples: Sequence[Example]) -> Vector:
        zero = self._regression.zero
        return sum((self._regression.fit(examples, pull, zero, paths) for pull, paths in self._pulls.items()), zero)

    def _best_pulls(self, examples: Sequence[Example], layouts: Sequence[Sequence[Example]]) -> dict[float, set[str]]:
        """The fields to learn for all documents, by their pull.

        A fault that most layouts share is no one sender's habit. Any other must be mended in left-out layouts, and
        a doubt that most share must shrink there.
        """
        regression, zero = self._regression, self._regression.zero
        splits = folds(examples, {example: at for at, members in enumerate(layouts) for example in members}, _FOLDS)
        paths = {path for path, _ in regression.chances(examples, zero)}
        losses, errors = (defaultdict[tuple[str, float], float](float) for _ in range(2))
        for (rest, held), pull in product(splits, (*_PULLS, math.inf)):
            weights = regression.fit(rest, pull, zero, paths) if pull in _PULLS else zero
            for path, chance in regression.chances(held, weights):
                losses[path, pull] -= math.log(max(chance, 1e-3))
                errors[path, pull] += chance < 0.5
        faulty, doubted = (self._layouts_below(least, layouts) for least in (0.5, _PLAINLY_RIGHT))
        best = defaultdict(set)
        for path in paths:
            loss, pull = min((losses[path, pull], pull) for pull in _PULLS)
            mends = errors[path, math.inf] - errors[path, pull]
            if loss < losses[path, math.inf] and (mends > 0 or (mends == 0 and 2 * doubted[path] > len(layouts))):
                best[pull].add(path)
            elif 2 * faulty[path] > len(layouts):
                best[pull if len(layouts) >= _FOLDS else _PULLS[0]].add(path)
        return dict(sorted(best.items()))

    def _layouts_below(self, least: float, layouts: Sequence[Sequence[Example]]) -> Counter[str]:
        """For each field, in how many layouts the shipped weights give some label less than this."""
        chances = (self._regression.chances(members, self._regression.zero) for members in layouts)
        return Counter(path for each in chances for path in {path for path, chance in each if chance < least})

    def _layouts(self, examples: Sequence[Example]) -> list[list[Example]]:
        """Each example joins the others of its group or, if it names none, the layout whose words it has."""
        layouts: list[list[Example]] = []
        wordings: list[Wording] = []
        of_group: dict[str, int] = {}
        for example in examples:
            at = of_group.get(example.group) if example.case.group else most_alike(self._wordings[example], wordings)
            if at is None:
                at = len(layouts)
                layouts.append([])
                wordings.append({})
            of_group[example.group] = at
            layouts[at].append(example)
            wordings[at] = shared_wording([self._wordings[each] for each in layouts[at][:20]])
        return layouts


def _overruling(examples: Sequence[Example], chances: Sequence[tuple[str, float]]) -> tuple[str, ...]:
    """The fields where the ranker finds the labels better than the forms engine does."""
    by_forms: dict[str, list[float]] = defaultdict(list)
    by_ranker: dict[str, float] = defaultdict(float)
    for path, chance in (each for example in examples for each in example.forms_chances()):
        by_forms[path].append(chance)
    for path, chance in chances:
        by_ranker[path] += chance
    return tuple(path for path, each in by_forms.items() if min(each) < _PLAINLY_RIGHT and sum(each) < by_ranker[path])
