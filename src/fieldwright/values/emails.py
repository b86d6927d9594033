"""E-mail addresses."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

# Scripts that are written without spaces run straight into an address.
_ALPHABETIC = r"(?![^\0-\u052f])"
_CHAR = rf"(?:{_ALPHABETIC}\w)"
_DOMAIN = re.compile(rf"@(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}(?:{_ALPHABETIC}[^\W\d_]){{2,24}}(?!{_CHAR})")
_MAILBOX = re.compile(rf"(?<!{_CHAR}|[+%-]){_CHAR}(?:{_CHAR}|[+%'-]|\.(?!\.))*+\Z")
_ROLE = re.compile(f"{lang.either('role_mailbox')}@")


def find_emails(scan: Scan) -> Iterator[Mention]:
    for domain in _DOMAIN.finditer(scan.text):
        if mailbox := scan.before(_MAILBOX, domain.start(), 64):
            start, end = mailbox.start(), domain.end()
            yield Mention(start, end, scan.text[start:end], traits(role_mailbox=scan.after(_ROLE, start)))
