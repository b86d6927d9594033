"""What happens to text between its author and us: capitals, lost spacing and OCR slips."""

from __future__ import annotations

import re

from training.generator.writer import Writer

_CONFUSIONS = dict(zip("oOlIieSsBtacnumrgäöüéèçãłą:.", "00I1lc558fsehvnnqaoueecata;,", strict=True))
_WORD = re.compile(r"(?<!\S)[^\W\d]{3,}[:.]?(?!\S) ?")


def degrade(writer: Writer, text: str, *, capitals: float = 0.04, ocr: float = 0.12, unspaced: float = 0.05) -> str:
    """Apply each kind of damage with its probability. Stated facts stay legible."""
    if writer.chance(ocr):
        text = _misread(writer, text)
    if writer.chance(capitals):
        text = "".join(char if char == "ß" else char.upper() for char in text)
    if writer.chance(unspaced):
        text = re.sub(r" +", " ", text).replace("\n ", "\n")
    return re.sub(r"\n{4,}", "\n\n\n", text).strip("\n")


def _misread(writer: Writer, text: str) -> str:
    protected = set(re.findall(r"\w+", " ".join(writer.stated).lower()))
    rate = writer.rng.uniform(0.03, 0.22)

    def slip(match: re.Match[str]) -> str:
        word = match[0]
        if not writer.chance(rate) or word.rstrip(":. ").lower() in protected:
            return word
        if word.endswith(" ") and text[match.end() : match.end() + 1].islower() and writer.chance(0.4):
            return word[:-1]
        at = writer.rng.randrange(len(word))
        return word[:at] + _CONFUSIONS.get(word[at], word[at]) + word[at + 1 :]

    return _WORD.sub(slip, text)
