"""The captions that the columns of one list may have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from fieldwright.engines.layout.phrases import phrases
from fieldwright.engines.layout.terms import DIGITS, FUNCTION_TERMS, Terms, name_terms, terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.vocabulary import Concept, concepts, less_one_letter

Meanings = dict[Column | Concept, float]

_LONGEST_CAPTION = 5
_LONGEST_WORD = 40


class Glossary:
    """Every caption that one list's columns, or the columns around them, may have."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self._captions: dict[Terms, Meanings] = defaultdict(dict)
        self._lone_captions: dict[Terms, Meanings] = defaultdict(dict)
        for concept in concepts():
            for caption in concept.captions:
                self._add(caption, concept, 1.0)
        for column in columns.all:
            for word in terms(column.field.description):
                if word not in FUNCTION_TERMS and (word,) not in self._captions:
                    self._add((word,), column, 0.4)
            for word in column.name:
                if word not in FUNCTION_TERMS and not (column.concepts and (word,) in self._captions):
                    self._add((word,), column, 0.6)
            for concept in column.concepts:
                for caption in concept.captions:
                    self._add(caption, column, 0.8)
            for caption in column.captions:
                self._add(caption, column, 1.0)
        for column in columns.all:
            self._add_synonyms(column)
        # The first column is often headed with what the rows are: "Employee" for the `name` of `employees`.
        for column in [] if columns.is_bill else columns.holding("text")[:1]:
            self._add(name_terms(columns.field.name), column, 0.6)
        words = sorted(caption[0] for caption in self._captions if len(caption) == 1)
        self._shortened = {word[:size]: word for word in reversed(words) for size in range(4, len(word))}
        self._misread = {variant: word for word in words if len(word) > 4 for variant in less_one_letter(word)}
        self._run_together = {"".join(caption): caption for caption in self._captions if len(caption) > 1}
        self._lookalike = lru_cache(maxsize=8192)(self._find_lookalike)

    def captions(self, words: Terms) -> Iterator[tuple[int, int, Meanings]]:
        """The start, end and meanings of each caption among the words, longest first."""
        if words in self._lone_captions:
            yield 0, len(words), self._lone_captions[words] | self._captions.get(words, {})
            return
        at = 0
        while at < len(words):
            sizes = range(min(_LONGEST_CAPTION, len(words) - at), 0, -1)
            size = next((size for size in sizes if words[at : at + size] in self._captions), 0)
            meanings = self._captions[words[at : at + size]] if size else self._lookalike(words[at])
            if meanings:
                yield at, at + (size or 1), meanings
            at += size or 1

    def _add(self, caption: Terms, meaning: Column | Concept, strength: float) -> None:
        if caption and caption != (DIGITS,):
            self._captions[caption][meaning] = max(strength, self._captions[caption].get(meaning, 0.0))

    def _add_synonyms(self, column: Column) -> None:
        """Other wordings of the name, and of a part of it. "From" and "To" count only as a whole heading."""
        for phrase, trust in phrases(column.field).items():
            part = tuple(word for word in phrase if word not in column.name)
            for caption, strength in ((phrase, 0.8 * trust), (part, 0.55)):
                if caption and FUNCTION_TERMS.issuperset(caption):
                    self._lone_captions[caption][column] = max(strength, self._lone_captions[caption].get(column, 0.0))
                elif caption is phrase or (trust < 1 and not (column.concepts and caption in self._captions)):
                    self._add(caption, column, strength)

    def _find_lookalike(self, word: str) -> Meanings:
        """The meanings of a word that shortens a caption, is a compound ending in one, or is one misread."""
        if word in self._run_together:
            return self._captions[self._run_together[word]]
        like = self._shortened.get(word)
        if like is None and 5 < len(word) < _LONGEST_WORD:
            misread = (self._misread[variant] for variant in less_one_letter(word) if variant in self._misread)
            endings = (word[at:] for at in range(3, len(word) - 3) if (word[at:],) in self._captions)
            like = next(chain(misread, endings), None)
        return {meaning: 0.8 * strength for meaning, strength in self._captions[like,].items()} if like else {}


glossary_of = lru_cache(maxsize=256)(Glossary)
