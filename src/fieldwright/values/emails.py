"""E-mail addresses."""

import re
from collections.abc import Iterator

from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_DOMAIN = re.compile(r"@(?:[^\W_][\w-]{0,62}+\.){1,8}[^\W\d_]{2,24}(?!\w)")
_MAILBOX = re.compile(r"(?<![\w+%-])\w(?:[\w+%'-]|\.(?!\.))*+\Z")
_ROLE = re.compile(r"(?:info|support|billing|sales|contact|kontakt|office|hello|help|service|accounts?|no-?reply)@")


def find_emails(scan: Scan) -> Iterator[Mention]:
    for domain in _DOMAIN.finditer(scan.text):
        if mailbox := scan.before(_MAILBOX, domain.start(), 64):
            start, end = mailbox.start(), domain.end()
            yield Mention(start, end, scan.text[start:end], traits(role_mailbox=scan.after(_ROLE, start)))
