"""What `learn` gains on dev splits: `python -m benchmarks.learning ../shared [curve|bound|contracts]...`."""

import argparse
import time
from pathlib import Path

from benchmarks.scoring import judge, print_header, print_row, results, split, summary
from fieldwright import learn


def curve(shared: Path) -> None:
    """F1 on ad-orders, whose dev layouts differ from train, after the first few train cases."""
    train, dev = split(shared, "ad-orders", "train"), split(shared, "ad-orders")
    print_header("Examples", "Seconds to learn", "Dev f1", "calibration_gap", "Records below 0.8")
    for count in (0, 5, 10, 20, 50):
        started = time.perf_counter()
        profile = learn(train[:count]).profile if count else None
        seconds = round(time.perf_counter() - started)
        found = results(dev, profile=profile)
        scores = summary(shared, judge(shared, dev, found))
        print_row(
            count, seconds, scores["f1"], scores["calibration_gap"], sum(each["confidence"] < 0.8 for each in found)
        )


def bound(shared: Path) -> None:
    """The threshold for 5% error from receipts-sroie train, applied to dev."""
    learned = learn(split(shared, "receipts-sroie", "train"), max_error=0.05)
    threshold = learned.threshold and learned.threshold.confidence
    if threshold is None:
        raise SystemExit("No threshold was found.")
    dev = split(shared, "receipts-sroie")
    judged = judge(shared, dev, results(dev, profile=learned.profile))
    values = [verdict for _, verdicts in judged for verdict in verdicts if verdict.predicted is not None]
    accepted = [verdict.right for verdict in values if verdict.confidence >= threshold]
    print_header("Threshold", "Dev values accepted", "Wrong among them")
    print_row(threshold, len(accepted) / len(values), 1 - sum(accepted) / len(accepted))


def contracts(shared: Path) -> None:
    """F1 on contracts-nda after learning from its train split, without the reader, which is slow on long texts."""
    profile, dev = learn(split(shared, "contracts-nda", "train"), reader=False).profile, split(shared, "contracts-nda")
    print_header("Set", "Dev f1 after learning")
    print_row(
        "contracts-nda, without the reader", summary(shared, judge(shared, dev, results(dev, profile=profile)))["f1"]
    )


def main() -> None:
    parts = {part.__name__: part for part in (curve, bound, contracts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all by default")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.shared)
        print()


if __name__ == "__main__":
    main()
