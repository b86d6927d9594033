"""A result as a notebook shows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from typing import Any

from fieldwright.documents.document import Evidence
from fieldwright.errors import Problem
from fieldwright.schemas.field import Keys, write_path

_MOST_VALUES, _MOST_PROBLEMS, _MOST_PLACES = 200, 20, 4
_CONTEXT, _LONGEST = 40, 300
"""In characters."""


def as_html(result: Any) -> str:
    """Each value beside its evidence. Everything from the document or the schema is escaped."""
    values, rows = _values(result.data, ()), []
    for path, value in islice(values, _MOST_VALUES):
        found = result.fields.get(path)
        confidence = f"{found.confidence:.2f}" if found else ""
        places = "<br>".join(_in_context(each, result.text) for each in found.evidence[:_MOST_PLACES]) if found else ""
        rows.append(_row("td", [_text(path), "<i>null</i>" if value is None else _text(value), confidence, places]))
    more = sum(1 for _ in values)
    # Without these classes, Jupyter sets whatever stands between two dollar signs as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_text(result.schema)}</b>, '
        f"confidence {result.confidence:.2f}</p>"
        f"<table>{_row('th', ['Field', 'Value', 'Confidence', 'Evidence'])}{''.join(rows)}</table>"
        + (f"<p>{more:,} more values are in <code>data</code>.</p>" if more else "")
        + _problems("Error", result.validation_errors)
        + _problems("Warning", result.warnings)
        + "</div>"
    )


def _values(data: Any, keys: Keys) -> Iterator[tuple[str, Any]]:
    if data and isinstance(data, dict | list):
        for key, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _values(inner, (*keys, key))
    else:
        yield write_path(keys), data


def _in_context(evidence: Evidence, text: str) -> str:
    before = text[max(evidence.start - _CONTEXT, 0) : evidence.start].rpartition("\n")[2]
    after = text[evidence.end : evidence.end + _CONTEXT].partition("\n")[0]
    page = f" <small>p. {evidence.page}</small>" if evidence.page else ""
    return f"{_text(before)}<mark>{_text(evidence.text)}</mark>{_text(after)}{page}"


def _problems(level: str, problems: Sequence[Problem]) -> str:
    lines = [f"{each.path}: {each.message}" if each.path else each.message for each in problems[:_MOST_PROBLEMS]]
    lines += [f"and {len(problems) - _MOST_PROBLEMS:,} more"] * (len(problems) > _MOST_PROBLEMS)
    return "".join(f"<p><b>{level}</b> {_text(line)}</p>" for line in lines)


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"


def _text(value: object) -> str:
    text = str(value)
    return escape(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
