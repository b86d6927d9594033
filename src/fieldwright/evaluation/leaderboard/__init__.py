"""Compare models at writing the five formats, alone and through `generate`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from fieldwright.evaluation.leaderboard.contestants import contestants
from fieldwright.evaluation.leaderboard.page import publish
from fieldwright.evaluation.leaderboard.responses import collect
from fieldwright.evaluation.leaderboard.standings import Standing, standing
from fieldwright.evaluation.leaderboard.tasks import SHIPPED_TASKS, Task, read_tasks
from fieldwright.models.llm import LLM

__all__ = ["SHIPPED_TASKS", "Standing", "Task", "bench", "read_tasks"]


def bench(
    tasks: Sequence[Task], llms: Sequence[LLM], folder: Path, on_response: Callable[[], None] = lambda: None
) -> list[Standing]:
    """Run what the folder has no response for yet, write the leaderboard there, and return it, best first."""
    folder.mkdir(parents=True, exist_ok=True)
    standings = []
    for contestant in contestants(llms, "raw", "guided"):
        responses = collect(contestant, tasks, folder / "responses.jsonl", on_response)
        standings.append(standing(contestant, tasks, responses))
    standings.sort(key=lambda one: (-one.passed.count, -one.structeval_score))
    board = {"standings": [asdict(one) for one in standings], "tasks": [task.model_dump() for task in tasks]}
    publish(board, "page.html", folder / "index.html", folder / "leaderboard.json")
    return standings
