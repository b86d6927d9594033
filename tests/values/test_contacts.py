import pytest

from tests.values.reading import traits, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to Ana.Ruiz+bills@mail.example.org.", ["Ana.Ruiz+bills@mail.example.org"]),
        ("<o'neil@example.com>", ["o'neil@example.com"]),
        ("E-Mail:jörg@müller.example", ["jörg@müller.example"]),
        ("'ana@example.com'", ["ana@example.com"]),
        ("2 @ 4.50, 3@1.20, @ana, ana@localhost", []),
    ],
)
def test_finds_emails(text, expected):
    assert values("email", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://example.com/a?b=1.", ["https://example.com/a?b=1"]),
        ("(WWW.EXAMPLE.COM)", ["WWW.EXAMPLE.COM"]),
        ("[terms](https://example.com/terms)", ["https://example.com/terms"]),
        ("https://example.org/wiki/Bolt_(tool)", ["https://example.org/wiki/Bolt_(tool)"]),
        ("at example.co.uk, or", ["example.co.uk"]),
        ("ana@example.com sent report.pdf", []),
    ],
)
def test_finds_urls(text, expected):
    assert values("url", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call +44 20 7946 0958.", ["+44 20 7946 0958"]),
        ("(415) 555-0134", ["(415) 555-0134"]),
        ("(call 415.555.0134)", ["415.555.0134"]),
        ("Tel.+49 (0)30 / 123456-78", ["+49 (0)30 / 123456-78"]),
        ("01 42 68 53 00", ["01 42 68 53 00"]),
        ("555-0134 ext. 12", ["555-0134 ext. 12", "555-0134"]),
        ("2025-03-04", []),
        ("1 234 567.89", []),
        ("INV-2024-0892", []),
        ("12345", []),
    ],
)
def test_finds_phones(text, expected):
    assert values("phone", text) == expected


def test_notes_whether_a_phone_number_can_exist():
    assert "valid" in traits("phone", "+44 20 7946 0958", "+44 20 7946 0958")
    assert "valid" not in traits("phone", "+44 00 7946", "+44 00 7946")


def test_an_address_ends_where_a_script_without_spaces_goes_on():
    assert values("email", "邮箱是lin@example.cn请查收") == ["lin@example.cn"]
