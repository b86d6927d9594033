"""The scores of `eval`, for a person to read."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from fieldwright.cli.terminal import console, one_line, table
from fieldwright.evaluation.comparison import Change, Comparison
from fieldwright.evaluation.summary import Part, Summary
from fieldwright.evaluation.wording import SCORE_NAMES, demand, extent, figure, quoted, signed, standing, trend

_MOST_ROWS = 25
_STYLES = {"met": "green", "better": "green", "missed": "red", "worse": "red"}


def show_summary(summary: Summary, names: Mapping[str, str]) -> None:
    """Print the parts first, so that the verdict is what stays on the screen."""
    screen = console()
    if len(summary.schemas) > 1:
        screen.print(_parts("Schema", summary.schemas), "")
    screen.print(_parts("Field", summary.fields), "")
    for failure in summary.failures:
        screen.print(
            one_line(f"Failed: {names.get(failure.id, failure.id)}: {failure.message}"), style="red", soft_wrap=True
        )
    scores = table("Score", "Value", "95% interval", "Target", "", numeric=("Value",))
    targets = {target.score: target for target in summary.targets}
    for name, label in SCORE_NAMES.items():
        row = label, figure(getattr(summary, name)), extent(summary.intervals.get(name))
        if target := targets.get(name):
            scores.add_row(*row, demand(target), Text(standing(target), _STYLES.get(standing(target), "")))
        elif getattr(summary, name) is not None:
            scores.add_row(*row)
    screen.print(scores)
    verdict = "No target is missed." if summary.passed else "A target is missed."
    screen.print(f"\nCases: {summary.cases:,}, of which {summary.failed:,} failed. {verdict}", style="bold")


def show_comparison(comparison: Comparison, names: Mapping[str, str]) -> None:
    screen = console()
    screen.print("", _changes("Score", [(name, SCORE_NAMES[name], each) for name, each in comparison.scores.items()]))
    if comparison.f1_change_interval:
        screen.print(f"The change in strict F1 has a 95% interval of {extent(comparison.f1_change_interval)}.")
    if comparison.fields:
        screen.print("", _changes("Field", [("f1", name, each) for name, each in comparison.fields.items()]))
    for title, column, mistakes in (("Fixed", "Was", comparison.fixed), ("Broken", "Now", comparison.broken)):
        screen.print(f"\n{title} values: {len(mistakes):,}", style="bold")
        listing = _capped(table("Case", "Field", column, "Expected"), len(mistakes), "first")
        for each in mistakes[:_MOST_ROWS]:
            listing.add_row(
                *map(one_line, (names.get(each.id, each.id), each.field, quoted(each.predicted), quoted(each.expected)))
            )
        if mistakes:
            screen.print(listing)


def _parts(title: str, parts: Mapping[str, Part]) -> Table:
    numeric = ("Values", "F1", "Prec.", "Recall")
    listing = _capped(table(title, *numeric, "F1, 95% interval", numeric=numeric), len(parts), "weakest")
    for name, part in sorted(parts.items(), key=lambda named: named[1].f1 or 0)[:_MOST_ROWS]:
        figures = map(figure, (part.f1, part.precision, part.recall))
        listing.add_row(one_line(name), f"{part.values:,}", *figures, extent(part.f1_interval))
    return listing


def _changes(title: str, changes: Sequence[tuple[str, str, Change]]) -> Table:
    numeric = ("Before", "After", "Change")
    listing = table(title, *numeric, "", numeric=numeric)
    for score, label, change in changes:
        word = trend(score, change.difference)
        figures = figure(change.before), figure(change.after), signed(change.difference)
        listing.add_row(one_line(label), *figures, Text(word, _STYLES[word]) if word in _STYLES else "")
    return listing


def _capped(listing: Table, rows: int, which: str) -> Table:
    if rows > _MOST_ROWS:
        listing.caption = f"The {which} {_MOST_ROWS} of {rows:,}. --json and --report have them all."
    return listing
