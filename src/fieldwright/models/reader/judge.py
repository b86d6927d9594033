"""The judge: which of several answers to a prompt is the likeliest, and what it would answer itself."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MAX_PROMPT_TOKENS = 512
_LONGEST_ANSWER = 12
_END = "</s>"


class Judge:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Translator(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    def weigh(self, prompt: str, answers: Sequence[str]) -> NDArray[np.float32]:
        """The log-probability of each answer, given that it is one of these."""
        source = self._source(prompt)
        targets = [self._tokens(answer) or [_END] for answer in answers]
        openings = [self._tokenizer.token_to_id(target[0]) or 0 for target in targets]
        # Scoring whole answers reads the prompt anew for each, so it is kept for answers that begin alike.
        if len(set(openings)) == len(answers):
            (step,) = self._model.translate_batch(
                [source], beam_size=1, max_decoding_length=1, min_decoding_length=0, return_logits_vocab=True
            )
            scores = np.asarray(step.logits[0][0])[openings]
        else:
            scored = self._model.score_batch([source] * len(targets), targets)
            scores = np.array([sum(each.log_probs) for each in scored], np.float32)
        weighed: NDArray[np.float32] = scores - np.logaddexp.reduce(scores)
        return weighed

    def answer(self, prompts: Sequence[str]) -> list[str]:
        """A few words in answer to each prompt. They may alter or invent, so they only ever vote for candidates."""
        sources = [self._source(prompt) for prompt in prompts]
        answers = self._model.translate_batch(sources, beam_size=1, max_decoding_length=_LONGEST_ANSWER)
        return ["".join(each.hypotheses[0]).replace("▁", " ").strip() for each in answers]

    def _source(self, prompt: str) -> list[str]:
        return [*self._tokens(prompt)[-MAX_PROMPT_TOKENS:], _END]

    def _tokens(self, text: str) -> list[str]:
        tokens: list[str] = self._tokenizer.tokenize(text, add_special_tokens=False, encode_special_tokens=True)
        return tokens
