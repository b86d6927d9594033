"""Tables as HTML: grids, grids on their side, records under headings and the lines of a till receipt."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from typing import Any

from training.corpus.forms import Forms
from training.corpus.kinds import Block, Field, library
from training.corpus.records import draw_listing
from training.corpus.sheet import Answer, Group, Listing, Row, Sheet, Text
from training.corpus.values import DATES, INTEGERS, MONEY, NUMBERS, Value, unit_of

_STYLES = ["ruled"] * 4 + ["lined", "lined", "zebra", "bare", "bare", "book", "book", "upright", "banded"]
_HEADERS = ["aligned", "aligned", "aligned", "centred", "narrow", "centred narrow"]
_UNSUMMED = ("price", "rate", "balance", "average", "age", "rank")


@dataclass
class Cell:
    text: Text
    column: int
    colspan: int = 1
    rowspan: int = 1
    style: str = ""


@dataclass
class Line:
    role: str
    cells: list[Cell]


class Table:
    """One table of a kind, with a design drawn for it. `share` is how much of the page's width it has."""

    def __init__(self, sheet: Sheet, forms: Forms, block: Block, style: str | None, share: float = 1) -> None:
        self.sheet, self.forms, self.block, self.writer = sheet, forms, block, sheet.writer
        rng, chance = self.writer.rng, self.writer.chance
        self.style, self.room = style or any_style(sheet), sheet.width * share
        self.columns = self._columns()
        self.layout = self._layout(share)
        self.grouping = None
        if block.grouping and self.layout != "transposed" and chance(0.9):
            modes = ["rows", "rows", "span", "once", "column", "titles"]
            self.grouping = "titles" if len(block.grouping) > 1 or self.layout != "grid" else rng.choice(modes)
        long = self.layout == "grid" and share == 1 and chance(0.1)
        self.opening = self.writer.known["balance"]
        self.listing: Listing = draw_listing(self.writer, block, self.columns, bool(self.grouping), long)
        sheet.listings[block] = self.listing
        self.units = rng.choice(
            ["cell", "header", "header", "line", "none"] if self.layout == "grid" else ["cell", "none"]
        )
        self.blank = rng.choice(["", "", "", "-", "–", "—", "n/a"])
        self.capitals = chance(0.2)
        self.numbered = rng.choice(["({})", "{}"]) if chance(0.06) else ""
        self.align = rng.choice(["right"] * 4 + ["center", "left"])
        self.sources = {field: [field] for field in self.columns}
        self.accounting = self.units == "none" and self.layout == "grid" and chance(0.4)
        self.halved = (
            self.layout == "grid"
            and sheet.format == "pdf"
            and not self.grouping
            and "total" not in block.options
            and all(f.generator != "=" for f in self.columns)
            and len(self.rows) > 7
            and len(self.columns) < self.room / 24
            and chance(0.2)
        )
        self.caption: Text | None = None
        self._add_details()
        self._shorten_dates()
        self._mark_signs()
        if self.grouping in ("span", "once", "column"):
            self.columns.insert(0, block.grouping[0])
            self.sources[block.grouping[0]] = [block.grouping[0]]
        elif self.layout == "grid" and chance(0.15) and all(f.generator != "seq" for f in block.fields):
            self.columns.insert(0, position := library().shared["position"])
            pattern = rng.choice(["{}", "{}", "{}.", "{:02}", "{}0"])
            for place, row in enumerate(self.rows, 1):
                row[position] = Value(pattern.format(place), place)
        self.headless = "headless" in block.options and len(self.columns) < 5 and chance(0.25)

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.listing.groups for row in group.rows]

    def _columns(self) -> list[Field]:
        """Some of the kind's columns, as many as fit. Headers of several levels keep the same columns under each."""
        fields, chance = self.block.fields, self.writer.chance
        kept: dict[str, bool] = {}
        needed = [f for f in fields if f is fields[0] or f.generator in ("=", "signed", "item", "each", "price")]
        columns = [f for f in fields if f in needed or kept.setdefault(f.names[0], chance(0.55 if f.sparse else 0.88))]
        columns = columns if len(columns) > 1 else list(fields)
        if not {"records", "turned"} & {*self.block.options}:
            while len(columns) > max(3, self.room / 11.5) and (spare := [f for f in columns if f not in needed]):
                dropped = self.writer.rng.choice(spare)
                same = [f for f in spare if f.uppers[:1] == dropped.uppers[:1]] if dropped.uppers else [dropped]
                columns = [f for f in columns if f not in same]
        if len(columns) > 3 and not any(f.uppers for f in columns) and chance(0.25):
            place = self.writer.rng.randrange(1, len(columns) - 1)
            columns[place : place + 2] = columns[place + 1], columns[place]
        return columns

    def _layout(self, share: float) -> str:
        options, chance = self.block.options, self.writer.chance
        if self.forms.till:
            return "till"
        if "records" in options and (chance(0.75) or any(f.generator == "list" for f in self.columns)):
            return "records"
        flat = share == 1 and not any(f.uppers or f.generator == "signed" for f in self.columns)
        small = int(options[0].split("-")[1]) <= 6 and not self.block.grouping
        return "transposed" if flat and chance(0.75 if "turned" in options else 0.2 * small) else "grid"

    def _add_details(self) -> None:
        """A second line in some descriptions."""
        field = next((f for f in self.columns if f.shared == "description"), None)
        for row in self.rows if field and self.layout == "grid" and self.writer.chance(0.25) else ():
            if self.writer.chance(0.5):
                text = f"{row[field].text}\n{self.writer.phrase('item_details')}"
                row[field] = Value(text, text.replace("\n", " "))

    def _shorten_dates(self) -> None:
        """Where the page states the period, its days may go without a year."""
        stated = {field.generator for _, field in self.sheet.answers}
        if not ("period" in stated or {"start", "end"} <= stated) or self.writer.chance(0.4):
            return
        patterns = {"en_US": ["MM/dd", "MMM d"], "de_DE": ["dd.MM."], "de_CH": ["dd.MM."], "en_CA": ["MMM d"]}
        pattern = self.writer.rng.choice(patterns.get(self.writer.country.locale, ["dd MMM", "dd/MM"]))
        for row in self.rows:
            for field, value in row.items():
                if value and field.generator == "day":
                    row[field] = self.writer.day(date.fromisoformat(value.label), pattern)

    def _mark_signs(self) -> None:
        """Signs as a debit and a credit column, or as marks such as S and H."""
        signed = next((f for f in self.columns if f.generator == "signed"), None)
        mode = self.writer.rng.choice(["minus", "plus", "columns", "columns", "suffix", "mark"])
        if not signed or mode == "minus" or self.layout != "grid":
            return
        debit, credit, sign = (library().shared[name] for name in ("debit", "credit", "sign"))
        marks = self.writer.options("@signs")
        for row in self.rows:
            amount = row[signed].label
            size, mark = self.writer.money(abs(amount)), marks[amount > 0]
            row[debit], row[credit], row[sign] = (
                size if amount < 0 else None,
                size if amount > 0 else None,
                Value(mark, mark),
            )
            text = {"suffix": f"{size.text} {mark}", "plus": "-+"[amount > 0] + size.text}.get(mode, size.text)
            row[signed] = Value(text, amount)
        self.units = "none" if self.units == "cell" else self.units
        self.sources[signed] = {"columns": [debit, credit], "mark": [signed, sign]}.get(mode, [signed])
        if mode == "columns":
            self.sources |= {debit: [debit], credit: [credit]}
        place = self.columns.index(signed)
        self.columns[place : place + 1] = self.sources[signed]

    def html(self) -> str:
        sheet, writer, listing = self.sheet, self.writer, self.listing
        several = self.block not in sheet.kind.blocks or sum(block.is_table for block in sheet.kind.blocks) > 1
        titled = (
            self.block.titles and self.layout != "till" and (several or self.layout == "records" or writer.chance(0.6))
        )
        title = sheet.heading(writer.say(self.block.titles)) if titled else None
        if (
            self.layout == "grid"
            and self.grouping != "titles"
            and listing.scale == 1
            and not self.halved
            and sheet.format == "pdf"
            and writer.chance(0.12)
        ):
            self.caption = title
        html = f"<h2>{title}</h2>" if title and not self.caption else ""
        if listing.scale > 1:
            html += sheet.paragraph(writer.phrase(f"scale_{listing.scale}").replace("¤", writer.currency), "scale")
            self.units = "none"
        draw = {"grid": self._grid, "transposed": self._transposed, "records": self._records, "till": self._till}
        if self.grouping == "titles":
            for group in listing.groups:
                heading, shared = self._group_heading(group)
                html += shared + draw[self.layout](heading, [group])
        elif self.halved:
            middle = (len(self.rows) + 1) // 2
            halves = [self._grid(title, [Group({}, rows)]) for rows in (self.rows[:middle], self.rows[middle:])]
            html += f'<div class="abreast" style="gap:1.5em"><div>{"</div><div>".join(halves)}</div></div>'
        else:
            html += draw[self.layout](title, listing.groups)
        for field, printed in self.sources.items():
            listing.bindings[field] = {"tables": listing.tables, "columns": [self.columns.index(f) for f in printed]}
        if self.grouping in ("rows", "titles"):
            listing.bindings[self.block.grouping[0]] = {"tables": listing.tables, "group": True}
        if self.layout == "grid" and writer.chance(0.2):
            html += sheet.paragraph(writer.phrase("table_notes"), "small")
        return f'<section class="long">{html}</section>'

    def _group_heading(self, group: Group) -> tuple[Text, str]:
        heading, entries = self.sheet.heading(self._group_title(group)), []
        for field in self.block.grouping[1:]:
            caption = self.writer.say(field.captions)
            index, *entry = self.forms.pair(heading, field, caption, group.shared[field], "inline", plain=True)
            self.listing.bindings.setdefault(field, {"pairs": []})["pairs"].append(index)
            entries.append(entry)
        return heading, f"<h3>{heading}</h3>{self.forms.arrange(entries, 'inline', 2 if self.capitals else 3)}"

    def _group_title(self, group: Group) -> str:
        field = self.block.grouping[0]
        captioned = field.generator in INTEGERS or field.generator == "code" or self.blank == "-"
        return f"{self.writer.say(field.captions)}: " * captioned + group.shared[field].text

    def _register(self, title: Text | None, lines: list[Line], headed: bool = True) -> None:
        columns = [{"path": self._path(field) if headed else []} for field in self.columns]
        index = self.sheet.add("tables", title=title, layout=self.layout, style=self.style, columns=columns, rows=lines)
        self.listing.tables.append(index)

    def _unit(self, field: Field) -> str:
        return self.writer.currency if field.generator in MONEY else unit_of(field)

    def _path(self, field: Field) -> list[str]:
        path = [self.writer.say(level.captions) for level in (*field.uppers, field)]
        path = [words.upper() for words in path] if self.capitals else path
        if self.units == "header" and self._unit(field) not in path[-1]:
            path[-1] += f" ({self._unit(field)})"
        return path

    def _printed(self, field: Field, value: Value | None) -> str:
        if not value:
            return self.blank
        if field.generator == "yesno" and self.align != "right":
            return "☐☒"[value.label] if self.align == "center" else value.text[0]
        return self.writer.with_unit(field, value.text) if self.units == "cell" else value.text

    def _style(self, field: Field) -> str:
        if field.generator in NUMBERS | INTEGERS and field is not self.columns[0]:
            return f"{self.align} whole"
        return "whole" if field.generator in (*DATES, "code", "time") else "words"

    def _cell(self, text: str, column: int, colspan: int = 1, rowspan: int = 1, style: str = "") -> Cell:
        return Cell(self.sheet.text(text), column, colspan, rowspan, style)

    def _header(self) -> list[Line]:
        paths = [self._path(field) for field in self.columns]
        depth, lines = max(map(len, paths)), []
        for level in range(depth):
            cells = []
            keys = [path[: level + 1] if level + 1 < len(path) else column for column, path in enumerate(paths)]
            for _, run in groupby(range(len(paths)), keys.__getitem__):
                column, *others = run
                path = paths[column]
                if level + 1 < len(path):
                    cells.append(self._cell(path[level], column, 1 + len(others), style="center upper"))
                elif level < len(path):
                    style = self._style(self.columns[column]).replace("whole", "")
                    cells.append(self._cell(path[level], column, rowspan=depth - level, style=style))
            lines.append(Line("header", cells))
        if self.units == "line" and any(units := [self._unit(field) for field in self.columns]):
            styles = map(self._style, self.columns)
            lines.append(Line("header", [self._cell(u, i, style=next(styles)) for i, u in enumerate(units)]))
        if self.numbered:
            lines.append(
                Line("header", [self._cell(self.numbered.format(i + 1), i, style="center") for i in range(len(paths))])
            )
        return lines

    def _total(self, rows: list[Row], word: str) -> tuple[Line, Row]:
        sums: Row = {}
        for field in self.columns[1:]:
            summed = field.generator in ("money", "=", "int", "count") and not any(
                w in field.names[0] for w in _UNSUMMED
            )
            if summed and any(row[field] for row in rows):
                total = round(sum(row[field].label for row in rows if row[field]), 2)
                whole = field.generator in INTEGERS or self.listing.scale > 1
                sums[field] = Value(self.writer.number(total, 0), total) if whole else self.writer.money(total)
        first = min(map(self.columns.index, sums), default=len(self.columns))
        cells = [self._cell(word, 0, first)]
        for column, field in list(enumerate(self.columns))[first:]:
            text = self._printed(field, sums[field]) if field in sums else ""
            cells.append(self._cell(text, column, style=self._style(field)))
        return Line("total", cells), sums

    def _subtotal(self, group: Group) -> str:
        named = f" {group.shared[self.block.grouping[0]].text}" * (self.align == "right" and not self.blank)
        return self.writer.phrase("subtotal") + named

    def _grid(self, title: Text | None, groups: list[Group]) -> str:
        writer, width = self.writer, len(self.columns)
        lines = [] if self.headless else self._header()
        totalled = "total" in self.block.options and writer.chance(0.7)
        subtotals = totalled and len(groups) > 1 and writer.chance(0.5)
        if self.opening and self.columns[-1].key == "balance" and not self.halved and writer.chance(0.4):
            balance = self._printed(self.columns[-1], writer.money(self.opening))
            cells = [self._cell(writer.phrase("brought_forward"), 0, width - 1)]
            lines.append(Line("total", [*cells, self._cell(balance, width - 1, style=self._style(self.columns[-1]))]))
        for group in groups:
            if self.grouping == "rows":
                lines.append(Line("group", [self._cell(self._group_title(group), 0, width)]))
            for place, row in enumerate(group.rows):
                values = row | group.shared
                cells = [
                    self._cell(self._printed(f, values[f]), i, style=self._style(f)) for i, f in enumerate(self.columns)
                ]
                if self.grouping == "span":
                    cells[:1] = [] if place else [replace(cells[0], rowspan=len(group.rows))]
                elif self.grouping == "once" and place:
                    cells[0].text.text = ""
                elif self.grouping == "rows" and self.blank:
                    cells[0].style += " indented"
                self._name_cells(row, len(lines))
                lines.append(Line("data", cells))
            if subtotals and (subtotal := self._total(group.rows, self._subtotal(group)))[1]:
                lines.append(subtotal[0])
        if totalled:
            line, sums = self._total([row for group in groups for row in group.rows], writer.phrase("total"))
            if sums:
                first = not self.listing.cells and writer.chance(0.1)
                place = sum(line.role == "header" for line in lines) if first else len(lines)
                lines.insert(place, line)
                for field in sums if self.grouping != "titles" else ():
                    binding = {"tables": self.listing.tables, "row": place, "columns": [self.columns.index(field)]}
                    self.listing.totals[field] = Answer(sums[field], binding)
        if writer.chance(0.07):
            lines.append(Line("note", [self._cell(writer.phrase("table_notes"), 0, width)]))
        if self.accounting:
            self._sign_first_and_totals(lines)
        self._register(title, lines, not self.headless)
        return self._markup(lines)

    def _sign_first_and_totals(self, lines: list[Line]) -> None:
        """Accountants print the currency on the first row and on totals only."""
        first = next(line for line in lines if line.role == "data")
        for cell in (cell for line in lines if line is first or line.role == "total" for cell in line.cells):
            if self.columns[cell.column].generator in MONEY and cell.text.text not in ("", self.blank):
                cell.text.text = f"{self.writer.currency} {cell.text.text}"
                cell.style += " accounting"

    def _name_cells(self, row: Row, place: int) -> None:
        """Offer a row's figures as single fields, such as `overtime_ytd`, if a user could name the row in advance."""
        key = self.block.fields[0]
        known = key.generator == "years" or (key.generator in ("item", "each") and self.writer.language == "en")
        if known and not (self.grouping or self.halved) and sum(other[key] == row[key] for other in self.rows) == 1:
            binding = {"tables": self.listing.tables, "row": place}
            self.listing.cells[row[key].text] = {
                field: Answer(row[field], binding | {"columns": [column]})
                for column, field in enumerate(self.columns)
                if field in self.block.fields[1:] and field.generator in NUMBERS | INTEGERS
            }

    def _transposed(self, title: Text | None, groups: list[Group]) -> str:
        lines = []
        for place, row in enumerate(groups[0].rows, 1):
            self._name_cells(row, place)
        for field in self.columns:
            corner = not lines and field.generator == "years" and not self.blank
            cells = [self._cell("" if corner else self._path(field)[0], 0)]
            style = self.align + " whole" * (self._style(field) != "words")
            cells += [
                self._cell(self._printed(field, r[field]), i, style=style) for i, r in enumerate(groups[0].rows, 1)
            ]
            lines.append(Line("data" if lines else "header", cells))
        self._register(title, lines)
        return self._markup(lines)

    def _markup(self, lines: list[Line]) -> str:
        rng = self.writer.rng
        if not self.listing.tables[1:]:
            narrow = len(lines[-1].cells) < 7 and self.writer.chance(0.25)
            headers = rng.choice(_HEADERS) + " turned" * self.writer.chance(0.03)
            wrap = rng.choice(["none", "none", f"{rng.randint(11, 24)}em"])
            gap = rng.uniform(0.6, 1.4) if narrow else rng.uniform(0.2, 0.6)
            self.look = (
                f'class="grid {self.style} {rng.choice(["repeated", "once"])} {headers}" '
                f'style="width:{"auto" if narrow else "100%"};--cell:{rng.choice(["top", "top", "middle", "bottom"])};'
                f'--head:{rng.choice(["bottom", "middle", "top"])};--gap:{gap:.2f}em;--wrap:{wrap}"'
            )
        width, chance = max(cell.column + cell.colspan for cell in lines[0].cells), self.writer.chance
        dotted, footnotes = self.style in ("bare", "book") and chance(0.2), chance(0.08) and self.sheet.format == "pdf"
        head = f'<tr><th class="center" colspan="{width}">{self.caption}</th></tr>' if self.caption else ""
        body = []
        for line in lines:
            tag, cells = "th" if line.role == "header" else "td", ""
            for cell in line.cells:
                text = str(cell.text)
                if "accounting" in cell.style and self.align == "right":
                    text = cell.text.link("<span>{}</span> <span>{}</span>".format(*cell.text.text.split(" ", 1)))
                elif text and footnotes and chance(0.05):
                    text += f"<sup>{rng.choice('abc123*')}</sup>"
                elif text and dotted and line.role == "data" and not cell.column and "words" in cell.style:
                    text += " " + "." * (26 - len(cell.text.text))
                spans = f'colspan="{cell.colspan}" rowspan="{cell.rowspan}"'
                cells += f'<{tag} class="{cell.style}" {spans}><div>{text}</div></{tag}>'
            row = f'<tr class="{line.role}">{cells}</tr>'
            head += row * (tag == "th")
            body += [row] * (tag == "td")
        if self.style in ("ruled", "upright") and self.layout == "grid" and len(body) < 9 and chance(0.25):
            # A printed form has more lines than were filled in.
            place = len(body) - (lines[-1].role != "data")
            body[place:place] = [f"<tr>{'<td>&nbsp;</td>' * width}</tr>"] * rng.randint(1, 4)
        return f"<table {self.look}><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"

    def _records(self, title: Text | None, groups: list[Group]) -> str:
        """Each record as a heading over captioned values, or as the bare lines of a CV."""
        bare = "headless" in self.block.options and self.align == "right"
        lines, html, layout = [], "", "inline" if self.blank or self.sheet.format == "html" else "beside"
        for row in groups[0].rows:
            texts = {self.columns[0]: (heading := self.sheet.heading(row[self.columns[0]].text))}
            entries, after, aside, bullets = [], [], [], ""
            for field in filter(row.get, self.columns[1:]):
                if field.generator == "list":
                    texts[field] = text = self.sheet.text(row[field].text)
                    self.sheet.flow.append(("paragraph", text))
                    bullets += f"<ul>{''.join(f'<li>{text.link(item)}</li>' for item in row[field].label)}</ul>"
                elif bare:
                    texts[field] = text = self.sheet.text(self.writer.with_unit(field, row[field].text))
                    self.sheet.flow.append(("paragraph", text))
                    (aside if field.generator in (*DATES, "year") else after).append(str(text))
                else:
                    caption = self.writer.say(field.captions)
                    index, *entry = self.forms.pair(heading, field, caption, row[field], layout, plain=True)
                    texts[field] = self.sheet.pairs[index]["value"]
                    entries.append(entry)
            dates = f'<span class="{"aside" if self.blank else "under"}">{" – ".join(aside)}</span>'
            html += (
                f'<div class="record"><h3>{heading} {dates}</h3><i>{(" | " if self.capitals else ", ").join(after)}</i>'
            )
            html += f"{self.forms.arrange(entries, layout, 1 + (self.units == 'cell'))}{bullets}</div>"
            lines.append(Line("data", [Cell(text, self.columns.index(field)) for field, text in texts.items()]))
        self._register(title, lines, not bare)
        self.sheet.flow.pop()
        return html

    def _till(self, title: Text | None, groups: list[Group]) -> str:
        """Names, quantities, prices and amounts on one line or two, with modifiers under some."""
        writer, rng = self.writer, self.writer.rng
        name, quantity, price, amount = self.block.fields[:4]
        one_line = [[[quantity, name, amount]], [[name, quantity, amount]], [[name, quantity, price, amount]]]
        two_lines = [
            [[name], [quantity, price, amount]],
            [[name, amount], [quantity, price]],
            [[quantity, price], [name, amount]],
        ]
        plan = rng.choice([*one_line, one_line[0], *two_lines, two_lines[0], [[quantity, name, price, amount]]])
        self.columns = [field for part in plan for field in part]
        self.sources = {field: [field] for field in self.columns}
        times = rng.choice(["{} x", "{}x", "{} @", "{} X"] if len(plan) > 1 else ["{}", "{}", "{}", "{}x"])
        times = "x{}" if plan == one_line[1] and writer.chance(0.3) else times
        capitals, modified, headed = writer.chance(0.5), writer.chance(0.4), len(plan) == 1 and writer.chance(0.35)
        terse = len(plan) > 1 and [name, amount] in plan and writer.chance(0.6)
        tax_letters, at = writer.chance(0.12), "@" * writer.chance(0.2)
        lines, html = [], ""

        def line(cells: dict[Field, Cell], part: list[Field]) -> str:
            styles = {name: "name", quantity: "quantity", price: "price", amount: "amount"}
            spans = "".join(f'<span class="{styles[field]}">{cells[field].text}</span> ' for field in part)
            return f'<div class="item {"" if name in part else "indented"}">{spans}</div>'

        if headed:
            cells = {f: self._cell(self._path(f)[0], i) for i, f in enumerate(self.columns)}
            lines, html = [Line("header", list(cells.values()))], line(cells, self.columns)
        for row in groups[0].rows:
            parts = plan
            if terse and row[quantity].label == 1:
                parts, row[quantity], row[price] = [[name, amount]], None, None
            texts = {field: row[field].text for part in parts for field in part}
            texts[name] = texts[name].upper() if capitals else texts[name]
            texts[amount] += rng.choice([" A", " B", " T"]) if tax_letters else ""
            if price in texts and "@" not in times:
                texts[price] = at + texts[price]
            if quantity in texts:
                texts[quantity] = times.format(texts[quantity])
            cells = {field: self._cell(text, self.columns.index(field)) for field, text in texts.items()}
            lines.append(Line("data", list(cells.values())))
            html += "".join(line(cells, part) for part in parts)
            if modified and writer.chance(0.35):
                note = self._cell(writer.phrase("modifiers"), 0, len(self.columns))
                lines.append(Line("note", [note]))
                html += f'<div class="item indented">{note.text}</div>'
        self._register(title, lines, headed)
        return html


def any_style(sheet: Sheet) -> str:
    return sheet.writer.rng.choice(_STYLES)


def describe(cell: Cell) -> dict[str, Any]:
    spans = {"column": cell.column, "colspan": cell.colspan, "rowspan": cell.rowspan}
    return {"text": cell.text.text, "boxes": cell.text.boxes, **spans}
