import pytest

from fieldwright.values import address_traits, join_address
from tests.values.reading import values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ship to 1200 Harbor Rd., Suite 4, Salem, OR 97301, USA by Friday",
            "1200 Harbor Rd., Suite 4, Salem, OR 97301",
        ),
        ("SHIP TO 12 MILL LANE, LEEDS LS1 4AB BY FRIDAY", "12 MILL LANE, LEEDS LS1 4AB"),
        ("She lives at 12 Mill Lane. Then she moved", "12 Mill Lane"),
        ("Flat 2, 12 Mill Lane, Leeds", "Flat 2, 12 Mill Lane, Leeds"),
        ("P.O. Box 77, Salem, OR 97301", "P.O. Box 77, Salem, OR 97301"),
        ("Nordwind GmbH · Hafenstraße 12 · 20457 Hamburg · Deutschland", "Hafenstraße 12, 20457 Hamburg"),
        ("Nordwind GmbH, Am Deich 3, 20457 Hamburg", "Am Deich 3, 20457 Hamburg"),
        ("au 8, rue de la Paix, 75002 Paris, France.", "8, rue de la Paix, 75002 Paris"),
        ("en Calle Mayor 5, 28013 Madrid, España", "Calle Mayor 5, 28013 Madrid"),
        ("Via Roma 10 - 20121 Milano", "Via Roma 10, 20121 Milano"),
        ("Keizersgracht 12, 1015 CS Amsterdam", "Keizersgracht 12, 1015 CS Amsterdam"),
        ("Rua das Flores 20, 1200-195 Lisboa", "Rua das Flores 20, 1200-195 Lisboa"),
        ("ul. Długa 5/7, 00-238 Warszawa, Polska", "ul. Długa 5/7, 00-238 Warszawa"),
        ("deliver to 45 elm street please", "45 elm street"),
    ],
)
def test_offers_the_address(text, expected):
    assert expected in values("address", text)


@pytest.mark.parametrize(
    "text",
    ["Due December 15, 2024", "DE89 3704 0044 0532 0130 00", "Wall Street rallied", "12  Mill Lane", "Total 10115"],
)
def test_finds_no_address(text):
    assert values("address", text) == []


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["12 Mill Lane,", " Leeds  LS1 4AB", "United Kingdom"], "12 Mill Lane, Leeds LS1 4AB"),
        (["Hafenstraße 12", "20457 Hamburg GERMANY"], "Hafenstraße 12, 20457 Hamburg"),
        (["5 Oak St", "Atlanta, Georgia"], "5 Oak St, Atlanta, Georgia"),
        (["1200 Oak St", "Taos, New Mexico"], "1200 Oak St, Taos, New Mexico"),
        (["3 Rue Neuve", "L-1234 Luxembourg", "Luxembourg"], "3 Rue Neuve, L-1234 Luxembourg"),
        (["Am Deich 3", "DE 20457 Hamburg"], "Am Deich 3, 20457 Hamburg"),
        (["5 Oak St", "Dover", "DE 19901"], "5 Oak St, Dover, DE 19901"),
        (["France"], "France"),
        ([], ""),
    ],
)
def test_joins_lines_and_drops_the_country(lines, expected):
    assert join_address(lines) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1200 Harbor Road", {"street_word", "house_number"}),
        ("1010 Wien", {"has_postcode"}),
        ("Italia", {"has_country"}),
        ("Fax: none", {"contact_word"}),
        ("12.50", set()),
    ],
)
def test_traits_of_any_string(text, expected):
    assert set(address_traits(text)) == expected
