"""Answers that models gave from the document and the schema alone.

`capable.jsonl` is model-written, without sight of the labels. `small.jsonl` is SmolLM2-360M-Instruct's, under
llama.cpp. To record a server's answers:

    python -m training.trust.recorded URL ID... >> training/trust/answers/small.jsonl
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fieldwright import LLM
from fieldwright.engines.llm.bounds import answer_tokens, bounded_schema
from fieldwright.engines.llm.conversation import INSTRUCTIONS
from fieldwright.engines.llm.functions import asked_root, build_function, questions_of
from fieldwright.evaluation.cases import Case
from fieldwright.models.llm import Request, submit
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from training.written import written_cases

ANSWERS = Path(__file__).with_name("answers")
WRITTEN = ("messages", "records", "articles", "notes", "judgements", "forms", "statements", "letters", "reports")


def recorded(model: str) -> dict[str, Any]:
    """By the case's id."""
    lines = map(json.loads, (ANSWERS / f"{model}.jsonl").read_text("utf-8").splitlines())
    return {line["id"]: line["data"] for line in lines}


def record(llm: LLM, cases: Iterable[Case]) -> None:
    for case in cases:
        root, text = asked_root(load_schema(case.schema)), str(case.source)
        function = build_function(root, list(questions_of(root)), PROVIDERS["openai"])
        schema, tokens = bounded_schema(function, text), answer_tokens(function, text)
        reply = submit(llm, Request(INSTRUCTIONS, f"Document:\n{text}", "extract", schema, (), tokens)).result()
        print(json.dumps({"id": case.id, "data": reply.data or {}}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    record(
        LLM("openai:local", base_url=sys.argv[1]), (each for each in written_cases(*WRITTEN) if each.id in sys.argv[2:])
    )
