"""Currencies, by code, symbol or name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from fieldwright import lang
from fieldwright.values.lexicon import lexicon, vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.scan import WRAP, Scan, traits

# Where several currencies share a symbol or a name and nothing in the document chooses, the first of these wins.
_MOST_USED = ("USD", "EUR", "GBP", "JPY", "CHF", "INR", "SEK", "MXN", "BRL", "ZAR", "MYR", "IDR", "KRW", "PLN", "CZK")
# These have rivals that are too likely for that choice to be sure.
_CONTESTED = ("JPY", "INR", "SEK", "MXN")
# Symbols in common use that CLDR lacks, or gives fewer meanings.
_INFORMAL = {
    "c$": "CAD",
    "s$": "SGD",
    "u$": "USD",
    "u$s": "USD",
    "¥": "JPY CNY",
    "fr": "CHF",
    "sfr": "CHF",
    "rs": "INR PKR LKR NPR MUR",
    "rmb": "CNY",
    "zl": "PLN",
    "tl": "TRY",
    "dhs": "AED",
    "元": "CNY",
    "円": "JPY",
}
# Symbols made of letters count only in their own country, except these, which mean little else beside a number.
_KNOWN_ABROAD = vocabulary("rm zł zl kr kč fr sfr rs rp rmb lei ksh 元 円")
# Codes that are also words, units or abbreviations: currencies only in capitals, beside a sum of money.
_WORD_CODES = vocabulary(
    "all top try cup mad pen sos gel bob mop rub cop bam ron lak kgs php amd ang dop sar bhd mdl gip ern mga tmt bsd "
    "cve sdg std svc crc rsd kes nad wst yer ars"
)
_WORD_NAMES = lang.words("not_only_currency")
_SIGN = re.compile(r"[$£¥€\u20a0-\u20bf฿]")
_SIGN_PREFIX = re.compile(r"(?<![^\W\d])[a-z]{1,3}\Z")
_SIGN_SUFFIX = re.compile(r" ?[a-z]{2,3}\b|s\b")
_AMOUNT_AFTER = re.compile(r"\.? ?[-(]?\d")
_MONEY_AFTER = re.compile(r"\.? {0,20}[-(]?(?:\d[\d,.' ]{0,15}[.,](?:\d\d(?!\d)|-)|\d{1,3}[,.]\d{3})")
_AMOUNT_BEFORE = re.compile(r"(?:\d[km]?|\d[.,]-) ?\Z")
_MONEY_BEFORE = re.compile(r"\d[.,](?:\d\d\d?|-) ?\Z")
_DATE_AFTER = re.compile(r"\.? \d\d?\.\d\d?\.")
_NEXT_WORD = re.compile(rf"(?:\.?{WRAP}|[-.])([^\W\d_]+)")
_LONGEST_NAME = 4


def find_currencies(scan: Scan) -> list[Mention]:
    codes = list(_codes(scan))
    names = list(_names(scan))
    home = _home(scan)
    named = Counter(str(mention.value) for mention in (*codes, *names))
    covered = scan.coverage(names)
    others = (found for found in (*_signs(scan, named), *_short_forms(scan, named, home)) if not covered[found.start])
    return [*codes, *names, *others]


def parse_currency(scan: Scan) -> Mention | None:
    """A string given as a currency needs no amount beside it to be one."""
    written = scan.lower.strip()
    start = scan.lower.index(written)
    if written in _lower_codes():
        return _mention(scan, start, start + len(written), "code", [written.upper()])
    meanings = _short_meanings().get(written.removesuffix("."))
    if not meanings or (len(written) == 1 and _home(scan) not in meanings):
        return None
    return _mention(scan, start, start + len(written), "symbol", meanings)


def _home(scan: Scan) -> str:
    habits = lexicon().regions.get(scan.conventions.region or "")
    return (habits and habits["currency"]) or ""


@cache
def _symbols() -> dict[str, list[str]]:
    return lexicon().currency_symbols | {symbol: codes.split() for symbol, codes in _INFORMAL.items()}


@cache
def _lower_codes() -> frozenset[str]:
    return frozenset(code.lower() for code in lexicon().currency_codes)


@cache
def _name_openings() -> frozenset[str]:
    return frozenset(name.partition(" ")[0] for name in lexicon().currency_names if " " in name)


@cache
def _short_meanings() -> dict[str, list[str]]:
    """Symbols made of letters, and units named without their country."""
    names = lexicon().currency_names
    meanings = {symbol: codes for symbol, codes in _symbols().items() if symbol.isalpha()}
    for unit, words in lang.groups("currency").items():
        codes = sorted({code for name, code in names.items() if unit in name})
        meanings |= dict.fromkeys(words, codes)
    return meanings


def _beside_amount(scan: Scan, start: int, end: int) -> bool:
    return bool(scan.after(_AMOUNT_AFTER, end) or scan.before(_AMOUNT_BEFORE, start, 4))


def _beside_money(scan: Scan, start: int, end: int) -> bool:
    return bool(scan.after(_MONEY_AFTER, end) or scan.before(_MONEY_BEFORE, start, 6))


def _mention(
    scan: Scan, start: int, end: int, form: str, meanings: Sequence[str], named: Counter[str] | None = None
) -> Mention:
    code, is_sure = _meant(scan, meanings, named or Counter()) if len(meanings) > 1 else (meanings[0], True)
    noticed = traits(beside_amount=_beside_amount(scan, start, end), shared=len(meanings) > 1)
    doubt = f"{scan.text[start:end]} was read as {code}, but other currencies share it. Set the locale to settle it."
    return Mention(start, end, code, (form, *noticed), None if is_sure else doubt)


def _meant(scan: Scan, meanings: Sequence[str], named: Counter[str]) -> tuple[str, bool]:
    """The currency that the document names, else that of the country it points to, and whether that is plain."""
    for evidence in (named, scan.shared(_currencies_of_cues)):
        if votes := Counter({code: count for code, count in evidence.items() if code in meanings}):
            [(code, count)] = votes.most_common(1)
            return code, 3 * count > 2 * votes.total()
    code = next((code for code in _MOST_USED if code in meanings), meanings[0])
    if code == "USD":
        return code, not scan.shared(_is_unlike_the_us)
    return code, code in _MOST_USED and code not in _CONTESTED


def _currencies_of_cues(scan: Scan) -> Counter[str]:
    regions = lexicon().regions
    cues = scan.conventions.cues or (scan.conventions.region or "",)
    return Counter(regions[region]["currency"] or "" for region in cues if region in regions)


def _is_unlike_the_us(scan: Scan) -> bool:
    conventions = scan.conventions
    is_foreign = conventions.day_first or conventions.decimal == "," or conventions.language in ("es", "fr")
    return bool(is_foreign or re.search(r"\bgst\b", scan.lower))


def _codes(scan: Scan) -> Iterator[Mention]:
    for word in scan.words_in(_lower_codes()):
        start, end = word.span()
        code = word[0].upper()
        capitals = scan.text[start:end] == code
        if word[0] in _WORD_CODES:
            plausible = capitals and _beside_money(scan, start, end) and word[0] != "kgs"
        else:
            plausible = capitals or code in _MOST_USED or _beside_amount(scan, start, end)
        if plausible:
            yield _mention(scan, start, end, "code", [code])


def _names(scan: Scan) -> Iterator[Mention]:
    """Names that say the country, such as "Canadian dollars"."""
    names = lexicon().currency_names
    for word in scan.words_in(_name_openings()):
        name, end = word[0], word.end()
        for _ in range(_LONGEST_NAME - 1):
            if not (following := scan.after(_NEXT_WORD, end)):
                break
            name, end = f"{name} {following[1]}", following.end()
            if name in names:
                yield _mention(scan, word.start(), end, "name", [names[name]])


def _signs(scan: Scan, named: Counter[str]) -> Iterator[Mention]:
    symbols = _symbols()
    for sign in _SIGN.finditer(scan.text):
        start, end = sign.span()
        prefix, suffix = scan.before(_SIGN_PREFIX, start, 3), scan.after(_SIGN_SUFFIX, end)
        if prefix and prefix[0] + sign[0] in symbols:
            start = prefix.start()
        elif suffix and sign[0] + suffix[0].strip() in symbols:
            end = suffix.end()
        if meanings := symbols.get(scan.lower[start:end].replace(" ", "")):
            yield _mention(scan, start, end, "symbol", meanings, named)


def _short_forms(scan: Scan, named: Counter[str], home: str) -> Iterator[Mention]:
    meanings = _short_meanings()
    for word in scan.words_in(meanings):
        start, end = word.span()
        at_home = home in meanings[word[0]]
        if word[0] not in _symbols():
            if word[0] not in _WORD_NAMES or at_home or _beside_amount(scan, start, end):
                yield _mention(scan, start, end, "name", meanings[word[0]], named)
        elif _is_symbol(scan, word, at_home):
            end += scan.char(end) == "." and scan.after(_AMOUNT_AFTER, end) is not None
            yield _mention(scan, start, end, "symbol", meanings[word[0]], named)


def _is_symbol(scan: Scan, word: re.Match[str], at_home: bool) -> bool:
    """Whether letters such as RM, kr or R stand for money here, and not for a room, a Friday or an initial."""
    letters = word[0]
    if not (at_home or letters in _KNOWN_ABROAD):
        return False
    if not letters.isascii():
        return True
    if _beside_money(scan, *word.span()):
        return not scan.after(_DATE_AFTER, word.end())
    return len(letters) > 1 and letters != "fr" and (at_home or _beside_amount(scan, *word.span()))
