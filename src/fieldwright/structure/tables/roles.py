"""What each strip of a frame is, and whether it starts a row, as a fitted network reads it from its neighbours."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log1p
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple, get_args

from fieldwright.models.network import Features, load_network, sigmoid, softmax
from fieldwright.structure.tables.pieces import Frame, Pages, Piece, Strip, figure, multiplies, share
from fieldwright.structure.tables.wording import has_phrase, heading_words, is_sum, listed, words_of

Role = Literal["outside", "header", "data", "group", "total", "note"]
ROLES: tuple[Role, ...] = get_args(Role)
WEIGHTS = Path(__file__).with_name("weights")

_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[-/]\d\d)?")
_CENTS = re.compile(r"[.,]\d\d\b")
_THOUSANDS = re.compile(r"\d[.,]\d{3}\b")
_TIMES = re.compile(r"@|\d ?[x×X*]\B|\d ?[x×X*] ?\d|\d ?[x×X]\b")
_FIGURES = ("number", "date")
_SAMPLE = 60


class Label(NamedTuple):
    chances: Sequence[float]
    """Of each of `ROLES`."""
    starts: float
    """The chance that the strip does not go on with the row above."""


def label(pages: Pages, frame: Frame) -> list[Label]:
    scores = load_network(WEIGHTS / ("ragged.npz" if frame.source == "ragged" else "roles.npz")).score(
        strip_features(pages, frame)
    )
    starts = sigmoid(scores[:, -1]).tolist()
    for at, strip in enumerate(frame.strips):
        if not at or strip.whole or strip.band != frame.strips[at - 1].band:
            starts[at] = 1.0
    labels = list(map(Label, softmax(scores[:, :-1]).tolist(), starts))
    return _with_delimited(pages, frame, labels) if frame.source == "aligned" else labels


def _with_delimited(pages: Pages, frame: Frame, labels: list[Label]) -> list[Label]:
    """A line that tabs or other delimiters part is a row as it stands, whatever its words, unless it is a plain sum."""
    lines, text, header = pages.document.lines, pages.document.text, None
    for at, strip in enumerate(frame.strips):
        line, texts = lines[strip.line], [piece.text for piece in strip.pieces]
        if (
            len(texts) < 2
            or line.cells[0].words[0].box
            or not ("\t" in text[line.start : line.end] or pages.delimited(strip.line))
        ):
            continue
        is_first = header is None or strip.top - frame.strips[at - 1].bottom > 1.5 * strip.pieces[0].height
        role = ROLES[max(range(len(ROLES)), key=labels[at].chances.__getitem__)]
        is_wordy = all(piece.kind == "text" for piece in strip.pieces)
        if texts == header or (is_first and (role == "header" or (is_wordy and header is None))):
            role, header = "header", texts
        elif not (role == "total" and (strip.pieces[0].first > 0 or is_sum(texts[0]))):
            role = "data"
        header = header or []
        labels[at] = Label([0.98 * (each == role) + 0.003 for each in ROLES], 1.0)
    return labels


class _Column(NamedTuple):
    """What is usual in a column."""

    kind: str
    fill: float
    edges: tuple[float, float, float]
    form: tuple[bool, bool, bool]
    length: float
    right: float


def _form(text: str) -> tuple[bool, bool, bool]:
    return _CENTS.search(text) is not None, "%" in text, _YEAR.fullmatch(text) is not None


def _profile(frame: Frame) -> list[_Column]:
    full = [strip for strip in frame.strips if len(strip.pieces) > 1] or frame.strips
    usual = median(len(strip.pieces) for strip in full)
    full = [strip for strip in full if len(strip.pieces) >= 0.6 * usual]
    full = full[:: 1 + len(full) // _SAMPLE]
    columns: list[list[Piece]] = [[] for _ in frame.columns]
    for piece in (piece for strip in full for piece in strip.pieces if piece.first == piece.last):
        columns[piece.first].append(piece)
    profile = []
    for (left, right), pieces in zip(frame.columns, columns, strict=True):
        kinds = Counter(piece.kind for piece in pieces if piece.kind != "blank")
        # A heading is text whatever stands under it.
        kind = max(kinds, key=lambda kind: kinds[kind] - 1.5 * (kind == "text"), default="blank")
        alike = [piece for piece in pieces if piece.kind == kind] or [Piece((), "", left, right, "blank")]
        edges = median(p.left for p in alike), median(p.right for p in alike), median(p.left + p.right for p in alike)
        form = Counter(_form(piece.text) for piece in alike).most_common(1)[0][0]
        length, widest = median(len(piece.text) for piece in alike), max(piece.right for piece in alike)
        profile.append(_Column(kind, len(pieces) / len(full), edges, form, length, widest))
    return profile


def strip_features(pages: Pages, frame: Frame) -> list[Features]:
    strips, profile = frame.strips, _profile(frame)
    rows = [_contents(strip, profile) | _wording(strip) | _appearance(pages, frame, strip) for strip in strips]
    for at, row in enumerate(rows):
        row |= _joint(pages, frame, strips[at - 1], strips[at], profile) if at else {"first": 1.0, "gap": 3.0}
    anchors = [at for at, row in enumerate(rows) if row["anchor"]]
    typical = [rows[at] for at in anchors[:_SAMPLE]] or rows[:_SAMPLE]
    compared = ("gap", "bold", "capitals", "size", "rule", "shaded", "filled", "figures", "product", "counted")
    usual = {name: median(row.get(name, 0.0) for row in typical) for name in compared}
    gaps = [row["gap"] for row in rows[anchors[0] : anchors[-1] + 2]] if anchors else [0.0]
    whole = {
        f"source={frame.source}": 1.0,
        "columns": log1p(len(profile)) / 2,
        "anchors": min(log1p(len(anchors)), 3) / 2,
        "figure_columns": share(column.kind in _FIGURES for column in profile),
        "text_columns": min(sum(column.kind == "text" for column in profile), 4) / 2,
        "density": len(anchors) / (anchors[-1] - anchors[0] + 1) if anchors else 0.0,
        "gap_range": min(usual["gap"] - min(gaps), 1.0),
        "bands": min(log1p(len({strip.band for strip in strips}) - 1), 3) / 2,
        **{f"usual_{name}": value for name, value in usual.items() if name != "size"},
    }
    least, seen, passed, closed = min(gaps), set(), 0, 0.0
    for at, (strip, row, sums) in enumerate(zip(strips, rows, _sums(strips, rows), strict=True)):
        text = tuple(piece.text for piece in strip.pieces)
        following = passed + bool(row["anchor"])
        row |= whole | sums | {f"more_{name}": row.get(name, 0.0) - value for name, value in usual.items()}
        row |= {
            "more_gap": max(min(2 * row["more_gap"], 2), -2),
            "more_size": max(min(row["more_size"] / (row["size"] or 1) * 3, 2), -2),
            "size": 0.0,
            "over_least_gap": max(min(3 * (row["gap"] - least), 2), -1),
            "repeats": text in seen,
            "anchors_before": min(log1p(passed), 2.5) / 2,
            "anchors_after": min(log1p(len(anchors) - following), 2.5) / 2,
            "from_anchor": min(at - anchors[passed - 1], 8) / 4 if passed else 2.0,
            "to_anchor": min(anchors[following] - at, 8) / 4 if following < len(anchors) else 2.0,
            "after_total": closed,
        }
        seen.add(text)
        passed, closed = following, max(0.85 * closed, float(row["total_word"] and row["figures"] > 0))
    rows[-1]["last"] = 1.0
    return list(rows)


def _contents(strip: Strip, profile: list[_Column]) -> dict[str, float]:
    pieces, width = strip.pieces, len(profile)
    kinds: Counter[str] = Counter()
    aligned = agreeing = formed = intruding = figures = 0
    fill = length = 0.0
    for piece in pieces:
        column = profile[piece.first]
        left, right, middle = column.edges
        offset = min(abs(piece.left - left), abs(piece.right - right), abs(piece.left + piece.right - middle) / 2)
        kinds[piece.kind] += 1
        aligned += offset < 0.4 * piece.height
        agreeing += piece.kind in (column.kind, "blank")
        formed += piece.kind == column.kind and _form(piece.text) == column.form
        intruding += piece.kind == "text" and column.kind != "text"
        figures += piece.kind != "text" and column.kind in _FIGURES
        fill += column.fill
        length += min(len(piece.text) / (column.length or 1), 3)
    count, places = len(pieces), {piece.first for piece in pieces}
    figure_columns = sum(column.kind in _FIGURES for column in profile)
    numbers = [size for piece in pieces if piece.kind == "number" and (size := figure(piece.text)) is not None]
    lead = next((at for at, column in enumerate(profile) if column.kind == "text"), 0)
    filled = min(fill / (sum(column.fill for column in profile) or 1), 1.5)
    opening, last = pieces[0], pieces[-1]
    return {
        "anchor": len(places) > 1 and filled > 0.45 and 2 * agreeing > count and (figures > 0 or not figure_columns),
        "filled": filled,
        "pieces": log1p(count) / 2,
        "single": count == 1,
        "doubled": 1 - len(places) / count,
        "aligned": aligned / count,
        "agreeing": agreeing / count,
        "formed": formed / count,
        "intruding": min(intruding, 3) / 2,
        "figures": min(figures / (figure_columns or 1), 1.5),
        "length": length / count / 2,
        **{f"kind={kind}": number / count for kind, number in kinds.items()},
        f"opens={opening.kind}": 1.0,
        f"ends={last.kind}": 1.0,
        f"opens_in={profile[opening.first].kind}": 1.0,
        "has_first": 0 in places,
        "has_lead": lead in places,
        "has_last": last.last == width - 1,
        "first_fill": profile[0].fill,
        "start": opening.first / width,
        "indent": max(min((opening.left - profile[opening.first].edges[0]) / opening.height, 2), -2) / 2,
        "spanning": share(piece.last > piece.first for piece in pieces),
        "widest": max(piece.last - piece.first for piece in pieces) / (width - 1),
        "merged": share(piece.merged for piece in pieces),
        "years": share(_YEAR.fullmatch(piece.text) for piece in pieces),
        "numbering": len(numbers) > 2 and share(abs(b) - abs(a) == 1 for a, b in pairwise(numbers)) > 0.6,
        "same_texts": 1 - len({piece.text for piece in pieces}) / count,
        "product": has_product(numbers[-6:]),
        "counted": opening.kind == "number" and len(opening.text) < 4 and count > 1,
        "cents": _CENTS.search(last.text) is not None,
        "thousands": _THOUSANDS.search(last.text) is not None,
        "negative": bool(numbers) and numbers[-1] < 0,
        "zero": bool(numbers) and numbers[-1] == 0,
        "whole": strip.whole,
        "boxed": strip.band >= 0,
    }


def has_product(numbers: list[float]) -> bool:
    return any(
        multiplies(count, price, total)
        for end, total in enumerate(numbers)
        for middle, price in enumerate(numbers[:end])
        for count in numbers[:middle]
    )


def _wording(strip: Strip) -> dict[str, float]:
    texts = [piece.text for piece in strip.pieces if piece.kind == "text" and not piece.merged]
    lead = texts[0] if texts else strip.pieces[0].text
    line = " ".join(piece.text for piece in strip.pieces)
    words, opening = words_of(" ".join(texts)), words_of(lead)
    totals, adjustments, fillers = listed("totals") | listed("aggregates"), listed("adjustments"), listed("fillers")
    return {
        "total_word": not totals.isdisjoint(words),
        "opens_with_total": not totals.isdisjoint(opening[:1]),
        "adjustment_word": not adjustments.isdisjoint(words),
        "summary_words": share(word in totals or word in adjustments or word in fillers for word in words),
        "carried": any(has_phrase("carried", words_of(text)) for text in texts[:2]),
        "heading_words": share(word in heading_words() for word in words),
        "words": min(log1p(len(words)), 3) / 2,
        "letters": min(sum(map(len, words)), 12) / 12,
        "digits": sum(map(str.isdigit, lead[:40])) / len(lead[:40]),
        "lower": lead[0].islower(),
        "any_lower": any(text[0].islower() for text in texts),
        "capitals": lead.isupper(),
        "marked": not lead[0].isalnum(),
        "bracketed": lead[0] == "(",
        "colon": ": " in line,
        "ends_colon": lead[-1] == ":",
        "ends_stop": lead[-1] == ".",
        "plain_sum": is_sum(lead),
        "times": _TIMES.search(line) is not None,
        "percent": "%" in lead,
        "unfinished": any(
            text[-1] in "-,/&+" or text.count("(") > text.count(")") or text.rpartition(" ")[2] in listed("joining")
            for text in texts
        ),
    }


def _appearance(pages: Pages, frame: Frame, strip: Strip) -> dict[str, float]:
    left, right, opening = frame.columns[0][0], frame.columns[-1][1], strip.pieces[0]
    fills = pages.crossing(strip.page, "fill", (strip.top + strip.bottom) / 2)
    line = pages.document.lines[strip.line]
    between = pages.document.text[max(line.start - 2, 0) : line.end]
    return {
        "bold": share(piece.words[0].style.bold for piece in strip.pieces),
        "size": strip.pieces[-1].words[0].style.size or opening.height,
        "shaded": min(sum(max(min(f.right, right) - max(f.left, left), 0) for f in fills) / (right - left or 1), 1),
        "th": bool(pages.starting(strip.page, "header", strip.top - 1, strip.top + 1)),
        "delimited": "|" in between or "\t" in between,
        "centred": abs(opening.left + strip.pieces[-1].right - left - right) < 4 * opening.height,
        "outlying": min(max(left - opening.left, strip.pieces[-1].right - right, 0) / opening.height / 4, 1),
    }


def _joint(pages: Pages, frame: Frame, above: Strip, strip: Strip, profile: list[_Column]) -> dict[str, float]:
    """How a strip follows the one above."""
    if above.page != strip.page:
        return {"new_page": 1.0, "gap": 3.0}
    height = min(strip.pieces[0].height, above.pieces[0].height)
    left, right = frame.columns[0][0], frame.columns[-1][1]
    rules = pages.starting(strip.page, "across", above.bottom - height / 2, strip.top + height / 2)
    ruled = sum(max(min(rule.right, right) - max(rule.left, left), 0) for rule in rules) / (right - left or 1)
    lines = pages.document.lines
    typed = pages.document.text[lines[strip.line - 1].end : lines[strip.line].start]
    uppers = {piece.first: piece for piece in above.pieces if not piece.merged}
    pairs = [(uppers[piece.first], piece) for piece in strip.pieces if piece.first in uppers]
    texts = [(upper, piece) for upper, piece in pairs if upper.kind == "text"]
    # A text wraps only where its next word would not have fitted.
    rooms = [
        (profile[piece.first].right - upper.right - piece.words[0].right + piece.words[0].left) / height
        for upper, piece in texts
    ]
    return {
        "gap": min((strip.top - above.bottom) / height, 3.0),
        "rule": max(min(ruled, 1.0), float(len(typed) < 400 and ("---" in typed or "===" in typed))),
        "same_band": strip.band == above.band >= 0,
        "under": len(pairs) / len(strip.pieces),
        "figures_under": min(sum(a.kind == b.kind != "text" for a, b in pairs), 2) / 2,
        "room": max(min(max(rooms, default=0.0), 4), -2) / 2,
        "wraps": bool(rooms) and max(rooms) < 0.4,
        "flush": share(abs(upper.left - piece.left) < 0.3 * height for upper, piece in pairs),
        "line_skipped": strip.line > above.line + 1 and not above.whole,
    }


def _sums(strips: list[Strip], rows: list[dict[str, float]]) -> list[dict[str, float]]:
    """Whether each strip's numbers are the sums of those above it, or of those below it."""
    numbers = [
        {piece.last: size for piece in strip.pieces if piece.kind == "number" and (size := figure(piece.text))}
        for strip in strips
    ]
    breaks = [not row["anchor"] for row in rows]
    down, up = _summing(numbers, breaks), _summing(numbers[::-1], breaks[::-1])[::-1]
    lasts = [abs([*each.values()][-1]) if each else 0.0 for each in numbers]
    largest, greatest, seen, found = 0.0, max(lasts), {0.0}, []
    for above, below, last in zip(down, up, lasts, strict=True):
        found.append({"sums_above": above, "sums_below": below, "largest_yet": last >= largest > 0})
        found[-1] |= {"largest": last == greatest > 0, "stated_before": last > 0 and last in seen}
        found[-1] |= {"magnitude": log1p(last) / log1p(greatest or 1)}
        largest = max(largest, last)
        seen.add(last)
    return found


def _summing(numbers: list[dict[int, float]], breaks: list[bool]) -> list[float]:
    running: dict[int, tuple[float, int]] = {}
    starts: dict[int, dict[int, int]] = {}
    shares = []
    for cells, is_break in zip(numbers, breaks, strict=True):
        hits = 0
        for column, size in cells.items():
            total, count = running.get(column, (0.0, 0))
            hits += starts.setdefault(column, {0: 0}).get(round(100 * (total - size)), count) < count - 1
        shares.append(hits / len(cells) if cells else 0.0)
        is_sum = shares[-1] >= 0.5
        for column, size in () if is_sum else cells.items():
            total, count = running.get(column, (0.0, 0))
            running[column] = total + size, count + 1
        for column, (total, count) in running.items() if is_sum or is_break else ():
            starts[column].setdefault(round(100 * total), count)
    return shares
