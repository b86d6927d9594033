"""Gather the commands, and turn their failures into one line and an exit code."""

import atexit
import gc
import io
import sys
from typing import Annotated, NoReturn

import typer

from fieldwright.cli import (
    batch,
    bench,
    convert,
    download,
    eval,
    extract,
    generate,
    grade,
    inspect,
    learn,
    mcp,
    schemas,
    serve,
)
from fieldwright.cli.terminal import tell
from fieldwright.errors import FieldwrightError, ProfileError, SchemaError, UsageError

WORK_FAILED = 1
BAD_USAGE = 2

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

app.command("extract")(extract.command)
app.command("inspect")(inspect.command)
app.command("batch")(batch.command)
app.command("eval")(eval.command)
app.command("learn")(learn.command)
app.command("generate")(generate.command)
app.command("convert")(convert.command)
app.command("grade")(grade.command)
app.command("bench")(bench.command)
app.command("serve")(serve.command)
app.command("mcp")(mcp.command)
app.command("schemas")(schemas.command)
app.command("download")(download.command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"fieldwright {version('fieldwright')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Turn documents into validated data, with evidence and a confidence for every value."""


def main() -> None:
    """Run the command line."""
    # Imports and documents make many objects and little garbage, and at the end there is no need to collect any.
    gc.set_threshold(10_000, 5, 2)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON, YAML and TOML are UTF-8 by definition, whatever the locale of the shell.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="fieldwright")
    except (UsageError, SchemaError, ProfileError) as error:
        _fail(str(error), BAD_USAGE)
    except FieldwrightError as error:
        _fail(str(error), WORK_FAILED)
    except FileExistsError as error:
        _fail(f"{error.filename} is a file, where a folder is needed. Choose another path.", BAD_USAGE)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), WORK_FAILED)


def _fail(message: str, status: int) -> NoReturn:
    tell(f"Error: {message}")
    sys.exit(status)
