"""Options that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from inspect import Parameter, Signature, getmodule, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fieldwright.cli.terminal import tell
from fieldwright.errors import SchemaError, UsageError
from fieldwright.limits import Limits, read_stream
from fieldwright.settings import PREFIX, Settings

if TYPE_CHECKING:
    from fieldwright.batch.jobs import Job
    from fieldwright.evaluation.cases import Case

Command = Callable[..., None]

SchemaOption = Annotated[
    str | None,
    typer.Option(
        "--schema",
        metavar="SCHEMA",
        help="A built-in name, a JSON Schema file, module:Class, or shorthand such as 'name, age int'.",
    ),
]
SchemasOption = Annotated[
    list[str] | None,
    typer.Option(
        "--schema",
        metavar="SCHEMA",
        help="A built-in name, a JSON Schema file, module:Class, or shorthand such as 'name, age int'. "
        "The default is invoice. Repeat it to give each document the one that fits.",
    ),
]
CheckTypeOption = Annotated[bool, typer.Option(help="Refuse a document of a type that no schema is for.")]
SplitOption = Annotated[bool, typer.Option(help="Tell apart the documents in a file.")]
TimeoutOption = Annotated[
    float, typer.Option("--timeout", min=1, max=1e6, metavar="SECONDS", help="The time limit for one document.")
]

_SETTINGS_OPTIONS: dict[str, Any] = {
    "model": Annotated[
        str | None, typer.Option(metavar="PROVIDER:NAME", help="Use this LLM. Without one, nothing leaves the machine.")
    ],
    "base_url": Annotated[str | None, typer.Option(metavar="URL", help="The address of the model's server.")],
    "escalate_below": Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Ask the model only about fields less confident than this."),
    ],
    "instructions": Annotated[str | None, typer.Option(metavar="TEXT", help="Tell the model this besides the schema.")],
    "examples": Annotated[Path | None, typer.Option(metavar="FILE", help="Show the model these labelled cases.")],
    "profile": Annotated[Path | None, typer.Option("--profile", metavar="FILE", help="A profile made by `learn`.")],
    "locale": Annotated[
        str | None,
        typer.Option("--locale", metavar="LOCALE", help="How to read ambiguous dates and amounts, such as en-GB."),
    ],
    "password": Annotated[
        str | None, typer.Option("--password", metavar="PASSWORD", help="The password of locked PDF files.")
    ],
    "env_file": Annotated[
        Path | None, typer.Option(metavar="FILE", help="Trust this file of settings and keys, such as .env.")
    ],
}


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command the options for these settings, or for all. It gets them, loaded, as its first argument."""
    shared = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_SETTINGS_OPTIONS[name])
        for name in dict.fromkeys([*(names or _SETTINGS_OPTIONS), "env_file"])
    ]

    def decorate(command: Command) -> Command:
        def run(**arguments: Any) -> None:
            options = {option.name: arguments.pop(option.name) for option in shared}
            settings = load_settings(**options)
            for name in ("base_url", "instructions", "examples"):
                if options.get(name) and "model" in options and settings.model is None:
                    flag = name.replace("_", "-")
                    tell(f"Warning: No model is named, so --{flag} is not used. Add --model openai:NAME.")
            command(settings, **arguments)

        # Typer has no groups of options. It reads them from the signature.
        _, *own = signature(command, eval_str=True).parameters.values()
        vars(run)["__signature__"] = Signature([*own, *shared])
        run.__doc__ = command.__doc__
        return run

    return decorate


def load_settings(**options: Any) -> Settings:
    """The settings, after a warning about those of a found file that were not taken."""
    settings = Settings.load(**options)
    # Without a model, the keys in the file are some other program's business.
    own = (PREFIX, f"{settings.model.partition(':')[0].upper()}_") if settings.model else PREFIX
    if names := sorted(name for name in settings.withheld if name.startswith(own)):
        file = settings.env_file
        tell(f"Warning: Not using {', '.join(names)} from {file}. If the file is yours, add --env-file {file}.")
    return settings


def inputs_of(settings: Settings, schema: Any, documents: Iterable[Case | Job] = ()) -> Iterator[Path]:
    """The files that a command reads for its settings, its schema, and these cases or jobs."""
    yield from _paths(settings.env_file, settings.profile, settings.examples)
    for each in _listed(schema):
        own = getattr(getmodule(each), "__file__", each)
        yield from _paths(Path(own) if isinstance(own, str) else None)
    for document in documents:
        yield from _paths(document.source, *_listed(document.schema))


def _listed(schema: Any) -> list[Any]:
    return schema if isinstance(schema, list) else [schema]


def _paths(*values: object) -> list[Path]:
    return [value for value in values if isinstance(value, Path)]


def resolve_schemas(specs: list[str] | None) -> list[Any]:
    return [resolve_schema(spec) for spec in specs or ["invoice"]]


def resolve_schema(spec: str | None) -> Any:
    """The class that `module:Class` names, looked for in the current folder too; any other notation as it is."""
    module, _, name = (spec or "").partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), *name.split("."))) or Path(spec or "").exists():
        return spec
    try:
        # Only then, since any library's optional import would run what it finds in the folder.
        if find_spec(module.partition(".")[0]) is None:
            sys.path.append(str(Path.cwd()))
        return reduce(getattr, name.split("."), import_module(module))
    except Exception as error:  # Importing runs the user's code, which may raise anything.
        raise SchemaError(
            f"Cannot import the schema {spec}: {error}. Name a Pydantic class as module:Class."
        ) from error


def read_input(file: Path, limits: Limits) -> bytes:
    """The content of a file, or of standard input for `-`, without reading far past the size limit."""
    if file == Path("-"):
        return read_stream(sys.stdin.buffer, limits)
    try:
        return limits.read(file)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Give the path of a file.") from error
