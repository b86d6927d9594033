"""Migrates a version 1 profile, in which the user's weights were added to the shipped ones of the time.

`profile_1_bases.npz` holds those shipped weights in 256ths, with each feature as the CRC-32 of its name. What is left
when they are taken away is what the user's cases taught.
"""

import zlib
from importlib.resources import files
from typing import Any

import numpy as np

from fieldwright.extraction.weights import GENERAL, unpack

_BASES = {
    "80124bb0023a4e22": "invoice",
    "734b01ea07487562": "receipt",
    "4995eb2f59a649bc": "contract",
    "189339c45b3fbdf9": "job_description",
    "96728f4802da9112": "support_ticket",
}
"""By the fingerprint that its schema had."""
_NEGLIGIBLE = 0.01


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    features, paths = stored["ranker"]["features"], ["", *stored["ranker"]["fields"]]
    direct = unpack(stored["ranker"]["direct"]).reshape(len(features), len(paths)).T
    name = _BASES.get(stored["fingerprint"], GENERAL)
    with files(__package__).joinpath("profile_1_bases.npz").open("rb") as file, np.load(file) as bases:
        known, fields, base = (bases[f"{name}.{part}"] for part in ("features", "fields", "direct"))
    hashes = np.array([zlib.crc32(feature.encode(errors="replace")) for feature in features], np.uint32)
    rows = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    for path, shipped in zip(["", *fields], base, strict=True):
        direct[paths.index(path)] -= np.where(known[rows] == hashes, shipped[rows] / 256, 0)
    weights = {
        path: {features[at]: round(float(learned[at]), 3) for at in np.flatnonzero(~(np.abs(learned) < _NEGLIGIBLE))}
        for path, learned in zip(paths, direct, strict=True)
    }
    # Such a profile was learned and calibrated without the forms engine.
    everywhere = {"weights": weights, "tables": {}, "wording": {}, "overruling": paths[1:]}
    return stored | {"everywhere": everywhere, "layouts": [], "cases": ""}
