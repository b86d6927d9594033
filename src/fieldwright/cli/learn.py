"""The `learn` command."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import SchemaOption, inputs_of, resolve_schema, with_settings
from fieldwright.cli.terminal import emit, one_line, tell
from fieldwright.disk import check_outputs
from fieldwright.errors import UsageError
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.learning.threshold import Threshold


@with_settings("model", "base_url", "locale", "password")
def command(
    settings: Settings,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PROFILE", help="Where to write the profile.")],
    cases: Annotated[Path | None, typer.Argument(metavar="CASES", help="Ground truth, as `eval` reads it.")] = None,
    profile: Annotated[
        Path | None, typer.Option("--profile", metavar="FILE", help="Also learn the cases that this profile holds.")
    ] = None,
    max_error: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Also find the confidence above which at most this share is wrong."),
    ] = None,
    schema: SchemaOption = None,
) -> None:
    """Fit a profile to labelled cases."""
    from fieldwright.evaluation.cases import read_cases
    from fieldwright.learning import learn

    if cases is None and profile is None:
        raise UsageError("There is nothing to learn from. Give a file of cases, or an earlier --profile.")
    if not output.parent.is_dir():
        raise UsageError(f"Cannot write the profile to {output}. Name a file in a folder that exists.")
    target = resolve_schema(schema)
    labelled = read_cases(cases, target) if cases else []
    # The profile of the settings is not read here, so it may be renewed.
    check_outputs([output], [cases, *inputs_of(replace(settings, profile=profile), target, labelled)])
    learned = learn(
        labelled,
        profile=profile,
        schema=target,
        max_error=max_error,
        model=settings.llm(),
        locale=settings.locale,
        password=settings.password,
        reader=settings.reader,
        limits=settings.limits,
    )
    learned.profile.save(output)
    names = {case.id: case.name for case in labelled}
    for id, field, label in learned.unfound:
        case = names.get(id) or id
        tell(f"Warning: case {case}: {field} is labelled {label!r}, which was not found. Check the name and the value.")
    emit(f"Learned from {learned.cases} cases. Use it with --profile {one_line(output)}")
    if not learned.is_better:
        emit("It finds no more values than what is in use now. It holds the cases, and calibrates confidence on them.")
    emit(f"F1 before: {learned.f1_before:.3f}")
    emit(f"F1 after:  {learned.f1_after:.3f} (cross-validated)")
    if learned.threshold:
        emit(_describe(learned.threshold))


def _describe(found: Threshold) -> str:
    bound = f"{found.max_error * 100:g}%"
    if found.confidence is not None:
        return (
            f"Threshold: {found.confidence:.4f} accepts {found.accepted:.0%} of values, "
            f"and at most {bound} of those are wrong (95% confidence)."
        )
    if found.values < found.values_needed:
        return (
            f"No threshold: a bound of {bound} needs at least {found.values_needed} labelled values, "
            f"and these cases give {found.values}. Label more cases; of each group, three count."
        )
    return (
        f"No threshold: among these {found.values} values, too many confident ones are wrong to show a bound of "
        f"{bound}, which takes at least {found.values_needed} right ones and more for each error. "
        "Label more cases, or allow more errors."
    )
