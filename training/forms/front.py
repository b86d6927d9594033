"""Sets what a rough form prints without captions: its letterhead, title and addressee, and parties with their roles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fieldwright.documents.document import Style
from training.forms import invented
from training.forms.rough import Entry, Section

if TYPE_CHECKING:
    from training.forms.typist import Typist


def head(typist: Typist, width: float, y: float) -> float:
    """The letterhead and the title, side by side or one over the other."""
    rng, em, front = typist.rng, typist.size, typist.author.front
    if typist.author.english and typist.chance(0.2):
        typist.canvas.put(typist.author.say("stamp"), rng.choice([20, width - 90]), y, typist.small)
        y += 1.8 * em
    parts = [_letterhead, _title] if typist.chance(0.7) else [_title, _letterhead]
    if typist.chance(0.45):
        y = max(part(typist, 20 + at * 0.55 * width, 0.45 * width, y, at) for at, part in enumerate(parts))
    else:
        align = rng.choice([0, 0.5])
        for part in parts:
            y = part(typist, 20, width, y, align)
    if front["date"].printed:
        typist.pair(None, typist.canvas.put(front["date"].text, rng.choice([20, width - 100]), y, typist.filled))
        y += 2.4 * em
    return y


def _set(typist: Typist, text: str, style: Style, x: float, width: float, y: float, align: float) -> tuple[dict, float]:
    canvas, whole = typist.canvas, None
    for line in canvas.wrap(text, width, style.size):
        whole = canvas.put(line, x + align * max(width - canvas.width(line, style.size), 0), y, style, whole)
        y += canvas.leading(style)
    return whole, y


def _letterhead(typist: Typist, x: float, width: float, y: float, align: float) -> float:
    front, em = typist.author.front, typist.size
    for key in ("issuer", "address", "phone", "email", "url"):
        if (entry := front[key]).printed:
            large = Style(em * typist.rng.choice([1, 1.2, 1.5, 1.9]), typist.chance(0.7))
            text = entry.text.upper() if key == "issuer" and typist.chance(0.4) else entry.text
            text = text.replace("\n", ", ") if typist.chance(0.3) else text
            value, y = _set(typist, text, large if key == "issuer" else Style(typist.small.size), x, width, y, align)
            typist.pair(None, value)
    return y + 1.5 * em * front["issuer"].printed


def _title(typist: Typist, x: float, width: float, y: float, align: float) -> float:
    front, em = typist.author.front, typist.size
    style = Style(em * typist.rng.choice([1.1, 1.4, 1.4, 1.9]), typist.chance(0.85))
    if front["title"].printed:
        typist.structure["title"], y = _set(typist, typist.case(front["title"].text), style, x, width, y, align)
    if front["year"].printed and front["year"].text not in front["title"].text:
        words = typist.author.say("year").replace("%", front["year"].text)
        _, y = _set(typist, words, style if words.isdigit() else typist.plain, x, width, y + 0.3 * em, align)
    return y + 1.3 * em


def addressee(typist: Typist, section: Section, width: float, y: float) -> float:
    """A name and address for the window of an envelope."""
    x = typist.rng.choice([20, 20, 50, 0.55 * width])
    for entry in _only_bare(section):
        text = entry.text.upper() if typist.shouting else entry.text
        value, y = _set(typist, text, typist.filled, x, 0.45 * width, y, 0)
        typist.pair(None, value)
    return y + 2.5 * typist.size


def parties(typist: Typist, sections: list[Section], width: float, y: float) -> float:
    """Each name with its role after it, as on the cover of an agreement or in its first sentence."""
    rng, canvas, em = typist.rng, typist.canvas, typist.size
    named = [(entry, section.title) for section in sections for entry in _only_bare(section, "address")]
    role = rng.choice(["as {}", "as {},", "as the {}", '(the "{}")', '("{}")'])
    is_running, is_stacked = typist.chance(0.4), role[0] == "a" and typist.chance(0.6)
    x = 20.0
    for at, (entry, title) in enumerate(named):
        name = (entry.text.upper() if typist.shouting else entry.text) + "," * (role[0] == "a" and typist.chance(0.7))
        words = role.format(title)
        if is_running:
            lead = "and" if at else invented.sentence(rng, rng.randint(2, 7))[:-1] + " between"
            if at and x + canvas.width(f"{lead} {name} {words}", em) > width:
                x, y = 20.0, y + 1.2 * em
            canvas.put(lead, x, y, Style(em))
            x = canvas.right_edge() + 0.3 * em
        else:
            x = 20 + (width - canvas.width(name if is_stacked else f"{name} {words}", em)) / 2
        value = canvas.put(name, x, y, Style(em, typist.filled.bold))
        x = canvas.right_edge() + 0.3 * em
        if is_stacked and not is_running:
            x, y = 20 + (width - canvas.width(words, em)) / 2, y + 1.25 * em
        typist.pair(canvas.put(words, x, y, Style(em)), value)
        x, y = canvas.right_edge() + 0.3 * em, y + (not is_running) * rng.uniform(1.3, 3) * em
    return y + 2.5 * em


def _only_bare(section: Section, *without: str) -> list[Entry]:
    bare = [entry for entry in section.name_and_address() if entry.field.generator not in without]
    for entry in section.entries:
        entry.printed = entry.is_bare = entry in bare
    return bare
