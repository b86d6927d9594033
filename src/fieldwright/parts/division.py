"""A file's pages, grouped into documents, each with its type and schema."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from fieldwright.documents import Document
from fieldwright.documents.document import Origin
from fieldwright.parts.boundaries import begins, overlap
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import OTHER
from fieldwright.parts.einvoices import attach_einvoices
from fieldwright.parts.model import probability
from fieldwright.parts.offers import Offer
from fieldwright.parts.part import SURE, Part

_LIKELY = 0.5
_RULED_OUT, _FAIRLY_SURE = 0.05, 0.75
_POOR_FIT = 0.1
_REPEATED = 0.7

Familiar = Callable[[Sequence[int]], Collection[Offer]]
"""The offers that have learned from documents worded like these pages."""


class Divider:
    """Bills are cut wherever a new document is likely. Under other schemas a wrong cut would lose values in silence,
    as between a report and its appendix, so there both sides must be documents in their own right."""

    def __init__(self, offers: Sequence[Offer], *, split: bool = True, check_type: bool = True) -> None:
        self.offers, self._split, self._check_type = offers, split, check_type

    def divide(self, document: Document, pages: Sequence[int], familiar: Familiar = lambda _: ()) -> list[Part]:
        """The pages must not all be blank."""
        parts = _segments(document, pages) if self._split else [_whole(document, pages)]
        parts = attach_einvoices(document, parts, are_all=self._split and len(pages) == document.page_count)
        has_bill = len(parts) > 1 and any(part.is_bill and not part.origin.is_message for part in parts)
        for part in parts:
            part.offer = self._choose(part, familiar(part.pages), has_bill)
        if len(parts) > 1:
            parts = self._joined(parts)
        for part in parts if not self._check_type else ():
            part.offer = part.offer or self._best(part, self.offers, ())
        return parts

    def _choose(self, part: Part, familiar: Collection[Offer], has_bill: bool) -> Offer | None:
        fitting = [offer for offer in self.offers if not self._rules_out(part, offer, offer in familiar, has_bill)]
        return self._best(part, fitting, familiar) if fitting else None

    def _best(self, part: Part, offers: Sequence[Offer], familiar: Collection[Offer]) -> Offer:
        if len(offers) == 1:
            return offers[0]
        return max(offers, key=lambda offer: (offer in familiar, part.fit(offer).odds))

    def _rules_out(self, part: Part, offer: Offer, is_familiar: bool, has_bill: bool) -> bool:
        typing = part.typing
        is_named = typing.name != OTHER and typing.is_evident
        if is_familiar and not is_named:
            return False
        if offer.is_bill:
            # Among bills, a logo or a cover sheet must not become a record.
            if has_bill and not part.xml and (part.is_trifle or (typing.is_evident and typing.bill < _LIKELY)):
                return True
            return typing.bill < typing.least_doubt and (is_named or bool(offer.builtin))
        if not is_named or typing.of(typing.name) < _FAIRLY_SURE or (offer.type is None and len(self.offers) == 1):
            return False
        if offer.type and (typing.of(offer.type) > _RULED_OUT or {offer.type, typing.name} == {"contract", "terms"}):
            return False
        # Trade documents share their fields, so among several schemas a plain title counts for more than those.
        if offer.type and self.offers[1:] and typing.is_titled and typing.of(typing.name) >= SURE:
            return not is_familiar
        return not is_familiar and probability(part.fit(offer).odds) < _POOR_FIT / (1 if offer.type else 4)

    def _joined(self, parts: list[Part]) -> list[Part]:
        files = [part for part in parts if not part.origin.is_message]
        messages = [part for part in parts if part.origin.is_message]
        documents: list[Part] = []
        for part in files:
            if documents and not self._stands_apart(part, documents[-1]):
                documents[-1].absorb(part)
            else:
                documents.append(part)
        # A banner under a signature is not worth a result, even one that says it does not fit.
        notes = [part for part in documents if part.is_trifle and not part.offer and part.cues[0].is_scanned]
        documents = [part for part in documents if part not in notes]
        for message in messages:
            if self._is_document(message, documents):
                documents.append(message)
            else:
                notes.append(message)
        if not documents:
            documents.append(notes.pop(0))
        fitting = [part for part in documents if part.offer]
        main = next((part for part in fitting if part.origin.is_message and not _is_for_bills(part)), None)
        if main:
            main.context += (page for part in documents if self._supports(part, main) for page in part.pages)
            documents = [part for part in documents if not self._supports(part, main)]
        # A note about several documents holds values of each, which must not get into the others.
        if len(fitting := [part for part in documents if part.offer]) == 1:
            fitting[0].context += (page for note in notes for page in note.pages)
        return documents

    def _stands_apart(self, part: Part, before: Part) -> bool:
        is_same_file = part.origin is before.origin
        if is_same_file and (part.typing.name == "terms" and before.typing.name != OTHER):
            return False
        if is_same_file and part.origin.xml and not (part.is_bill and part.certainty >= SURE):
            return False
        may_be_bill = part.is_bill or (part.typing.bill >= _LIKELY and part.cues[0].has_total)
        if is_same_file and not (may_be_bill or part.certainty >= SURE or part.cues[0].title):
            return False
        if _is_for_bills(before) or (before.offer is None and any(offer.is_bill for offer in self.offers)):
            return True
        is_titled = all(each.typing.is_titled and each.typing.name != OTHER for each in (part, before))
        if part.certainty < SURE and not is_titled:
            return False
        if is_same_file and before.typing.name == "contract" and part.certainty < SURE and part.offer is None:
            return False
        if part.offer is None or before.offer is None:
            return part.is_bill or before.offer is None or (not is_same_file and part.typing.name != "terms")
        if part.offer is not before.offer:
            return part.is_bill or (_fits_well(part) and _fits_well(before))
        return (part.is_bill and before.is_bill) or _repeats(part, before)

    def _is_document(self, message: Part, documents: list[Part]) -> bool:
        """Whether a message holds the values itself, and is not a note about what is attached."""
        offer, fitting = message.offer, [part for part in documents if part.offer]
        if offer is None:
            return False
        if offer.is_bill:
            is_new = all(message.amounts.isdisjoint(part.amounts) for part in fitting)
            is_full = message.is_bill and len(message.amounts) > 2 and message.cues[0].has_total
            return is_new and (is_full if fitting else message.typing.bill >= _LIKELY and bool(message.amounts))
        rivals = [part for part in fitting if part.offer is offer and not part.origin.is_message]
        if not rivals:
            return not fitting or _fits_well(message)
        return all(message.fit(offer).odds > part.fit(offer).odds for part in rivals)

    def _supports(self, part: Part, message: Part) -> bool:
        """Whether a file only adds to a message that is the document, as a screenshot does to a ticket."""
        return not part.origin.is_message and (len(self.offers) == 1 or part.offer is message.offer)


def _is_for_bills(part: Part) -> bool:
    return bool(part.offer and part.offer.is_bill)


def _fits_well(part: Part) -> bool:
    return part.offer is not None and probability(part.fit(part.offer).odds) >= _LIKELY


def _repeats(part: Part, before: Part) -> bool:
    """Whether two parts state the same fields, so that they are rivals and neither completes the other."""
    assert part.offer
    first, other = part.cues[0], before.cues[0]
    is_same_form = overlap(first.top, other.top) >= _REPEATED and first.figures != other.figures
    is_same_type = part.typing.name == before.typing.name != OTHER and all(
        page.title and page.title.type == part.typing.name for page in (first, other)
    )
    found, known = part.fit(part.offer).found, before.fit(part.offer).found
    is_repeated = len(found & known) >= _REPEATED * len(found | known)
    if part.origin is not before.origin:
        return (
            is_same_form or (is_same_type and part.offer.type == part.typing.name) or (is_repeated and len(found) > 1)
        )
    if any(title.type == "annex" and title.line < 8 for title in first.titles):
        return False
    if first.prose > _LIKELY and (first.numbering or (0,))[0] != 1:
        return False
    return is_repeated and (is_same_form or is_same_type)


def _is_next_photo(part: Part, before: Part) -> bool:
    """Whether a picture that is a file of its own surely shows the next page of the one before."""
    are_photos = len(part.origin.pages) == 1 and part.cues[0].is_scanned and before.cues[-1].is_scanned
    return are_photos and begins(part.cues[0], before.cues) < _RULED_OUT


def _only(document: Document) -> Origin:
    return Origin(None, tuple(range(1, document.page_count + 1)), xml=document.xml)


def _whole(document: Document, pages: Sequence[int]) -> Part:
    cues = [each for page in pages if (each := Cues(document, page)).lines]
    origins = [origin for origin in document.origins if pages[0] in origin.pages]
    origin = origins[0] if origins else _only(document)
    return Part(origin._replace(is_message=False), list(pages), cues)


def _segments(document: Document, pages: Sequence[int]) -> list[Part]:
    """Each file, cut wherever a new document more likely begins than not."""
    parts: list[Part] = []
    chosen = set(pages)
    for origin in document.origins or [_only(document)]:
        own: list[Part] = []
        blank: list[int] = []
        for page in (page for page in origin.pages if page in chosen):
            cues = Cues(document, page)
            if not cues.lines:
                (own[-1].pages if own else blank).append(page)
            elif not own:
                own.append(Part(origin, [*blank, page], [cues]))
            elif not origin.is_message and (certainty := begins(cues, own[-1].cues)) >= _LIKELY:
                own.append(Part(origin, [page], [cues], certainty))
            else:
                own[-1].pages.append(page)
                own[-1].cues.append(cues)
        if parts and own and _is_next_photo(own[0], parts[-1]):
            parts[-1].absorb(own.pop(0))
        parts += own
    return parts
