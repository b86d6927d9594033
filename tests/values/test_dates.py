import pytest

from tests.values.reading import mentions, parsed, spans, traits, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4 March 2025", "2025-03-04"),
        ("Tuesday, March 4th, 2025", "2025-03-04"),
        ("SEPT. 4, 2025", "2025-09-04"),
        ("the 5th day of November 2004", "2004-11-05"),
        ("twenty-first day of May, 2019", "2019-05-21"),
        ("March first, 2020", "2020-03-01"),
        ("4. März 2025", "2025-03-04"),
        ("4. MAERZ 2025", "2025-03-04"),
        ("1er août 2024", "2024-08-01"),
        ("3 FEVRIER 2024", "2024-02-03"),
        ("22 de julio de 2026", "2026-07-22"),
        ("1º maggio 2023", "2023-05-01"),
        ("9 mrt. 2022", "2022-03-09"),
        ("7 de março de 2021", "2021-03-07"),
        ("15 października 2024 r.", "2024-10-15"),
        ("15 X 2024", "2024-10-15"),
        ("2025年3月4日", "2025-03-04"),
        ("2025-03-04", "2025-03-04"),
        ("2025-03-04T10:30:00Z", "2025-03-04"),
        ("2025-Mar-04", "2025-03-04"),
        ("24/08/26", "2026-08-24"),
        ("8/24/98", "1998-08-24"),
        ("24. 8. 2026", "2026-08-24"),
        ("20180306", "2018-03-06"),
        ("25032018", "2018-03-25"),
        ("06MAR18", "2018-03-06"),
        ("Mar-03-18", "2018-03-03"),
        ("December15,2024", "2024-12-15"),
        ("2O/O3/2O18", "2018-03-20"),
        ("29 February 2024", "2024-02-29"),
        ("29 February 2025", None),
        ("31 April 2025", None),
        ("13/13/2025", None),
        ("March 2025", None),
        ("4 March", None),
        ("10.2.14.7", None),
        ("1,408.60", None),
        ("next Tuesday", None),
    ],
)
def test_parses_one_date(text, expected):
    assert parsed("date", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3-5 March 2025", ["2025-03-03", "2025-03-05"]),
        ("March 3–5, 2025", ["2025-03-03", "2025-03-05"]),
        ("from 28 December to 3 January 2025", ["2024-12-28", "2025-01-03"]),
        ("vom 01.03. bis 31.03.2025", ["2025-03-01", "2025-03-31"]),
        ("01/03/2025-31/03/2025", ["2025-03-01", "2025-03-31"]),
        ("2025-03-01-2025-03-31", ["2025-03-01", "2025-03-31"]),
        ("made on December\n15, 2024 between", ["2024-12-15"]),
        ("DATE25/03/201814:05", ["2018-03-25"]),
        ("25/03/1814:05", ["2018-03-25"]),
        ("Bolts,25/03/18,10.00", ["2018-03-25"]),
        ("15  March  2025", []),
        ("In 2025, 12 may attend", []),
        ("2 SET 12.00 in 2025", []),
    ],
)
def test_finds_dates(text, expected):
    found = mentions("date", text)
    assert [mention.value for mention in found] == expected
    assert not any(mention.doubt for mention in found)


def test_leaves_neighbouring_digits_alone():
    assert spans("date", "Salem OR 97301 11/17/2026 40") == ["11/17/2026"]


@pytest.mark.parametrize(
    ("text", "locale", "expected", "doubted"),
    [
        ("04/03/2025", "en-GB", "2025-03-04", False),
        ("04/03/2025", "en-US", "2025-04-03", False),
        ("04/03/2025", None, "2025-03-04", True),
        ("04/03/2025, then 24/03/2025", "en-US", "2025-03-04", False),
        ("04/03/2025, then 04/24/2025", "en-GB", "2025-04-03", False),
        ("04/03/2025, 24/03/2025 and 04/24/2025", None, "2025-03-04", True),
        ("04/03/2025 Salem, OR 97301", None, "2025-04-03", True),
        ("04/03/2025 $5", None, "2025-04-03", True),
        ("04/03/2025 $5 ABN", None, "2025-03-04", True),
        ("Rechnung vom 04.03.2025", None, "2025-03-04", False),
        ("04/04/2025", None, "2025-04-04", False),
    ],
)
def test_day_and_month_order(text, locale, expected, doubted):
    first = mentions("date", text, locale)[0]
    assert (first.value, first.doubt is not None) == (expected, doubted)


def test_a_date_without_a_year_borrows_one_with_a_doubt():
    text = "Issued 2 May 2025. Pay by 9 June."
    assert values("date", text) == ["2025-05-02", "2025-06-09"]
    assert "9 June has no year" in mentions("date", text)[1].doubt
    assert "no_year" in traits("date", text, "2025-06-09")


def test_a_count_after_a_date_is_not_its_year():
    assert values("date", "On 4 March, 25 people came to the 2024 fair") == ["2024-03-04"]
