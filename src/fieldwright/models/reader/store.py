"""Where the reader's files live, and how they get there."""

import hashlib
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from fieldwright.errors import ModelError


class Source(NamedTuple):
    """A model on the Hugging Face hub, at the commit that the shipped weights were fitted to."""

    repository: str
    revision: str


SPAN_SOURCE = Source("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf")
JUDGE_SOURCE = Source("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
ADAPTER = Path(__file__).with_name("adapter.npz")
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_PATIENCE_SECONDS = 10


@cache
def _edition() -> str:
    """Names one build. Profiles are fitted to it, so a release with another adapter builds afresh."""
    digest = hashlib.sha256(repr((SPAN_SOURCE, JUDGE_SOURCE)).encode() + ADAPTER.read_bytes())
    return f"reader-{digest.hexdigest()[:12]}"


def location(folder: Path | None) -> Path:
    """Where the built reader is, or would be, under a named folder or else the user's cache."""
    return (folder or user_cache_path("fieldwright")) / _edition()


def is_ready(folder: Path | None = None) -> bool:
    """Whether the reader can be loaded with no download."""
    return location(folder).is_dir()


def fetch(folder: Path | None = None) -> Path:
    """Download and build the reader unless that is done. Others who start meanwhile wait, and never see half of it."""
    target = location(folder)
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                _build(target)
    except OSError as error:
        raise ModelError(
            f"The reader cannot be built in {target.parent}: {error.strerror or error}. "
            "Name a writable folder that has 400 MB free with `fieldwright download --to FOLDER`.",
            "reader_unavailable",
        ) from error
    return target


def _build(target: Path) -> None:
    spans, judge = download(SPAN_SOURCE), download(JUDGE_SOURCE)
    from fieldwright.models.reader.convert import convert_judge, convert_spans

    print(f"Building the reader in {target.parent}. This happens once.", file=sys.stderr)
    unfinished = target.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        convert_spans(spans, ADAPTER, unfinished / "spans")
        convert_judge(judge, unfinished / "judge")
        unfinished.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def download(source: Source) -> Path:
    """The folder in the hub's cache that holds the model's files."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    repository, revision = source
    try:
        if not all(isinstance(try_to_load_from_cache(repository, name, revision=revision), str) for name in _FILES):
            # A download retries for half a minute; this fails at once where there is no network.
            get_hf_file_metadata(hf_hub_url(repository, _FILES[0], revision=revision), timeout=_PATIENCE_SECONDS)
        paths = [hf_hub_download(repository, name, revision=revision) for name in _FILES]
    # The hub's client raises the errors of whichever HTTP library it is built on, as well as its own.
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelError(
            f"The reader's model {repository} could not be downloaded ({cause}). Run `fieldwright download` with a "
            "network, or set FIELDWRIGHT_READER to a folder made by `fieldwright download --to FOLDER`.",
            "reader_unavailable",
        ) from error
    return Path(paths[0]).parent
