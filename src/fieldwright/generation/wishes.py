"""What a prompt wishes of the writing: a delimiter, an indent, the case of keys, an order."""

import csv
import io
import json
import re
from dataclasses import dataclass, fields
from typing import Any

from pydantic.alias_generators import to_camel, to_pascal

from fieldwright.formats import Format
from fieldwright.generation.prompts.text import QUOTED
from fieldwright.generation.prompts.vocabulary import count_of, phrase
from fieldwright.schemas.kinds import name_words

_DELIMITERS = {"semi": ";", "tab": "\t", "tsv": "\t", "pipe": "|", "comm": ",", ";": ";", "|": "|"}


@dataclass(frozen=True, slots=True)
class Wishes:
    delimiter: str = ""
    no_header: str = ""
    only_header: str = ""
    quotes: str = ""
    indent: str = ""
    compact: str = ""
    case: str = ""
    sorts_keys: str = ""
    order: str = ""
    """An edit, such as "sorted by age"."""
    usual: str = ""
    """Something that is done anyway."""

    def keyed(self, data: Any) -> Any:
        """The data with its keys in the wished case and order."""
        if isinstance(data, list):
            return [self.keyed(item) for item in data]
        if not isinstance(data, dict):
            return data
        pairs = [(self._cased(key) if self.case else key, self.keyed(value)) for key, value in data.items()]
        pairs = pairs if len(dict(pairs)) == len(data) else [*zip(data, (value for _, value in pairs), strict=True)]
        return dict(sorted(pairs, key=lambda pair: str(pair[0]).casefold()) if self.sorts_keys else pairs)

    def _cased(self, key: Any) -> str:
        snake, name = "_".join(name_words(str(key))), str(key)
        cases = {"ca": to_camel(snake), "pa": to_pascal(snake), "sn": snake, "ke": snake.replace("_", "-")}
        return (
            name
            if name[:1] in "@#"
            else (cases | {"up": name.upper(), "lo": name.lower()})[self.case[:2].lower()] or name
        )

    def written(self, text: str, format: Format) -> str:
        """A valid document, laid out as wished."""
        if format == "json" and (self.compact or self.indent):
            layout: dict[str, Any] = {"separators": (",", ":")} if self.compact else {"indent": count_of(self.indent)}
            return json.dumps(json.loads(text), ensure_ascii=False, **layout) + "\n"
        if format == "csv" and (self.delimiter or self.no_header or self.only_header or self.quotes):
            mark = next((mark for name, mark in _DELIMITERS.items() if name in self.delimiter.lower()), ",")
            out, rows = io.StringIO(), [*csv.reader(io.StringIO(text, newline=""))]
            quoting: Any = csv.QUOTE_ALL if self.quotes else csv.QUOTE_MINIMAL
            csv.writer(out, delimiter=mark, quoting=quoting, lineterminator="\n").writerows(
                rows[bool(self.no_header) : 1 if self.only_header else None]
            )
            return out.getvalue()
        return text


def read_wishes(text: str, format: Format, *, converts: bool = False) -> tuple[Wishes, str]:
    """The wishes that can be met in this format, and the text without them. Any other stays, to be refused."""
    found: dict[str, str] = {}
    for name in (wish.name for wish in fields(Wishes)):
        is_met = dict.fromkeys(("no_header", "only_header", "quotes"), format == "csv") | {"compact": format == "json"}
        if not (is_met | {"delimiter": format == "csv" or converts, "order": not converts}).get(name, True):
            continue
        wish = rf"(?P<wish><before_wish>(?<![\w-])<wish_{name}>(?![\w-])<after_wish>)"
        matches = phrase(rf"(?<!\w){QUOTED}(?<!['\"][;|]['\"])|{wish}").finditer(text)
        for match in reversed([match for match in matches if match["wish"]]):
            value = next(filter(None, match.groups()[1:]), match[0])
            if name != "indent" or format == "json" or count_of(value) == 2:
                is_of_source = converts and re.search(
                    r"(?i)\b(?:this|these|following|my|from) $", text[: match.start()]
                )
                found |= {} if is_of_source else {name: value}
                rest = text[match.end() :]
                text = text[: match.start()].rstrip(" ") + (rest if match.start() else rest.lstrip(" ,."))
    return Wishes(**found), text
