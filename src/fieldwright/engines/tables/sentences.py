"""Cut running text into sentences, and sentences into clauses."""

from collections.abc import Iterator, Sequence

from fieldwright.engines.layout.terms import FUNCTION_TERMS
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.engines.tables.vocabulary import CONJUNCTIONS

_WRAPPED_LINE = 45
_ABBREVIATIONS = frozenset({"mrs.", "prof.", "approx.", "incl.", "excl.", "inc.", "ltd.", "ref."})


def sentences(sheet: Sheet) -> Iterator[list[Token]]:
    """Sentences, joined over the ends of wrapped lines. Cells and terse lines are passed over."""
    return filter(_is_worded, _runs(sheet))


def _is_worded(run: list[Token]) -> bool:
    is_list = any(token.text[-1] in ",;" for token in run[:-2])
    return (
        is_list
        or run[-1].text[-1] in ".!?"
        or any(len(token.text) > 1 and token.text in FUNCTION_TERMS for token in run)
    )


def _runs(sheet: Sheet) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for index, line in enumerate(sheet.lines):
        is_prose = all(sheet.document.text[cell.end - 1] in ".!?:,;" for cell in line.cells[:-1])
        tokens = sheet.tokens(index) if is_prose else []
        if sentence and not (tokens and _is_wrapped(sheet, index, tokens[0])):
            yield sentence
            sentence = []
        for token in tokens:
            if sentence and _ends_sentence(sheet, sentence[-1], token):
                yield sentence
                sentence = []
            sentence.append(token)
    if sentence:
        yield sentence


def clauses(sheet: Sheet, sentence: Sequence[Token]) -> Iterator[list[Token]]:
    """The parts between commas, colons, semicolons and conjunctions. A date keeps the comma before its year."""
    clause: list[Token] = []
    for token in sentence:
        is_year = token.sort == "number" and not token.money and 1900 < token.value < 2100
        # Between two capitalised words, "&" is part of a name.
        is_conjunction = token.text.lower() in CONJUNCTIONS or (
            token.text == "&" and bool(clause) and not clause[-1].text.istitle()
        )
        if clause and (is_conjunction or (_last_mark(sheet, clause[-1], token) in ",;:" and not is_year)):
            yield clause
            clause = []
        if not is_conjunction:
            clause.append(token)
    if clause:
        yield clause


def _is_wrapped(sheet: Sheet, index: int, first: Token) -> bool:
    above = sheet.lines[index - 1]
    return sheet.gap_above(index) < 0.8 and above.end - above.start > _WRAPPED_LINE and first.sort != "mark"


def _last_mark(sheet: Sheet, token: Token, following: Token) -> str:
    """The last character before the following token. It may be that of a currency, which is no token of its own."""
    return sheet.document.text[token.start : following.start].rstrip()[-1]


def _ends_sentence(sheet: Sheet, token: Token, following: Token) -> bool:
    is_abbreviation = token.text.lower() in _ABBREVIATIONS or (token.text.istitle() and len(token.text) == 3)
    is_initial = len(token.text) == 2 and token.text[0].isupper()
    return _last_mark(sheet, token, following) in ".!?" and not (
        is_abbreviation or is_initial or following.text[0].islower()
    )
