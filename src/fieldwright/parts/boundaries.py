"""Whether a page begins a new document."""

from collections.abc import Sequence, Set

from fieldwright.parts.cues import Cues
from fieldwright.parts.model import Features, probability, score

_RECENT = 3
_RUNS_ON = ("later_page", "next_page", "next_page_of_count", "before_last_page")


def begins(page: Cues, earlier: Sequence[Cues]) -> float:
    """The probability, given the pages of the document so far. None of them is blank."""
    features = dict(boundary_features(page, earlier))
    # A print run or a merged file is numbered through, which says nothing of a whole document with its own number.
    is_titled = page.title is not None and page.title.manner != "captioned"
    if is_titled and features["new_number_of_same_type"] and features["whole_after_total"]:
        features |= dict.fromkeys(_RUNS_ON, 0)
    return probability(score("boundary", features))


def overlap(some: Set[object], others: Set[object]) -> float:
    """The share of the smaller set that both have."""
    return len(some & others) / max(min(len(some), len(others)), 3)


def boundary_features(page: Cues, earlier: Sequence[Cues]) -> Features:
    first, last, known = earlier[0], earlier[-1], [earlier[0], *earlier[1:][-_RECENT:]]
    title = page.title
    is_attached = bool(title and title.type in ("terms", "annex") and title.line < 8)
    prominence = min(title.prominence, 2) if title and title.type not in ("terms", "annex") else 0
    is_same_type = bool(title and first.title and title.type == first.title.type)
    is_closed = any(each.has_total for each in known)
    is_new_number = bool(page.number) and all(page.number not in each.figures for each in known)
    is_same_number = bool(page.number) and any(page.number == each.number for each in known)
    cites_number = bool(first.number and len(first.number) > 2 and first.number in page.figures)
    captions = page.captioned.keys() & first.captioned.keys()
    changed = sum(page.captioned[each] not in first.figures for each in captions)
    restated = sum(page.stated[each] != first.stated[each] for each in page.stated.keys() & first.stated.keys())
    same_top = overlap(page.top, first.top)
    same_words = max(overlap(page.vocabulary, each.vocabulary) for each in known)
    same_codes = max(len(page.codes & each.codes) for each in known)
    same_amounts = max(overlap(page.amounts, each.amounts) for each in known)
    # The sender's next document has the same margins, words and codes as a further page would.
    may_restart = is_new_number or changed > 0 or restated > 1 or (page.numbering or (0,))[0] == 1
    is_whole = page.has_total and page.has_date and (page.addresses > 0 or prominence > 0)
    is_copy = len(page.figures) > 3 and any(page.figures == each.figures for each in known)
    return {
        "bias": 1,
        **_numbering(page, last),
        **_look(page, last),
        "title": prominence,
        "title_of_other_type": prominence * (not is_same_type),
        "title_after_total": prominence * is_closed,
        "title_of_terms_or_annex": is_attached,
        "heading": min(max(page.heading - 1.2, 0), 1) * (not is_attached),
        "new_number": is_new_number,
        "new_number_of_same_type": is_new_number and is_same_type and bool(first.number) and not cites_number,
        "same_number": is_same_number,
        "cites_number": cites_number and not is_new_number,
        "changed_codes": min(changed, 3) / 2,
        "same_top": same_top,
        "same_top_changed_codes": same_top * (changed > 0),
        "same_top_restated": same_top * (restated > 1),
        "same_top_nothing_changed": same_top * (bool(captions) and not may_restart),
        "same_margins": overlap(page.margins, last.margins) * (not may_restart),
        "same_words": same_words * (not may_restart),
        "other_words": same_words < 0.15 and page.prose < 0.6 and len(page.vocabulary) > 20,
        "same_codes": min(same_codes, 3) / 3 * (not may_restart),
        "same_amounts": same_amounts,
        "copy": is_copy,
        "after_total": is_closed,
        "whole": is_whole,
        "whole_after_total": is_whole and is_closed and not is_same_number,
        "another_total": page.has_total and is_closed and not same_amounts and not cites_number,
        "awaited_total": page.has_total and not is_closed and len(last.amounts) > 2,
        "continued": "continued" in page.wording and "continued" in last.wording,
        "to_be_continued": "continued" in last.wording,
        "date": page.has_date,
        "addresses": min(page.addresses, 2) / 2 * (same_top < 0.5),
        "greeting": "greeting" in page.wording,
        "prose": page.prose,
        "prose_after_prose": page.prose * last.prose,
        "lower_case": page.text.lstrip()[:1].islower(),
        "few_words": len(page.words) < 25,
    }


def _numbering(page: Cues, last: Cues) -> Features:
    (number, count), (before, count_before) = page.numbering or (0, None), last.numbering or (0, None)
    return {
        "first_page": number == 1,
        "first_page_after_last": number == 1 and before > 0 and before == (count_before or before) and page.prose < 0.7,
        "later_page": number > 1,
        "next_page": number > 1 and number == (before or 1) + 1,
        "next_page_of_count": number == before + 1 and count is not None and count == count_before,
        "after_last_page": before == count_before,
        "before_last_page": count_before is not None and before < count_before and number != 1,
        "numbers_end": before > 0 and not number,
    }


def _look(page: Cues, last: Cues) -> Features:
    features = {"scanned_or_not": float(page.is_scanned != last.is_scanned)}
    if page.paper and last.paper:
        features["other_paper"] = abs(page.paper - last.paper) > 8
    if page.sizes and last.sizes:
        shared = sum(count for size, count in page.sizes.items() if size in last.sizes) / page.sizes.total()
        features |= {"other_type_sizes": 1 - shared}
    return features
