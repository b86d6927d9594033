"""What type a document is, by its title and wording."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.parts.cues import Cues
from fieldwright.parts.model import Features, score
from fieldwright.parts.wording import words_of

BILLS = ("invoice", "receipt", "credit_note")
OTHER = "other"
TYPES = (
    *BILLS,
    *("quotation", "pro_forma", "order", "delivery_note", "statement", "reminder", "remittance"),
    *("payslip", "contract", "terms", OTHER),
)
_TRADE = ("credit_note", "quotation", "pro_forma", "order", "delivery_note", "statement", "reminder", "remittance")
_PAGES, _HEADLINE = 3, 16
_SHORT, _WORDY = 80, 240
"""In words."""


class Typing(NamedTuple):
    probabilities: dict[str, float]
    is_titled: bool
    is_evident: bool
    """Whether there is a title to go by, or enough text in a language that is known."""
    least_doubt: float
    """Below this probability it is surely no bill. The plainer the evidence, the less is asked of the model."""

    @classmethod
    def known(cls, name: str) -> "Typing":
        return cls({each: float(each == name) for each in TYPES}, True, True, 0.5)

    @property
    def name(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return self.probabilities[self.name]

    @property
    def bill(self) -> float:
        return sum(self.probabilities[name] for name in BILLS)

    def of(self, name: str) -> float:
        """The probability of this type, where any bill counts as any other."""
        return self.bill if name in BILLS else self.probabilities[name]


def type_of(pages: Sequence[Cues]) -> Typing:
    scores = [score("type", features) for features in type_features(pages)]
    if named := _titled_no_slip(pages[0]):
        slip, own = TYPES.index("receipt"), TYPES.index(named)
        # A credit note is a bill too, so what spoke for a slip speaks for it.
        scores[own] = max(scores[own], scores[slip]) if named in BILLS else scores[own]
        scores[slip] = -math.inf
    odds = [math.exp(each - max(scores)) for each in scores]
    probabilities = {name: each / sum(odds) for name, each in zip(TYPES, odds, strict=True)}
    best, first = TYPES[scores.index(max(scores))], pages[0]
    is_titled = any(title.type == best and title.manner != "captioned" for title in first.titles)
    words, has_total = sum(len(page.words) for page in pages), any(page.has_total for page in pages)
    # A till slip often has no title, and little but its total to tell it by.
    is_long = words > (_WORDY if has_total else _SHORT) and first.known_words > 3
    is_billed = any(title.type in BILLS for page in pages for title in page.titles)
    is_evident = is_long or (is_titled and best != OTHER)
    if is_titled and best != OTHER:
        least_doubt = 0.25 if is_billed else 0.5
    else:
        least_doubt = 0.25 if words > _WORDY and not (has_total or is_billed) else 0.05
    return Typing(probabilities, is_titled, is_evident, least_doubt * is_evident)


def _titled_no_slip(page: Cues) -> str | None:
    """Few words and a total suggest a till slip, but not under an address and the plain title of another type."""
    title = page.title
    if not title or title.is_weak or title.manner not in ("alone", "numbered") or title.line >= _HEADLINE:
        return None
    is_billed = any(each.type in ("invoice", "receipt") for each in page.titles)
    is_denied = is_billed or not page.wording.keys().isdisjoint(("receipt", "self_billing"))
    return title.type if title.type in _TRADE and page.addresses and not is_denied else None


def type_features(pages: Sequence[Cues]) -> list[Features]:
    """For each of `TYPES`. Most weights are shared, so that what holds for one type's title holds for all."""
    first, pages = pages[0], pages[:_PAGES]
    words = sum(len(page.words) for page in pages)
    amounts = sum(len(page.amounts) for page in pages)
    has_total = any(page.has_total for page in pages)
    is_foreign = first.known_words < 3 and first.title is None
    is_wordy = words > _WORDY and not is_foreign
    is_billed = any(title.type in BILLS for page in pages for title in page.titles)
    general = {
        "bias": 1,
        "no_amounts": not amounts,
        "amounts": min(amounts, 6) / 6,
        "many_amounts": amounts > 40,
        "total": has_total,
        "total_and_tax": has_total and any("tax" in page.wording for page in pages),
        "prose": first.prose * (words > _SHORT),
        "wordy_untitled": is_wordy and not is_billed,
        "wordy_without_total": is_wordy and not has_total,
        "form": sum(map(first.text.count, ("☐", "☑", "____"))) > 5 and not is_billed,
        "short": words <= _SHORT,
        "long": words > 700,
        "foreign": is_foreign,
        "foreign_amounts": is_foreign and amounts > 1,
        "addresses": min(first.addresses, 2) / 2,
        "untitled": first.title is None,
        "mentions_bill": any(not page.vocabulary.isdisjoint(_bill_words()) for page in pages),
    }
    is_self_billed = any("self_billing" in page.wording for page in pages)
    rows: list[Features] = []
    for name in TYPES:
        features: dict[str, float] = {f"{name}:{key}": value for key, value in general.items()}
        # In German one word names both a credit note and an invoice that the buyer writes.
        renamed = {"credit_note": "invoice"} if is_self_billed else {}
        own = [title for title in first.titles if renamed.get(title.type, title.type) == name]
        group = "other" if name == OTHER else "contract" if name in ("contract", "terms") else "trade"
        for title in own:
            features[f"{group}:{'weak_' * title.is_weak}{title.manner}"] = 1
        if own:
            features[f"{group}:prominence"] = own[0].prominence
            features[f"{group}:most_prominent"] = own[0] is first.title
            is_plain = own[0].manner != "captioned" and not own[0].is_weak
            features[f"{group}:headline"] = is_plain and own[0] is first.title and own[0].line < _HEADLINE
            features[f"{group}:unrivalled"] = is_plain and not is_billed
            features[f"{name}:captioned"] = any(title.manner == "captioned" for title in own)
        features["titled_later"] = any(page.title and page.title.type == name for page in pages[1:])
        found = len({phrase for page in pages for phrase in page.wording.get(name, ())})
        features["wording"] = features[f"{name}:wording"] = min(found, 5) / 2
        rows.append(features)
    return rows


@cache
def _bill_words() -> frozenset[str]:
    titles = (title for name in BILLS for title in lang.words(f"document_title.{name}") if " " not in title)
    return frozenset(words_of(" ".join(titles)))
