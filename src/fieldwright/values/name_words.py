"""The words that mark, join and end names. All are in lower case, without points."""

from fieldwright.values.lexicon import vocabulary

LEGAL_FORMS = vocabulary(
    "inc incorporated corp corporation co company llc llp lllp lp pllc pc ltd limited plc pty pte pvt ulc na bhd berhad "
    "sdn s/b plt gmbh mbh ag kg kgaa ohg gbr ug ek ev eg se sa sas sasu sarl sàrl eurl sci snc scs sprl cie sl slu sau "
    "scp spa srl srls sapa bv nv vof cv bvba lda ltda eireli unipessoal zoo spzoo sp spj spk sc ab oy oyj as asa a/s aps "
    "sro kft zrt kk fze"
)
# Also everyday words, states or initials: a legal form only as written here, or with points.
CASED_FORMS = vocabulary("AS SE SA AB AG NA PC SC SP SL CV EG EV EK KG UG KK LP SpA SPA eG eV")
TITLES = vocabulary(
    "mr mrs ms miss mx dr prof sir dame herr herrn frau mme mlle monsieur madame sr sra srta don doña sig dott ing dhr mevr mw pan pani"
)
PERSON_SUFFIXES = vocabulary("jr sr ii iii iv phd md esq")
PARTICLES = vocabulary("van von der den de del della di da das do dos du la le ter ten al el bin binti y zu des")
CONNECTORS = PARTICLES | vocabulary("& + of and the for und et e en i für of on")
ABBREVIATIONS = TITLES | LEGAL_FORMS | PERSON_SUFFIXES | vocabulary("st mt ft bros intl int dept univ gebr mfg assoc")
ORGANISATION_WORDS = vocabulary(
    "group holdings holding partners associates solutions services systems technologies technology industries "
    "international enterprise enterprises trading bank university institute college school hospital clinic hotel "
    "restaurant restoran cafe café bakery store stores shop market mart supermarket pharmacy hardware studio studios "
    "labs consulting logistics media software foundation association agency council committee trust fund capital "
    "insurance airlines motors supply supplies sons brothers gruppe verlag groupe société grupo gruppo groep grupa"
)
FUNCTION_WORDS = vocabulary(
    "a an the this that these those i we you he she it they my our your his her their its is are was were be been has "
    "have had will shall would can could should not no yes if as at by in into on to from with between among of for and "
    "or but so please thank thanks dear hi hello regards sincerely whereas when where what which who how why there here "
    "each any all such hereby herein after before under upon also der die das ein eine wir sie ich an von vom bei mit "
    "für und sehr geehrte geehrter le la les un une nous vous pour par chez et el los las para por con y il lo gli per "
    "het een aan voor wij o os em com dla od oraz"
)
CAPTION_WORDS = vocabulary(
    "invoice receipt bill billed ship sold total subtotal amount date due tax vat gst number no qty quantity price "
    "description item payment cash change balance customer client vendor supplier seller buyer name address attn "
    "attention tel phone fax email mail page order terms account iban bic cashier discount subject rechnung datum "
    "betrag summe menge kunde telefon seite firma facture montant factura fecha importe cliente fattura data totale "
    "factuur totaal klant fatura faktura sprzedawca nabywca razem nip"
)
