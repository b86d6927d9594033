"""Fits the networks that read forms, each on what the earlier ones give, and writes them into the package."""

from itertools import chain

from training.forms import stages
from training.forms.examples import corpus, folders, generated, public, rough, written

folder, shared = folders(__doc__)
stages.fit_roles(each for each in chain(rough(range(1000)), corpus(folder, range(6, 8))) if each.structure)
stages.fit_pairs(each for each in chain(rough(range(1000, 1700)), corpus(folder, range(4, 6))) if each.structure)
# Documents that no generator of ours laid out count for more.
sources = [
    (rough(range(1700, 2900)), 1),
    (corpus(folder, range(2), held_out=False), 1),
    (generated(), 1),
    (written(), 2),
    (public(shared), 1.5),
]
stages.fit_binder((example, weight) for examples, weight in sources for example in examples if not example.is_held_out)
