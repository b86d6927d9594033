"""The `generate` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import SchemaOption, read_input, resolve_schema, with_settings
from fieldwright.cli.terminal import emit, tell
from fieldwright.formats import Format
from fieldwright.settings import Settings


@with_settings("model", "base_url")
def command(
    settings: Settings,
    format: Annotated[Format, typer.Option(case_sensitive=False, help="The format to write.")],
    prompt: Annotated[str, typer.Argument(metavar="PROMPT|-", help="What to write; - is standard input.")] = "",
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A path that it must have, such as users[*].id. Repeatable."),
    ] = None,
    schema: SchemaOption = None,
    source: Annotated[Path | None, typer.Option(metavar="FILE", help="A document to take the values from.")] = None,
    details: Annotated[bool, typer.Option("--details", help="Give JSON that says where each value is from.")] = False,
) -> None:
    """Write a valid JSON, YAML, XML, TOML or CSV document from a prompt."""
    from fieldwright.documents import decode
    from fieldwright.generation import generate

    made = generate(
        decode(read_input(Path(prompt), settings.limits)) if prompt == "-" else prompt,
        format,
        require=require or (),
        schema=resolve_schema(schema),
        source=read_input(source, settings.limits) if source else None,
        model=settings.llm(),
        reader=settings.reader,
        limits=settings.limits,
    )
    for warning in made.warnings:
        tell(f"Warning: {warning.message}")
    emit(json.dumps(asdict(made), indent=2, ensure_ascii=False) if details else made.text)
