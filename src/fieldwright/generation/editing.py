"""Make the edits that a prompt asks for beside a conversion, or refuse them."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from fieldwright.formats import Format
from fieldwright.generation.accounting import not_understood
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.text import NUMBER, bare, clauses, is_literal, read_key, sentences, shield, unquoted
from fieldwright.generation.prompts.vocabulary import key_words, same_key

_REMEDY = (
    "Without --model, a key that the document has can be set, renamed, removed, kept alone "
    "or sorted by, and one can be "
    "added, as in 'set server.port to 80'."
)
_ASIDE = re.compile(
    rf"(?i)\\n|(?:\b(?:as|in|into|to|from) (?:an? )?)?(?<![\w./=-]){words.expanded('<format>')}(?![\w-]|"
    rf"\.\w)(?: (?:file|format|code))?|"
    r"\b(?:please|for me|while you're at it|at the same time|as well|too|entirely|completely)\b|"
    r"\b(?:with )?one row (?:per|for each) \w+|\bno (?:explanation|commentary)s?|\bkeep(?:ing)? every \w+"
)
_EVERYWHERE = (
    r"(?: (?:to|from|in|for|on) (?:each|every|all)(?: of)?(?: the)?(?: \w+)?| everywhere| at the top(?: level)?)"
)
_WITHIN = r"(?: (?:under|inside|within|in|to|from) (?P<parent>(?:the )?\S+(?: \w+)?))"


class _UnclearError(Exception):
    """The edit names a key that the document lacks, or has in several senses."""


def edited(data: Any, instruction: str, format: Format) -> Any:
    """The data after every edit in the instruction. Any part that is neither an edit nor idle is an error."""
    editor, unread = _Editor(data, format), []
    for line in _ASIDE.sub(" ", instruction.replace("’", "'")).splitlines():
        for sentence in sentences(shield(" ".join(line.split()))):
            verb = ""
            for _, clause in clauses(
                re.sub(
                    r" (?=without |(?:with|using|under) (?:an? |the )?(?:root|top-level) |sorted |ordered |with (?:the "
                    r"|an? )?\S+ (?:\S+ )?(?:\w+ed|set)\b)",
                    ", ",
                    sentence,
                )
            ):
                clause = re.sub(
                    r"(?i)^(?:(?:[-*]|also|then|and|but|just|with|can you|could you) )+|(?: but)?[ :]*$", "", clause
                )
                if (words.is_idle(bare(clause)) and not verb) or not clause:
                    continue
                if editor.edit(clause):
                    verb = found[0] if (found := re.match(r"(?i)(?:only )?\w+(?: out| only| just)? ", clause)) else ""
                elif not (verb and editor.edit(verb + clause)) and not words.is_idle(bare(clause)):
                    unread.append(bare(clause))
    if unread:
        raise not_understood(unread, _REMEDY)
    return editor.finished()


class _Editor:
    def __init__(self, data: Any, format: Format) -> None:
        self._data, self._format, self._order = data, format, ""
        self._kept: list[tuple[dict[Any, Any], Any]] = []
        self._edits: dict[str, Callable[..., None]] = {
            r"(?:renam(?:e|ing)|change the (?:key|field|column)(?: name)?) "
            r"(?P<key>.+?) (?:to|as) (?P<name>.+)": self._rename,
            r"(?P<key>.+?) renamed (?:to|as) (?P<name>.+)": self._rename,
            r"chang(?:e|ing) (?P<key>.+?) (?:key|column|header|field name) to (?P<name>.+)": self._rename,
            r"(?:remov(?:e|ing)|delet(?:e|ing)|drop(?:ping)?|omit(?:ting)?|exclud(?:e|ing)|leav(?:e|ing) out|without|"
            rf"strip(?: out)?|get rid of|skip) (?P<key>.+?){_EVERYWHERE}?{_WITHIN}?": self._remove,
            r"(?:remove|drop) everything (?:except|but)(?: for)? (?P<key>.+)": self._keep,
            r"(?P<key>.+?) (?:removed|dropped|left out)": self._remove,
            r"(?:(?:keep|include)(?:ing)? (?:only|just)|only(?: keep| include)?) (?P<key>.+)": self._keep,
            r"(?:sort|order)(?:ed|ing)?(?: (?:it|them|the \w+))? by (?P<key>.+?)(?: \(?(?:in )?(?P<way>asc|desc|high|"
            r"low|alpha)\w*(?: order| first| to \w+)?\)?)?": self._sort,
            r"(?P<way>desc|high|larg|new|asc|low|small)\w+(?: order| first| to \w+)?": self._sort,
            r"(?:(?:wrap|nest|put)\w* (?:it|them|everything)(?: all)? )?(?:under|in|inside|with|use|using) "
            r"(?:an? |the )?(?:root|top-level)"
            r"(?: element| key)?(?: called| named)? (?P<name>\S+(?: key| element)?)": self._wrap,
            r"(?:wrap|nest|put)\w* (?:it|them|everything)(?: all)? (?:under|in|inside) "
            r"(?P<name>.+?)(?: root.*)?": self._wrap,
            r"(?:(?:call|name) the root(?: element)?|(?:a |the )?root(?: element)?(?: is| should be| "
            r"called| named)*) (?P<name>\S+)": self._wrap,
            r"(?:make|with|treat|keep) (?P<key>.+?) (?:as )?(?:an? )?(?P<kind>number|integer|string)s?": self._retype,
            r"(?:add(?:ing)?|append) (?P<value>\S+) to (?P<key>.+)": self._append,
            r"(?P<way>increase|raise|decrease|reduce) (?P<key>.+?) by (?P<value>\d+)": self._shift,
            rf"(?:set(?:ting)?|chang(?:e|ing)|updat(?:e|ing)|bump|switch|flip|make) (?P<key>.+?)"
            rf"{_WITHIN}??(?: from (?P<old>\S+))? "
            rf"(?:to|=) (?P<value>.+?){_EVERYWHERE}?": self._set,
            r"(?P<key>.+?) (?:(?:changed|set|updated) to|should be) (?P<value>.+)": self._set,
            r"(?:make|set|turn) (?P<key>.+?)(?: |=|: )(?P<value>true|false|on|off|\d\S*)": self._set,
            r"replace (?P<old>.+?) with (?P<value>.+)": self._replace,
            rf"add(?:ing)? (?:an? )?(?:new |extra |top-level )?(?:(?:field|key|column|property|element) (?:called |"
            rf"named )?)?+(?P<key>.+?){_EVERYWHERE}?{_WITHIN}??(?: ?= ?|: | set to | (?:with )?(?:the |a )"
            rf"?value(?: of)? | of | equal to "
            rf"| that is | as | (?=true|false|\d|[\"']))(?P<value>.+?)(?P<every>{_EVERYWHERE})"
            rf"?{_WITHIN.replace('parent', 'under')}?": self._add,
        }

    def edit(self, clause: str) -> bool:
        for pattern, action in self._edits.items():
            if found := re.fullmatch(pattern, clause[:500], re.IGNORECASE):
                try:
                    action(**{name: text for name, text in found.groupdict().items() if text})
                except _UnclearError:
                    continue
                return True
        return False

    def finished(self) -> Any:
        for record in {id(record): record for record, _ in self._kept}.values():
            kept = {name: record[name] for owner, name in self._kept if owner is record}
            record.clear()
            record.update(kept)
        return self._data

    def _find(self, key: str, parent: str = "") -> list[tuple[dict[Any, Any], Any]]:
        """Each object that has the key, with its own spelling of it. All must be at one path but for list items."""
        owner, apostrophe, rest = key.partition("'s ")
        steps = [*read_key(parent), *read_key(rest if apostrophe else key)]
        said = [word for step in steps for word in key_words(step)]
        found: dict[tuple[str, ...], list[tuple[dict[Any, Any], Any]]] = {}
        for path, record in _records(self._data):
            if (
                apostrophe
                and unquoted(owner) not in record.values()
                and not any(same_key(owner.split()[-1], name) for name in path)
            ):
                continue
            for name in record:
                spellings = (
                    "".join(word for step in (*path, name)[at:] for word in key_words(step))
                    for at in range(len(path) + 1)
                )
                if said and "".join(said) in spellings:
                    found.setdefault((*path, name), []).append((record, name))
        if len(found) != 1:
            raise _UnclearError
        return next(iter(found.values()))

    def _set(self, key: str, value: str, parent: str = "", old: str = "") -> None:
        found = [
            (record, name)
            for record, name in self._find(key, parent)
            if not old or str(record[name]) == unquoted(bare(old))
        ]
        if not found or any(isinstance(record[name], dict | list) for record, name in found):
            raise _UnclearError
        for record, name in found:
            record[name] = _value(value, record[name])

    def _replace(self, old: str, value: str) -> None:
        found = [
            (record, name)
            for _, record in _records(self._data)
            for name in record
            if str(record[name]) == unquoted(bare(old))
        ]
        if not found:
            raise _UnclearError
        for record, name in found:
            record[name] = _value(value, record[name])

    def _shift(self, key: str, way: str, value: str) -> None:
        found = self._find(key)
        if not all(type(record[name]) is int for record, name in found):
            raise _UnclearError
        for record, name in found:
            record[name] += int(value) if way.lower() in ("increase", "raise") else -int(value)

    def _add(self, key: str, value: str, parent: str = "", under: str = "", every: str = "") -> None:
        *path, name = read_key(key) or [0]
        target, parent = self._data, parent or under or ".".join(map(str, path))
        if parent:
            (record, holder), *_ = self._find(parent)
            target = record[holder]
        while (
            not parent
            and isinstance(target, dict)
            and len(target) == 1
            and (every or self._format == "xml")
            and isinstance(inner := next(iter(target.values())), dict | list)
        ):
            target = inner
        records = target if isinstance(target, list) else [target]
        if (
            not isinstance(name, str)
            or not all(isinstance(record, dict) for record in records)
            or (every and not isinstance(target, list))
        ):
            raise _UnclearError
        for record in records:
            record[name if self._format == "csv" else name.replace(" ", "_")] = _value(value, None)

    def _append(self, key: str, value: str) -> None:
        (record, name), *others = self._find(key)
        if (
            others
            or not isinstance(record[name], list)
            or re.search("[=:]", value)
            or any(isinstance(item, dict) for item in record[name])
        ):
            raise _UnclearError
        record[name].append(_value(value, None))

    def _rename(self, key: str, name: str) -> None:
        found, new = self._find(key), read_key(name)
        if len(new) != 1 or any(new[0] in record for record, _ in found):
            raise _UnclearError
        for record, old in found:
            items = [(new[0] if one == old else one, value) for one, value in record.items()]
            record.clear()
            record.update(items)

    def _remove(self, key: str, parent: str = "") -> None:
        for record, name in self._find(key, parent):
            del record[name]

    def _keep(self, key: str) -> None:
        self._kept += self._find(key)

    def _retype(self, key: str, kind: str) -> None:
        found = self._find(key)
        if kind != "string" and not all(re.fullmatch(NUMBER, str(record[name])) for record, name in found):
            raise _UnclearError
        for record, name in found:
            record[name] = str(record[name]) if kind == "string" else _value(str(record[name]), None)

    def _wrap(self, name: str) -> None:
        if len(key := read_key(name)) != 1:
            raise _UnclearError
        is_repeated = self._format == "xml" and isinstance(self._data, list)
        item = words.singular(str(key[0])) if words.is_plural(str(key[0])) else "item"
        self._data = {key[0]: {item: self._data} if is_repeated else self._data}

    def _sort(self, key: str = "", way: str = "") -> None:
        self._order = key or self._order
        found = self._find(self._order)
        name, values = found[0][1], [record[name] for record, name in found]
        rows = next(
            (
                rows
                for rows in _lists(self._data)
                if len(rows) == len(found) and any(row is found[0][0] for row in rows)
            ),
            None,
        )
        if rows is None:
            raise _UnclearError
        is_numeric = all(re.fullmatch(r"-?\d+(\.\d+)?", str(value)) for value in values)
        rows.sort(
            key=lambda row: float(row[name]) if is_numeric else str(row[name]).casefold(),
            reverse=way.lower() in ("desc", "high", "larg", "new"),
        )


def _value(text: str, old: Any) -> Any:
    """The value as the prompt writes it. Several ordinary words are more likely a description of one."""
    value, parts = bare(text), text.lower().split()
    if value != unquoted(value):
        return unquoted(value)
    if (
        (parts[1:] and not is_literal(text.split()[0]))
        or {*parts} & words.listed("reservations", "prepositions", "copulas") - {"no", "on"}
        or re.fullmatch(r"today|now|tomorrow|(?:upper|lower|camel|snake)\w*|\w+'s", parts[0])
    ):
        raise _UnclearError
    if isinstance(old, bool) and value in ("on", "off", "yes", "no"):
        return value in ("on", "yes")
    is_text = isinstance(old, str) and value not in ("true", "false", "null")
    return (
        json.loads(value)
        if not is_text and re.fullmatch(rf"true|false|null|{NUMBER}", value) and "," not in value
        else value
    )


def _records(node: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], dict[Any, Any]]]:
    if isinstance(node, dict):
        yield path, node
    for key, inner in node.items() if isinstance(node, dict) else enumerate(node if isinstance(node, list) else ()):
        yield from _records(inner, (*path, str(key)) if isinstance(node, dict) else path)


def _lists(data: Any) -> Iterator[list[Any]]:
    yield from (
        one
        for one in (data, *(inner for _, record in _records(data) for inner in record.values()))
        if isinstance(one, list)
    )
