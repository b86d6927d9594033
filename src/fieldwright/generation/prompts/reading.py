"""Read sentences clause by clause, keeping track of the object or list that each is about."""

import re
from dataclasses import dataclass, replace

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind, read_facts, read_pair
from fieldwright.generation.prompts.hints import Hint, only_describes, read_hint
from fieldwright.generation.prompts.openers import is_like, named_key, names_keys, openers
from fieldwright.generation.prompts.outline import CLAUSE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.request import read_markup, read_request
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.text import bare, clauses, read_key, shield, tags_of
from fieldwright.generation.prompts.vocabulary import is_idle, is_plural, listed, phrase


@dataclass
class Reading:
    outline: Outline
    base: Group
    """The group that the line is in."""
    group: Group
    """The group that the clause is in."""
    is_first: bool = True
    is_naming: bool = False
    """Whether bare words are keys. `is_told` if the sentence has said so."""
    is_told: bool = False
    joint: int = 0
    last_list: Group | None = None
    series: str = ""
    """The tags of the first item, while a list runs on within a sentence."""

    @property
    def columns(self) -> list[str]:
        shape = self.outline.shape
        for step in self.group.path:
            shape = (shape.item or shape).members.get(step, shape) if isinstance(step, str) else shape
        return [key for key, one in (shape.item or shape).members.items() if one.is_leaf and not one.is_container]

    def sentence(self, text: str, joint: int, *, is_item: bool, later: str) -> None:
        outline = self.outline
        path, about = read_requirement(text, outline) or ((), "")
        if path and path != ("root",) and only_describes(bare(about)):
            outline.put(path, read_hint(bare(about)))
            outline.spent.append(bare(text))
        elif (path[1:] and read_hint(bare(about)).is_typed) or phrase(r"(?!<commands>|<idle>|<pronouns>)\w+ it ").match(
            text
        ):
            outline.unread.append(bare(text))
        elif not (text := read_markup(text, outline)) or phrase("context").fullmatch(text):
            outline.spent.append(text)
        else:
            is_pronoun = re.match(r"(?i)(?:s?he|it|they|his|her|its|their)\b", text)
            is_next = not self.group.facts or phrase("next").match(text) or tags_of(text)[0] in "UQL"
            rest = None if is_item else read_request(text, outline, is_first=self.is_first)
            if rest is not None or self.series or not (is_pronoun or (is_next and self.group.is_list)):
                self.group = self.base
            self.joint, self.series, self.is_told = CLAUSE if is_pronoun else joint, "", False
            self.is_first &= is_idle(text)
            self.clauses(text if rest is None else rest.strip(), is_naming=self.is_naming and is_item, later=later)

    def clauses(self, text: str, *, is_naming: bool, later: str = "") -> None:
        parts = clauses(re.sub(r"(\w=[^\s,;]+) (?=[\w.-]+=)", r"\1, ", text))
        self.is_naming, has_ended = is_naming, False
        for at, (joint, clause) in enumerate(parts):
            self.joint = self.joint if not at else SENTENCE if ";" in joint else CLAUSE
            is_over = has_ended and "," in joint and not phrase("each").match(clause)  # "a and b, c"
            is_over &= bool(self.series or self.is_naming or not self.group.is_list or "and" in joint)
            if self.group is not self.base and (is_over or (self.series and not is_like(clause, self.series))):
                self.group, self.series = self.group.parent or self.base, ""
            if at and self._ends_list(parts[at - 1][1], clause):
                self.group, self.is_naming = self.group.parent or self.base, bool(named_key(clause))
            before, ahead = self.group, [part for _, part in parts[at + 1 : at + 12]]
            self._clause(clause, ahead or re.findall("(?i)^the first.*", later), is_fresh=not at)
            has_ended = "and" in joint and before is self.group

    def _ends_list(self, before: str, clause: str) -> bool:
        """Whether a key stands beside a list that was only named, as in "a list of tags and a title"."""
        group = self.group
        is_empty = group.is_list and group.path and not (group.facts or self.columns)
        is_named = is_empty and phrase(r"<list_noun>(?: of \S+(?: (?!<has>)\w+)?)?$").search(before)
        return bool(
            is_named and not phrase("each").match(clause) and (re.match("an? ", clause) or names_keys([clause]))
        )

    def _clause(self, text: str, ahead: list[str], *, is_fresh: bool, is_inner: bool = False) -> None:
        if found := phrase("rows").match(text):
            self.is_naming, self.is_told, self.joint = False, False, SENTENCE
        elif not text or self._is_aside(text):
            self.outline.spent.append(text)
            return
        elif found := phrase("naming").match(text):
            self.is_told = True
        elif found := phrase("each").match(text):
            self.group = self._find((found["name"] or "").split(" ")[0]) or self.last_list or self.outline.top
            self.group.is_list = is_inner = True
            self.is_naming |= not self.group.facts and not re.search("[#LQUS]", tags_of(text[found.end() :]))
        elif not self.is_naming and (found := phrase("next").match(text)):
            self.group, self.joint = self.last_list or self.group, SENTENCE
        elif found := phrase("lead").match(text):
            is_inner |= not self.joint
        elif found := self._opened(text, ahead, is_inner=is_inner):
            is_inner = True
        if found:
            self.outline.spent.append(bare(found[0]))
            return self._clause(
                text[found.end() :].strip(), ahead, is_fresh=found.re != phrase("rows"), is_inner=is_inner
            )
        self.is_naming |= is_fresh and (self.is_told or self._starts_keys([text, *ahead]))
        key, colon, rest = re.sub(r" for (?=[A-Z])", ": ", text).partition(": ")
        if self.is_naming and colon and self.columns and not named_key(text) and self._key(key):
            self._clause(f"rows: {rest}", ahead, is_fresh=False)  # "... and age: Ana 31"
        elif not self._key(text) and not self._parted(text, ahead):
            self._facts(text)
        return None

    def _starts_keys(self, parts: list[str]) -> bool:
        run = re.split(r": (?![a-z]+$)| for (?=[A-Z])", ", ".join(parts))[0].split(", ")
        is_valued = any(re.search("[#LQS]|.U|^K+W+$", tags_of(part)) and not named_key(part) for part in run[:2])
        if is_valued or all(re.fullmatch("[WK]*KW+|.*[#LQSU].*", tags_of(part)) for part in run):
            return False
        has_items = self.columns or (self.joint and not self.group.count and self.outline.format != "csv")
        return (self.outline.wants_samples and not self.columns) or names_keys(
            run, 0.5 * bool(self.group.is_list and has_items)
        )

    def _is_aside(self, text: str) -> bool:
        """Take in a clause that is only polite, or asks for samples or a number of rows."""
        if count := phrase("row_count").fullmatch(text):
            target = (count[2] and self.last_list) or self.outline.top
            target.is_list, target.count = True, words.count_of(count[1])
            return True
        if phrase("samples").search(text) and " " in text and is_idle(re.sub(r"(?i)\b(?:rest|fill)\b", "", text)):
            self.outline.wants_samples = True
            return True
        is_pair = phrase("<keys> .|each|every").search(text) or re.fullmatch("[^P]*K[^P]+|U", tags_of(text))
        return (
            is_idle(text)
            and bool(phrase("polite").search(text))
            and (not is_pair or bool(phrase("<format>|<courtesies>").fullmatch(text)))
        )

    def _opened(self, text: str, ahead: list[str], *, is_inner: bool) -> re.Match[str] | None:
        """Step into the list or object that the clause opens with. Returns the wording that opens it."""
        outline, group = self.outline, self.group
        for found, is_list in openers(text, ahead, is_naming=self.is_naming):
            key = read_key(phrase("<samples> ").sub("", found["name"].strip("[]")))
            is_owner, is_series = found.re == phrase("owner"), found.re == phrase("series")
            is_record = (group.facts and self.columns) or (
                group.is_list and (group.facts or re.search("[#LQUM]", tags_of(text)))
            )
            is_item = is_series and (self.series or (group.is_list and " " in found["name"]))
            if (
                not key
                or (is_owner and is_record)
                or is_item
                or (":" in found[0] and not is_list and self.is_row(found["name"]))
            ):
                continue
            outline.wants_samples |= is_list and bool(phrase("samples").search(found["name"]))
            is_subject = words.same_key(key[-1], outline.root or outline.subject) and not self._find(str(key[-1]))
            if (is_subject and (is_owner or outline.top.is_list)) or (
                is_list and outline.format == "csv" and not outline.top.facts
            ):
                self.group, outline.top.is_list, outline.subject = (
                    outline.top,
                    outline.top.is_list or is_list,
                    str(key[-1]).lower(),
                )
            else:
                stays = is_inner or (
                    is_list and self.joint <= CLAUSE and (is_series or not group.is_list) and not self.series
                )
                self.group, first = group if stays else self.base, tags_of(text[found.end() :])
                self.enter(key, is_list=is_list or found["name"].startswith("[["), is_new=is_series)
                runs_on = first in ("U", "Q", "L", "#") or (is_series and (":" not in found[0] or not first[1:]))
                self.series = first if is_list and runs_on else ""
            self.group.count = words.count_of(found.groupdict().get("count") or "") or self.group.count
            self.is_naming = self.is_told = False
            return found
        return None

    def _parted(self, text: str, ahead: list[str]) -> bool:
        """Read a clause that has facts and then opens a list, as "Ana speaks French" does before "and Dutch"."""
        for gap in [] if self.series else [*re.finditer(r" (?:with|has|have) | (?=[a-z]+s )", text)][:4]:
            left, right = text[: gap.start()], text[gap.end() :]
            opens = [
                is_list or found.re != phrase("owner") for found, is_list in openers(right, ahead, is_naming=False)
            ]
            if (
                any(opens)
                and ":" not in left
                and read_facts(left)
                and not (self.group.is_list and re.match("#[WK]$", tags_of(right)))
            ):
                self._facts(left)
                self._clause(right, ahead, is_fresh=True, is_inner=True)
                return True
        return False

    def is_row(self, label: str) -> bool:
        """Whether a label is the first value of a record, and not a key."""
        has_rows = bool(self.columns) or self.outline.format == "csv" or (self.base.is_list and not label.islower())
        if kind(bare(label)) in ("person", "day", "date", "time"):
            return has_rows or self.outline.format == "xml"
        return has_rows and not words.is_key_name(label) and not is_plural(label.lower())

    def _find(self, name: str, group: Group | None = None) -> Group | None:
        return next((one for one in (group or self.outline.top).groups(50) if words.same_key(one.path[-1], name)), None)

    def enter(self, key: Steps, *, is_list: bool, is_new: bool = False) -> None:
        """Make the object or list under this key the current one."""
        for name in (self.outline.spelled(str(step)) for step in key):
            known = None if is_new or self.group.is_list else self._find(name, self.group)
            if not known or known.path[-1] != name:
                known = Group((not self.group.path and self.outline.find(name)) or (*self.group.path, name), self.group)
                self.add([Fact(name, known)], "")
            self.group = known
        self.group.is_list |= is_list
        self.joint, self.series, self.last_list = 0, "", self.group if is_list and not is_new else self.last_list
        self.outline.put(self.group.path, Hint(is_list=is_list, is_object=not is_list or self.outline.format == "csv"))

    def _key(self, text: str) -> bool:
        """Take in a clause that names a key and gives it no value."""
        group, tags = self.group, tags_of(text)
        if tags == "N" and (group.path or group.is_list) and not group.facts:
            self.clauses(shield(bare(text)[1:-1]), is_naming=False)
            self.group = group.parent or group
            return True
        if self.series or not (named := named_key(text)):
            return False
        (key, about), hint = named, read_hint(named[1])
        name, inner = str(key[-1]), [part for _, part in clauses(about[1:-1])] if about[:1] == "(" else []
        is_nested = bool(inner[1:]) and names_keys(inner, 0) and not hint.is_typed
        is_marked = tags == "M" and (not (group.is_list or group.facts) or (key[1:] and words.is_key_name(name)))
        is_plain = hint.is_typed or is_nested or is_marked or re.fullmatch("D[WKV]*K|DM[WK]?|MK", tags)
        if not (self.is_naming or is_plain) or (tags == "U" and group.facts and not self.is_told):
            return False
        self.outline.is_explicit &= self.is_told or tags[0] in "MQ" or hint.is_typed
        self.outline.spent.append(bare(text))
        if is_nested:
            self.enter(key, is_list=is_plural(name))
            self.clauses(shield(about[1:-1]), is_naming=True)
            self.group = group
            return True
        if not (hint.is_typed or hint.rules):
            rules = {"enum": inner} if inner[1:] else {"type": "boolean"} if about == "flag" else {}
            rules = {"type": "integer"} if re.fullmatch(r"\(?in (?:second|minute|hour|day)s\)?", about) else rules
            hint = Hint(rules, is_list=not about and name in listed("lists"))
        path = (*group.path, *(key if key[1:] or tags[0] in "MQ" else [self.outline.spelled(name)]))
        self.outline.put((about and not path[1:] and self.outline.find(name)) or path, hint)
        self.last_list = Group(path, group, is_list=True) if hint.is_list else self.last_list
        return True

    def _facts(self, text: str) -> None:
        label, colon, rest = text.partition(": ")
        is_row, last = colon and self.is_row(label), self.group.facts[-2:]
        facts = read_facts(rest if is_row else text)
        if not (self.group.is_list or self.columns or colon) and (self.group.path or any(fact.key for fact in last)):
            is_loose = not facts or (facts[0].is_bare and facts[0].kind == "name" and not text.split()[0].istitle())
            facts = (is_loose and read_pair(text)) or facts
        if facts and re.fullmatch("DW+", tags_of(text)) and text[0] == "a" and last and last[-1].is_quantity:
            facts = [Fact(str(facts[0]), "1" if self.group.is_list else "true", ("quantity",))]  # "2 beds and a garden"
        facts = facts or [Fact("", bare(text), is_unread=True)]
        self.joint = max(self.joint, SENTENCE) if is_row else self.joint
        self.add([cell(bare(label)), *facts] if is_row else facts, text)

    def add(self, facts: list[Fact], wording: str) -> None:
        self.outline.spent += [cue for fact in facts for cue in fact.cues]
        self.group.facts += [replace(facts[0], joint=self.joint), *facts[1:]]
        self.group.clauses.append((self.joint, bare(wording)))
        self.joint = 0
