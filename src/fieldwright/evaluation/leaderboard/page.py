"""Write a leaderboard as JSON and as one self-contained page."""

import json
from pathlib import Path
from typing import Any

from fieldwright.disk import write_file
from fieldwright.evaluation.templates import templates


def publish(board: dict[str, Any], template: str, page: Path, data: Path) -> None:
    write_file(data, json.dumps(board, indent=1) + "\n")
    pages = templates(__package__)
    pages.filters["percent"] = lambda share: f"{share:.0%}"
    pages.filters["figure"] = figure
    write_file(page, pages.get_template(template).render(board=board, **board))


def figure(value: float | None, digits: int = 2) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"
