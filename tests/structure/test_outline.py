import random

import pytest

from fieldwright.documents import read_file, read_text
from fieldwright.structure.outline import outline
from fieldwright.structure.sheet import Sheet
from tests.documents.samples import drawn


def runs(text):
    return [phrase.first.ticked if phrase.is_box else phrase.text for phrase in Sheet(read_text(text)).phrases]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name.......Ada Quill", ["Name", "Ada Quill"]),
        ("Name: ___Ada Quill___ Age ____", ["Name:", "Ada Quill", "Age"]),
        ("Départ   :   08:15", ["Départ:", "08:15"]),
        ("[x] Tea [ ] Coffee ☐Milk ☒Water", [True, "Tea", False, "Coffee", False, "Milk", True, "Water"]),
        ("Yes X No", ["Yes", True, "No"]),
        ("Board 40 x 20", ["Board 40 x 20"]),
        ("Driver(s) ● Ada ● Ben", ["Driver(s)", "Ada", "Ben"]),
        ("○ Tea ● Coffee", [False, "Tea", True, "Coffee"]),
        ("Code   A 7 K 2 2", ["Code", "A7K22"]),
        ("Born  04  /  11  /  1990", ["Born", "04/11/1990"]),
        ("Fee  $      40.00", ["Fee", "40.00"]),
    ],
)
def test_lines_are_cut_at_leaders_and_boxes(text, expected):
    assert runs(text) == expected


def test_finds_pairs_groups_and_sections():
    text = (
        "APPLICANT DETAILS\n"
        "Full name:    Oriel Maddox         Date of birth:  12/03/1988\n"
        "Telephone:                         Email:          oriel@example.org\n"
        "Permit type:  [ ] Resident  [x] Visitor  [ ] Trade\n"
    )
    sheet = Sheet(read_text(text))
    found = outline(sheet)
    assert {pair.caption.text: pair.value and pair.value.text for pair in found.pairs} == {
        "Full name:": "Oriel Maddox",
        "Date of birth:": "12/03/1988",
        "Telephone:": None,
        "Email:": "oriel@example.org",
    }
    [group] = found.groups
    assert group.caption.text == "Permit type:"
    assert [(option.label.text, option.ticked) for option in group.options] == [
        ("Resident", False),
        ("Visitor", True),
        ("Trade", False),
    ]
    assert [heading.text for heading in sheet.section(group.caption)] == ["APPLICANT DETAILS"]


def test_a_small_cell_of_a_ruled_grid_is_a_box():
    def page(canvas):
        canvas.grid([50, 62, 200], [700, 712, 724])
        canvas.setFontSize(9)
        for x, y, text in [(53, 715, "X"), (66, 715, "Owned"), (66, 703, "Leased")]:
            canvas.drawString(x, y, text)

    phrases = Sheet(read_file(drawn(page))).phrases
    assert [phrase.first.ticked if phrase.is_box else phrase.text for phrase in phrases] == [
        True,
        "Owned",
        False,
        "Leased",
    ]


def test_any_text_has_an_outline_that_points_into_it():
    rng = random.Random(1)
    pieces = [
        "Name",
        ":",
        "Date:",
        "[x]",
        "[ ]",
        "☐",
        "X",
        "Yes",
        "No",
        "....",
        "___",
        "12",
        "/",
        "$",
        "|",
        "(",
        ")",
        "é",
        "\n",
        "\n",
        "  ",
        "?",
    ]
    for _ in range(60):
        document = read_text("a " + "".join(rng.choice(pieces) + " " * rng.randrange(2) for _ in range(30)))
        found = outline(Sheet(document))
        for phrase in (phrase for pair in found.pairs for phrase in (pair.caption, pair.value) if phrase):
            written = "".join(document.text[start:end] for start, end in phrase.spans)
            assert [*filter(str.isalnum, written)] == [*filter(str.isalnum, phrase.text)]
