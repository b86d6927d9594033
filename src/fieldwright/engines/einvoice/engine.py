"""Votes an e-invoice's exact values."""

from fieldwright.engines.engine import Proposals


class EinvoiceEngine:
    """Its votes are certain. The other engines fill what the XML does not cover, and stand for the printed page."""

    def propose(self, proposals: Proposals) -> None:
        if proposals.document.xml is not None:
            from fieldwright.engines.einvoice.votes import vote

            vote(proposals, proposals.document.xml)
