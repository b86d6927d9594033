"""The few words that have a meaning of their own in forms."""

from functools import cache, lru_cache

from fieldwright import lang
from fieldwright.models.meaning import words


@cache
def folded(*names: str) -> frozenset[str]:
    """The entries of these lists, spelled as `meaning.words` gives them."""
    return frozenset(" ".join(words(entry)) for entry in lang.words(*names))


@lru_cache(maxsize=50_000)
def weight(word: str) -> float:
    """How much one of `meaning.words` says about what a caption means."""
    if word.isdigit() or len(word) == 1:
        return 0.15
    return 0.45 if word in folded("generic", "form_word") else 0.1 if word in folded("function") else 1.0


def answer(text: str) -> bool | None:
    """Whether the text is a yes or a no, if it is one and nothing more."""
    said = " ".join(words(text))
    return True if said in folded("near_synonym.yes") else False if said in folded("near_synonym.no") else None


def is_blank(text: str) -> bool:
    """Whether the text only says that there is no value."""
    return not any(map(str.isalnum, text)) or " ".join(words(text)) in folded("blank")
