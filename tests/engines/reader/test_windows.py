from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.engines.candidate import Slot
from fieldwright.engines.reader.windows import Windows
from fieldwright.schemas import load_schema

FRAGMENTS = st.sampled_from(
    ["word ", "The end. ", "\n", "\n\n", "x" * 700, "漢字", "1,204.50 ", "plain words go on " * 9]
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(FRAGMENTS, min_size=1, max_size=80).map("".join))
def test_windows_cover_any_text_in_pieces_that_the_model_can_take(text):
    spans = Windows(text).spans
    assert (spans[0].start, spans[-1].end) == (0, len(text))
    assert all(earlier.start < later.start <= earlier.end for earlier, later in pairwise(spans))
    assert max(end - start for start, end in spans) <= 800


def test_no_short_phrase_of_an_endless_sentence_is_cut_by_every_window():
    text = " ".join(f"item{number}" for number in range(900))
    held = [f" {text[start:end]} " for start, end in Windows(text).spans]
    assert all(any(f" item{n} item{n + 1} item{n + 2} " in window for window in held) for n in range(898))


def test_the_window_with_the_fields_wording_comes_first():
    filler = "Nothing of note happened on this day either. " * 200
    text = f"{filler}The harbour pilot was Ines Gray. {filler}"
    start, end = Windows(text).ranked(Slot(load_schema("pilot str").fields[0], []))[0]
    assert "Ines Gray" in text[start:end]
