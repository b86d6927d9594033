import pytest

from fieldwright.values import name_traits
from tests.values.reading import values

PROSE = "This agreement is made on the date written below between "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoice from Harbor Tools Ltd, total $5", {"Harbor Tools Ltd", "Harbor Tools"}),
        ("INVOICE FROM HARBOR TOOLS LTD FOR BOLTS", {"HARBOR TOOLS LTD"}),
        ("between Quill, Inc. and Ferro S.p.A., both", {"Quill, Inc.", "Quill", "Ferro S.p.A."}),
        ("Nordwind GmbH & Co. KG", {"Nordwind GmbH & Co. KG"}),
        ("Żuraw Sp. z o.o.", {"Żuraw Sp. z o.o."}),
        ("paid to fietsplek b.v. today", {"fietsplek b.v."}),
        ("LIMA (M) SDN. BHD. (12345-X)", {"LIMA (M) SDN. BHD.", "LIMA (M) SDN. BHD. (12345-X)"}),
        ("for Hale, Orr and Co., its agent", {"Hale, Orr and Co."}),
        ("Remit Harbor Tools LLC", {"Harbor Tools LLC"}),
        ("the Bank of the West Indies said", {"Bank of the West Indies"}),
        ("Dear Dr. Anna van der Berg,", {"Dr. Anna van der Berg", "Anna van der Berg"}),
        ("Call Ana Ruiz tomorrow", {"Ana Ruiz"}),
        ("J. R. O'Neil-Smith, Jr. signed", {"J. R. O'Neil-Smith, Jr.", "J. R. O'Neil-Smith"}),
        ("Mara Lund's order", {"Mara Lund"}),
        ("Ana Ruiz, Mara Lund and Tom Okoye", {"Ana Ruiz", "Mara Lund", "Tom Okoye"}),
        ("24 Hour Plumbing", {"24 Hour Plumbing"}),
        ("Page 1\n24 Hour Plumbing", {"24 Hour Plumbing"}),
        ("Ana Ruiz & Tom Okoye", {"Ana Ruiz", "Tom Okoye"}),
        ("Bei Anna GmbH", {"Bei Anna GmbH"}),
        ("North/South Freight", {"North/South Freight"}),
        (PROSE + "Harbor\nTools Ltd and us", {"Harbor Tools Ltd"}),
    ],
)
def test_offers_the_names(text, expected):
    assert expected <= set(values("name", text))


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("Harbor  Tools", "Harbor Tools"),
        ("Harbor | Tools", "Harbor Tools"),
        ("Harbor\nTools", "Harbor Tools"),
        ("We met Ana. Mara left", "Ana. Mara"),
        ("Ana Ruiz, Mara Lund", "Ana Ruiz, Mara Lund"),
        ("Quill Inc. and Ferro Ltd", "Quill Inc. and Ferro Ltd"),
    ],
)
def test_a_name_stops_at_its_edge(text, refused):
    assert refused not in values("name", text)


@pytest.mark.parametrize(
    "text", ["Total Amount Due", "December 15, 2024", "INV-2024-0892", "the Company", "nothing here"]
)
def test_finds_no_name(text):
    assert values("name", text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Harbor Tools Ltd", {"legal_form"}),
        ("Ana Ruiz", {"person_like"}),
        ("12 Harbor Road", {"street_word", "has_digits"}),
        ("TOTAL", {"caption_word", "upper_case", "one_word"}),
        ("", set()),
    ],
)
def test_traits_of_any_string(text, expected):
    assert set(name_traits(text)) == expected
