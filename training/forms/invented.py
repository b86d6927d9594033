"""Captions and values in words that no kind has, so that the networks must go by the look of the page."""

from __future__ import annotations

import re
from functools import cache
from random import Random
from string import ascii_uppercase

from wordfreq import top_n_list

from training.corpus.kinds import Field, library
from training.corpus.values import Writer, lists

_GENERATORS = (
    *["text "] * 9,
    *["person "] * 3,
    *["date -400 60"] * 3,
    "company ",
    "phone ",
    "city ",
    "money 1 90000",
    "money 1 900",
    "int 1 400",
    "num 0 99 1 mm",
    "num 0 900 2 kg",
    "pct 0 99",
    "code ##-###, ?##, ####- ###, ??-??-##",
    "code ######, ###/###, #### ##??",
    "period ",
)


@cache
def _common_words() -> list[str]:
    return [word for word in top_n_list("en", 12_000) if word.isalpha() and word.isascii()]


@cache
def _caption_words() -> list[str]:
    fields = (each for kind in library().kinds.values() for block in kind.blocks for each in block.fields)
    captions = " ".join(caption for each in fields for caption in each.captions.get("en", ()))
    return sorted(set(re.findall("[a-z]{4,}", captions.lower())))


@cache
def _phrases() -> list[str]:
    fields = (each for kind in library().kinds.values() for block in kind.blocks for each in block.fields)
    pools = (lists(each.argument).get("en", []) for each in fields if each.generator in ("pick", "item", "one", "list"))
    texts = (text for pool in pools for options in pool for text in options.split(", "))
    return sorted({text.replace("~", ",") for text in texts if text[:1].isalpha() and len(text) > 3})


def _word(rng: Random) -> str:
    return rng.choice(_caption_words() if rng.random() < 0.4 else _common_words()[200:])


def field(rng: Random) -> Field:
    words = [_word(rng) for _ in range(rng.choice([1, 1, 2, 2, 2, 3]))]
    if len(words) > 1 and rng.random() < 0.2:
        words.insert(-1, rng.choice(["of", "for", "and", "/", "to the", "&"]))
    generator, _, argument = rng.choice(_GENERATORS).partition(" ")
    endings = {"code": ["no.", "#", "code"], "date": ["date", "on"], "person": ["by", "name"], "text": ["(s)", "type"]}
    words += [rng.choice(endings[generator])] if generator in endings and rng.random() < 0.35 else []
    caption = " ".join(words).capitalize()
    return Field(["_".join(re.findall("[a-z]+", caption.lower()))], generator, argument, {"en": [caption]}, [])


def sentence(rng: Random, length: int) -> str:
    """Words as frequent as in English, in no order."""
    return " ".join(_common_words()[int(6000 ** rng.random()) - 1] for _ in range(length)).capitalize() + "."


def initialled(writer: Writer) -> str:
    rng = writer.rng
    initials = rng.choice([" ", " ", ""]).join(f"{each}." for each in rng.sample(ascii_uppercase, rng.randint(1, 2)))
    return f"{rng.choice(['', '', '', 'Dr. ', 'Ms. ', 'Mr. '])}{initials} {writer.fake.last_name()}"


def free_text(writer: Writer) -> str:
    """Ordinary words, which look as much like a caption as like a value."""
    rng = writer.rng

    def part() -> str:
        match rng.choice(["phrase"] * 4 + ["words"] * 4 + ["letters", "figure"]):
            case "phrase":
                return writer.fill(rng.choice(_phrases()))
            case "words":
                return " ".join(_word(rng) for _ in range(rng.randint(1, 3))).capitalize()
            case "letters":
                return "".join(rng.sample(ascii_uppercase, rng.randint(2, 4)))
        return f"{rng.randint(1, 120)} {_word(rng)}"

    if writer.chance(0.18):
        return " ".join(sentence(rng, rng.randint(4, 14)) for _ in range(rng.choice([1, 1, 2])))
    if writer.chance(0.1):
        return "\n".join(initialled(writer) for _ in range(rng.randint(2, 4)))
    joints = [", {}", " - {}", " ({})", "\n{}", "\n{}", " & {}", ". {}", " {}", "/{}"]
    text = part() + "".join(rng.choice(joints).format(part()) for _ in range(rng.choice([0, 0, 0, 1, 1, 3])))
    return rng.choice([str, str, str, str.title, str.upper])(text)
