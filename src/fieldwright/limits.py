"""The sizes past which input is refused."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from fieldwright.errors import LimitError

_BLOCK_SIZE = 1 << 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Upper bounds on documents and schemas."""

    max_bytes: int = 100_000_000
    max_characters: int = 5_000_000
    max_pages: int = 2_000
    max_pixels: int = 120_000_000
    max_unpacked_bytes: int = 300_000_000
    max_attachment_depth: int = 5
    max_schema_bytes: int = 1_000_000
    max_schema_depth: int = 32

    def enforce(self, name: str, size: int, what: str) -> None:
        """Refuse `size` if it is past the limit called `name`; `what` is as in "The number of pages"."""
        if size > (limit := getattr(self, name)):
            raise LimitError(
                f"{what} is {size:,}, past the limit of {limit:,}. "
                f"Split the input, or raise the limit with FIELDWRIGHT_{name.upper()} or Limits({name}=...)."
            )

    def read(self, file: Path) -> bytes:
        """A file's content, without reading far past `max_bytes` even from a pipe. Raises OSError as `open` does."""
        self.enforce("max_bytes", file.stat().st_size, "The file's size in bytes")
        with file.open("rb") as stream:
            return read_stream(stream, self)


def read_stream(stream: BinaryIO, limits: Limits) -> bytes:
    """All of a stream, or a LimitError as soon as it has given more than `max_bytes`."""
    content = BytesIO()
    # In blocks, since `read(n)` reserves n bytes, and a limit may be set to more than the machine has.
    while block := stream.read(_BLOCK_SIZE):
        content.write(block)
        limits.enforce("max_bytes", content.tell(), "The number of bytes read so far")
    return content.getvalue()


DEFAULT_LIMITS = Limits()
