"""python -m training.parts SHARED CORPUS"""

import argparse
from pathlib import Path
from random import Random

from fieldwright.documents import Document, read_file
from training.parts import samples
from training.parts.fit import fit_all


def _read(path: Path) -> Document:
    return read_file(path.read_bytes())


parser = argparse.ArgumentParser(description="Fit the weights that split, type and route documents.")
parser.add_argument("shared", type=Path, help="the folder that holds data/SET/train.jsonl")
parser.add_argument("corpus", type=Path, help="what training.corpus rendered")
parser.add_argument("--count", type=int, default=900, help="generated invoices and their like")
args = parser.parse_args()
rng = Random(0)
printed = samples.rendered(args.corpus, _read) + samples.public(args.shared / "data/invoices/train.jsonl", _read)
fit_all([*samples.generated(args.count, rng), *samples.tills(args.shared, rng)], printed, rng)
