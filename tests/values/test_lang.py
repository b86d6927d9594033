import re
from pathlib import Path

import pytest

from fieldwright import lang
from fieldwright.values import Conventions
from fieldwright.values.lexicon import lexicon
from fieldwright.values.partial_dates import partial_dates

FOLDER = Path(lang.__file__).parent
SOURCE = "".join(path.read_text(encoding="utf-8") for path in FOLDER.parent.rglob("*.py"))


def test_the_lexicon_was_built_for_every_language():
    assert set(lexicon().months) == set(lang.LANGUAGES), "Run python -m training.lexicon"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_each_list_is_named_once_and_used(path):
    names = re.findall(r"^([^#\s][^:]*):", path.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(names) == len(set(names))
    assert [name for name in names if not re.search(f"[\"']{name}[\"'.]", SOURCE)] == []


def test_lists_are_pooled_over_languages_unless_one_is_named():
    assert {"street", "straße"} <= lang.words("closing_street")
    assert lang.words("and", language="de") == {"und"}
    assert re.match(lang.either("until"), "bis zum 4. Mai")[0] == "bis zum"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("March 2025", [("2025", 3, 0)]),
        ("03/2025", [("2025", 3, 0)]),
        ("on 4 March", [(None, 3, 4)]),
        ("24.03.65", [("65", 3, 24)]),
        ("4. marts 2025", [("2025", 3, 4)]),
        ("this __3rd__ day of __May__, 2025", [("2025", 5, 3)]),
        ("03-04", [(None, 3, 4), (None, 4, 3)]),
    ],
)
def test_reads_dates_that_are_not_whole(text, expected):
    assert [(date.year, date.month, date.day) for date in partial_dates(text, Conventions())] == expected
