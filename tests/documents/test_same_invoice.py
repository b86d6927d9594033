"""One invoice gives the same values, whichever way it arrives."""

from pathlib import Path

import pytest

from examples import make_invoice
from fieldwright import Extractor
from tests.documents import einvoices, samples

FILES = {
    "pdf": Path(make_invoice.__file__).with_name("invoice.pdf").read_bytes,
    "png": samples.invoice_png,
    "png turned 90": lambda: samples.invoice_png(90),
    "png turned 180": lambda: samples.invoice_png(180),
    "docx": samples.invoice_docx,
    "html": samples.invoice_html,
    "xlsx": samples.invoice_xlsx,
    "csv": samples.invoice_csv,
    "e-mail": samples.invoice_eml,
    "factur-x": einvoices.hybrid_pdf,
    "ubl": einvoices.UBL.encode,
}


@pytest.fixture(scope="module")
def extractor():
    return Extractor("invoice", reader=False)


@pytest.mark.parametrize("kind", FILES)
def test_gives_the_same_values(extractor, kind):
    result = extractor.extract(FILES[kind]())
    assert result.data == einvoices.EXPECTED
    assert result.validation_errors == []


def test_reports_xml_that_names_another_account_than_the_page(extractor):
    xml = einvoices.CII.replace(einvoices.EXPECTED["iban"], "DE89370400440532013000")
    result = extractor.extract(einvoices.hybrid_pdf(xml))
    assert [(error.path, error.code) for error in result.validation_errors] == [("iban", "einvoice_mismatch")]
