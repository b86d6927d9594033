"""Write files whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fieldwright.errors import FieldwrightError, UsageError


def identity(path: Path) -> object:
    """Equal for all the names of one file: links of either kind, and other cases where the disk ignores case."""
    with suppress(OSError):
        if (found := path.stat()).st_ino:  # Some network drives number no file.
            return found.st_dev, found.st_ino
    return os.path.normcase(os.path.realpath(path))


def check_outputs(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the inputs, or no plain file. Inputs other than paths are passed over."""
    written = {identity(output): output for output in outputs}
    for output in written.values():
        if output == Path("-") or (output.exists() and not output.is_file()):
            raise UsageError(f"The output {output} is not a regular file. Name a file.")
    for read in inputs:
        if isinstance(read, Path) and (clash := written.get(identity(read))):
            raise UsageError(f"Writing {clash} would overwrite the input {read}. Name another output.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's failures in the block as failures to write this file."""
    try:
        yield
    except FileExistsError as error:
        raise UsageError(f"{error.filename} is a file, where a folder is needed. Choose another path.") from error
    except OSError as error:
        raise FieldwrightError(
            f"Cannot write {path}: {error.strerror or error}. Check the disk's space and the permissions, "
            "and that no program holds the file open.",
            "write_failed",
        ) from error


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """A draft that takes the file's place in one step, once it is safely on disk. `mode` is for a new file."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".fieldwright-{os.urandom(8).hex()}.part")
    try:
        with writing(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(mode, exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("ab") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace the file in one step. Text is written as UTF-8."""
    with replacing(path, mode) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
