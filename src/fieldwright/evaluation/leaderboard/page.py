"""Write a leaderboard as JSON and as one self-contained page."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from fieldwright.evaluation.leaderboard.standings import Standing
from fieldwright.evaluation.leaderboard.tasks import Task
from fieldwright.evaluation.templates import templates


def publish(standings: Sequence[Standing], tasks: Sequence[Task], folder: Path) -> None:
    """Write `leaderboard.json` and `index.html`."""
    board = {"standings": [asdict(one) for one in standings], "tasks": [task.model_dump() for task in tasks]}
    (folder / "leaderboard.json").write_text(json.dumps(board, indent=1) + "\n", encoding="utf-8")
    pages = templates(__package__)
    pages.filters["percent"] = lambda share: f"{share:.0%}"
    html = pages.get_template("page.html").render(board=board, **board)
    (folder / "index.html").write_text(html, encoding="utf-8", errors="replace")
