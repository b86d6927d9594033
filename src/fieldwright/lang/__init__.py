"""Every word list, as one file for each language. `en.txt` says what each list is for."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

_FILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}
LANGUAGES = ("en", *(name for name in _FILES if name not in ("en", "other")))


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    """By name, then by language. The files are not TOML, since parsing that would slow every start."""
    lists: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for language in (*LANGUAGES, "other"):
        for line in _FILES[language].read_text(encoding="utf-8").replace("\n ", " ").splitlines():
            if line and not line.startswith("#"):
                name, _, entries = line.partition(":")
                for group in entries.split("[")[1:] or [f"]{entries}"]:
                    key, _, members = group.partition("]")
                    lists[f"{name}.{key}" if key else name][language] = [
                        entry.replace("_", " ") for entry in members.split()
                    ]
    return dict(lists)


def listed(name: str, language: str | None = None) -> list[str]:
    """A list's entries in one language, or in all."""
    return [word for each, entries in _lists()[name].items() if language in (each, None) for word in entries]


def words(*names: str, language: str | None = None) -> frozenset[str]:
    return frozenset(word for name in names for word in listed(name, language))


def either(*names: str) -> str:
    """A regular expression for any entry of these lists."""
    return f"(?:{'|'.join(map(re.escape, sorted(words(*names), key=lambda word: (-len(word), word))))})"


def groups(family: str, language: str | None = None) -> dict[str, list[str]]:
    """The groups of a list, by key. Each is also a list of its own, named `family.KEY`."""
    prefix = f"{family}."
    return {name.removeprefix(prefix): listed(name, language) for name in _lists() if name.startswith(prefix)}


def meanings(family: str, language: str | None = None) -> dict[str, str]:
    """Each entry of a list, with the key of its group."""
    return {word: key for key, entries in groups(family, language).items() for word in entries}
