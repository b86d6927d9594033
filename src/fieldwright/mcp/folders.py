"""The only folders whose files a client may have read."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from fieldwright.errors import UsageError


class Folders:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.roots = [_real(folder.expanduser()) for folder in folders]
        for root in self.roots:
            if not root.is_dir():
                raise UsageError(f"{root} is not a folder. Name the folders whose files may be read.")

    def file(self, name: str) -> Path:
        """The file at a path that is absolute, or relative to a folder. Nothing is told of what lies outside."""
        if not self.roots:
            raise UsageError("No file may be read. Pass the text, or start the server as: fieldwright mcp FOLDER")
        for root in self.roots if "\0" not in name else ():
            if self._allows(path := _real(root / name)):
                return path
        raise UsageError(
            f"There is no file {name[:300]!r} in the folders that may be read: {', '.join(map(str, self.roots))}. "
            "See list_files."
        )

    def files(self) -> Iterator[Path]:
        for root in self.roots:
            for folder, folders, names in os.walk(root):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
                yield from (path for path in paths if self._allows(_real(path)))

    def _allows(self, real: Path) -> bool:
        """Hidden files, such as `.env`, hold keys and not documents. A pipe or a device would never end."""
        inner = (real.relative_to(root) for root in self.roots if real.is_relative_to(root))
        is_inside = any(not any(part.startswith(".") for part in path.parts) for path in inner)
        # After a loop of links, `realpath` leaves the rest of a path unresolved, so it is resolved again.
        return is_inside and real == _real(real) and os.path.isfile(real)  # noqa: PTH113 (it never raises)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
