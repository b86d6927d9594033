"""What the requests about one document may take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from fieldwright.engines.llm.page import IMAGE_TOKENS
from fieldwright.models.llm import Request
from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.tokens import estimate_tokens, prices
from fieldwright.models.usage import Usage

_REQUESTS_FOR_EACH, _SPARE_REQUESTS, _LINES_OF_A_REQUEST = 3, 3, 5
_SMALLEST_ANSWER = 64


class Budget:
    """The user's limits, and else an allowance that grows with the requests that the document is planned to take."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.spent = Usage()
        self._llm, self._most_output = endpoint.options, endpoint.max_output_tokens
        self._requests, self._output_tokens = _SPARE_REQUESTS, self._most_output
        self._sent = 0

    def allow_for(self, requests: int, listed: str = "") -> None:
        """`listed` is the text that lists are wanted from. A list may take many requests and tokens."""
        self._requests += _REQUESTS_FOR_EACH * requests + listed.count("\n") // _LINES_OF_A_REQUEST
        self._output_tokens += self._most_output * requests + 6 * estimate_tokens(listed)

    def grant(self, request: Request, under_way: Sequence[Request]) -> Request | None:
        """The request, cut down to what is left should all others write their most. None if that is too little."""
        llm, spent = self._llm, self.spent
        if llm.max_requests is None and self._sent >= self._requests:
            return None
        if llm.max_requests and spent.requests + len(under_way) >= llm.max_requests:
            return None
        written = spent.output_tokens + sum(each.affordable_tokens or self._most_output for each in under_way)
        left: list[float] = [self._most_output]
        if llm.max_total_tokens or llm.max_cost:
            read = spent.input_tokens + sum(map(_input_tokens, [request, *under_way]))
            left += [llm.max_total_tokens - read - written] if llm.max_total_tokens else []
            reading, writing = prices(llm.name) if llm.max_cost else (0, 0)
            left += [(llm.max_cost - read * reading) / writing - written] if llm.max_cost and writing else []
        elif written >= self._output_tokens:
            return None
        most = int(min(left))
        if most < self._most_output and (under_way or most < _SMALLEST_ANSWER):
            return None
        self._sent += 1
        return replace(request, affordable_tokens=most) if most < self._most_output else request


def _input_tokens(request: Request) -> int:
    text = f"{request.instructions}{request.prompt}{request.parameters}"
    return estimate_tokens(text) + IMAGE_TOKENS * len(request.images)
