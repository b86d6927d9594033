"""Talk to a large language model, whoever serves it."""

from fieldwright.models.llm.llm import LLM, Mode, as_llm
from fieldwright.models.llm.reply import Reply, RequestError

__all__ = ["LLM", "Mode", "Reply", "RequestError", "as_llm"]
