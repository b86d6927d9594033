"""Sections of a form as HTML: captions with their values, and tick boxes."""

from __future__ import annotations

from html import escape
from itertools import groupby

from training.corpus.kinds import Block, Field
from training.corpus.sheet import Answer, Sheet, Text
from training.corpus.values import CHOICES, Value

_LAYOUTS = {
    "beside": 5,
    "inline": 3,
    "above": 3,
    "boxed": 5,
    "input": 2,
    "cells": 4,
    "stacked": 1,
    "below": 1,
    "underline": 3,
    "leader": 1,
    "flush": 1,
    "run": 1,
    "typed": 2,
}
_BLANK_FORMS = {"boxed", "input", "cells", "underline", "below", "stacked", "typed"}
_GLYPHS = [("☐", "☒"), ("☐", "☑"), ("□", "■"), ("[ ]", "[X]"), ("( )", "(x)"), ("○", "●"), ("○", "◉"), ("___", "_X_")]
_STROKES = {
    "cross": '<path d="M2.5 2.5L9.5 9.5M9.5 2.5L2.5 9.5"/>',
    "tick": '<path d="M2.5 6.5L5 9.3L10 2.5"/>',
    "pen": '<path stroke="#139" d="M2 6Q4 8 4.8 10Q8 3 13 -1"/>',
    "dot": '<circle cx="6" cy="6" r="2.4" fill="#000"/>',
    "letter": '<text x="6" y="9.6" font-size="10" text-anchor="middle" stroke="none" fill="#000">X</text>',
}
_UNCAPTIONED = {"person", "company", "address"}


def _chosen(field: Field, value: Value | None) -> list[int]:
    return [] if not value else [int(not value.label)] if field.generator == "yesno" else value.label


class Forms:
    """One document's way of printing sections."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.writer = sheet, sheet.writer
        rng, chance = self.writer.rng, self.writer.chance
        self.till = "till" in sheet.kind.options
        self.layout = self._any_layout()
        self.numbering = (
            rng.choice(["{n}.", "{n}", "{n})", "{s}{a}", "{s}{a}.", "{s}.{i}"]) if chance(0.2) and not self.till else ""
        )
        self.number = self.part = self.within = 0
        self.filler = rng.choice("__.")
        self.capitals, self.typed = chance(0.2), chance(0.12)
        self.colon = " :" if self.writer.language == "fr" or chance(0.08) else ":"
        self.colons, self.combs, self.ticks = chance(0.65), chance(0.25), chance(0.8) and not self.till
        self.glyphs = rng.choice(_GLYPHS[:2] * 2 + _GLYPHS)
        self.stroke = rng.choice(list(_STROKES)) if sheet.format == "pdf" and chance(0.55) else None
        self.mark_first = chance(0.8)
        self.lettering = rng.choice(["{n}. ", "{a}. ", "{a} – "]) if chance(0.2) else ""
        self.hints = chance(0.25) and not self.till
        self.sections = 0

    def _any_layout(self) -> str:
        if self.till:
            return self.writer.rng.choice(["inline", "beside", "flush"])
        if self.sheet.format == "html":  # Without a style sheet, only these keep a caption apart from its value.
            return self.writer.rng.choice(["inline", "cells", "cells", "stacked"])
        return self.writer.rng.choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]

    def section(self, block: Block, share: float = 1) -> str:
        """`share` is how much of the page's width the section has."""
        writer, rng = self.writer, self.writer.rng
        self.part, self.within = self.part + 1, 0
        totals, party = "totals" in block.options, "party" in block.options
        layout = self.layout if writer.chance(0.75) else self._any_layout()
        if totals and self.sheet.format != "html" and (self.till or writer.chance(0.7)):
            layout = "flush" if self.till else rng.choice(["flush", "flush", "cells", "leader"])
        elif party and self.sheet.format == "pdf" and layout not in _BLANK_FORMS and writer.chance(0.3):
            layout = "block"
        prefixed = party and writer.language == "en" and layout != "block" and writer.chance(0.12)
        titled = block.titles and not prefixed and (party or writer.chance(0.75))
        title = self.sheet.heading(self._title(block)) if titled else None
        fields = [f for f in block.fields if writer.chance(0.5 if f.sparse and totals else 1 if totals else 0.88)]
        values = {f: writer.draw(f) for f in (block.fields if not totals else fields)}
        if not (totals or party) and writer.chance(0.3):
            rng.shuffle(fields)
        entries, ticked = [], []
        for field in fields or block.fields[:1]:
            caption = writer.say(field.captions)
            if prefixed:
                caption = f"{block.names[0].replace('_', ' ').capitalize()} {caption}"
            if self.hints and not totals and not caption.endswith("?") and writer.chance(0.3):
                caption += (
                    f" ({writer.date_format.upper()})"
                    if field.generator == "date" and " " not in writer.date_format
                    else f" {writer.phrase('hints')}"
                )
            needed = totals or field.generator in ("start", "end", "period") or layout == "block"
            empty = not needed and writer.chance(0.4 if field.sparse else 0.1 if layout in _BLANK_FORMS else 0.03)
            value = None if empty else values.get(field) or writer.draw(field)
            if field.generator in CHOICES and self.ticks and writer.chance(0.9):
                ticked.append((field, caption, value))
            else:
                index, *entry = self.pair(title, field, caption, value, layout, plain=totals)
                self.sheet.answers[block, field] = Answer(value, {"pair": index})
                entries.append(entry)
        most = max(1, min(4, int(self.sheet.width * share / (28 if layout in ("boxed", "above", "stacked") else 38))))
        columns = (
            1 if layout == "block" or (totals and layout in ("flush", "cells", "leader")) else rng.randint(1, most)
        )
        if layout in ("boxed", "stacked", "above"):
            columns = max(columns, min(most, 2))
        body = self.arrange(entries, layout, columns)
        if totals and columns == 1 and not self.till and share == 1:
            body = f'<div class="totals">{body}</div>'
        arrangement = rng.choice(["line", "line", "spread", "list", "columns"])
        boxes = ""
        for labels, run in groupby(ticked, lambda entry: self._labels(entry[0])):
            if len(questions := list(run)) > 1 and writer.chance(0.45):
                boxes += self._matrix(block, title, questions, labels)
            else:
                boxes += "".join(self._choice(block, title, *entry, arrangement) for entry in questions)
        framed = "framed" if layout == "boxed" else ""
        return f'<section>{f"<h2>{title}</h2>" if title else ""}{body}<div class="{framed}">{boxes}</div></section>'

    def _title(self, block: Block) -> str:
        self.sections += 1
        title = self.lettering.format(n=self.sections, a=chr(64 + self.sections)) + self.writer.say(block.titles)
        return title.upper() if self.capitals else title

    def _caption(self, caption: str, colon: bool, numbered: bool = True) -> Text:
        if self.numbering and numbered:
            self.number, self.within = self.number + 1, self.within + 1
            number = self.numbering.format(n=self.number, s=self.part, i=self.within, a=chr(96 + self.within))
            caption = f"{number} {caption}"
        caption += self.colon if colon and not caption.endswith("?") else ""
        return self.sheet.text(caption.upper() if self.capitals else caption)

    def pair(
        self, section: Text | None, field: Field, words: str, value: Value | None, layout: str, plain: bool = False
    ) -> tuple[int, str, str]:
        """The pair's index, and the HTML of its caption and value."""
        writer = self.writer
        beside = layout in ("beside", "underline", "cells", "flush", "typed")
        colon = layout in ("inline", "run", "block") or (self.colons and (beside or writer.chance(0.1)))
        bare = layout == "block" and field.generator in _UNCAPTIONED
        caption = None if bare else self._caption(words, colon, not plain and layout != "block")
        text = None
        if value:
            printed = value.text if self.till and self.colons else writer.with_unit(field, value.text)
            if layout in ("run", "leader", "below", "typed") or (not bare and writer.chance(0.3)):
                printed = printed.replace("\n", ", ")
            text = self.sheet.text(printed.upper() if self.typed and field.generator != "email" else printed)
        html = str(text or "")
        if layout == "typed":
            rest = self.filler * max(2, 22 - len(text.text if text else ""))
            html = f"{self.filler * 2 if self.colons else ''}{html}{rest}" if self.filler == "_" else f"{rest} {html}"
        combed = self.combs and layout in ("boxed", "above", "input") and field.generator in ("code", "postcode")
        if combed and len(letters := text.text if text else " " * 8) < 14:
            html = "".join(f'<span class="comb">{escape(letter).strip() or "&nbsp;"}</span>' for letter in letters)
            html, layout = text.link(html) if text else html, "comb"
        index = self.sheet.add("pairs", section=section, caption=caption, value=text, layout=layout)
        return index, str(caption or ""), html

    def arrange(self, entries: list[list[str]], layout: str, columns: int) -> str:
        rng = self.writer.rng
        if layout in ("cells", "stacked"):
            lines = []
            for start in range(0, len(entries), columns):
                cells = [(f'<th class="c">{c}</th>', f'<td class="v">{v}</td>') for c, v in entries[start:][:columns]]
                lines += zip(*cells, strict=True) if layout == "stacked" else [map("".join, cells)]
            return f'<table class="pairs">{"".join(f"<tr>{cells}</tr>" for cells in map("".join, lines))}</table>'
        items = []
        for place, (caption, value) in enumerate(entries):
            # The last box closes its row, as on a printed form.
            span = columns - place % columns if layout == "boxed" and place == len(entries) - 1 else 1
            parts = f'<span class="c">{caption}</span> <span class="v">{value}</span>'
            items.append(f'<div class="p" style="grid-column:span {span}">{parts}</div>')
        widths = " ".join(f"minmax(0,{rng.choice([2, 2, 3])}fr)" for _ in range(columns))
        style = (
            f"grid-template-columns:{widths};--caption:{rng.randint(34, 48) if columns > 1 else rng.randint(26, 42)}%"
        )
        return f'<div class="pairs {layout}" style="{style}">{"".join(items)}</div>'

    def _mark(self, ticked: bool, multiple: bool) -> tuple[Text, str]:
        if not self.stroke:
            mark = self.sheet.text(self.glyphs[ticked])
            return mark, f'<span class="mark">{mark}</span>'
        mark = self.sheet.text("")
        round_ = self.stroke == "dot" and not multiple
        frame = '<circle cx="6" cy="6" r="5.3"/>' if round_ else '<rect x=".7" y=".7" width="10.6" height="10.6"/>'
        stroke = f'<g stroke-width="1.4">{_STROKES[self.stroke]}</g>' if ticked else ""
        return mark, f'<span class="drawn">{mark.link(f"""<svg viewBox="0 0 12 12">{frame}{stroke}</svg>""")}</span>'

    def _labels(self, field: Field) -> list[str]:
        return self.writer.options("@yes_no" if field.generator == "yesno" else field.argument)

    def _matrix(
        self, block: Block, section: Text | None, questions: list[tuple[Field, str, Value | None]], words: list[str]
    ) -> str:
        """Questions with the same options, whose labels head columns of boxes."""
        labels = [self.sheet.text(label) for label in words]
        html = f"<tr><th></th>{''.join(f'<th>{label}</th>' for label in labels)}</tr>"
        for field, question, value in questions:
            caption, multiple, chosen = self._caption(question, False), field.generator == "many", _chosen(field, value)
            marks = [self._mark(place in chosen, multiple) for place in range(len(labels))]
            options = [{"label": label, "mark": marks[i][0], "ticked": i in chosen} for i, label in enumerate(labels)]
            index = self.sheet.add("choices", section=section, caption=caption, multiple=multiple, options=options)
            self.sheet.answers[block, field] = Answer(value, {"choice": index})
            html += f'<tr><td class="c">{caption}</td>{"".join(f"<td>{drawn}</td>" for _, drawn in marks)}</tr>'
        style = self.writer.rng.choice(["ruled wide", "lined wide", "wide", ""])
        return f'<table class="matrix {style}">{html}</table>'

    def _choice(
        self, block: Block, section: Text | None, field: Field, words: str, value: Value | None, arrangement: str
    ) -> str:
        writer = self.writer
        lone = field.generator == "yesno" and not words.endswith("?") and writer.chance(0.6)
        caption = None if lone else self._caption(words, self.colons or arrangement == "line")
        labels, chosen = self._labels(field), _chosen(field, value)
        if lone:
            value = value or Value("", False)
            labels, chosen = [words], [0] * value.label
        elif field.generator == "yesno" and arrangement != "line":
            arrangement = "spread"
        multiple = lone or field.generator == "many"
        options, html = [], ""
        for place, words in enumerate(labels):
            (mark, drawn), label = self._mark(place in chosen, multiple), self.sheet.text(words)
            options.append({"label": label, "mark": mark, "ticked": place in chosen})
            html += f'<span class="o">{f"{drawn} {label}" if self.mark_first else f"{label} {drawn}"}</span> '
        index = self.sheet.add("choices", section=section, caption=caption, multiple=multiple, options=options)
        self.sheet.answers[block, field] = Answer(value, {"choice": index})
        if lone:
            return f'<div class="choice lone">{html}</div>'
        return (
            f'<div class="choice {arrangement}"><span class="c">{caption}</span> <span class="os">{html}</span></div>'
        )
