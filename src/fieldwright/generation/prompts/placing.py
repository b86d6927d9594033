"""Work out the path that a phrase and its containers stand for."""

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts.phrases import Phrase
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.vocabulary import is_singular, plurals


def place_container(sketch: Sketch, chain: list[Phrase], parent: Steps) -> Steps:
    """Add the containers to the sketch, and return the path of the innermost."""
    place: Steps = ()
    outer = None
    for phrase in reversed(chain):
        if outer is None:
            place = locate(sketch, phrase, parent)
        elif not _is_item_of(phrase, outer):
            place = _inside(sketch, place, phrase)
        elif sketch.format == "xml" and phrase.index is not None:
            place = (*outside(place), outer.name, phrase.name)
        if phrase.is_list or phrase.picks_item:
            place = (*(place if isinstance(place[-1], str) else place[:-1]), phrase.item_step)
        if phrase.is_root:
            sketch.root = place
        outer = phrase
    return sketch.put(place)


def place_within(sketch: Sketch, phrase: Phrase, chain: list[Phrase], parent: Steps) -> Steps:
    """The path of a phrase in its containers."""
    container = place_container(sketch, chain, parent)
    is_item = (phrase.each and _is_item_of(phrase, chain[0])) or (chain[0].each and chain[0].steps == phrase.steps)
    if is_item:
        return (*container, phrase.item_step) if isinstance(container[-1], str) else container
    return _inside(sketch, container, phrase)


def locate(sketch: Sketch, phrase: Phrase, parent: Steps) -> Steps:
    """The path of a phrase that has no container: where its name already is, else under the parent."""
    known = sketch.find(str(phrase.steps[0]), any_number=phrase.picks_item)
    return (*known, *phrase.steps[1:]) if known else (*(parent or sketch.root), *phrase.steps)


def outside(place: Steps) -> Steps:
    """The path of what holds the last key."""
    names = [index for index, step in enumerate(place) if isinstance(step, str)]
    return place[: names[-1]] if names else ()


def _inside(sketch: Sketch, container: Steps, phrase: Phrase) -> Steps:
    steps, around = phrase.steps, outside(container)
    if steps[0] == container[len(around)]:  # The container is named twice, as in "a.b, inside a".
        if len(steps) > 1:
            return (*around, *steps)
        if phrase.is_list or phrase.index is not None:
            return container
    if phrase.picks_item and len(steps) == 1 and (node := sketch.shape.at(container)):
        # "Each artwork" is an item of the `artworks` that are already there.
        steps = next(((name,) for name in plurals(phrase.name) if name in (node.item or node).members), steps)
    return (*container, *steps)


def _is_item_of(inner: Phrase, outer: Phrase) -> bool:
    """As in "each step in the steps list" and "the first step in the instructions list"."""
    picks_one = inner.index is not None and not (inner.is_list or inner.strong)
    return is_singular(inner.name, outer.name) or (picks_one and outer.is_list and not outer.picks_item)
