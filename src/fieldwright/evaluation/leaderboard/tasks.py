"""The tasks of a leaderboard."""

from pathlib import Path

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError

from fieldwright.documents import decode
from fieldwright.errors import UsageError
from fieldwright.formats import Format
from fieldwright.generation.grading import steps_of

SHIPPED_TASKS = Path(__file__).with_name("tasks.jsonl")


class Task(BaseModel):
    """A prompt, and the paths that only the grader sees."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    format: Format
    prompt: str = Field(min_length=1)
    required: tuple[str, ...] = Field(validation_alias=AliasPath("evaluation_criteria", "required_content"))
    group: str = ""


def read_tasks(path: Path) -> list[Task]:
    """The tasks of a JSON Lines file."""
    tasks: dict[str, Task] = {}
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        if line.strip():
            task = _task(line, f"Line {number} of {path}")
            if tasks.setdefault(task.id, task) is not task:
                raise UsageError(f"Line {number} of {path} repeats the id {task.id!r}. Give each task its own.")
    if not tasks:
        raise UsageError(f"{path} has no tasks. Write one JSON object on each line.")
    return list(tasks.values())


def _task(line: str, where: str) -> Task:
    try:
        task = Task.model_validate_json(line)
        for path in task.required:
            steps_of(path, task.format)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(
            f"{where} is not a task ({': '.join([*map(str, fault['loc']), fault['msg']])}). "
            "A task has id, format, prompt and evaluation_criteria.required_content."
        ) from error
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from error
    return task
