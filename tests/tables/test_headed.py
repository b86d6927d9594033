import pytest

from fieldwright.documents import read_text
from fieldwright.schemas import load_schema
from tests.tables.reading import best_table, list_schema, read, rows_of

CASES = {
    "single spaces": (
        "invoice",
        """
        Description Qty Unit Price Amount
        Cable 5 m 4 3.50 14.00
        Wall plug size 8 100 0.05 5.00
        Total 19.00
        """,
        [("Cable 5 m", 4, 3.5, 14), ("Wall plug size 8", 100, 0.05, 5)],
    ),
    "bars, with an empty cell": (
        "crew: name, role, port, age int",
        """
        | Name | Role | Port | Age |
        |---|---|---|---|
        | Ida Berg | First mate | Bergen | 41 |
        | Raul Paz | | Vigo | 29 |
        """,
        [("Ida Berg", "First mate", "Bergen", 41), ("Raul Paz", None, "Vigo", 29)],
    ),
    "bars, with numbers that are missing or of another type": (
        "stock: item, qty int, price float",
        """
        Item | Qty | Price
        Rope |     | 4.00
        Tar  | 3   |
        Wire | 2.5 | 1.20
        Peg  | 7   | 0.10
        Tack | 2   | 3.00
        """,
        [("Rope", None, 4), ("Tar", 3, None), ("Wire", None, 1.2), ("Peg", 7, 0.1), ("Tack", 2, 3)],
    ),
    "a column of currencies": (
        "payments: name, fee amount, amount amount, currency currency",
        """
        Name    Fee      Amount    Currency
        Mira    $1.00    5.00      EUR
        Karl    $1.00    7.00      GBP
        """,
        [("Mira", 1, 5, "EUR"), ("Karl", 1, 7, "GBP")],
    ),
    "currencies that stand with their amounts": (
        "payments: name, amount amount, currency currency",
        "Name | Amount\nMira | € 5.00\nKarl | 7.00 GBP\nInes | £2.00",
        [("Mira", 5, "EUR"), ("Karl", 7, "GBP"), ("Ines", 2, "GBP")],
    ),
    "choices that differ by a sign or a point": (
        "marks: name, grade A|A+|A-, credits 15|1.5",
        "Name | Grade | Credits\nMira | A+ | 1.5\nKarl | A- | 15\nInes | A | 1,5",
        [("Mira", "A+", "1.5"), ("Karl", "A-", "15"), ("Ines", "A", "1.5")],
    ),
    "bars, with a value that is no choice": (
        "tasks: name, status open|done",
        "Name | Status\nMira | open\nKarl | done\nInes | stalled",
        [("Mira", "open"), ("Karl", "done"), ("Ines", None)],
    ),
    "numbers that look like codes": (
        "samples: name, serial int, dose float",
        """
        Name     Serial              Dose
        Alpha    20250001            1e-3
        Beta     9007199254740993    2.5e-4
        """,
        [("Alpha", 20250001, 0.001), ("Beta", 9007199254740993, 0.00025)],
    ),
    "text only, in another order than the schema": (
        "rooms: room, teacher, subject",
        """
        Timetable

        Subject     Teacher       Room
        Biology     Mr Adeyemi    Lab 2
        Art         Ms Novak      Studio

        Bring your own pencils.
        """,
        [("Lab 2", "Mr Adeyemi", "Biology"), ("Studio", "Ms Novak", "Art")],
    ),
    "headings on two lines, and a tax amount": (
        "invoice",
        """
                                  Unit      VAT      Line
        Pos  Service       Hours  price     amount   total
        1    Audit             3  100.00     60.00   300.00
        2    Tax advice        1   80.00     16.00    80.00
        """,
        [("Audit", 3, 100, 300), ("Tax advice", 1, 80, 80)],
    ),
    "a wrapped name, and a note": (
        "invoice",
        """
        Description                  Qty   Price   Amount
        Maintenance of the northern    2   50.00   100.00
        boiler room
        Filter                         1    9.00     9.00
        Fitted on site
        Gasket                         1    4.00     4.00
        Serial: 99812
        """,
        [("Maintenance of the northern boiler room", 2, 50, 100), ("Filter", 1, 9, 9), ("Gasket", 1, 4, 4)],
    ),
    "pages, sums carried over, and identical rows": (
        "fees: description, amount float",
        """
        Bezeichnung          Betrag
        Maut                   7,50
        Maut                   7,50
        Übertrag              15,00
        Seite 1 von 2\f
        Fuhrpark Nord, Konto 5512
        Bezeichnung          Betrag
        Übertrag              15,00
        Fähre                 30,00
        Summe                 45,00
        """,
        [("Maut", 7.5), ("Maut", 7.5), ("Fähre", 30)],
    ),
    "groups with their own subtotals": (
        "invoice",
        """
        Item            Qty    Rate    Amount
        Labour
        Fitting           2   40.00     80.00
        Subtotal                        80.00
        Materials
        Pipe              5    3.00     15.00
        Total station     1   60.00     60.00
        Subtotal                        75.00
        Total                          155.00
        """,
        [("Fitting", 2, 40, 80), ("Pipe", 5, 3, 15), ("Total station", 1, 60, 60)],
    ),
    "a tax summary, and spaces between thousands": (
        "invoice",
        """
        Désignation        Qté    PU HT      Total HT
        Portail              2    1 250,00   2 500,00
        Pose                 1      400,00     400,00

        Taux    Base        Montant TVA
        20 %    2 900,00    580,00
        Total TTC           3 480,00
        """,
        [("Portail", 2, 1250, 2500), ("Pose", 1, 400, 400)],
    ),
    "a discount that breaks the product": (
        "invoice",
        """
        Omschrijving   Aantal   Prijs   Korting   Bedrag
        Stoel               4   50,00       10%   180,00
        Kruk                2   20,00       10%    36,00
        """,
        [("Stoel", 4, 50, 180), ("Kruk", 2, 20, 36)],
    ),
    "names under their figures": (
        "receipt",
        """
        ITEM       QTY   PRICE   AMOUNT
        8841        2     3.00     6.00
        GREEN TEA
        1207        1     4.50     4.50
        RICE CAKE
        TOTAL                     10.50
        """,
        [("GREEN TEA", 2, 3, 6), ("RICE CAKE", 1, 4.5, 4.5)],
    ),
    "amounts in one of two columns": (
        "transactions: date date, details, debit float, credit float, balance float",
        """
        Date          Details            Debit     Credit    Balance
        3 Mar 2025    Card payment       20.00                480.00
        4 Mar 2025    Salary                      900.00    1,380.00
        5 Mar 2025    Cash               50.00              1,330.00
        """,
        [
            ("2025-03-03", "Card payment", 20, None, 480),
            ("2025-03-04", "Salary", None, 900, 1380),
            ("2025-03-05", "Cash", 50, None, 1330),
        ],
    ),
    "choices, truths and units": (
        "results: test, value float, unit, flag normal|high|low, fasting bool",
        """
        Test           Result   Unit     Flag     Fasting
        Glucose        6.8      mmol/L   High     yes
        Vitamin B12    410      ng/L     Normal   no
        """,
        [("Glucose", 6.8, "mmol/L", "high", True), ("Vitamin B12", 410, "ng/L", "normal", False)],
    ),
    "headings that share no word with the schema": (
        "medicines: drug, dose_mg float, frequency",
        """
        Preparation    Strength   Taken
        Amoxicillin    500 mg     three times a day
        Ibuprofen      200 mg     as needed
        """,
        [("Amoxicillin", 500, "three times a day"), ("Ibuprofen", 200, "as needed")],
    ),
    "a currency in a cell of its own": (
        "fees: description, amount float",
        """
        Description         Amount
        Mooring        EUR   18.00
        Water          EUR    4.00
        """,
        [("Mooring", 18), ("Water", 4)],
    ),
    "counts and codes that have no heading": (
        "receipt",
        """
        Items                  Amount
        2 Lemonade               7.00
        [TB-41] Tote bag         9.00
        1 x Scone                3.00
        Subt0tal                19.00
        """,
        [("Lemonade", 2, None, 7), ("Tote bag", None, None, 9), ("Scone", 1, None, 3)],
    ),
    "a subtotal at the foot of a page": (
        "fees: description, amount float",
        "Item     Amount\nHasp       8.00\nBolt       2.00\nSubtotal  10.00\f"
        "Item     Amount\nKey        5.50\nTotal     15.50",
        [("Hasp", 8), ("Bolt", 2), ("Key", 5.5)],
    ),
    "a number that is part of a name": (
        "invoice",
        "Item              Amount\n24 port switch     90.00\nPatch cable         4.00\nRack               60.00",
        [("24 port switch", None, None, 90), ("Patch cable", None, None, 4), ("Rack", None, None, 60)],
    ),
    "one of two lists": (
        "deductions: name, amount float",
        """
        Earnings
        Description      Amount
        Base pay       2,000.00
        Overtime         150.00
        Bonus             50.00

        Deductions
        Description      Amount
        Income tax       310.00
        Pension           90.00
        """,
        [("Income tax", 310), ("Pension", 90)],
    ),
}


@pytest.mark.parametrize(("spec", "text", "rows"), CASES.values(), ids=CASES)
def test_reads_the_rows_under_a_header(spec, text, rows):
    assert read(spec, text) == rows


@pytest.mark.parametrize(("footer", "is_doubtful"), [("", True), ("Postage is 4,50 a parcel.", False)])
def test_a_cell_with_two_readings_is_doubtful_until_the_document_settles_it(footer, is_doubtful):
    document = read_text(f"Item | Amount\nRope | 1.408\nTar | 2.100\n\n{footer}")
    cell = best_table(document, list_schema("stock: item, amount float")).cells["stock", 0, "amount"]
    assert (bool(cell.doubt), cell.value) == (is_doubtful, 1.408 if is_doubtful else 1408)


def test_an_amount_that_the_schema_wants_as_a_string_stays_as_written():
    item = {"properties": {"item": {}, "fee": {"type": "string", "x-kind": "amount"}}}
    schema = load_schema({"properties": {"stock": {"items": item}}})
    assert rows_of(read_text("Item | Fee\nRope | 4.50\nTar | 2.00"), schema) == [("Rope", "4.50"), ("Tar", "2.00")]
