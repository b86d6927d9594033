"""Fit one shipped ranker in place: a step of `python -m training`."""

import argparse
import gc
from pathlib import Path

import fieldwright.extraction
from fieldwright.disk import write_file
from training.recipes import bills, general, prose

RECIPES = {
    "invoice": bills.invoice,
    "receipt": bills.receipt,
    "general": general.general,
    "support_ticket": prose.support_ticket,
    "job_description": prose.job_description,
    "contract": prose.contract,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds data/")
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # Millions of small, long-lived feature sets would keep the collector busy for nothing.
    gc.set_threshold(200_000, 50, 1000)
    folder = Path(fieldwright.extraction.__file__).with_name("shipped")
    write_file(folder / f"{arguments.name}.json", RECIPES[arguments.name](arguments.data, arguments.seed).to_bytes())


if __name__ == "__main__":
    main()
