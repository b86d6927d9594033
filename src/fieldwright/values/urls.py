"""Web addresses, kept as written."""

import re
from collections.abc import Iterator

from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_REST = r"[^\s<>\"|“”`、。，]"
_URL = re.compile(
    rf"(?<![\w@./-])(?:(?P<scheme>[a-z]{{2,8}}://|www\.){_REST}++"
    rf"|(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,6}}(?P<top>[a-z]{{2,7}})(?![\w@-]|\.\w)(?:[/?]{_REST}*+)?)"
)
_TOP_LEVEL = re.compile(
    "com|org|net|edu|gov|info|biz|app|dev|shop|example|io|ai|co|eu|uk|us|ca|au|nz|in|de|at|ch|fr|be|es|it|nl|pt|br|pl|my|sg"
)
_CLOSERS = {")": "(", "]": "["}


def find_urls(scan: Scan) -> Iterator[Mention]:
    for match in _URL.finditer(scan.lower):
        if match["scheme"] or _TOP_LEVEL.fullmatch(match["top"]):
            url = _trim(scan.text[match.start() : match.end()])
            if len(url) > len(match["scheme"] or ""):
                yield Mention(match.start(), match.start() + len(url), url, traits(has_scheme="://" in url))


def _trim(url: str) -> str:
    """Drop the punctuation of the sentence or the Markdown link around the address."""
    url = url.partition("](")[0]
    unopened = "".join(closer for closer, opener in _CLOSERS.items() if opener not in url)
    return url.rstrip(".,;:!?'’*" + unopened)
