"""What `learn` gains on dev splits: `python -m benchmarks.learning ../shared [PART...]`."""

import argparse
import time
from pathlib import Path

from benchmarks.scoring import judge, print_header, print_row, results, split, summary
from fieldwright import Extractor, learn
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.summary import scored_values
from training.generator import generate_cases


def curve(shared: Path) -> None:
    """F1 on ad-orders, whose dev layouts differ from train, after the first few train cases."""
    train, dev = split(shared, "ad-orders", "train"), split(shared, "ad-orders")
    print_header("Examples", "Seconds to learn", "Dev f1", "calibration_gap", "Records below 0.8")
    for count in (0, 5, 10, 20, 50):
        started = time.perf_counter()
        profile = learn(train[:count]).profile if count else None
        seconds = round(time.perf_counter() - started)
        found = results(dev, profile=profile)
        scores = summary(judge(dev, found))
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
    judged = judge(dev, results(dev, profile=learned.profile))
    values = scored_values(judged)
    accepted = [right for confidence, right in values if confidence >= threshold]
    print_header("Threshold", "Dev values accepted", "Wrong among them")
    print_row(threshold, len(accepted) / len(values), 1 - sum(accepted) / len(accepted))


def contracts(shared: Path) -> None:
    """F1 on contracts-nda after learning from its train split, without the reader, which is slow on long texts."""
    profile, dev = learn(split(shared, "contracts-nda", "train"), reader=False).profile, split(shared, "contracts-nda")
    print_header("Set", "Dev f1 after learning")
    print_row("contracts-nda, without the reader", summary(judge(dev, results(dev, profile=profile)))["f1"])


def locality(shared: Path) -> None:
    """One supplier's invoice number is corrected to its order number on five invoices. Others must not change."""

    def invoice(number: int) -> str:
        return (
            "Fennel & Rook Ltd\n31 Canal Wharf, Leeds LS11 5PS\nSignwriters and shopfitters\n\n"
            f"Invoice no: FR-{700 + number}\nWorks ticket: T-{2210 + number}\nDate: {number + 1} May 2026\n\n"
            f"Net  {50 * number + 100}.00\nVAT 20%  {10 * number + 20}.00\nTotal  £{60 * number + 120}.00"
        )

    shipped = Extractor("invoice")
    labels = [shipped.extract(invoice(at)).data | {"invoice_number": f"T-{2210 + at}"} for at in range(6)]
    profile = learn([Case(str(at), invoice(at), "invoice", labels[at]) for at in range(5)]).profile
    adapted = Extractor("invoice", profile=profile)
    others = [case.source for part in ("train", "dev") for case in split(shared, "invoices", part)]
    others += (case["input"] for case in generate_cases("invoice", 100, seed=900))
    changed = sum(adapted.extract(other).data != shipped.extract(other).data for other in others)
    print_header("The sixth invoice is right", "Other invoices", "Changed")
    print_row(adapted.extract(invoice(5)).data == labels[5], len(others), changed)


def main() -> None:
    parts = {part.__name__: part for part in (curve, bound, contracts, locality)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all by default")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.shared)
        print()


if __name__ == "__main__":
    main()
