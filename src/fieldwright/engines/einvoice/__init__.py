"""Exact values from ZUGFeRD, Factur-X, XRechnung and other CII or UBL e-invoices."""

from fieldwright.engines.einvoice.engine import EinvoiceEngine

__all__ = ["EinvoiceEngine"]
