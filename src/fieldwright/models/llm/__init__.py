"""Talk to a large language model, whoever serves it."""

from fieldwright.models.llm.llm import LLM, as_llm, submit
from fieldwright.models.llm.options import Mode
from fieldwright.models.llm.reply import Reply, Request, RequestError

__all__ = ["LLM", "Mode", "Reply", "Request", "RequestError", "as_llm", "submit"]
