"""The cascade of a page's own style sheets, for a desktop screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml.html import HtmlElement
from tinycss2.color4 import parse_color

from fieldwright.documents.look import BLACK, Colour, Look

Declarations = dict[str, str]

_SCREEN = {"width": 960.0, "height": 600.0}
"""In points."""
_POINTS = {"px": 0.75, "": 0.75, "pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "vw": 9.6, "vh": 6.0}
_LENGTH = re.compile(r"(-?(?:\d+(?:\.\d+)?|\.\d+))([a-z%]*)")
_FONT_SIZE = re.compile(r"(?:^| )(0|[\d.]+[a-z%]+)[ /]")
_BROWSER = """
head, script, style, template, title, datalist, [hidden], dialog:not([open]), desc, defs, metadata {display: none}
address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, figcaption, figure, footer,
form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, p, pre, section, summary, table, text, textarea,
td, th, tr, ul {display: block}
b, strong, th, h1, h2, h3, h4, h5, h6 {font-weight: bold}
h1 {font-size: 2em} h2 {font-size: 1.5em} h3 {font-size: 1.17em}
s, del, strike {text-decoration: line-through}
sup {vertical-align: super}
font[size] {font-size: medium}
pre, textarea {white-space: pre}
a[href] {color: blue}
input, select, textarea, button {color: black; background: white; font-size: 10pt}
mark {color: black; background: yellow}
.row, .flex, .d-flex {display: flex} .flex-col, .flex-column {flex-direction: column}
.block, .d-block {display: block} .grid {display: grid}
"""
# The classes above and below are Bootstrap's and Tailwind's, whose style sheets are linked and so never read.
_FRAMEWORKS = """
.d-none, .hidden, .sr-only, .visually-hidden {display: none} .invisible {visibility: hidden}
.d-none[class*="d-sm-"], .d-none[class*="d-md-"], .d-none[class*="d-lg-"], .d-none[class*="d-xl-"],
.hidden[class*="sm:"], .hidden[class*="md:"], .hidden[class*="lg:"], .hidden[class*="xl:"] {display: revert}
.line-through, .text-decoration-line-through {text-decoration: line-through}
"""
_OUTLINING = ("background-image", "text-shadow", "-webkit-text-stroke", "-webkit-text-stroke-width")
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background-color", "width": "width", "height": "height"}


class Cascade:
    def __init__(self, root: HtmlElement) -> None:
        links = [link.get("href", "") for link in root.iter("link") if "stylesheet" in link.get("rel", "").lower()]
        links += [script.get("src", "") for script in root.iter("script") if "tailwind" in script.get("src", "")]
        sheets = [sheet.text or "" for sheet in root.iter("style") if _applies(sheet.get("media", ""))]
        links += [link for sheet in sheets for link in re.findall(r"@import[^;]*", sheet)]
        self._is_partial = any("font" not in link for link in links)
        self._rem = 12.0
        self._matcher = cssselect2.Matcher()
        self._declared: dict[object, dict[str | None, Declarations]] = {}
        for origin, sheet in [(0, _BROWSER + _FRAMEWORKS * self._is_partial), *((1, sheet) for sheet in sheets)]:
            for selector, declarations in (_rules if origin else _browser_rules)(sheet):
                self._matcher.add_selector(selector, (origin, declarations))

    def declared(self, element: cssselect2.ElementWrapper) -> dict[str | None, Declarations]:
        """The winning declarations of the element, under None, and of its `before` and `after`."""
        attributes, matches = dict(element.etree_element.items()), self._matcher.match(element)
        key = *(id(match[3]) for match in matches), *map(attributes.get, (*_ATTRIBUTES, "background", "style"))
        if key not in self._declared:
            self._declared[key] = self._winners(attributes, matches)
        return self._declared[key]

    def _winners(self, attributes: dict[str, str], matches: list[Any]) -> dict[str | None, Declarations]:
        hints = [(False, name, attributes[key].lower()) for key, name in _ATTRIBUTES.items() if key in attributes]
        hints += [(False, "background-image", "url()")] * ("background" in attributes)
        rules = [(origin, pseudo, found) for _, _, pseudo, (origin, found) in matches]
        rules += (0, None, hints), (1, None, _declarations(attributes.get("style", "")))
        ranked = [(origin + 2 * urgent, pseudo, *rest) for origin, pseudo, found in rules for urgent, *rest in found]
        winners: dict[str | None, Declarations] = {None: {}}
        for _, pseudo, name, value in sorted(ranked, key=lambda declaration: declaration[0]):
            winners.setdefault(pseudo, {})[name] = value
        return winners

    def look(self, element: HtmlElement, own: Declarations, outer: Look) -> Look:
        """What the element inherits and declares."""
        size, colour, background = outer.size or 0.0, outer.colour, outer.background
        if element.tag == "html":
            # A linked style sheet may give the page any colours.
            colour, background = (None, None) if self._is_partial else (BLACK, background)
        if element.tag == "table" and size < 2:
            # Without a doctype, tables do not inherit the size, which e-mails set to 0 to close gaps.
            size = self._rem
        is_moved = own.get("position") in ("absolute", "fixed") or own.get("margin-top", "").startswith("-")
        if is_moved or (self._is_partial and element.get("class")):
            background = None
        if own.get("font-size", "inherit") != "inherit":
            stated = length(own["font-size"], size, self._rem)
            size = self._rem if stated is None else stated
        if element.tag == "html":
            self._rem = size
        if "background-color" in own:
            background = _painted(own["background-color"], background)
        if any(own.get(name, "none") != "none" for name in _OUTLINING) or "inset" in own.get("box-shadow", ""):
            background = None
        if own.get("color", "inherit") != "inherit":
            colour = _painted(own["color"], background)
        weight, offset = own.get("font-weight"), own.get("top", "") if own.get("position") == "relative" else ""
        is_lifted = own.get("vertical-align") in ("top", "text-top") or offset.startswith("-")
        is_small = "display" not in own and size < 0.85 * (outer.size or 0)
        return Look(
            size,
            weight.startswith(("bold", "6", "7", "8", "9")) if weight else outer.bold,
            outer.raised or own.get("vertical-align") == "super" or element.tag == "sup" or (is_lifted and is_small),
            own["visibility"] in ("hidden", "collapse") if "visibility" in own else outer.hidden,
            outer.struck or "line-through" in own.get("text-decoration", ""),
            colour,
            background,
            own.get("font-family", outer.font).strip("'\""),
        )


def is_backdrop(tag: object, own: Declarations) -> bool:
    """Whether it is a picture or a colour that may be placed behind its neighbours."""
    is_placed = own.get("position") == "absolute" or own.get("z-index", "").startswith("-")
    return is_placed and (tag in ("img", "svg", "video", "canvas") or any("background" in name for name in own))


def is_out_of_sight(tag: object, own: Declarations) -> bool:
    """Whether nothing in the element can be seen, whatever its children declare."""
    if own.get("display") == "none" or re.search(r"scale[xy]?\(0[,)]", own.get("transform", "")):
        return True
    if length(own.get("opacity", "")) == 0 and "animation" not in own:
        return True
    sizes = (length(own.get(name, "").replace("%", "vw")) for name in ("width", "height", "max-width", "max-height"))
    is_cropped = own.get("overflow") in ("hidden", "clip") and "%" not in own.get("padding-bottom", "")
    # The parts of a table grow to fit it, whatever size they state.
    is_in_table = tag in ("table", "tr", "td", "th") or own.get("display", "").startswith("table")
    if is_cropped and not is_in_table and any(size is not None and size < 1 for size in sizes):
        return True
    is_placed = own.get("position") in ("absolute", "fixed")
    offsets = ["text-indent", "margin-left", *(["left", "top"] if is_placed else [])]
    is_clipped = is_placed and re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", own.get("clip", ""))
    return bool(is_clipped) or any((length(own.get(name, "")) or 0) < -700 for name in offsets)


def length(value: str, em: float = 12.0, rem: float = 12.0) -> float | None:
    """In points."""
    match = _LENGTH.fullmatch(value)
    unit = match and {**_POINTS, "em": em, "rem": rem, "%": em / 100}.get(match[2])
    return None if match is None or unit is None else float(match[1]) * unit


@lru_cache(maxsize=1024)
def _painted(value: str, under: Colour | None) -> Colour | None:
    colour = parse_color(value)
    if value in ("none", "inherit"):
        return under
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    if under is None and colour.alpha < 1:
        return None
    channels = zip(colour.to("srgb").coordinates, under or BLACK, strict=True)
    return tuple(round(255 * (own or 0) * colour.alpha + below * (1 - colour.alpha)) for own, below in channels)


def _rules(sheet: Any) -> Iterator[tuple[Any, list[tuple[bool, str, str]]]]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            # Browsers too skip a rule whose selector they do not know.
            with suppress(cssselect2.SelectorError):
                declarations = _declarations(tinycss2.serialize(rule.content))
                yield from ((selector, declarations) for selector in cssselect2.compile_selector_list(rule.prelude))
        elif rule.type == "at-rule" and rule.content:
            name, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
            if name == "layer" or (name == "media" and _applies(condition)):
                yield from _rules(rule.content)


_browser_rules = lru_cache(lambda sheet: list(_rules(sheet)))


@lru_cache(maxsize=1024)
def _declarations(source: str) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value, with the shorthands that matter here taken apart."""
    found = []
    for declaration in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True):
        if declaration.type != "declaration":
            continue
        name, value = declaration.lower_name, tinycss2.serialize(declaration.value).strip().lower()
        parts = {name.removesuffix("-line").removesuffix("-name").removesuffix("-y"): value}
        if name == "background":
            parts = {"background-color": value, "background-image": "none"}
        elif name == "margin":
            parts = {"margin-top": value}
        elif name == "font" and value != "inherit":
            size = _FONT_SIZE.search(value)
            parts = {"font-size": size[1] if size else "medium", "font-weight": "bold" if "bold" in value else "normal"}
        elif name == "content":
            parts = {name: "".join(token.value for token in declaration.value if token.type == "string")}
        found += [(declaration.important, *part) for part in parts.items()]
    return found


def _applies(queries: str) -> bool:
    """Whether a media query holds on the screen. One that asks for anything but its type and size does not."""
    for query in queries.lower().split(","):
        terms = re.split(r"\band\b", re.sub(r"^\s*(?:only|not)\b", "", query))
        if all(map(_holds, terms)) != query.lstrip().startswith("not"):
            return True
    return False


def _holds(term: str) -> bool:
    term = re.sub(r"[\s()]|device-", "", term)
    if match := re.fullmatch(r"(min-|max-)?(width|height)(:|[<>]=?)(.+)", term):
        is_larger = _SCREEN[match[2]] >= (length(match[4]) or 0)
        return is_larger == (match[1] == "min-" or ">" in match[3])
    return term in ("", "all", "screen", "orientation:landscape", "prefers-color-scheme:light")
