"""Read a grid's cells as values of their fields, with what the document states once for all of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache, partial
from itertools import pairwise, product

from fieldwright.documents import Document
from fieldwright.engines.layout.terms import Terms, name_terms
from fieldwright.engines.scales import scale_of, wants_whole_units
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.reading import Entry
from fieldwright.engines.tables.sources import Source, common_start, cut, side_marked, side_named
from fieldwright.schemas import Field
from fieldwright.structure.tables import Grid, Piece, Row
from fieldwright.structure.tables.pieces import figure, share
from fieldwright.structure.tables.wording import listed, words_of
from fieldwright.values import Conventions, Kind, Mention, find, parse, settle
from fieldwright.values.mention import Scalar
from fieldwright.values.partial_dates import partial_dates

_NUMBER = re.compile(
    r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d(?:[\d.,]*\d)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d+|[kMB]\b)?"
)
_FIGURE = re.compile(r"\d(?:[\d.,'’]| (?=\d{3}\b))*")
_MEASURE = re.compile(r"\d[\d.,]* [^\W\d]\S{0,11}")
_PLAIN = re.compile(r"\d{1,30}(?:\.\d\d?)?")
_MINUS = re.compile(r"(?:^|[^\w])[-−–(] ?(?:[^\w\s]|[A-Z]{1,3}\W?)? ?$|^[A-Z]{1,3}[-−]$")
_DAY_AND_MONTH = re.compile(r"^(\d\d?)[./-](\d\d?)\.?(?![\d./-])")
_ARTICLE_NUMBER = re.compile(r"^(?:\W?\d{5,}\W?|\[[A-Z\d_./-]+\]) (?=\w)")
_TICKS, _CROSSES = "xX✓✔☑☒■●•√", "✗✘☐□"
_FRACTION = re.compile(r"(?:(\d+) )?([1-7])[/⁄]([2348])(?![\d/])")
_CHOICE_TERM = re.compile(r"\d+(?:[.,]\d\d?(?!\d))?|[^\W\d_]+|(?<=\w)[+-]{1,3}(?!\w)")
_ENDINGS = frozenset({"", "d", "ed", "e", "es", "ing", "ure", "ly"})
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MOST_TEXT = 20_000

Reader = Callable[[Row], Entry | None]


class Cells:
    """Reads the cells of one document for the columns of one list."""

    def __init__(self, document: Document, conventions: Conventions, columns: Columns) -> None:
        self.document, self.conventions, self.columns = document, conventions, columns

    def share_read(self, column: Column, source: Source) -> float:
        """The share of a source's cells that are values of the field's kind."""
        cells, field = [cell for cell in source.sample if cell], column.field
        if source.origin == "side":
            return float(len(_sides(column)) == 2)
        if column.holds == "number" and field.name.lower() == "year" and any(len(cell.text) > 2 for cell in cells):
            return share(_YEAR.search(cell.text) for cell in cells)
        if column.holds == "number":
            is_whole = field.type == "integer"
            return sum(
                (
                    1.0
                    if cell.kind == "number" or _MEASURE.fullmatch(cell.text)
                    else 0.4 * any(map(str.isdigit, cell.text))
                )
                * (0.2 if is_whole and re.search(r"[.,](?!00\b)\d\d?\b", cell.text) else 1.0)
                for cell in cells
            ) / (len(cells) or 1)
        if field.choices or field.type == "boolean":
            return share(self.value(column, cell) for cell in cells[:4])
        if field.kind in ("text", "name", "address", "identifier"):
            return 1.0
        found = (cell.kind == field.kind or _first(field.kind, cell.text[:80], self.conventions) for cell in cells[:3])
        return max(share(found), 0.0 if field.kind_declared else 0.35)

    def is_summed(self, source: Source, grid: Grid) -> bool:
        """Whether the sum of a column of several figures is printed in the document."""
        sizes = [
            figure(cell.text) or 0 for row in grid.data[:300] if (cell := source.get(row)) and cell.kind == "number"
        ]
        return len(sizes) > 1 and len(digits := significant(sum(sizes))) > 1 and digits in self.stated

    @cached_property
    def stated(self) -> dict[str, list[int]]:
        """The offsets of the document's numbers, by their significant digits."""
        stated = defaultdict(list)
        for number in _FIGURE.finditer(self.document.text):
            stated["".join(filter(str.isdigit, number[0])).strip("0")].append(number.start())
        return stated

    def reader(self, column: Column, source: Source, rows: Sequence[Row]) -> Reader:
        texts = [cell.text for row in rows[:200] if (cell := source.get(row))]
        read: Callable[[Piece], Entry | None] = partial(self._items if column.is_list else self.value, column)
        if source.origin == "side":
            return partial(self._side, column, source)
        if column.holds == "number" and not column.is_list:
            conventions = self._conventions(texts)
            if column.field.type == "integer" and all(re.fullmatch(r"\D*\d+([.,]\d{3})*\D*", text) for text in texts):
                conventions = replace(conventions, decimal="," if any("." in text for text in texts) else ".")
            # The "1 in" of "1 in 40" is no number of the column.
            lead = re.match(r".*\d(?:\D{2,}|:)", common_start(texts)) if len(set(texts)) > 1 else None
            above = (piece.text for line in rows[0].context for piece in line)
            scale = scale_of(f"{source.upper} {source.heading}", above) if wants_whole_units(column.field) else 1
            read = partial(_number, column, conventions, lead.end() if lead else 0, scale)
            if source.side or side_named(source.heading):
                return partial(self._signed, read, source, self._negative_side(column, source, rows))
        elif column.field.type == "boolean" and texts and all(len(text) == 1 and text in _TICKS for text in texts):
            return partial(_marked, source)
        elif column.field.kind == "date" and column.field.kind_declared and not column.is_list:
            read = partial(self._date, column, self._date_conventions(texts))
        elif column.means("description") and self.columns.count and source.origin == "column":
            return lambda row: read(piece) if (piece := _past_code(source.get(row), row)) else None
        return lambda row: read(piece) if (piece := source.get(row)) else None

    def _conventions(self, texts: list[str]) -> Conventions:
        """A column may settle what the document does not."""
        stated = self.conventions
        points = {
            match[1] for text in texts if (match := re.search(r"\d([.,])(?:\d\d?|\d{4,})\b(?![.,])|\b0([.,])\d", text))
        }
        points = points - {None} or {
            "," if "." in m[0] else "." for t in texts if (m := re.search(r"\d([.,]\d{3}){2}", t))
        }
        return replace(stated, decimal="," if "," in points else ".") if len(points) == 1 else stated

    def _items(self, column: Column, cell: Piece) -> Entry | None:
        """The phrases between commas if they are short, and else the bullets or lines."""
        spans = [item.span() for item in re.finditer(r"[^\s,;•](?:[^,;•]*[^\s,;•])?", cell.text)]
        if cell.breaks or any(cell.text.count(" ", *span) > 3 for span in spans):
            spans = [(start, end - 1) for start, end in pairwise([0, *cell.breaks, len(cell.text) + 1])]
        entries = [entry for span in spans if (entry := self.value(column, cut(cell, *span)))]
        return Entry(cell.text, cell.spans, items=entries) if entries else None

    def value(self, column: Column, cell: Piece) -> Entry | None:
        """The cell on its own, as one value."""
        field = column.field
        if column.holds == "number":
            return _number(column, self.conventions, 0, 1, cell)
        if field.type == "boolean":
            return _truth(cell)
        if field.choices:
            side = _sides(column).get(side_named(cell.text) or side_marked(cell.text))
            return _choice(field, cell) or (Entry(side, cell.spans) if side else None)
        if field.kind == "time" and field.kind_declared:
            # The "pm" of "2:00-3:30 pm" holds for its start too.
            start, end = cell.words[0].start, cell.words[-1].end
            found = _first("time", self.document.text[start : end + 12], self.conventions)
            if found and found.end <= len(cell.text) == end - start:
                return _entry(found, cell)
        if field.kind == "currency" or (
            field.kind_declared and column.holds in ("date", "any") and field.kind != "amount"
        ):
            found = _first(field.kind, cell.text, self.conventions)
            if found or field.kind_declared:
                return found and _entry(found, cell)
        text = cell.text.strip(" *†‡•·").removesuffix(":") or cell.text
        text = _ARTICLE_NUMBER.sub("", text) if column.means("description") and self.columns.count else text
        start = cell.text.find(text)
        cell = cell if text == cell.text else cut(cell, start, start + len(text))
        return Entry(cell.text, cell.spans)

    def _side(self, column: Column, source: Source, row: Row) -> Entry | None:
        cell, choice = source.get(row), _sides(column).get(source.side(row) if source.side else None)
        return Entry(choice, cell.spans) if cell and choice else None

    def _negative_side(self, column: Column, source: Source, rows: Sequence[Row]) -> str | None:
        """Debits, unless the description says otherwise, the side is a field of its own, or rows are things sold."""
        clauses = [words_of(clause) for clause in re.split(r"[,;.]| and (?=.*positive)", column.field.description)]
        said = next((set(words) for words in clauses if not listed("signs").isdisjoint(words)), None)
        if said is not None:
            return "credit" if said & listed("credit_words") and not said & listed("debit_words") else "debit"
        has_own = column.means("debit") or column.means("credit") or any(len(_sides(c)) == 2 for c in self.columns.all)
        if has_own or source.side is None:
            return None
        if self.columns.count:
            return "credit"
        marked = {source.side(row) for row in rows[:200] if source.get(row)}
        return "credit" if marked == {"credit", None} and not column.means("balance") else "debit"

    def _signed(
        self, read: Callable[[Piece], Entry | None], source: Source, negative: str | None, row: Row
    ) -> Entry | None:
        entry = read(cell) if (cell := source.get(row)) else None
        side = source.side(row) if source.side else side_named(source.heading)
        if entry and side and not isinstance(entry.value, str) and (side == negative or source.side):
            entry.value = -abs(entry.value) if side == negative else abs(entry.value)
        return entry

    def _date_conventions(self, texts: list[str]) -> Conventions:
        """Days without a year can settle the order of day and month too."""
        dated = " ".join(_DAY_AND_MONTH.sub(r"\1/\2/2000", text) for text in texts if text[0].isdigit())
        stated = settle(dated).day_first if dated else None
        parts = list(zip(*re.findall(r"\b(\d\d?)[./-](\d\d?)[./-]\d", dated), strict=True))
        if stated is None and self.conventions.day_first is None and parts and len(parts[0]) > 3:
            # Rows crowd into one month, unless they come once in each.
            months = [at for at in (0, 1) if len(set(parts[at])) == 1 and 2 < len(set(parts[1 - at])) < len(parts[0])]
            stated = months == [1] if months else None
        return self.conventions if stated is None else replace(self.conventions, day_first=stated)

    def _date(self, column: Column, conventions: Conventions, cell: Piece) -> Entry | None:
        """A day without a year gets the one that puts it in the document's period, or nearest to that."""
        found = _first("date", cell.text, conventions)
        if (
            (found and "no_year" not in found.traits)
            or not any(map(str.isdigit, cell.text))
            or len(cell.text) > 40
            or not self._period
            or column.field.tense == "birth"
        ):
            return found and _entry(found, cell)
        (first, last), options = self._period, []
        for parts in partial_dates(_DAY_AND_MONTH.sub(r"\1/\2", cell.text), conventions):
            for year in range(first.year - 1, last.year + 2) if parts.day and not parts.year else ():
                with suppress(ValueError):
                    day = date(year, parts.month, parts.day)
                    distance = max((first - day).days, 3 * (day - last).days, 0)
                    options.append((parts.start, distance, -year, Mention(parts.start, parts.end, day.isoformat())))
        return _entry(min(options)[-1], cell) if options else None

    @cached_property
    def _period(self) -> tuple[date, date] | None:
        """The period that the document states, else the time that most of its dates lie in, else its year."""
        text = self.document.text[:_MOST_TEXT]
        found = [
            m
            for m in find("date", text, self.conventions)
            if re.search(rf"{str(m.value)[2:4]}\b", text[m.start : m.end])
        ]
        days = [date.fromisoformat(str(mention.value)) for mention in found]
        for (one, start), (other, end) in pairwise(zip(found, days, strict=True)):
            if 0 < other.start - one.end < 10 and 0 < (end - start).days < 370:
                return start, end
        if days:
            middle = sorted(days)[len(days) // 2]
            near = [day for day in days if abs((day - middle).days) < 180]
            return min(near), max(near)
        year = _YEAR.search(text)
        return year and (date(int(year[0]), 1, 1), date(int(year[0]), 12, 31))


def significant(amount: float) -> str:
    return f"{abs(amount):.2f}".replace(".", "").strip("0")


@lru_cache(maxsize=8192)
def _first(kind: Kind, text: str, conventions: Conventions) -> Mention | None:
    return next(iter(find(kind, text, conventions)), None)


def _entry(found: Mention, cell: Piece) -> Entry:
    return Entry(found.value, cut(cell, found.start, found.end).spans, found.doubt)


def _past_code(cell: Piece | None, row: Row) -> Piece | None:
    """Where a cell's first line is only an article number, the name is on the line below."""
    if not cell or len(cell.lines[0]) > 1 or sum(map(str.isdigit, code := cell.text.partition(" ")[0])) < 3:
        return cell
    return cut(cell, len(code) + 1, len(cell.text)) if len(cell.words) > 1 else next(iter(row.notes), cell)


def _marked(source: Source, row: Row) -> Entry | None:
    """In a column of nothing but ticks, an empty cell is a no, for which the row itself is the evidence."""
    cell = source.get(row) or next(filter(None, row.cells), None)
    return cell and Entry(source.get(row) is not None, cell.spans)


def _truth(cell: Piece) -> Entry | None:
    word = "".join(words_of(cell.text)[:1])
    is_true, is_false = cell.text in _TICKS or word in listed("yes"), cell.text in _CROSSES or word in listed("no")
    return Entry(is_true, cell.spans) if is_true or is_false else None


def _choice_terms(text: str) -> list[tuple[str, int, int]]:
    """Terms that keep their digits and signs, since choices such as `sev1` and `sev2`, or `A` and `A+`, need them."""
    return [
        (term, *word.span())
        for word in _CHOICE_TERM.finditer(text)
        for term in (name_terms(word[0]) if word[0].isalpha() else (word[0].replace(",", "."),))
    ]


@lru_cache(maxsize=256)
def _wordings(field: Field) -> list[tuple[Terms, Scalar]]:
    wordings = [
        (tuple(term for term, *_ in _choice_terms(wording)), choice)
        for choice in field.choices
        for wording in (str(choice), *field.choice_labels.get(str(choice), ()))
    ]
    return sorted((pair for pair in wordings if pair[0]), key=lambda pair: -len(pair[0]))


def _inflects(stem: str, word: str) -> bool:
    short, long = sorted((stem, word), key=len)
    return short == long or (len(short) > 2 and long.startswith(short) and long[len(short) :] in _ENDINGS)


def _choice(field: Field, cell: Piece) -> Entry | None:
    """The choice that the text names or, as "H" does, is short for. With two, "did not pass" names the other."""
    words = _choice_terms(cell.text)
    for at, (wording, choice) in product(range(len(words)), _wordings(field)):
        named = words[at : at + len(wording)]
        if len(named) == len(wording) and all(map(_inflects, wording, (term for term, *_ in named))):
            is_negated = any(term in listed("negations") for term, *_ in words[max(at - 2, 0) : at])
            if not is_negated or len(field.choices) == 2:
                value = next(each for each in field.choices if (each == choice) != is_negated)
                return Entry(value, cut(cell, named[0][1], named[-1][2]).spans)
    short = cell.text.lower().rstrip(".")
    choices = [choice for choice in field.choices if str(choice).lower().startswith(short)]
    return Entry(choices[0], cell.spans) if short.isalpha() and len(choices) == 1 else None


def _sides(column: Column) -> dict[str | None, str]:
    """The field's choice for debits, and for credits."""
    return {side: str(choice) for choice in column.field.choices if (side := side_named(str(choice).replace("_", " ")))}


@lru_cache(maxsize=16_384)
def _size(digits: str, conventions: Conventions) -> Mention | None:
    if _PLAIN.fullmatch(digits):
        return Mention(0, len(digits), int(digits) if digits.isdigit() else float(digits))
    return parse("number", digits, conventions)


def _number(column: Column, conventions: Conventions, start: int, scale: int, cell: Piece) -> Entry | None:
    text = cell.text
    if cell.kind == "date" and "year" in column.name and (year := _YEAR.search(text)):
        return Entry(int(year[0]), cut(cell, *year.span()).spans)
    if column.field.type != "integer" and cell.kind == "number" and (part := _FRACTION.match(text)):
        return Entry(int(part[1] or 0) + int(part[2]) / int(part[3]), cut(cell, *part.span()).spans)
    written = _NUMBER.search(text, start)
    size = written and _size(written[0], conventions)
    if not written or not size or isinstance(size.value, str) or (cell.kind == "date" and not text[-1].isalpha()):
        return None
    minus, after = _MINUS.search(text[: written.start()]), text[written.end() :].strip(" €$£%")
    is_bracketed = minus is not None and "(" in minus[0]
    is_negative = (minus is not None and (not is_bracketed or cell.kind == "number")) or after in ("-", "−", "CR")
    value = (-size.value if is_negative else size.value) * scale
    if column.field.type == "integer" and value != round(value):
        return None
    first = minus.start() + minus[0].startswith(" ") if minus and is_negative else written.start()
    end = written.end() + (is_negative and text[written.end() : written.end() + 1] in (")", "-"))
    spans = (cell if (first, end) == (0, len(text)) else cut(cell, first, end)).spans
    return Entry(round(value) if column.field.type == "integer" else round(float(value), 10), spans, size.doubt)
