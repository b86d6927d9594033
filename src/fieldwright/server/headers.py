"""Problems in a response header, for answers whose body has no place for them."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fieldwright.errors import Problem

# Proxies refuse an answer whose headers pass 4 kB in all.
_MOST_BYTES = 3000
_LONGEST_MESSAGE = 250


def problems_header(problems: Sequence[Problem]) -> str:
    """A JSON list in printable ASCII. Where not all fit, the last item counts the rest."""
    listed: list[dict[str, Any]] = []
    for problem in problems:
        brief = asdict(problem) | {"message": problem.message[:_LONGEST_MESSAGE]}
        if len(json.dumps([*listed, brief])) <= _MOST_BYTES:
            listed.append(brief)
    if rest := len(problems) - len(listed):
        listed.append(asdict(Problem(None, "more", f"There are {rest:,} more, for which a header has no room.")))
    return json.dumps(listed)


def described(name: str, meaning: str) -> dict[str, Any]:
    """The header's entry in the OpenAPI description of a response."""
    return {"headers": {name: {"description": f"{meaning}, as a JSON list.", "schema": {"type": "string"}}}}
