"""E-mail addresses."""

import re
from collections.abc import Iterator

from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

# Scripts that are written without spaces run straight into an address.
_UNSPACED = r"\u0e00-\u0eff\u2e80-\ud7ff"
_CHAR = rf"[^\W{_UNSPACED}]"
_DOMAIN = re.compile(rf"@(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}[^\W\d_{_UNSPACED}]{{2,24}}(?!{_CHAR})")
_MAILBOX = re.compile(rf"(?<!{_CHAR}|[+%-]){_CHAR}(?:{_CHAR}|[+%'-]|\.(?!\.))*+\Z")
_ROLE = re.compile(r"(?:info|support|billing|sales|contact|kontakt|office|hello|help|service|accounts?|no-?reply)@")


def find_emails(scan: Scan) -> Iterator[Mention]:
    for domain in _DOMAIN.finditer(scan.text):
        if mailbox := scan.before(_MAILBOX, domain.start(), 64):
            start, end = mailbox.start(), domain.end()
            yield Mention(start, end, scan.text[start:end], traits(role_mailbox=scan.after(_ROLE, start)))
