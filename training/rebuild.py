"""Runs steps in a work folder, and installs what they make.

Each step is a process of its own that imports a copy of the package, holding what the steps before it made. So no
cache outlives its weights, and the real package changes only when every step has finished.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from fieldwright.disk import write_file, writing
from fieldwright.errors import FieldwrightError, UsageError
from training.sources import convert
from training.sources.repositories import Clones

PACKAGE = Path("src/fieldwright")


@dataclass(frozen=True)
class Step:
    name: str
    commands: Sequence[str]
    """Modules with their arguments. `{work}` holds data/SET, and `{scratch}` is kept until the step's inputs change."""
    outputs: Sequence[str]
    """The files that it writes, as patterns within the package."""
    code: Sequence[str] = ()
    """The files and folders of the repository that its result depends on, apart from any step's outputs."""
    needs: Sequence[str] = ()
    """The earlier steps whose outputs it uses."""
    sets: Sequence[str] = ()
    libraries: Sequence[str] = ()


class Rebuild:
    def __init__(self, root: Path, steps: Sequence[Step], work: Path, clones: Clones) -> None:
        self._root, self._work, self._clones = root, work.resolve(), clones
        self._steps = {step.name: step for step in steps}
        self._copy = self._work / "package" / PACKAGE.name
        self._made: dict[Path, Path] = {}
        """For each file of the package that a step has made, where it is kept."""

    def run(self, names: Sequence[str] = ()) -> None:
        """The named steps, or all. The others' outputs are taken from the package."""
        if unknown := set(names) - set(self._steps):
            raise UsageError(f"There is no step {min(unknown)!r}. Use one of: {', '.join(self._steps)}.")
        chosen = [step for step in self._steps.values() if step.name in names or not names]
        versions = {step.name: list(map(_version, step.libraries)) for step in chosen}
        with self._lock() as lock:
            for name in dict.fromkeys(name for step in chosen for name in step.sets):
                _say(f"{name}: converting")
                convert(name, self._clones, self._work / "data" / name)
            for step in chosen:
                folder = self._work / "steps" / f"{step.name}-{self._digest(step, versions[step.name])}"
                kept = folder / "outputs"
                _say(f"{step.name}: {'already done' if kept.exists() else 'running'}")
                if not kept.exists():
                    self._make(step, folder, lock)
                self._made |= {path: kept / path for path in _matching(kept, step.outputs)}
            self._install(self._root / PACKAGE)
        _say(f"Installed {', '.join(map(str, self._made))} in {self._root / PACKAGE}.")
        ran = {step.name for step in chosen}
        if behind := [step.name for step in self._steps.values() if step.name not in ran and ran & set(step.needs)]:
            _say(f"These steps use those files, and were not run: {' '.join(behind)}.")

    @contextmanager
    def _lock(self) -> Iterator[int]:
        """Steps inherit it, so that one which outlives a killed run still keeps the next run out."""
        path = self._work / "training.lock"
        with writing(path):
            self._work.mkdir(parents=True, exist_ok=True)
            if not path.exists() and any(self._work.iterdir()):
                raise UsageError(f"{self._work} holds other files. Name a new or empty work folder.")
            path.touch()
        with path.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(f"A run or its step is still using {self._work}. Wait for it, or stop it.") from None
            yield file.fileno()

    def _digest(self, step: Step, versions: list[str]) -> str:
        package = self._root / PACKAGE
        outputs = {package / path for each in self._steps.values() for path in _matching(package, each.outputs)}
        files = {
            str(path.relative_to(self._root)): path
            for place in step.code
            for path in _files(self._root / place)
            if path not in outputs
        }
        for path in _matching(package, [pattern for name in step.needs for pattern in self._steps[name].outputs]):
            files[str(path)] = self._made.get(path, package / path)
        # A PDF that is saved again has another date and id, so documents count by their commits.
        for name in step.sets:
            folder = self._work / "data" / name
            files |= {f"{name}/{path}": folder / path for path in _matching(folder, ["train.jsonl", "schemas/*"])}
        commits = [each.commit for each in self._clones.manifest.values() if set(each.sets) & set(step.sets)]
        contents = [(name, hashlib.sha256(files[name].read_bytes()).hexdigest()) for name in sorted(files)]
        return hashlib.sha256(repr((step.commands, step.outputs, versions, commits, contents)).encode()).hexdigest()[
            :12
        ]

    def _make(self, step: Step, folder: Path, lock: int) -> None:
        scratch, unfinished = folder / "scratch", folder / "outputs.part"
        for stale in (self._copy, unfinished):
            shutil.rmtree(stale, ignore_errors=True)
        scratch.mkdir(parents=True, exist_ok=True)
        shutil.copytree(self._root / PACKAGE, self._copy)
        self._install(self._copy)
        for path in _matching(self._copy, step.outputs):
            os.utime(self._copy / path, (0, 0))
        environment = os.environ | {"PYTHONPATH": str(self._copy.parent), "PYTHONHASHSEED": "0"}
        for command in step.commands:
            words = [word.format(work=self._work, scratch=scratch) for word in command.split()]
            done = subprocess.run([sys.executable, "-m", *words], cwd=self._root, env=environment, pass_fds=[lock])
            if done.returncode:
                raise FieldwrightError(
                    f"The step {step.name} ended with status {done.returncode}, and the package is unchanged. "
                    "Run the same command to go on from there."
                )
        for pattern in step.outputs:
            paths = _matching(self._copy, [pattern])
            if not paths or not all((self._copy / path).stat().st_mtime for path in paths):
                raise FieldwrightError(f"The step {step.name} did not write {pattern}. Mend it, or its `outputs`.")
            for path in paths:
                write_file(unfinished / path, (self._copy / path).read_bytes())
        unfinished.rename(folder / "outputs")

    def _install(self, package: Path) -> None:
        for path, kept in self._made.items():
            write_file(package / path, kept.read_bytes())


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return sorted(path.relative_to(folder) for pattern in patterns for path in folder.glob(pattern))


def _files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    return [path for path in place.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts]


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        raise UsageError(
            f"{library} is not installed. Run: uv pip install --group training --torch-backend cpu"
        ) from None


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
