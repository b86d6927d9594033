"""YAML, read as 1.2 and written so that 1.1 readers get the same data.

yaml-rs is the conforming parser, but it hides tags and leaves 1.1's `NO` unquoted. PyYAML covers both.
"""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

import yaml

from fieldwright.formats.data import TOO_DEEP, read_float
from fieldwright.formats.losses import Losses

# yaml-rs's allocator crashes the process once the thread that loaded it has ended, so a lasting one must load it.
# https://github.com/microsoft/mimalloc/issues/1287
if threading.current_thread() is not threading.main_thread():
    _LOADER = ThreadPoolExecutor(1)
    _LOADER.submit(import_module, "yaml_rs").result()

import yaml_rs

_DATA_TAGS = {"str", "int", "float", "bool", "null", "seq", "map", "set", "omap", "pairs", "binary", "timestamp"}
_MERGE_KEY = re.compile(r"<< ?:")
_LONG_FLOAT = re.compile(r"\d[\d.]{15}|\d[eE][-+]?\d{3}")
_FLOAT = re.compile(r"[-+]?(?:\.\d+|\d+\.\d*|\d+(?=[eE]))(?:[eE][-+]?\d{1,9})?")
_MAX_ALIASED_NODES = 100_000
_MAX_ALIASED_CHARACTERS = 400_000_000
# The parser recurses on the native stack for each block level, and overflowing that kills the process.
_DEEP_BLOCK = re.compile(r"(?:^|\r)(?:[ \t]|[-?:](?=[ \t])){500}", re.MULTILINE)


def read(text: str, losses: Losses) -> Any:
    if _DEEP_BLOCK.search(text):
        raise ValueError(TOO_DEEP)
    # One aliased node can be a string nearly as long as the text.
    nodes = min(_MAX_ALIASED_NODES, _MAX_ALIASED_CHARACTERS // (len(text) + 1))
    data = yaml_rs.loads(text, parse_datetime=False, alias_limits=yaml_rs.AliasLimits(nodes))
    if "!" in text or _LONG_FLOAT.search(text):
        _inspect(text, losses)
    return _merged(data) if _MERGE_KEY.search(text) else data


def _inspect(text: str, losses: Losses) -> None:
    """Refuse the tags of objects, and note the floats that lose digits."""
    with suppress(yaml.YAMLError):  # Valid 1.2 that PyYAML cannot follow. Tags never construct anything.
        for event in yaml.parse(text, yaml.SafeLoader):
            tag = getattr(event, "tag", None)
            if tag not in (None, "!") and tag.removeprefix("tag:yaml.org,2002:") not in _DATA_TAGS:
                raise ValueError(f"the tag {tag!r} names an object, and only plain data is read")
            is_plain = tag.endswith("float") if tag else not getattr(event, "style", None)
            if is_plain and isinstance(event, yaml.ScalarEvent) and _FLOAT.fullmatch(event.value):
                read_float(event.value, losses)


def _merged(value: Any) -> Any:
    """The value with `<<` keys applied. They left the standard with 1.2, but real files rely on them."""
    if isinstance(value, list):
        return [_merged(item) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: _merged(item) for key, item in value.items()}
    bases = own.get("<<") if isinstance(own.get("<<"), list) else [own.get("<<")]
    if not bases or not all(isinstance(base, dict) for base in bases):
        return own
    del own["<<"]
    return {key: item for base in reversed(bases) for key, item in base.items()} | own


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # PyYAML quotes what 1.1 would retype. 1.2 adds numbers such as 1e3 and 0o7, and drops some line breaks.
        risky = re.fullmatch(r"[-+.\d][\w.+-]*|[yn]|null|true|false|nan|inf(inity)?", data, re.IGNORECASE)
        return self.represent_scalar("tag:yaml.org,2002:str", data, '"' if risky or not data.isprintable() else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def write(data: Any, losses: Losses) -> str:
    text: str = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=float("inf"))
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text
