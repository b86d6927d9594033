"""Rebuild the shipped weights from the public sources, and install them in the package. See docs/training.md."""

import argparse
import sys
from pathlib import Path

from platformdirs import user_cache_path

from fieldwright.errors import FieldwrightError
from training.rebuild import Rebuild
from training.sources.repositories import Clones, read_manifest
from training.steps import STEPS


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    names = ", ".join(step.name for step in STEPS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {names}; all by default")
    parser.add_argument(
        "--work", type=Path, default=user_cache_path("fieldwright") / "training", help="default: %(default)s"
    )
    parser.add_argument("--clones", type=Path, help="a folder of clones, each at OWNER/NAME; default: WORK/clones")
    arguments = parser.parse_args()
    clones = Clones(arguments.clones or arguments.work / "clones", read_manifest())
    try:
        Rebuild(Path(__file__).parents[1], STEPS, arguments.work, clones).run(arguments.steps)
    except FieldwrightError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")


if __name__ == "__main__":
    main()
