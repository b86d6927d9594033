"""The public repositories of the manifest, read at their pinned commits."""

import csv
import io
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fieldwright.errors import FieldwrightError


class SourceError(FieldwrightError):
    """A public source cannot be had, or is not as the manifest describes it."""


class Repository(NamedTuple):
    url: str
    commit: str
    licence: str
    credit: str
    sets: list[str]


def read_manifest() -> dict[str, Repository]:
    manifest = tomllib.loads(Path(__file__).with_name("manifest.toml").read_text("utf-8"))
    return {name: Repository(f"https://github.com/{name}", **entry) for name, entry in manifest.items()}


class Clones:
    """A folder of clones, each at OWNER/NAME. A missing one is fetched, and one that is there is never changed."""

    def __init__(self, folder: Path, manifest: Mapping[str, Repository]) -> None:
        self.folder, self.manifest = folder, manifest

    def read(self, name: str, path: str) -> bytes:
        """A file as it is at the pinned commit, whatever the clone has checked out."""
        return self._show(name, path, ["cat-file", "blob"])

    def read_folder(self, name: str, path: str) -> dict[str, bytes]:
        """The files under a folder, by their path within it."""
        with zipfile.ZipFile(io.BytesIO(self._show(name, path, ["archive", "--format=zip", "-0"]))) as archive:
            return {each.filename: archive.read(each) for each in archive.infolist() if not each.is_dir()}

    def _show(self, name: str, path: str, command: list[str]) -> bytes:
        url, commit, *_ = self.manifest[name]
        clone = self.folder / name
        if not clone.exists():
            _fetch(url, commit, clone)
        return _git(
            clone,
            [*command, f"{commit}:{path}"],
            f"{clone} does not hold {path} at commit {commit}",
            "Fetch that commit into it, or move the clone away to have it fetched afresh.",
        )


@lru_cache(maxsize=4)
def read_csv(clones: Clones, name: str, path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(clones.read(name, path).decode("utf-8-sig"), newline=None)))


def _fetch(url: str, commit: str, clone: Path) -> None:
    print(f"Fetching {url}", file=sys.stderr)
    unfinished = clone.with_name(f"{clone.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    for command in (["init", "-q", "--bare"], ["fetch", "-q", "--depth=1", url, f"{commit}:refs/heads/pinned"]):
        _git(unfinished, command, f"{url} could not be fetched at commit {commit}", f"Put a clone of it at {clone}.")
    unfinished.rename(clone)


def _git(folder: Path, arguments: list[str], failure: str, remedy: str) -> bytes:
    if not shutil.which("git"):
        raise SourceError("The public sources are read with git. Install it.")
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SourceError(f"{failure} ({cause}). {remedy}")
    return done.stdout
