"""Scores common words by how English they are, which chooses the reader's encoder: part of the `lexicon` step."""

import json
import math

import wordfreq

from fieldwright.models.reader.loading import ENGLISHNESS
from training.scenarios import LANGUAGES

_ENGLISH_WORDS, _OTHER_WORDS = 12_000, 2_000
_RARE = 1e-8


def main() -> None:
    english, *others = map(wordfreq.get_frequency_dict, LANGUAGES)
    common = (wordfreq.top_n_list(each, _ENGLISH_WORDS if each == "en" else _OTHER_WORDS) for each in LANGUAGES)
    by_score: dict[int, list[str]] = {score: [] for score in range(-2, 3)}
    for word in sorted({word for words in common for word in words if word.isalpha() and len(word) > 1}):
        odds = english.get(word, _RARE) / max(other.get(word, _RARE) for other in others)
        by_score[min(max(round(math.log(odds)), -2), 2)].append(word)
    lines = {score: " ".join(words) for score, words in by_score.items()}
    ENGLISHNESS.write_text(json.dumps(lines, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
