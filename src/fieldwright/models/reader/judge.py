"""The judge: which of several answers to a prompt is the likeliest."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MAX_PROMPT_TOKENS = 512
_END = "</s>"


class Judge:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Translator(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    def weigh(self, prompt: str, answers: Sequence[str]) -> NDArray[np.float32]:
        """The log-probability of each answer, given that it is one of these."""
        source = [*self._tokens(prompt)[-MAX_PROMPT_TOKENS:], _END]
        targets = [self._tokens(answer) or [_END] for answer in answers]
        openings = [self._tokenizer.token_to_id(target[0]) for target in targets]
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

    def _tokens(self, text: str) -> list[str]:
        tokens: list[str] = self._tokenizer.tokenize(text, add_special_tokens=False, encode_special_tokens=True)
        return tokens
