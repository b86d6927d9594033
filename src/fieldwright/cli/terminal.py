"""Show text that came from a document without letting it drive the terminal."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

from fieldwright.errors import Problem

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

# Control characters, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with every control character but tab and newline spelled out, as JSON would."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def one_line(value: object) -> str:
    """Any value as printable text on a single line."""
    return printable(" ".join(str(value).split()))


def tell(message: str) -> None:
    """Write one line of progress, a warning or an error to standard error."""
    print(one_line(message), file=sys.stderr)


def warn(problem: Problem) -> None:
    """Write a warning, with the field it concerns, to standard error."""
    tell(f"Warning: {problem.path}: {problem.message}" if problem.path else f"Warning: {problem.message}")


def emit(text: str) -> None:
    """Write data to standard output: exactly as it is for a program, and printable for a person."""
    print((printable(text) if sys.stdout.isatty() else text).removesuffix("\n"))


def console(*, stderr: bool = False) -> Console:
    """A console that takes every string literally."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*headers: str, numeric: tuple[str, ...] = ()) -> Table:
    """An empty table in the house style, with the `numeric` columns set flush right."""
    from rich import box
    from rich.table import Column, Table

    columns = (Column(name, justify="right" if name in numeric else "left", overflow="fold") for name in headers)
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
