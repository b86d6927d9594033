"""python -m training.corpus FOLDER --per-kind 12 --seed 0"""

import argparse
from pathlib import Path

from training.corpus import render
from training.corpus.kinds import library
from training.corpus.printing import chromium

kinds = library().kinds
parser = argparse.ArgumentParser(description="Render labelled documents. A run that was stopped goes on where it was.")
parser.add_argument("folder", type=Path)
parser.add_argument("--per-kind", type=int, default=12, help="documents of each kind")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--schemas", type=int, default=3, help="schemas for each document")
parser.add_argument("--scans", type=float, default=0, help="the share of PDFs that become scans")
parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds, metavar="KIND", help="only these kinds")
args = parser.parse_args()
if not chromium():
    parser.error("Chromium prints the documents, and is not on PATH. Install it.")
count = render(args.folder, [kinds[name] for name in args.kinds], args.per_kind, args.seed, args.schemas, args.scans)
print(f"{count} cases in {args.folder / 'cases.jsonl'}")
