"""Split a prompt's sentences into words, names and punctuation."""

import re
from dataclasses import dataclass

from fieldwright.errors import UsageError
from fieldwright.formats.paths import EVERY, Steps, parse_path

_TOKEN = re.compile(
    r"""
    (?P<note>\([^()]{0,400}\))
    | (?P<other>(?:[a-z]{2,16}://|[\w.+-]{1,64}(?<![.])@)\S+(?<![.,;])
        | [eE]\.g\.? | i\.e\.? | (?<!\w)-?\d[\w.:/-]*(?<![.:]))
    | `(?P<code>[^`]{1,200})`
    | (?<!\w)(?P<quote>["'“‘])(?P<quoted>[^"'“”‘’]{1,200})["'”’](?!\w)
    | <(?P<tag>[^\W\d][\w.:-]{0,80})\ ?/?>
    | \[\[(?P<tables>[\w.-]{1,200})\]\] | \[(?P<table>[^\W\d][\w.-]{0,200})\]
    | (?:csv::)?(?P<word>@?[^\W\d][\w-]*(?:\.@?[\w*][\w-]*|\.`[^`]{1,80}`|\[[0-9]{0,4}\*?\])*(?:['’]\w+)?)
    | [,;:.!?|=]
    """,
    re.VERBOSE,
)
_LOOKS_LIKE_CODE = re.compile(r"[_.\[@]|^[a-z]{2,}[A-Z]|^[A-Z][a-z]+[A-Z][a-z]")
_FILE_OR_HOST = re.compile(r"\.(com|org|net|edu|gov|json|ya?ml|toml|xml|csv|txt|pdf|js|py)$|^(\w\.)+\w$", re.IGNORECASE)
_KEY_OR_PHRASE = re.compile(r"@?[^\W\d][^,;:!?]{0,199}")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a mark of punctuation, a note in brackets, or a name that its quotes or spelling set apart."""

    text: str
    start: int
    end: int
    steps: Steps = ()
    """The path, if this is plainly a name."""
    is_word: bool = False

    @property
    def word(self) -> str:
        return "" if self.steps else self.text.lower()

    @property
    def owner(self) -> str:
        """The "recipe" of "recipe's"."""
        return self.text[:-2] if self.text.endswith(("'s", "’s")) and not self.steps else ""

    @property
    def is_note(self) -> bool:
        return self.text.startswith("(")


def tokenize(text: str) -> list[Token]:
    return [
        Token(match[0], *match.span(), _steps(match), bool(match["word"]) and match[0].replace("-", "").isalnum())
        for match in _TOKEN.finditer(text)
    ]


def _steps(match: re.Match[str]) -> Steps:
    if match["tag"]:
        return (match["tag"],)
    word = match["word"] or ""
    is_code = _LOOKS_LIKE_CODE.search(word) and not _FILE_OR_HOST.search(word) and not re.search("['’]", word)
    name = match["code"] or match["quoted"] or match["tables"] or match["table"] or (word if is_code else "")
    name = name.removeprefix("csv::").strip("<>")
    if not _KEY_OR_PHRASE.fullmatch(name) or name.count(" ") > 4:
        return ()
    try:
        steps = (name,) if " " in name else parse_path(name)
    except UsageError:
        return ()
    return (*steps, EVERY) if match["tables"] else steps


def sentences(tokens: list[Token]) -> list[list[Token]]:
    """The tokens, split after each full stop."""
    found: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in ".!?":
            found.append([])
        else:
            found[-1].append(token)
    return [sentence for sentence in found if sentence]
