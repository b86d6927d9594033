import pytest

from tests.values.reading import mentions, values

GERMAN = "DE89370400440532013000"


@pytest.mark.parametrize(
    ("text", "expected", "traits"),
    [
        ("IBAN: DE89 3704 0044 0532 0130 00 BIC COBADEFF", GERMAN, {"checksum_ok"}),
        ("IBANDE89370400440532013000", GERMAN, {"checksum_ok"}),
        ("de89 3704 0044 0532 0130 00 2024", GERMAN, {"checksum_ok"}),
        ("GB82 WEST 1234 5698 7654 32", "GB82WEST12345698765432", {"checksum_ok"}),
        ("NL91 ABNA 0417 1643 00", "NL91ABNA0417164300", {"checksum_ok"}),
        ("FR14 2004 1010 0505 0001 3M02 606", "FR1420041010050500013M02606", {"checksum_ok"}),
        ("IT60 X054 2811 1010 0000 0123 456", "IT60X0542811101000000123456", {"checksum_ok"}),
        ("DEB9 37O4 0044 0S32 0l30 00", GERMAN, {"checksum_ok", "repaired"}),
        ("DE89 3704 0044 0532 0130 01", "DE89370400440532013001", {"checksum_failed"}),
    ],
)
def test_finds_ibans(text, expected, traits):
    [iban] = mentions("iban", text)
    assert (iban.value, set(iban.traits)) == (expected, traits)
    assert (iban.doubt is not None) == ("checksum_failed" in traits)


@pytest.mark.parametrize(
    "text", ["DE136695976", "DE89 3704 0044", "ZZ89 3704 0044 0532 0130 00", "US12 3456 7890 1234 5678"]
)
def test_refuses_other_shapes(text):
    assert values("iban", text) == []
