import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.engines.candidate import Slot
from fieldwright.engines.reader.windows import Windows
from fieldwright.models.reader.prompts import MOST_CHOICES, MOST_PASSAGE_TOKENS, MOST_TOKENS, Question, prompts
from fieldwright.models.reader.tokens import Splitter
from fieldwright.schemas import load_schema
from tests.models.reader.hub import TOKENIZER

FRAGMENTS = st.sampled_from(
    ["word ", "The end. ", "\n", "\n\n", "x" * 700, "漢字" * 40, "1,204.50   ", "plain words go on " * 9]
)


@pytest.fixture(scope="module")
def splitter(tmp_path_factory):
    path = tmp_path_factory.mktemp("reader") / "tokenizer.json"
    path.write_text(json.dumps(TOKENIZER))
    return Splitter(path)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(FRAGMENTS, min_size=1, max_size=120).map("".join))
def test_windows_cover_any_text_in_parts_that_the_model_can_take(splitter, text):
    parts = Windows(text, splitter).parts
    assert {start for part in parts for start in part.starts} == set(splitter.split(text).starts)
    assert all(earlier.starts[0] < later.starts[0] for earlier, later in pairwise(parts))
    assert all(len(part.ids) <= MOST_PASSAGE_TOKENS for part in parts)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 90), st.integers(0, MOST_CHOICES)), max_size=40))
def test_any_questions_fit_beside_the_longest_passage_and_none_is_dropped(splitter, sizes):
    questions = [Question("door " * words, ("dark red " * 9,) * choices) for words, choices in sizes]
    room = MOST_TOKENS - MOST_PASSAGE_TOKENS - 1
    made = list(prompts(splitter, questions, room))
    assert all(len(prompt.ids) <= room for prompt in made)
    assert [len(choices) for prompt in made for choices in prompt.choices] == [choices for _, choices in sizes]


def test_no_short_phrase_of_an_endless_sentence_is_cut_by_every_window(splitter):
    text = " ".join(f"item{number}" for number in range(900))
    held = [f" {text[part.starts[0] : part.ends[-1]]} " for part in Windows(text, splitter).parts]
    assert all(any(f" item{n} item{n + 1} item{n + 2} " in window for window in held) for n in range(898))


def test_the_window_with_the_fields_wording_comes_first(splitter):
    filler = "Nothing of note happened on this day either. " * 200
    text = f"{filler}The harbour pilot was Ines Gray. {filler}"
    windows = Windows(text, splitter)
    first = windows.parts[windows.ranked(Slot(load_schema("pilot str").fields[0], []))[0]]
    assert "Ines Gray" in text[first.starts[0] : first.ends[-1]]
