"""Read sentences clause by clause, keeping track of the object or list that each is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind, read_facts, read_pair
from fieldwright.generation.prompts.hints import Hint, is_description, is_slashed, only_describes, read_hint
from fieldwright.generation.prompts.outline import CLAUSE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.request import read_markup, read_request
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.text import bare, clauses, read_key, shield, tagged
from fieldwright.generation.prompts.vocabulary import COUNT, HAS, KEYS, LIST_NOUN, OBJECT_NOUN, ORDINAL, either

_NAME = r"(?P<name>[\w`\"'\[\].-]+(?: [\w-]+)??)"
_A = r"(?:(?:an?|the|one|my|our|its|their|another|separate|nested|top-level) )*"
_THEN = rf"(?: ?:| (?:{HAS}|are|is|put|set|give|add)\b:?|$|(?= \()) ?"
_CONTEXT = re.compile(
    r"(?i)(?:(?:i|we)(?:'m|'re| am| are)? (?:run|keep|coach|manage|setting|working|building|organi[sz]ing|planning|making|"
    r"writing|testing|trying|putting|doing)|(?:it's|it is|this is) for|so (?:that )?(?:i|we) can|for (?:testing|my|our|an?))"
    r" ?(?:(?!with |has |called |named )[^\W\d][\w'-]* ?)*"
)
_LEAD = re.compile(
    rf"(?i)(?:(?:{either('courtesies')}(?= )|and|also|then(?: comes)?|finally|plus|add|followed by|(?:start|finish|end) with|"
    rf"at the top(?: level)?|top[- ]level|next to \S+|group(?= \S+$)|in which(?= e)|the {ORDINAL} column is|inside it|set(?= \S+.* (?:to|=) )|(?:it |the file |the config )?{HAS}|"
    rf"(?:there (?:is|are|should be)|(?:i|we) (?:need|want)|use|put|give)(?= an? | the | {COUNT} | `))(?: |:|$)|: ?)+"
)
_NAMING = re.compile(
    rf"(?i)(?:[a-z ]+ (?:expects|needs|wants) |use |using )?(?:(?:the|these|following|just|only|{COUNT}) )*{KEYS}"
    r"(?: (?:are|is|should be|for|named|called|of))?(?: ?[:=] ?| |$)"
)
_ROWS = re.compile(r"(?i)(?:(?:with|for|using|from|the|these|this|following|here are|here is) )*(?:rows|data|values)(?: are)?: ?")
_NEXT = re.compile(
    rf"(?i)(?:the )?(?:(?:{ORDINAL}|last|next|other)(?: one| item| entry| row| post| episode)?"
    r"(?: is|:| has|(?= titled| called| (?-i:[\"A-Z])))|(?:another|one)(?: is| for|(?= titled| called| named| with))|"
    r"(?:item|row|entry|record) \d+(?::| is)) ?"
)
_EACH = re.compile(
    rf"(?i)(?:in which |where |for )?(?:each|every)(?: of (?:which|them))?(?: (?!with|ha[sv]){_NAME})??(?: in \S+)?"
    rf"(?: ?:| {HAS}:?| gets| is an object with) ?"
)
_COUNTED = re.compile(
    rf"(?i){_A}(?:these )?(?:(?P<count>{COUNT})|several|some|multiple) {_NAME}(?P<noun> elements| entries)?"
    rf"(?: ?:| are| {HAS}|(?= each| called| named| titled| \(|$| (?-i:[A-Z\"+\d]))) ?"
)
_LISTS = (
    rf"{_A}(?:as )?{_A}{LIST_NOUN}(?: of \w+)? (?:called|named) {_NAME}{_THEN}",
    rf"{_A}{LIST_NOUN} of (?:(?P<count>{COUNT}) )?{_NAME}(?:{_THEN}| (?=each|in which|(?-i:[A-Z\"\d])))",
    rf"{_A}{_NAME} {LIST_NOUN}(?: of (?:objects|tables))?(?:{_THEN}| (?=each)| of )",
)
_OBJECTS = (
    rf"(?:(?:under|in|inside) )?{_A}{OBJECT_NOUN} (?:called |named |for |(?=[\[`\"])){_NAME}{_THEN}",
    rf"(?:(?:under|in|inside|for) )?{_A}{_NAME} (?:{OBJECT_NOUN}|settings|(?:element|key|group)(?= {HAS}))(?:{_THEN}| (?=\S+ \S))",
    rf"(?:nested )?(?:under|inside|within|for(?= (?:the )?\w+(?: use| set))) {_A}{_NAME}(?:{_THEN}| (?=\S+ \S))",
    rf"{_A}(?P<name>\[[\w.-]+\])(?:{_THEN}| )",
)
_OWNER = re.compile(
    rf"(?i){_A}{_NAME}(?: element)? (?:{HAS}|(?:should |must |will |that |which )?"
    rf"(?={either('light_verbs')} (?!to)|(?:is )?(?:on|at) (?:port|host) )) ?"
)
_OPENERS = [*((re.compile(one, re.IGNORECASE), one in _LISTS) for one in (*_LISTS, *_OBJECTS)), (_COUNTED, True)]
_LABEL = re.compile(rf"{_A}(?P<name>[^:=]{{1,60}}): (?=\S+ \S|\S+=)")
_NOTED = re.compile(rf"{_A}(?:his |her )?(?P<name>(?!his |her )[a-z]+(?: [a-z]+)?) (?=\(\S*\)$)")
_SERIES = re.compile(
    r"(?i)(?:(?:the|my|our|his|her|its|it|s?he|they) )?(?P<name>(?:[\w-]+ )??(?:[\w-]+s|people|children|staff))(?::| ?=| are| were| include|) "
)
_ABOUT_A_KEY = re.compile(
    r"(?P<key>.+?)(?P<about> ?\(.*| (?:as|is|are|(?:which|that) is|(?:should|must) be) .*| (?:between|from \d|such as|like|"
    r"either|starting|ranging|for what)\b.*| in (?:[A-Z]{3}|[a-z]+s|kg|cm|km|ISO.*)| flag|: .*)?"
)
_UNIT = re.compile(r"in \w+|\((?:in \w+|optional|required|unique|[a-z]{1,2}|[A-Z]{3})\)|flag|for what.*|")


def named_key(clause: str) -> tuple[Steps, str] | None:
    """The key that a clause names without giving it a value, and what it says about it."""
    found = _ABOUT_A_KEY.fullmatch(clause)
    key, about = (read_key(found["key"]), bare(found["about"] or "").strip()) if found else ((), "")
    hint = read_hint(about)
    is_described = (hint.is_typed or hint.rules or re.match(r"\(.*,", about)) and is_description(about, hint)
    is_valued = is_slashed(about) or (found and re.search("^A|[AWKV][US]", _tags(found["key"])) and not found["key"].isupper() and not re.search(" [A-Z]{2,4}$", found["key"]))
    return (key, about) if key and not is_valued and (is_described or _UNIT.fullmatch(about)) else None


def names_keys(parts: Sequence[str], share: float = 0.5) -> bool:
    """Whether these are the names of keys, going by the share of those that plainly are."""
    named = [(part, *found) for part in parts if (found := named_key(part))]
    return share * len(parts) < sum(
        bool(words.is_key_name(str(key[-1])) or read_hint(about).is_typed or re.search(r"[`_\[]", part))
        for part, key, about in named
    )


def _tags(clause: str) -> str:
    return tagged(clause)[1]


class Reading:
    """One pass over the sentences of a prompt."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.base = self.group = outline.top
        """The group that the line is in, and the one that the clause is in."""
        self.is_first, self.is_naming, self.joint = True, False, 0
        self._list: Group | None = None
        self._series = ""
        """The tags of the first item, while a list runs on within a sentence."""
        self._is_told = self._is_each = False
        """Whether the sentence has said that keys follow."""

    @property
    def columns(self) -> list[str]:
        shape = self.outline.shape
        for step in self.group.path:
            shape = (shape.item or shape).members.get(step, shape) if isinstance(step, str) else shape
        return [key for key, member in (shape.item or shape).members.items() if member.is_leaf and not member.is_container]

    def sentence(self, text: str, joint: int, *, is_item: bool = False) -> None:
        outline = self.outline
        if (placed := read_requirement(text, outline)) and placed[0] != ("root",) and only_describes(bare(placed[1])):
            outline.put(placed[0], read_hint(bare(placed[1])))
            outline.spent.append(bare(text))
            return
        if placed and placed[0][1:] and read_hint(bare(placed[1])).is_typed:
            outline.unread.append(bare(text))
            return
        if re.match(r"[A-Z]\w+ (?:it|them|me|us)\b", text) and not re.match(rf"(?i){either('commands', 'idle', 'pronouns')}\b", text):
            outline.unread.append(bare(text))  # An order, as in "Ship it to Leeds"
            return
        if not (text := read_markup(text, outline)) or (_CONTEXT.fullmatch(text) and self._spend(text)):
            return
        is_pronoun = re.match(r"(?i)(?:s?he|it|they|his|her|its|their)\b", text)
        is_next = self.group.is_list and (not self.group.facts or _NEXT.match(text) or _tags(text)[0] in "UQL")
        rest = None if is_item else read_request(text, outline, is_first=self.is_first)
        if rest is not None or not (is_pronoun or is_next) or self._series:
            self.group = self.base
        self.joint, self._series, self._is_told = CLAUSE if is_pronoun else joint, "", False
        self.is_first &= words.is_idle(text)
        self.clauses(text if rest is None else rest.strip(), is_naming=self.is_naming and is_item)

    def _spend(self, wording: str) -> bool:
        self.outline.spent.append(bare(wording))
        return True

    def clauses(self, text: str, *, is_naming: bool) -> None:
        parts = clauses(re.sub(r"(\w=[^\s,;]+) (?=[\w.-]+=)", r"\1, ", text))
        self.is_naming, has_ended = is_naming, False
        for at, (joint, clause) in enumerate(parts):
            self.joint = self.joint if not at else SENTENCE if ";" in joint else CLAUSE
            is_over = has_ended and "," in joint and not _EACH.match(clause)  # "a and b, c"
            if self._series:
                is_over |= not self._goes_on(clause) or (";" in joint and "," in parts[at - 1][0] and len(self._series) == 1)
            if is_over and self.group is not self.base and (self._series or self.is_naming or not self.group.is_list or "and" in joint):
                self.group, self._series = self.group.parent or self.base, ""
            before = self.group
            self._clause(clause, [part for _, part in parts[at + 1 : at + 12]], is_fresh=not at)
            has_ended = "and" in joint and before is self.group

    def _goes_on(self, clause: str, first: str = "") -> bool:
        """Whether a clause is another item of a list, by its likeness to the first."""
        first, tags = first or self._series, _tags(clause)
        if ": " in clause or "=" in clause or re.search(r"(?:ed|able)$|^(?:in|out of) stock", clause) and tags != "U":
            return False
        if re.fullmatch("[WKV]+", first):
            return bool(re.fullmatch("[WKV]{1,3}|[UML]", tags)) and not re.match("K[WV]", tags)
        is_value = bool(re.fullmatch("[UQLM#]|[WK]", tags))
        return is_value or first == tags or (first[1:] != "" and bool(re.match("[UQ]" if first[0] in "UQ" else "[L#M]|D?#", tags)))

    def _clause(self, text: str, ahead: list[str], *, is_fresh: bool, is_inner: bool = False) -> None:
        if not text or self._is_aside(text):
            return
        if found := _ROWS.match(text):
            self.is_naming, self._is_told, self.joint = False, False, SENTENCE
        elif found := _NAMING.match(text):
            self._is_told = True
        elif found := _EACH.match(text):
            self.group = self._find((found["name"] or "").split(" ")[0]) or self._list or self.outline.top
            self.group.is_list = self._is_each = is_inner = True
        elif not self.is_naming and not re.match(r"\w+ name", text) and (found := _NEXT.match(text)):
            self.group, self.joint = self._list or self.group, SENTENCE
        elif found := _LEAD.match(text):
            is_inner |= not self.joint
        elif found := self._opened(text, ahead, is_inner=is_inner):
            is_inner = True
        if found:
            self._spend(found[0])
            self._clause(text[found.end() :].strip(), ahead, is_fresh=found.re is not _ROWS, is_inner=is_inner)
            return
        if is_fresh:
            run = re.split(r": (?![a-z]+$)| for (?=[A-Z])", ", ".join([text, *ahead]))[0].split(", ")
            is_valued = any(re.search("[#LQS]|.U|^K+W+$", _tags(part)) and not named_key(part) for part in run[:2])
            is_valued |= all(re.fullmatch("[WK]*KW+|.*[#LQSU].*", _tags(part)) for part in run)
            is_plain = self.columns and self.group.is_list or (self.group.is_list and not self.group.count and self.outline.format != "csv" and self.joint)
            is_sampled = self.outline.wants_samples and not self.columns
            self.is_naming |= self._is_told or (not is_valued and (is_sampled or (is_inner and self.group.is_list and not self.group.facts and self._is_each) or names_keys(run, 0.5 if is_plain else 0)))
        key, colon, rest = re.sub(r" for (?=[A-Z])", ": ", text).partition(": ")
        if self.is_naming and colon and self.columns and not named_key(text) and self._key(key):
            self.is_naming, self._is_told, self.joint = False, False, SENTENCE  # "... and age: Ana 31"
            self._clause(rest, ahead, is_fresh=False)
        elif not self._key(text) and not self._parted(text, ahead):
            self._facts(text)

    def _parted(self, text: str, ahead: list[str]) -> bool:
        """Read a clause that has facts and then opens a list, as "Ana speaks French" does before "and Dutch"."""
        for gap in [*re.finditer(r" (?:with|has|have) | (?=[a-z]+s )", text)][:4]:
            left, right = text[: gap.start()], text[gap.end() :]
            opens = (found for found, is_list in self._openers(right, ahead) if is_list or (found.re is not _OWNER and gap[0] != " "))
            if not self._series and ":" not in left and read_facts(left) and next(opens, None):
                self._facts(left)
                self._clause(right, ahead, is_fresh=True, is_inner=True)
                return True
        return False

    def _is_aside(self, text: str) -> bool:
        """Take in a clause that is only polite, or asks for samples or a number of rows."""
        if re.fullmatch(r"(?i)(?:with )?(?:these|the following|this) \w+:|\w+ (?:as follows|like (?:this|so)):?", text) and words.is_idle(text):
            return self._spend(text)
        if count := re.fullmatch(rf"(?i)(?:about |exactly |just )?({COUNT}) (?:rows|records|of them|(\w+) are enough)", text):
            target = self._list if count[2] and self._list else self.outline.top
            target.is_list, target.count = True, words.count_of(count[1])
        elif re.search(words.SAMPLES, text) and " " in text and words.is_idle(re.sub(r"(?i)\b(?:rest|fill)\b", "", text)):
            self.outline.wants_samples = True
        elif not words.is_idle(text) or re.search(f"(?i){KEYS} .|each|every", text) or re.search("KC?.", _tags(text)) and not re.search("P", _tags(text)):
            return False
        elif not re.search(rf"(?i)\b(?:{either('courtesies', 'pronouns')}|{words.FORMAT}|this|that)\b", text):
            return False
        return self._spend(text)

    def _opened(self, text: str, ahead: list[str], *, is_inner: bool) -> re.Match[str] | None:
        """Step into the list or object that the clause opens with. Returns the wording that opens it."""
        for found, is_list in self._openers(text, ahead):
            self.outline.wants_samples |= bool(is_list and re.search(words.SAMPLES, found["name"]))
            if not (key := read_key(re.sub(f"{words.SAMPLES} ", "", found["name"].strip("[]")))):
                continue
            top, name = self.outline.top, str(key[-1])
            if words.same_key(name, self.outline.root or self.outline.subject) and not self._find(name) and (found.re is _OWNER or top.is_list):
                self.group = top
            else:
                stays = is_inner or (is_list and self.joint <= CLAUSE and (not self.group.is_list or found.re is _SERIES) and not self._series)
                self.group = self.group if stays else self.base
                self.enter(key, is_list=is_list, is_new=found.re is _SERIES)
            self.group.count = words.count_of(found.groupdict().get("count") or "") or self.group.count
            self.is_naming = self._is_told = False
            first = _tags(text[found.end() :])
            if is_list and self.group is not top and (first in ("U", "Q", "L", "#") or (found.re is _SERIES and (":" not in found[0] or not first[1:]))):
                self._series = first
            return found
        return None

    def _openers(self, text: str, ahead: list[str]) -> Iterator[tuple[re.Match[str], bool]]:
        for pattern, is_list in _OPENERS:
            if (found := pattern.match(text)) and pattern is not _COUNTED:
                yield found, is_list or found["name"].startswith("[[")
            elif found and (found["noun"] or words.is_plural(found["name"]) or re.match("titled|called", text[found.end() :])):
                is_listed = found.end() < len(text) and words.count_of(found["count"] or "") < 1000 and (found[0][-2:-1] != "s" or _tags(text[found.end() :]) == _tags("".join(ahead[:1])) or not text[found.end()].isalnum() or text[found.end()].islower())
                is_listed |= bool(ahead[1:] and _tags(ahead[0]) == _tags(ahead[1]) and re.fullmatch("[ULW]H.+|U", _tags(ahead[0]))) or (not ahead and "he first" in self.outline.text)
                if found["noun"] or is_listed or ":" in text or self.is_naming or re.search(words.SAMPLES, text) or _EACH.match("".join(ahead[:1])):
                    yield found, True  # "3 bedrooms" alone is a fact.
        if (found := _OWNER.match(text)) and not (self.group.facts and self.columns) and not (self.group.is_list and (self.group.facts or re.search("[#LQUM]", _tags(text)))):
            if re.fullmatch("[WKMU][WKM]*", _tags(found["name"])) and kind(found["name"]) != "person" and not re.fullmatch("[UQ]?", _tags(text[found.end() :])) and (not found["name"].istitle() or words.is_key_noun(found["name"]) or found["name"].lower() in words.listed("sections")):
                yield found, False
        if (found := _NOTED.match(text)) and (re.search(r"[:=]", bare(text)) or (words.is_plural(found["name"]) and not self.is_naming and "," in bare(text) and not names_keys(bare(text)[found.end() + 1 : -1].split(", "), 0))):
            yield found, words.is_plural(found["name"])
        if self.is_naming or (found := _LABEL.match(text)) and self.is_row(found["name"]):
            return
        if found and found["name"].lower() not in words.listed("long_texts"):
            rest, facts = text[found.end() :], read_facts(text[found.end() :])
            is_known = facts and facts[0].key and (words.is_key_name(facts[0].key) or re.search("^M|S$", _tags(rest)))
            if is_known or re.search(": |=", rest) or (facts and facts[0].key and found["name"].lower() in words.listed("sections")):
                yield found, words.is_plural(found["name"].lower()) and bool(is_known) and any(part.split()[0] == rest.split()[0] for part in ahead)
        if (found := _SERIES.match(text)) and ahead and not self._series:
            name, first = found["name"].lower(), _tags(text[found.end() :])
            is_many = words.is_plural(name) and found["name"].partition(" ")[2] in name and re.fullmatch("[WKVM]+", _tags(name)) and not re.match("[CPXSH]", first)
            is_alike = self._goes_on(ahead[0], first) and (first != "#" or _tags(ahead[0]) == "#")
            is_said = ":" in found[0] and len(first) > 1 and first != "#W"
            if is_many and (is_alike or is_said) and kind(found["name"].split()[0]) != "person" and not (self.group.is_list and " " in name):
                yield found, True

    def is_row(self, label: str) -> bool:
        """Whether a label is the first value of a record, and not a key."""
        is_value = kind(bare(label)) in ("person", "day", "date", "time")
        has_rows = self.columns or self.outline.format == "csv" or (self.base.is_list and not label.islower())
        if is_value:
            return bool(has_rows) or self.outline.format == "xml"
        return bool(has_rows) and not words.is_key_noun(label.split()[-1]) and not words.is_plural(label.lower())

    def _find(self, name: str, group: Group | None = None) -> Group | None:
        inner = [fact.value for fact in (group or self.outline.top).facts[-50:] if isinstance(fact.value, Group)]
        named = (one for one in inner if words.same_key(one.path[-1], name))
        return next(named, None) or next(filter(None, (self._find(name, one) for one in inner)), None)

    def enter(self, key: Steps, *, is_list: bool, is_new: bool = False) -> None:
        """Make the object or list under this key the current one."""
        for step in key:
            name = self.outline.spelled(str(step))
            known = None if is_new or self.group.is_list else self._find(name, self.group)
            if not known or known.path[-1] != name:
                known = Group((not self.group.path and self.outline.find(name)) or (*self.group.path, name), self.group)
                self.add([Fact(name, known)], "")
            self.group = known
        self.group.is_list |= is_list
        self.joint, self._series, self._list = 0, "", self.group if is_list and not is_new else self._list
        self.outline.put(self.group.path, Hint(is_list=is_list, is_object=not is_list or self.outline.format == "csv"))

    def _key(self, text: str) -> bool:
        """Take in a clause that names a key and gives it no value."""
        if _tags(text) == "N" and (self.group.path or self.group.is_list) and not self.group.facts:
            group = self.group
            self.clauses(shield(bare(text)[1:-1]), is_naming=False)
            self.group = group.parent or group
            return True
        if self._series or not (named := named_key(text)):
            return False
        (key, about), hint, tags = named, read_hint(named[1]), _tags(text)
        name, inner = key[-1], [part for _, part in clauses(about[1:-1])] if about[:1] == "(" else []
        is_nested = bool(inner[1:]) and names_keys(inner, 0) and not hint.is_typed
        is_plain = hint.is_typed or is_nested or re.fullmatch("D[WKV]*K|D?M[WK]|DM", tags) or (tags == "M" and not self.group.is_list and not self.group.facts[-1:] or key[1:] and words.is_key_name(str(name)))
        is_value = not self._is_told and (re.search("[WKV][US]", tags) or (tags == "U" and self.group.facts))
        if is_value or not (self.is_naming or is_plain):
            return False
        self.outline.is_explicit &= self._is_told or tags[0] in "MQ" or hint.is_typed
        if is_nested:
            group = self.group
            self.enter(key, is_list=words.is_plural(str(name)))
            self.clauses(shield(about[1:-1]), is_naming=True)
            self.group = group
            return True
        if not (hint.is_typed or hint.rules):
            hint = Hint({"enum": inner} if inner[1:] else {"type": "boolean"} if about == "flag" else {})
            hint = replace(hint, is_list=not about and str(name) in words.listed("lists"))
        known = self.outline.find(str(name)) if about and not (self.group.path or key[1:]) else ()
        name = self.outline.spelled(name) if isinstance(name, str) and tags[0] not in "MQ" else name
        self.outline.put(known or (*self.group.path, *key[:-1], name), hint)
        self._list = Group((*self.group.path, name), self.group, is_list=True) if hint.is_list else self._list
        return self._spend(text)

    def _facts(self, text: str) -> None:
        label, colon, rest = text.partition(": ")
        is_row = colon and self.is_row(label)
        facts = read_facts(rest if is_row else text)
        is_among_pairs = not self.group.is_list and not self.columns and (self.group.path or any(fact.key for fact in self.group.facts[-2:]))
        if is_among_pairs and not colon and (not facts or (facts[0].is_bare and facts[0].kind == "name" and text[0].islower())):
            facts = read_pair(text) or facts
        facts = facts or [Fact("", bare(text), is_unread=True)]
        if re.fullmatch("DW+", _tags(text)) and text[0] == "a" and self.group.facts and self.group.facts[-1].cues[:1] == ("quantity",):
            facts = [Fact(str(facts[0]), "1" if self.group.is_list else "true", ("quantity",))]  # "2 bedrooms and a garden"
        self.joint = max(self.joint, SENTENCE) if is_row else self.joint
        self.add([cell(bare(label)), *facts] if is_row else facts, text)

    def add(self, facts: list[Fact], wording: str) -> None:
        self.outline.spent += [cue for fact in facts for cue in fact.cues]
        self.group.facts += [replace(facts[0], joint=self.joint), *facts[1:]]
        self.group.clauses.append((self.joint, bare(wording)))
        self.joint = 0
