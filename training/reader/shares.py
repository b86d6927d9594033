"""How much of the training each source gets."""

from training.reader.example import Example

_BOOSTS = {
    5.0: ("scenarios",),
    3.5: ("zero-shot-sgd", "zero-shot-bfcl", "written notes", "written forms", "written letters"),
    2.0: ("zero-shot-crossner", "zero-shot-redocred"),
    1.0: ("corpus", "squad", "seal-tools", "geneva", "nlu-evaluation", "jobs", "agreement"),
    0.2: ("fewrel", "tekgen", "relx", "dart", "presidio", "home-assistant", "condaqa", "multidogo"),
}
"""Sources with many schemas count for more, and those that are noisy or made from templates for less."""
_USUAL = 0.4


def by_language(sources: dict[str, list[Example]], foreign: float) -> tuple[dict[str, list[Example]], dict[str, float]]:
    """The sources, with English apart, and each one's share: the root of its size, times `foreign` if not English."""
    parts, shares = {}, {}
    for name, examples in sources.items():
        boost = next((boost for boost, names in _BOOSTS.items() if name in names), _USUAL)
        for suffix, weight in (("", 1.0), (", other languages", foreign)):
            if part := [each for each in examples if (each.language != "en") == bool(suffix)]:
                parts[name + suffix], shares[name + suffix] = part, weight * boost * len(part) ** 0.5
    return parts, shares
