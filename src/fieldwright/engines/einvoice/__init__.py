"""Exact values from CII (ZUGFeRD, Factur-X), UBL and FatturaPA e-invoices."""

from fieldwright.engines.einvoice.engine import EinvoiceEngine

__all__ = ["EinvoiceEngine"]
