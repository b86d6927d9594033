import pytest

from tests.values.reading import traits, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("USt-IdNr.: DE 136 695 976", "DE136695976"),
        ("VATDE136695976", "DE136695976"),
        ("UID ATU13585627", "ATU13585627"),
        ("TVA FR 40 303 265 045", "FR40303265045"),
        ("BTW NL004495445B01", "NL004495445B01"),
        ("P.IVA IT00743110157 20121 Milano", "IT00743110157"),
        ("Partita IVA della fattura: 00743110157", "00743110157"),
        ("CIF B58378431", "B58378431"),
        ("VAT GB 980 7806 84", "GB980780684"),
        ("NIP: 856-734-62-15", "856-734-62-15"),
        ("NIP 8567346215", "8567346215"),
        ("CHE-107.787.577 MWST", "CHE-107.787.577"),
        ("EIN 91-1144442", "91-1144442"),
        ("GSTIN 27AAPFU0939F1ZV", "27AAPFU0939F1ZV"),
        ("ABN 83 914 571 673", "83914571673"),
        ("CNPJ 16.727.230/0001-97", "16.727.230/0001-97"),
    ],
)
def test_checks_tax_ids(text, expected):
    assert "checksum_ok" in traits("tax_id", text, expected)


@pytest.mark.parametrize(
    ("text", "expected", "trait"),
    [
        ("DE13669S976", "DE136695976", "repaired"),
        ("DE136695977", "DE136695977", "checksum_failed"),
        ("GST REG NO 001335700020", "001335700020", "unchecked"),
    ],
)
def test_offers_look_alikes_with_a_trait(text, expected, trait):
    assert trait in traits("tax_id", text, expected)


@pytest.mark.parametrize(
    "text", ["24.08.2026", "1 234 567.89", "+49 30 1234567", "INV-2024-0892", "DE89 3704 0044 0532 0130 00", "VAT 19"]
)
def test_refuses_what_is_another_kind(text):
    assert values("tax_id", text) == []
