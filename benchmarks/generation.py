"""Offline generation on the shipped tasks and StructEval's: `python -m benchmarks.generation ../shared [--misses]`."""

import argparse
from pathlib import Path

from fieldwright import FieldwrightError, generate, grade
from fieldwright.evaluation.leaderboard import SHIPPED_TASKS, Task, read_tasks
from fieldwright.formats import loads


def has_empty_value(value: object) -> bool:
    if isinstance(value, dict | list):
        return not value or any(map(has_empty_value, value.values() if isinstance(value, dict) else value))
    return value in (None, "")


def failure(task: Task, *, give_paths: bool) -> str | None:
    try:
        made = generate(task.prompt, task.format, require=task.required if give_paths else (), reader=False)
    except FieldwrightError as error:
        return f"Refused. {error}"
    verdict = grade(made.text, task.format, task.required)
    if give_paths and has_empty_value(loads(made.text, task.format)):
        return "A value is empty."
    return verdict.error or ", ".join(verdict.missing) or None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the tasks that fail")
    args = parser.parse_args()
    train, dev = (read_tasks(args.shared / "data" / "generation" / f"{split}.jsonl") for split in ("train", "dev"))
    from_text = [task for task in dev if task.group.startswith("text-")]
    for title, tasks, give_paths in (
        ("shipped, prompt only", read_tasks(SHIPPED_TASKS), False),
        ("train conversions, prompt only", train, False),
        ("dev conversions, prompt only", [task for task in dev if task not in from_text], False),
        ("dev from text, prompt only", from_text, False),
        ("dev from text, paths given, no empty value", from_text, True),
    ):
        failures = {task.id: reason for task in tasks if (reason := failure(task, give_paths=give_paths))}
        refused = sum(reason.startswith("Refused") for reason in failures.values())
        print(f"{title}: {len(tasks) - len(failures)}/{len(tasks)}, and {refused} refused")
        for task_id, reason in failures.items() if args.misses else ():
            print(f"  {task_id}: {reason[:160]}")


if __name__ == "__main__":
    main()
