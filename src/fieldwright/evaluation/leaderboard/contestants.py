"""Who is ranked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fieldwright.errors import UsageError
from fieldwright.models.llm import LLM

Mode = Literal["offline", "raw", "guided", "pipeline", "cascade"]


@dataclass(frozen=True, slots=True)
class Contestant:
    """A model in one mode, or the offline engine."""

    name: str
    mode: Mode
    llm: LLM | None = None


def contestants(llms: Sequence[LLM], *modes: Mode) -> list[Contestant]:
    """The offline engine, then each model in each mode. Models of one name are told apart by their addresses."""
    namesakes = Counter(llm.name for llm in llms)
    names = [llm.name if namesakes[llm.name] == 1 else "@".join(llm.identity.split()[:2]) for llm in llms]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"The model {twice[0]} is given twice. Name each model once.")
    ranked = (Contestant(f"{name} {mode}", mode, llm) for name, llm in zip(names, llms, strict=True) for mode in modes)
    return [Contestant("offline engine", "offline"), *ranked]
