"""E-invoice XML: recognising it and parsing it safely."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from fieldwright.errors import DocumentError

if TYPE_CHECKING:
    from lxml.etree import _Element

_HEAD = 65_536
_BASE64 = re.compile(r">[A-Za-z0-9+/=\s]{5000,}+<")
_XML_START = re.compile(r"\s*<")
_EINVOICE_TAG = re.compile(
    r"<(?:[\w.-]{1,40}:)?(?:CrossIndustry(?:Invoice|Document)\s|FatturaElettronica(?:Semplificata)?\s"
    r"|(?:Invoice|CreditNote)\s[^<>]{0,2000}urn:oasis:names:specification:ubl)"
)


def is_einvoice(text: str) -> bool:
    """Whether the text is CII, ZUGFeRD, UBL or FatturaPA XML, bare or in an envelope."""
    return bool(_XML_START.match(text) and _EINVOICE_TAG.search(text, 0, _HEAD))


def parse_einvoice(xml: str) -> _Element:
    """The root element. No entity is expanded and nothing is fetched."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(xml.strip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        message = f"The e-invoice's XML is damaged at line {error.lineno}. Ask its sender for a new copy."
        raise DocumentError(message, "corrupt_document") from error
    if root.getroottree().docinfo.doctype:
        message = "The e-invoice's XML has a DOCTYPE, which the standards forbid. Ask its sender for a copy without."
        raise DocumentError(message, "corrupt_document")
    return root


def readable_einvoice(xml: str) -> str:
    """The XML, checked, without the documents that it may carry in Base64."""
    parse_einvoice(xml)
    return _BASE64.sub("><", xml)
