"""Write, parse and convert JSON, YAML, XML, TOML and CSV."""

import warnings
from importlib import import_module
from typing import Any, Literal, Protocol, cast, get_args

from fieldwright.errors import FormatError, UsageError
from fieldwright.formats.columns import nest
from fieldwright.formats.data import TOO_DEEP, is_result, plain
from fieldwright.formats.losses import Losses, Written

__all__ = ["FORMATS", "Format", "Written", "convert", "dumps", "format_named", "loads", "transcode", "write"]

Format = Literal["json", "yaml", "xml", "toml", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)


class _Codec(Protocol):
    """The module of one format. It raises ValueError for what it cannot read or write."""

    def read(self, text: str, losses: Losses) -> Any: ...

    def write(self, data: Any, losses: Losses) -> str: ...


def format_named(name: str) -> Format:
    """The format with this name or file extension, in any case."""
    known = {"yml": "yaml"}.get(name.lower(), name.lower())
    if known not in FORMATS:
        raise UsageError(f"There is no format {name!r}. Use one of: {', '.join(FORMATS)}.")
    return known


def _codec(format: Format) -> _Codec:
    return cast(_Codec, import_module(f"{__name__}.{format}"))


def loads(text: str, format: str, losses: Losses | None = None) -> Any:
    """Parse strictly. XML and CSV give only text values; CSV gives a list of rows keyed by the header."""
    format = format_named(format)
    try:
        return _codec(format).read(text.removeprefix("\ufeff"), losses or Losses())
    except RecursionError:
        raise FormatError(TOO_DEEP) from None
    except (ValueError, TypeError, ArithmeticError) as error:
        raise FormatError(f"Not valid {format.upper()}: {_one_line(error)}.") from error


def _one_line(error: Exception) -> str:
    """The message without the quotation of the source that some parsers put in the middle."""
    first, *rest = str(error).strip().splitlines() or [""]
    return ": ".join([first[:200], *(line.strip(" |^")[:200] for line in rest[-1:])]).rstrip(".: ")


def write(data: Any, format: str, losses: Losses | None = None) -> Written:
    """Write data, and list what the format could not carry."""
    format, losses = format_named(format), losses or Losses()
    if format == "xml" and is_result(data):
        data = {"result": data}
    try:
        text = _codec(format).write(plain(data, losses, dates=format == "toml"), losses)
    except ValueError as error:
        raise FormatError(f"The data cannot be written as {format.upper()}: {_one_line(error)}.") from error
    return Written(text, losses.problems())


def transcode(text: str, source: str, target: str) -> Written:
    """Convert a document, and list what was lost in reading or writing it."""
    losses = Losses()
    data = loads(text, source, losses)
    return write(nest(data) if format_named(source) == "csv" != format_named(target) else data, target, losses)


def dumps(data: Any, format: str = "json") -> str:
    """Write data, a Pydantic instance or a Result's flat form. What the format cannot carry is a `UserWarning`."""
    return _warned(write(data, format))


def convert(text: str, source: str, target: str) -> str:
    """Convert a document between formats. What is lost on the way is reported as a `UserWarning`."""
    if not isinstance(text, str):
        raise UsageError(
            f"`convert` takes text, not {type(text).__name__}. Read a file first, or use `dumps` for data."
        )
    return _warned(transcode(text, source, target))


def _warned(written: Written) -> str:
    for loss in written.losses:
        warnings.warn(loss.message, stacklevel=3)
    return written.text
