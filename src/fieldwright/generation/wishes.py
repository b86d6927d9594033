"""What a prompt wishes of the writing: a delimiter, an indent, the case of keys, an order."""

import csv
import io
import json
import re
from dataclasses import dataclass
from typing import Any

from pydantic.alias_generators import to_camel, to_pascal

from fieldwright.formats import Format
from fieldwright.generation.prompts.text import QUOTED
from fieldwright.generation.prompts.vocabulary import count_of
from fieldwright.schemas.kinds import name_words

_DELIMITERS = {"semi": ";", "tab": "\t", "tsv": "\t", "pipe": "|", "comm": ",", ";": ";", "|": "|"}
_MARK = r"""(?:semi-?colon|tab|pipe|comma)s?|["']?[;|]["']?"""
_CASE = r"camel ?case|snake[_ ]case|pascal ?case|kebab[- ]case|(?:upper|lower)[- ]?case"
_KEYS = r"(?:all )?(?:the )?(?:keys?|headers?|column names|field names|key names)"
_WISHES = {
    "delimiter": rf"(?:(?:separated|delimited|separate (?:it|them|the \w+)) (?:by|with) (?:an? )?|(?:the )?(?:delimiter|separator)(?: is| should be|:)? (?:an? )?)({_MARK})|"
    rf"(?:an? (?=\S+ (?:as|del|sep)\w*\b(?<!ed)))?({_MARK})(?:[- ](?:separated|delimited)| (?:as )?(?:the |a )?(?:delimiter|separator)s?|(?= csv| instead of| not comma|,? not comma))|"
    r"(?:use|using|with) (semi-?colons|tabs|pipes)|\b(tsv)\b",
    "no_header": r"(?:no|without(?: an?| the)?|skip the|leave out the|omit the|don't (?:include|need|want) (?:an?|the)) header(?:s| row| line)?(?: needed)?",
    "only_header": r"(?:just|only) (?:the |a )?header(?:s| row| line)?(?=[.,]|$| for| with)|headers?(?: row)? only|no (?:data )?rows",
    "quotes": r"quote (?:all|every)(?: the)? (?:field|value|cell)s?|(?:all|every) (?:field|value|cell)s? (?:quoted|in (?:double )?quotes)",
    "indent": r"(\d|two|four)[- ]spaces? (?:of |for )?indent\w*|indent\w*(?: it)?(?: with| by| of)? (\d|two|four)(?: spaces)?",
    "compact": r"minif(?:ied|y(?: it)?)|compact(?= json|[.,]|$)|(?:all )?on (?:one|a single) line|(?:single|one)[- ]line(?= json)|no whitespace",
    "case": rf"({_CASE})(?: for)? {_KEYS}|{_KEYS} (?:should be |must be |are )?(?:in |to |as )?({_CASE})|(camel ?case|snake_case)(?=[.,:]|$)",
    "sorts_keys": rf"sort(?:ed)? {_KEYS}(?: alphabetically)?|{_KEYS} (?:sorted(?: alphabetically)?|in alphabetical order)",
    "order": r"((?:sort|order)(?:ed)?(?: it| them| the \w+)?(?: alphabetically)? by [\w ]+?(?:,? \(?(?:in )?(?:asc|desc|high|low)\w*(?: order| first| to \w+)?\)?)?)(?=[.,:;\n]|$| and | with )",
    "usual": r"pretty[- ]?print(?:ed)?(?: it)?|(?:nicely|properly) (?:indented|formatted)|(?:with|include|including|add) (?:an? |the )?header(?: row| line)?(?=[.,]|$| and| please)|"
    r"no (?:explanations?|commentary|comments|extra text|markdown)|(?:as |in )?utf-?8(?: encod\w+)?(?= please|\.?$)(?<!encoding utf-8)(?<!is utf-8)(?<!: utf-8)(?<!charset utf-8)",
}
_AROUND = r"(?:(?:,|\b(?:and|but|please|also|use|using|with|make it|make|keep it|it should be|it must be|i need|i want|it)\b) ?)*\(?(?<![\w-])(?:{})(?![\w-])(?:,? (?:instead of|not|rather than) commas?)?(?: please)?\)?"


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
            quoting = csv.QUOTE_ALL if self.quotes else csv.QUOTE_MINIMAL
            csv.writer(out, delimiter=mark, quoting=quoting, lineterminator="\n").writerows(
                rows[bool(self.no_header) : 1 if self.only_header else None]
            )
            return out.getvalue()
        return text


def read_wishes(text: str, format: Format, *, converts: bool = False) -> tuple[Wishes, str]:
    """The wishes that can be met in this format, and the text without them. Any other stays, to be refused."""
    found: dict[str, str] = {}
    for name, pattern in _WISHES.items():
        is_met = dict.fromkeys(("no_header", "only_header", "quotes"), format == "csv") | {"compact": format == "json"}
        if not (is_met | {"delimiter": format == "csv" or converts, "order": not converts}).get(name, True):
            continue
        matches = re.finditer(
            rf"(?<!\w){QUOTED}(?<!['\"][;|]['\"])|(?P<wish>{_AROUND.format(pattern)})", text, re.IGNORECASE
        )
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
