import pytest

from tests.values.reading import parsed, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("18:21:09", ["18:21"]),
        ("9:05 PM", ["21:05"]),
        ("12:10 a.m.", ["00:10"]),
        ("3pm", ["15:00"]),
        ("2-4pm", ["14:00", "16:00"]),
        ("09:00-17:30", ["09:00", "17:30"]),
        ("14h30", ["14:30"]),
        ("14.30 Uhr", ["14:30"]),
        ("half past six in the evening", ["18:30"]),
        ("quarter to 9", ["08:45"]),
        ("at noon", ["12:00"]),
        ("Time:08:15", ["08:15"]),
        ("25/03/201814:05", ["14:05"]),
        ("2025-03-04T10:30:00-05:00", ["10:30"]),
        ("Total 14.30", []),
        ("14.03.25", []),
        ("25:10 and 10:75", []),
        ("5 amps", []),
    ],
)
def test_finds_times(text, expected):
    assert values("time", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025-03-04T10:30:15Z", "2025-03-04T10:30:15Z"),
        ("2025-03-04T10:30:15.250+01:00", "2025-03-04T10:30:15+01:00"),
        ("March 4, 2025 at 3pm", "2025-03-04T15:00:00"),
        ("3pm on 4 March 2025", "2025-03-04T15:00:00"),
        ("24.03.2025 um 14.30 Uhr", "2025-03-24T14:30:00"),
        ("24.03.2025 14.30.15 Uhr", "2025-03-24T14:30:15"),
        ("31.12.2025, 24:00 Uhr", "2026-01-01T00:00:00"),
        ("4 March 2025", None),
        ("10:30", None),
    ],
)
def test_parses_a_date_with_its_time(text, expected):
    assert parsed("datetime", text) == expected


def test_the_end_of_a_range_is_no_time_zone():
    assert values("datetime", "2025-03-04 09:00-10:00") == ["2025-03-04T09:00:00"]
