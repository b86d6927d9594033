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


ENGLISH, MULTILINGUAL = "english", "multilingual"
BASES = {
    ENGLISH: Source("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf"),
    MULTILINGUAL: Source(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
ADAPTERS = Path(__file__).parent
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_PATIENCE_SECONDS = 10


@cache
def _edition(name: str) -> str:
    """Names one build. The rankers are fitted to it, so a release with another adapter builds afresh."""
    digest = hashlib.sha256(repr(BASES[name]).encode() + (ADAPTERS / f"{name}.npz").read_bytes())
    return f"reader-{name}-{digest.hexdigest()[:12]}"


def home(folder: Path | None) -> Path:
    return folder or user_cache_path("fieldwright")


def location(folder: Path | None, name: str) -> Path:
    """Where an encoder is, or would be, under a named folder or else the user's cache."""
    return home(folder) / _edition(name)


def is_ready(folder: Path | None = None) -> bool:
    """Whether text in any language can be read with no download."""
    return all(location(folder, name).is_dir() for name in BASES)


def fetch(folder: Path | None = None) -> Path:
    """Download and build the encoders that are missing."""
    for name in BASES:
        fetch_encoder(folder, name)
    return home(folder)


def fetch_encoder(folder: Path | None, name: str) -> Path:
    """Others who start meanwhile wait, and never see half of it."""
    target = location(folder, name)
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                _build(name, target)
    except OSError as error:
        raise ModelError(
            f"The reader cannot be built in {target.parent}: {error.strerror or error}. "
            "Name a writable folder that has 400 MB free with `fieldwright download --to FOLDER`.",
            "reader_unavailable",
        ) from error
    return target


def _build(name: str, target: Path) -> None:
    source = download(BASES[name])
    from fieldwright.models.reader.convert import convert

    print(f"Building the {name} reader in {target.parent}. This happens once.", file=sys.stderr)
    unfinished = target.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        convert(source, ADAPTERS / f"{name}.npz", unfinished)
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
