"""The features of a pair, by which it is scored."""

from typing import Literal, NamedTuple, get_args

Relation = Literal["inline", "right", "below", "above", "before", "bare", "empty", "box", "options"]
"""Where the value stands. A `bare` one has no caption. A `box` is a tick box with its label for a caption, and
`options` are a group of them."""


class Link(NamedTuple):
    """How a value stands to its caption."""

    x_gap: float = 0.0
    y_gap: float = 0.0
    level: float = 0.0
    left_offset: float = 0.0
    right_offset: float = 0.0
    centre_offset: float = 0.0
    parted: float = 0.0
    larger: float = 0.0
    bolder: float = 0.0
    skips: float = 0.0
    skips_caption: float = 0.0
    skips_value: float = 0.0
    skips_heading: float = 0.0
    skips_numbering: float = 0.0
    repeats_numbering: float = 0.0
    crossed: float = 0.0
    past_end: float = 0.0
    skips_box: float = 0.0
    cuts_figure: float = 0.0
    same_box: float = 0.0
    other_box: float = 0.0
    rival_left: float = 0.0
    rival_above: float = 0.0
    rival_below: float = 0.0


class Extent(NamedTuple):
    """What a value is like, how its parts hold together, and what follows it."""

    opens_as_value: float
    least_value: float
    most_caption: float
    most_heading: float
    words: float
    digits: float
    lower: float
    colon: float
    bracketed: float
    numbering: float
    comma: float
    blank: float
    ends_run: float
    after_leader: float
    lines: float
    runs: float
    inner_gap: float
    inner_rule: float
    leading: float
    ragged: float
    restyled: float
    line_has_caption: float
    line_has_value: float
    caption_follows: float
    holds_caption: float
    after_value: float
    after_gap: float
    after_box: float
    under_value: float
    under_aligned: float
    under_gap: float
    under_rule: float
    under_has_caption: float
    under_lower: float
    is_party: float
    opens_address: float
    closes_address: float
    under_address: float
    capitals: float
    initials: float
    known: float
    runs_on: float
    full_stop: float
    inner_runs_on: float
    bulleted: float
    under_caption: float
    under_restyled: float


class Place(NamedTuple):
    """Where words stand on the first page, which is all that tells what those without a caption are."""

    line: float = 0.0
    height: float = 0.0
    left: float = 0.0
    size: float = 0.0
    largest: float = 0.0
    bold: float = 0.0
    first: float = 0.0
    heads_address: float = 0.0
    blocks_before: float = 0.0
    in_block: float = 0.0
    title: float = 0.0
    company: float = 0.0
    person: float = 0.0
    repeats: float = 0.0
    goes_on: float = 0.0
    follows_on: float = 0.0


class Ticks(NamedTuple):
    """How boxes stand to their labels and to each other."""

    label_right: float = 0.0
    label_left: float = 0.0
    label_above: float = 0.0
    gap: float = 0.0
    other_gap: float = 0.0
    row_opens: float = 0.0
    row_closes: float = 0.0
    framed: float = 0.0
    options: float = 0.0
    ticked: float = 0.0
    answers: float = 0.0
    rows: float = 0.0
    grows: float = 0.0
    uncaptioned: float = 0.0
    cut: float = 0.0
    wrapped: float = 0.0


_CAPTION = """caption value heading words lines colon question lower starts_run ends_run leader overlined known capitals
digit runs_on boxed numbered"""
FEATURES = (
    *(f"is_{relation}" for relation in get_args(Relation)),
    *(f"caption:{name}" for name in _CAPTION.split()),
    *(f"{side}:{name}" for side in ("left", "right", "up", "down") for name in ("caption", "value", "gap")),
    *(f"value:{name}" for name in Extent._fields),
    *Link._fields,
    *(f"ticks:{name}" for name in Ticks._fields),
)
