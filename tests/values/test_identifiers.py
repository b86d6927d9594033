import pytest

from tests.values.reading import values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoice #INV-2024-0892.", "INV-2024-0892"),
        ("Rechnungs-Nr.RE-2020/508", "RE-2020/508"),
        ("No.10452", "10452"),
        ("INVOICENO10452", "10452"),
        ("Ref:A77,", "A77"),
        ("Account 5520 1187 03", "5520 1187 03"),
        ("Faktura FV 12/2024", "FV 12/2024"),
        ("Order 2024-03-04-17", "2024-03-04-17"),
        ("Booking code: QXZPLM", "QXZPLM"),
        ("the job 'nightly-build'", "nightly-build"),
        ("📦 Café order ZX-4410", "ZX-4410"),
    ],
)
def test_offers_the_identifier(text, expected):
    assert expected in values("identifier", text)


@pytest.mark.parametrize("text", ["Total 1.408,60", "at 10:30", "19%", "4 March 2025", "PLEASE PAY SOON"])
def test_refuses_what_is_another_kind(text):
    assert values("identifier", text) == []


def test_groups_stop_at_a_cell_gap_and_at_a_date():
    assert values("identifier", "5520  1187") == ["5520", "1187"]
    assert "5520 24/08/2026" not in values("identifier", "5520 24/08/2026")
