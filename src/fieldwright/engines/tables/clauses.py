"""Read what one clause says about a record."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, takewhile

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.reading import Entry
from fieldwright.structure.tables.passages import Token
from fieldwright.structure.tables.pieces import Pages
from fieldwright.structure.tables.slots import is_rate
from fieldwright.structure.tables.wording import listed, words_of
from fieldwright.values import parse

_MOST_TOKENS = 60
_TYPED = {"date": ("date",), "datetime": ("date",), "time": ("time",), "currency": ("money",)}


def _is_linking(token: Token) -> bool:
    """Whether the word only ties others together."""
    word = token.text.lower()
    is_known = any(word in listed(name) for name in ("linking", "pronouns", "each"))
    return token.sort != "word" or is_known or FUNCTION_TERMS.issuperset(terms(word))


def _content(tokens: Sequence[Token]) -> list[Token]:
    """The words at the start, up to one that only links them to the rest."""
    words = [*takewhile(lambda t: t.sort == "code" or t.text in listed("partitives") or not _is_linking(t), tokens)]
    return words[:-1] if words and words[-1].text in listed("partitives") else words


def _after_links(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[len([*takewhile(lambda token: token.sort == "word" and _is_linking(token), tokens)]) :]


def _is_passive(words: Sequence[Token]) -> bool:
    """Whether the words only lead to a name, as "led by" does."""
    return len(words) == 2 and words[1].text == "by"


class Clause:
    """Each step takes tokens for the columns that it can tell, from the surest to the least sure."""

    def __init__(self, cells: Cells, pages: Pages, tokens: list[Token]) -> None:
        self._cells, self._columns, self._pages, self._tokens = cells, cells.columns, pages, tokens
        self._entries: dict[Column, Entry] = {}
        self._taken: set[Token] = set()
        self.is_counted = False
        self.is_named = False
        """Whether it names someone in full."""

    def read(self, held: set[Column]) -> dict[Column, Entry]:
        """Where a value could fill several columns, it takes one that the open record does not hold."""
        if len(self._tokens) > _MOST_TOKENS or (self._columns.money and self._states_sum()):
            return {}
        self._take_typed()
        counted = self.is_counted = self._take_counted()
        subject = (
            not counted or any(column.field.kind == "name" for column in self._free("text"))
        ) and self._take_subject()
        filled = set() if counted or subject or held & self._entries.keys() else held
        self._take_numbers(filled)
        self._take_other_texts(filled)
        return self._entries

    def _free(self, *holds: str) -> list[Column]:
        return [column for column in self._columns.all if column.holds in holds and column not in self._entries]

    def _put(self, column: Column, tokens: Sequence[Token]) -> bool:
        piece = self._pages.between(tokens[0].start, tokens[-1].end) if tokens else None
        if piece and column.holds == "number" and tokens[0].sort == "word":
            spelled = parse("integer", piece.text, self._cells.conventions)
            entry = spelled and Entry(spelled.value, piece.spans)
        else:
            entry = piece and self._cells.value(column, piece)
        if entry:
            self._entries[column] = entry
            self._taken.update(t for t in tokens if entry.spans[0].start < t.end and t.start < entry.spans[-1].end)
        return bool(entry)

    def _rest(self) -> list[Token]:
        return [token for token in self._tokens if token not in self._taken]

    def _is_number(self, token: Token) -> bool:
        is_word = token.sort == "word" and len(token.text) < 13 and not _is_linking(token)
        return token.is_figure or (is_word and parse("integer", token.text, self._cells.conventions) is not None)

    def _states_sum(self) -> bool:
        """Whether the clause gives a total or a tax, and is not about a thing of its own."""
        figures = [at for at, token in enumerate(self._tokens) if token.is_figure]
        near = self._tokens[max(figures[-1] - 3, 0) : figures[-1] + 3] if 0 < len(figures) < 3 else []
        words = {word for token in near if token.sort == "word" for word in words_of(token.text)}
        return bool(words & listed("totals")) or bool(words & listed("taxes"))

    def _take_typed(self) -> None:
        """Dates, choices and codes, and a label that follows its column's name: the "A" of "valve A"."""
        for column in self._free("date", "any"):
            if column.field.choices:
                self._put(column, self._tokens)
            for token in self._rest() if not column.field.choices else ():
                if token.sort in _TYPED.get(column.field.kind, ("contact",)) and self._put(column, [token]):
                    self._taken -= {token} if token.is_figure else set()
                    break
        for column in self._free("text", "code"):
            names, rest = (
                {*column.name, *(self._columns.name if column.holds == "code" or column.name == ("name",) else ())},
                self._rest(),
            )
            for at, token in enumerate(rest[:-1]):
                if token.sort == "word" and names.issuperset(terms(token.text)):
                    label = [*takewhile(lambda each: each.sort == "word" and each.text[0].isupper(), rest[at + 1 :])]
                    if self._put(column, label or rest[at + 1 : at + 2] * (rest[at + 1].sort in ("number", "code"))):
                        self._taken.add(token)
                        break
        for column, code in zip(self._free("code"), (t for t in self._rest() if t.sort == "code"), strict=False):
            self._put(column, [code])

    def _names(self) -> list[list[Token]]:
        """The proper names that are left, in order."""
        tokens, names = self._rest(), []

        def is_part(at: int) -> bool:
            token, is_inside = tokens[at], 0 < at < len(tokens) - 1
            if is_inside and token.text in (".", "&", "van", "von", "de", "der"):
                return tokens[at - 1].text[0].isupper() and tokens[at + 1].text[0].isupper()
            is_ordinary = _is_linking(token) or token.text.lower() in listed("requests")
            is_plain = token.sort != "word" or token.text == "I" or (is_ordinary and self._opens_sentence(token))
            return token.text[0].isupper() and not is_plain

        for is_name, run in groupby(range(len(tokens)), is_part):
            name = [tokens[at] for at in run]
            if is_name and not self._is_ordinary_opening(name):
                names.append(name)
        return [name for name in names if not self._columns.cues.issuperset(terms(" ".join(t.text for t in name)))]

    def _opens_sentence(self, token: Token) -> bool:
        return self._cells.document.text[max(token.start - 3, 0) : token.start].rstrip(" ")[-1:] in ".!?\n:-*•"

    def _is_ordinary_opening(self, name: list[Token]) -> bool:
        """Whether a lone word owes its capital to starting a sentence: no verb follows, as in "Next week"."""
        tokens = self._tokens
        if name != tokens[:1] or len(tokens) < 2 or not self._opens_sentence(tokens[0]):
            return False
        if tokens[1].sort != "word":
            return tokens[1].sort in ("code", "number")
        is_verb = (
            _is_linking(tokens[1]) or tokens[1].text.endswith(("ed", "s")) or any(t.is_figure for t in tokens[2:3])
        )
        return tokens[1].text in ("are", "were") or not is_verb

    def _take_counted(self) -> bool:
        """A thing that follows its count: "3 oak chairs", "two hours of tuning"."""
        texts, numeric, tokens = self._free("text"), self._free("number"), self._rest()
        is_only = len(numeric) == 1 and texts and not self._names() and not self._opens_with_pronoun()
        counter = self._columns.count or (numeric[0] if is_only else None)
        for at, token in enumerate(tokens[:-1]) if texts and counter else ():
            # Counts in the thousands are round or grouped. Other long numbers are references and years.
            is_long = token.text.isdigit() and len(token.text) > 3 and not token.text.endswith(("00", "50"))
            if token.sort == "money" or is_long or (at and "number" in terms(tokens[at - 1].text)):
                continue
            rest = tokens[at + 1 + (tokens[at + 1].sort == "times" or tokens[at + 1].text in listed("units")) :]
            thing = _content(rest[bool(rest) and rest[0].text in listed("partitives") :])
            if thing and counter and self._is_number(token) and self._put(counter, [token]):
                return self._put(next((column for column in texts if column.means("description")), texts[0]), thing)
        return False

    def _opens_with_pronoun(self) -> bool:
        return self._tokens[0].text.lower() in listed("pronouns") - {"i", "we"}

    def _take_subject(self) -> bool:
        """Whom or what the clause is about: a proper name, else the words beside its amount."""
        texts, tokens = self._columns.holding("text"), self._rest()
        column = next((column for column in texts if column.field.kind == "name"), next(iter(texts), None))
        if column is None or column in self._entries or not tokens or self._opens_with_pronoun():
            return False
        is_thing = column.field.kind != "name" and column.means("description") and self._columns.money
        if not is_thing and (names := self._names()):
            self.is_named = len(names[0]) > 1 and column.field.kind == "name"
            return self._put(column, names[0])
        figures = [at for at, token in enumerate(tokens) if token.is_figure]
        if not figures:
            return False
        # The "hosting" of "20 for hosting" and of "hosting costs 20".
        at = min(figures, key=lambda at: tokens[at].sort != "money")
        if any(token.text in listed("purposes") for token in tokens[at + 1 : at + 2]):
            thing = _content(_after_links(tokens[at + 1 :]))
        elif tokens[at].sort == "money" or (tokens[at].text.isdigit() and _is_linking(tokens[at - 1])):
            thing = _content(_after_links(tokens[: at - (tokens[at - 1].sort == "mark")][::-1]))[::-1] if at else []
        else:
            return False
        is_caption = self._columns.cues.issuperset(term for token in thing for term in terms(token.text))
        return not is_caption and self._put(column, thing)

    def _take_numbers(self, filled: set[Column]) -> None:
        columns, tokens = self._columns, self._rest()
        for at, token in enumerate(tokens):
            may_be_spelled = bool(self._entries or filled) and not (at and tokens[at - 1].text.lower() == "the")
            is_number = token.is_figure or token.sort == "percent" or (may_be_spelled and self._is_number(token))
            if not (is_number and self._free("number")):
                continue
            near = set(terms(" ".join(each.text for each in tokens[max(at - 2, 0) : at + 2])))
            is_money, is_price = (
                token.sort == "money",
                is_rate(tokens, at) and columns.count in {*self._entries, *filled},
            )
            fits = {
                column: 3 * bool(near.intersection(column.name))
                + 2 * (is_money == (column.field.kind == "amount"))
                + (column is columns.price if is_price else 0.5 * (column is columns.total))
                - 1.2 * (column in filled)
                for column in self._free("number")
            }
            column = max(fits, key=fits.__getitem__)
            if column is not columns.count or not (is_money or (columns.money and not near & set(column.name))):
                self._put(column, [token])

    def _take_other_texts(self, filled: set[Column]) -> None:
        """Further names in order, and for one last column what is said of the subject: "will order compost"."""
        free = [column for column in self._free("text") if column not in filled]
        subjects = [entry for column, entry in self._entries.items() if column.holds in ("text", "code")]
        if not free or not (subjects or filled):
            return
        rest = [token for token in self._tokens if not subjects or token.start >= subjects[0].spans[-1].end]
        names = self._names() if len(free) > 1 else []
        stops = self._taken | {name[0] for name in names}
        said = [*takewhile(lambda token: token not in stops and token.text not in ".!?(", _after_links(rest))]
        if said and said[0] is not rest[0] and said[0].text[0].islower() and not _is_passive(said):
            while said and _is_linking(said[-1]) and said[-1].sort in ("word", "mark"):
                said.pop()
            self._put(free.pop(0), said)
        for column, name in zip(free, self._names(), strict=False):
            self._put(column, name)
