"""The spaces in text whose glyphs are placed one by one, which the file leaves to the eye."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from fieldwright.documents.characters import Character

_FEWEST_GLYPHS = 5
# Distances are in units of the type's size.
_WIDEST_PITCH = 2.2
_WIDEST_GAP = 3.6


def with_spaces(characters: list[Character]) -> list[Character]:
    """The characters, with each line of singly placed glyphs closed up into words that real spaces part."""
    spaced: list[Character] = []
    done = 0
    for places in _singly_placed(characters):
        if respaced := _respaced([characters[place] for place in places]):
            spaced += characters[done : places[0]] + respaced
            done = places[-1] + 1
    return spaced + characters[done:]


def _singly_placed(characters: list[Character]) -> Iterator[list[int]]:
    glyphs = [place for place, character in enumerate(characters) if character.text not in " "]
    sources = [0, *(characters[place].setting.source for place in glyphs), 0]
    line: list[int] = []
    for place, before, source, after in zip(glyphs, sources, sources[1:], sources[2:], strict=False):
        # Joined scripts and ideographs have no even gaps to go by.
        is_single = before != source != after and characters[place].text < "\u0590"
        if line and not (is_single and _follows(characters[line[-1]], characters[place])):
            if len(line) >= _FEWEST_GLYPHS:
                yield line
            line = []
        if is_single:
            line.append(place)
    if len(line) >= _FEWEST_GLYPHS:
        yield line


def _follows(one: Character, other: Character) -> bool:
    a, b = one.setting, other.setting
    if a.turns or b.turns or a.baseline is None or b.baseline is None or a.style != b.style:
        return False
    size = a.style.size
    return abs(a.baseline - b.baseline) < 0.1 * size and one.left <= other.left < one.right + _WIDEST_GAP * size


def _respaced(line: list[Character]) -> list[Character]:
    """Letters keep either an even gap or an even pitch, and a space is about one letter more than that."""
    if sum(character.text.isalnum() for character in line) < 2:
        return []
    size = line[0].setting.style.size
    gaps = [(b.left - a.right) / size for a, b in pairwise(line)]
    from_middles = [(b.left + b.right - a.left - a.right) / size / 2 for a, b in pairwise(line)]
    from_lefts = [(b.left - a.left) / size for a, b in pairwise(line)]
    steps = min(gaps, from_middles, from_lefts, key=_unevenness)
    usual = median_low(steps)
    # Widely set digits or ticks may as well be the cells of a table.
    is_wording = len({c.text for c in line if c.text.isalpha()}) >= 4
    if median_low(from_lefts) > _WIDEST_PITCH or (median_low(gaps) > 0.42 and not is_wording):
        return []
    least, most = (0.14, 0.7 + usual) if steps is gaps else (0.3 * usual, 1.3 * usual)
    respaced = line[:1]
    for character, step in zip(line[1:], steps, strict=True):
        last, extra = respaced[-1], step - usual
        if extra < least:
            respaced[-1] = last._replace(right=max(last.right, character.left))
        elif extra < most:
            respaced[-1] = last._replace(right=max(last.right, character.left - 0.6 * size))
            respaced.append(last._replace(text=" "))
        else:
            respaced.append(last._replace(text=""))
        respaced.append(character)
    return respaced


def _unevenness(steps: list[float]) -> int:
    usual = median_low(steps)
    return sum(abs(step - usual) > 0.03 for step in steps)
