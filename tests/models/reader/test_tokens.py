import json

import pytest

from fieldwright.models.reader.tokens import Splitter
from tests.models.reader.hub import TOKENIZER, WORDS


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("red door", "red door"),
        ("red    door", "red | door"),
        ("red\tdoor", "red | door"),
        ("door:   red", "door : red"),
        ("red  |  door", "red | door"),
        ("red  \n  door", "red <unk> door"),
    ],
)
def test_a_gap_between_cells_is_a_token_of_no_piece(tmp_path, text, tokens):
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    pieces = Splitter(tmp_path / "tokenizer.json").split(text)
    assert [WORDS[at] for at in pieces.ids] == tokens.split()
    assert text[pieces.starts[-1] : pieces.ends[-1]] == WORDS[pieces.ids[pieces.first[-1]]]
