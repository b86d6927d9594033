"""Write generated cases as JSON Lines: python -m training.generator FAMILY -n 1000 -o FILE"""

import argparse
import json
from pathlib import Path

from training.generator import FAMILIES, generate_cases


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.generator", description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("-n", "--count", type=int, default=100)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with options.output.open("w", encoding="utf-8") as output:
        for case in generate_cases(options.family, options.count, options.seed):
            output.write(json.dumps(case, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
