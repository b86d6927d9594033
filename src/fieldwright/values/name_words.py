"""The words that mark, join and end names, and the part that each plays."""

import re
from functools import lru_cache
from typing import NamedTuple

from fieldwright.values.lexicon import vocabulary

TOKEN = re.compile(
    r"[^\W_]{3,}+(?![-'’&+.])"  # Most words end here, untried against the rarer shapes.
    r"|(?i:sp\. ?z ?o\. ?o\b\.?|s\.à ?r\.l\b\.?|[sbn]\. [alv]\.|[sa]/[bs]\b)"
    r"|\([^\W\d]{1,16} ?\)|(?<= )\"[A-Z][a-z]{1,12}\"(?= [A-Z])"
    r"|(?:[^\W\d_]{1,2}\.){1,4}[^\W\d_]\b\.?"
    r"|[^\W_]++(?:(?:[-'’&+]|\.(?=(?i:com|io|net)\b))[^\W_]++)*+(?:\.|(?<=s)’)?|[&+]"
)

_LEGAL_FORMS = vocabulary(
    "inc incorporated corp corporation co company llc llp lllp lp pllc pc pa ltd limited plc pty pte pvt ulc na bhd "
    "berhad sdn s/b plt gmbh mbh ag kg kgaa ohg gbr ug ek ev eg se sa sas sasu sarl sàrl eurl sci snc scs sprl cie sl "
    "slu sau scp spa srl srls sapa bv nv vof cv bvba lda ltda eireli unipessoal spzoo sp spj spk sc ab oy oyj as asa "
    "a/s aps sro kft zrt kk fze"
)
_FORMS_IN_LOWER_CASE = vocabulary("gmbh ltd inc llc plc bv srl")
# Also everyday words or units: legal forms only in capitals or with points.
_FORMS_IN_CAPITALS = vocabulary("as se sa ab ag na pa pc sc sp sl cv eg ev ek kg ug kk lp spa")
TITLES = vocabulary(
    "mr mrs ms miss mx dr prof sir dame herr herrn frau mme mlle monsieur madame sr sra srta doña sig dott ing dhr "
    "mevr mw pan pani"
)
PERSON_SUFFIXES = vocabulary("jr sr ii iii iv phd md esq")
_ABBREVIATIONS = vocabulary(
    "inc corp co ltd bhd sdn pty pte pvt cie lda ltda sp mr mrs ms dr prof sr sra srta sig dott ing dhr mevr jr esq "
    "st mt ft bros intl dept univ gebr mfg assoc"
)
_PARTICLES = vocabulary("van von der den de del della di da das do dos du la le ter ten al el bin binti y zu des")
_CONNECTORS = _PARTICLES | vocabulary("& + of and the for to on und et e en i für")
ORGANISATION_WORDS = vocabulary(
    "group holdings holding partners associates solutions services systems technologies technology industries "
    "international enterprise enterprises trading bank university institute college school hospital clinic hotel "
    "restaurant cafe café bakery store stores shop market mart supermarket pharmacy hardware studio studios labs "
    "consulting logistics media software foundation association agency council committee trust fund capital "
    "insurance airlines motors supply supplies sons brothers gruppe verlag groupe société grupo gruppo groep grupa"
)
_FUNCTION_WORDS = vocabulary(
    "a an the this that these those i we you he she it they my our your his her their its is are was were be been has "
    "have had will shall would can could should not no yes if as at by in into on to from with between among of for "
    "and or but so please thank thanks dear hi hello regards sincerely whereas when where what which who how why "
    "there here each any all such hereby herein after before under upon also der die das ein eine wir sie ich an von "
    "vom bei mit für und sehr geehrte geehrter le la les un une nous vous pour par chez et el los las para por con y "
    "il lo gli per het een aan voor wij o os em com dla od oraz"
)
CAPTION_WORDS = vocabulary(
    "invoice receipt bill billed ship sold total subtotal amount date due tax vat gst number no qty quantity price "
    "description item payment cash change balance customer client vendor supplier seller buyer name address attn "
    "attention tel phone fax email mail page order terms account iban bic cashier discount subject rechnung datum "
    "betrag summe menge kunde telefon seite firma facture montant factura fecha importe cliente fattura data totale "
    "factuur totaal klant fatura faktura sprzedawca nabywca razem nip"
)


class NameWord(NamedTuple):
    """What a token can be in a name, wherever it stands."""

    key: str
    """In lower case, without points."""
    capitalised: bool
    is_number: bool
    is_form: bool
    is_connector: bool
    is_function_word: bool
    is_solid: bool
    """It can be a name by itself."""
    is_joint: bool
    """A name may end before it, and another open after it."""
    keeps_point: bool


@lru_cache(maxsize=20_000)
def name_word(token: str) -> NameWord:
    bare = token.replace(".", "").replace(" ", "")
    key = bare.lower()
    digits = sum(map(str.isdigit, key))
    is_code = digits > 3 or 2 * digits > len(key) + 1 or (digits > 1 and bare.isupper() and len(key) - digits < 4)
    capitalised = (bare != key or ".com" in token) and not is_code
    is_number = key.isdigit() and digits <= 4
    is_form = _is_legal_form(token, bare)
    is_function_word = key in _FUNCTION_WORDS and not (is_form or (len(key) == 1 and token.endswith(".")))
    is_small = is_function_word or key in CAPTION_WORDS or key in TITLES or key[0] in '("'
    is_link = key in _CONNECTORS and not (key in _PARTICLES and capitalised)
    return NameWord(
        key=key,
        capitalised=capitalised,
        is_number=is_number,
        is_form=is_form,
        is_connector=key in _CONNECTORS,
        is_function_word=is_function_word,
        is_solid=capitalised and not (is_form or is_small),
        is_joint=is_small or is_link or is_number or key.endswith(("'s", "’s")),
        keeps_point=("." in token[:-2] and ".com" not in token) or len(key) == 1 or key in _ABBREVIATIONS,
    )


def is_personal(word: NameWord) -> bool:
    return word.key in _PARTICLES or word.key in TITLES or (word.is_solid and word.key not in ORGANISATION_WORDS)


def _is_legal_form(token: str, bare: str) -> bool:
    key = bare.lower()
    if key not in _LEGAL_FORMS:
        return False
    if "." in token[:-1] or key in _FORMS_IN_LOWER_CASE:
        return True
    if key in _FORMS_IN_CAPITALS:
        return bare[-1].isupper() or token.lower() == "sp."
    return bare != key
