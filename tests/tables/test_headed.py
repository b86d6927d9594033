import pytest

from fieldwright.documents import read_text
from fieldwright.schemas import load_schema
from tests.tables.reading import best_table, list_schema, read, rows_of

KNOWN_FAULTS = {
    "counts and codes that have no heading": "Where only some names open with a count, it stays in the name.",
    "money out and in, as one signed amount": "A note under the longest description is taken for its rest.",
}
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
    "signs that belong to a text": (
        "results: test, result, limit",
        "Test | Result | Limit\nRedox | -45 | > -100\nLead | 0.2 | < 5.0",
        [("Redox", "-45", "> -100"), ("Lead", "0.2", "< 5.0")],
    ),
    "two lists side by side": (
        "deductions: name, amount float",
        """
        Earnings          Amount     Deductions        Amount
        Basic pay       2,400.00     Health plan       310.00
        Overtime          180.00     Pension           120.00
        """,
        [("Health plan", 310), ("Pension", 120)],
    ),
    "a price that is not the product": (
        "holdings: name, price float",
        "Name     Qty    Price     Value\nAlder     40    25.10   1004.00\nBirch     10    28.00    280.00",
        [("Alder", 25.1), ("Birch", 28)],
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
    "rows that are named like sums, between rules": (
        "expenses: category, note, amount float, approved bool",
        """
        +----------+----------------+--------+----------+
        | Category | Note           | Amount | Approved |
        +----------+----------------+--------+----------+
        | Travel   | Train to York  |  84.00 | yes      |
        +----------+----------------+--------+----------+
        | Tax      | Road tax       | 190.00 | no       |
        +----------+----------------+--------+----------+
        | Tip      | -              |   5.00 | yes      |
        +----------+----------------+--------+----------+
        | Shipping |                |  12.00 | yes      |
        +----------+----------------+--------+----------+
        """,
        [
            ("Travel", "Train to York", 84, True),
            ("Tax", "Road tax", 190, False),
            ("Tip", None, 5, True),
            ("Shipping", None, 12, True),
        ],
    ),
    "a sum that only arithmetic tells from the rows": (
        "lines: category, budget float, actual float",
        """
        Category,Budget,Actual,Difference
        Rent,1200,1200,0
        Transport,150,172.5,-22.5
        Tax,300,0,300
        Groceries,400,388,12
        Savings,250,250,0
        Total,2300,2010.5,289.5
        """,
        [
            ("Rent", 1200, 1200),
            ("Transport", 150, 172.5),
            ("Tax", 300, 0),
            ("Groceries", 400, 388),
            ("Savings", 250, 250),
        ],
    ),
    "headings in the words of another language": (
        "transactions: date date, payee, purpose, amount float",
        """
        Buchungstag;Wertstellung;Empfänger;Verwendungszweck;Betrag;Währung
        02.04.2025;02.04.2025;Stadtwerke Ulm;Abschlag Strom April;-84,00;EUR
        03.04.2025;04.04.2025;Bäckerei Lenz;Kartenzahlung;-6,40;EUR
        15.04.2025;15.04.2025;Holm GmbH;Gehalt 04/2025;2.950,00;EUR
        22.04.2025;22.04.2025;Finanzamt Ulm;Steuer;-310,00;EUR
        """,
        [
            ("2025-04-02", "Stadtwerke Ulm", "Abschlag Strom April", -84),
            ("2025-04-03", "Bäckerei Lenz", "Kartenzahlung", -6.4),
            ("2025-04-15", "Holm GmbH", "Gehalt 04/2025", 2950),
            ("2025-04-22", "Finanzamt Ulm", "Steuer", -310),
        ],
    ),
    "headings that are not known at all": (
        "courses: course, credits int, grade float, lecturer",
        """
        Karta ocen - semestr 3

        Przedmiot               Prowadzący        ECTS   Ocena
        Analiza matematyczna    dr Anna Lis       6      4,5
        Bazy danych             prof. Jan Wrona   5      5,0
        Język angielski         mgr Ewa Sowa      2      4,0
        """,
        [
            ("Analiza matematyczna", 6, 4.5, "dr Anna Lis"),
            ("Bazy danych", 5, 5, "prof. Jan Wrona"),
            ("Język angielski", 2, 4, "mgr Ewa Sowa"),
        ],
    ),
    "abbreviated headings": (
        "standings: position int, team, played int, won int, lost int, points int",
        """
        Pos  Team              P   W   D   L   Pts
        1    Harbour Rovers    10  8   1   1   25
        2    Mill Lane         10  6   2   2   20
        3    Athletic 1904     10  3   0   7   9
        """,
        [(1, "Harbour Rovers", 10, 8, 1, 25), (2, "Mill Lane", 10, 6, 2, 20), (3, "Athletic 1904", 10, 3, 7, 9)],
    ),
    "synonyms that are function words": (
        "flights: flight_number, origin, destination, date date, departure_time time, arrival_time time",
        """
        Booking reference: KX7P2Q
        Passenger: LEE/HANA MS

        Flight   Date          From                To                  Departs   Arrives
        BA 117   14 May 2025   London Heathrow     New York JFK        08:25     11:10
        AA 2301  17 May 2025   New York JFK        Chicago O'Hare      13:05     14:50
        BA 294   21 May 2025   Chicago O'Hare      London Heathrow     17:40     07:30

        Baggage allowance: 1 x 23 kg
        """,
        [
            ("BA 117", "London Heathrow", "New York JFK", "2025-05-14", "08:25", "11:10"),
            ("AA 2301", "New York JFK", "Chicago O'Hare", "2025-05-17", "13:05", "14:50"),
            ("BA 294", "Chicago O'Hare", "London Heathrow", "2025-05-21", "17:40", "07:30"),
        ],
    ),
    "a start and an end that no heading names": (
        "entries: date date, project, start_time time, end_time time, hours float",
        """
        # Timesheet, week 11

        Employee: Dara Quinn

        | Day | Date | Project | In | Out | Break | Hours |
        |-----|------|---------|----|-----|-------|-------|
        | Mon | 2025-03-10 | Atlas | 09:00 | 17:30 | 0.5 | 8.0 |
        | Tue | 2025-03-11 | Atlas | 08:30 | 16:00 | 0.5 | 7.0 |
        | Wed | 2025-03-12 | Tax portal | 09:00 | 13:00 | | 4.0 |
        | Thu | 2025-03-13 | Borealis | 10:00 | 18:30 | 1 | 7.5 |
        | **Total** | | | | | | **26.5** |
        """,
        [
            ("2025-03-10", "Atlas", "09:00", "17:30", 8),
            ("2025-03-11", "Atlas", "08:30", "16:00", 7),
            ("2025-03-12", "Tax portal", "09:00", "13:00", 4),
            ("2025-03-13", "Borealis", "10:00", "18:30", 7.5),
        ],
    ),
    "a start and an end under one heading": (
        "shifts: date date, employee, start time, end time",
        """
        Date         Employee      Shift
        2025-06-02   Ida Berg      06:00 - 14:00
                     Raul Paz      14:00 - 22:00
        2025-06-03   Ida Berg      06:00 - 14:00
                     Uma Roy       14:00 - 22:00
        """,
        [
            ("2025-06-02", "Ida Berg", "06:00", "14:00"),
            ("2025-06-02", "Raul Paz", "14:00", "22:00"),
            ("2025-06-03", "Ida Berg", "06:00", "14:00"),
            ("2025-06-03", "Uma Roy", "14:00", "22:00"),
        ],
    ),
    "headings that differ only by a digit": (
        "sales: region, q3 float, q4 float",
        """
        Sales by region (thousands)

        |        | Q1  | Q2  | Q3  | Q4  |
        |--------|-----|-----|-----|-----|
        | North  | 120 | 131 | 140 | 152 |
        | South  | 98  | 101 | 95  | 110 |
        | Export | 45  | 60  | 72  | 80  |
        """,
        [("North", 140, 152), ("South", 95, 110), ("Export", 72, 80)],
    ),
    "a row that could be a header": (
        "contacts: first_name, last_name, email, phone, company, city",
        """
        First Name,Last Name,Company,City,Phone,E-mail,Notes
        Ana,Ruiz,"Kiln Works, Inc.",Madrid,+34 600 123 456,ana@example.org,
        Bo,Ek,Total Energies,Malmö,,bo@example.org,call first
        Page,Turner,,Leeds,0113 496 0000,page@example.org,
        Will,Price,Service Company,Date City,555-0142,will@example.org,"likes tea, not coffee"
        """,
        [
            ("Ana", "Ruiz", "ana@example.org", "+34 600 123 456", "Kiln Works, Inc.", "Madrid"),
            ("Bo", "Ek", "bo@example.org", None, "Total Energies", "Malmö"),
            ("Page", "Turner", "page@example.org", "0113 496 0000", None, "Leeds"),
            ("Will", "Price", "will@example.org", "555-0142", "Service Company", "Date City"),
        ],
    ),
    "money out and in, as one signed amount": (
        "transactions: date date, description, amount float, balance float",
        """
        Datum        Omschrijving                     Af         Bij       Saldo
        01-07-2025   Albert Heijn 1402               23,15                 976,85
                     Pasnr 012 Utrecht
        14-07-2025   Salaris juli                              2.400,00  3.376,85
        15-07-2025   Huur                           950,00               2.426,85
        """,
        [
            ("2025-07-01", "Albert Heijn 1402", -23.15, 976.85),
            ("2025-07-14", "Salaris juli", 2400, 3376.85),
            ("2025-07-15", "Huur", -950, 2426.85),
        ],
    ),
    "money out and in, as an amount and a choice": (
        "operations: date date, label, amount float, type debit|credit",
        """
        Relevé de compte n° 12

        Date         Libellé                          Débit      Crédit
        02/06/2025   ANCIEN SOLDE                                812,40
        03/06/2025   CB CARREFOUR 02/06               54,20
        05/06/2025   VIR SALAIRE MAI                           2 100,00
        09/06/2025   PRLV EDF                         78,00
        30/06/2025   NOUVEAU SOLDE                             2 780,20
        """,
        [
            ("2025-06-03", "CB CARREFOUR 02/06", 54.2, "debit"),
            ("2025-06-05", "VIR SALAIRE MAI", 2100, "credit"),
            ("2025-06-09", "PRLV EDF", 78, "debit"),
        ],
    ),
    "a balance that is not on every line": (
        "transactions: date, description, money_out float, money_in float, balance float",
        """
        Date     Description              Money out   Money in   Balance
        2 May    Start balance                                    310.00
        3 May    Direct debit to Aviva        24.00
                 Card payment to Lidl         18.40               267.60
        9 May    Transfer from J Lee                     50.00    317.60
        """,
        [
            ("3 May", "Direct debit to Aviva", 24, None, None),
            ("3 May", "Card payment to Lidl", 18.4, None, 267.6),
            ("9 May", "Transfer from J Lee", None, 50, 317.6),
        ],
    ),
    "ranges, and flags of one letter": (
        "results: name, value float, unit, flag high|low, range",
        """
        TEST                RESULT    FLAG   UNITS      REFERENCE RANGE
        Glucose             105       H      mg/dL      70-99
        BUN                 14               mg/dL      6-20
        Bilirubin, Total    0.4              mg/dL      0.0-1.2
        Sodium              131       L      mmol/L     134-144
        """,
        [
            ("Glucose", 105, "mg/dL", "high", "70-99"),
            ("BUN", 14, "mg/dL", None, "6-20"),
            ("Bilirubin, Total", 0.4, "mg/dL", None, "0.0-1.2"),
            ("Sodium", 131, "mmol/L", "low", "134-144"),
        ],
    ),
    "a total of times": (
        "entries: date date, start time, end time, duration",
        """
        Datum        Beginn   Ende    Pause   Dauer
        13.10.2025   08:00    16:30   0:30    8:00
        14.10.2025   07:45    12:15           4:30
        Summe                                 12:30
        """,
        [("2025-10-13", "08:00", "16:30", "8:00"), ("2025-10-14", "07:45", "12:15", "4:30")],
    ),
    "words for sums with no number": (
        "terms: term, definition",
        """
        | Term | Meaning |
        |---|---|
        | Net | The amount before tax. |
        | Gross | The amount with tax. |
        | Subtotal | The sum of the lines. |
        | SKU | A code for one article. |
        """,
        [
            ("Net", "The amount before tax."),
            ("Gross", "The amount with tax."),
            ("Subtotal", "The sum of the lines."),
            ("SKU", "A code for one article."),
        ],
    ),
    "a table for each day": (
        "sessions: time, title, room",
        """
        Monday

        | Time | Title | Room |
        |---|---|---|
        | 09:00 | Welcome | A |
        | 10:00 | Compost | B |

        Tuesday

        | Time | Title | Room |
        |---|---|---|
        | 09:30 | Hedges | A |
        | 11:00 | Close | |
        """,
        [("09:00", "Welcome", "A"), ("10:00", "Compost", "B"), ("09:30", "Hedges", "A"), ("11:00", "Close", None)],
    ),
    "a table on its side": (
        "plans: name, price float, users int",
        """
        | Plan | Basic | Team | Business |
        |---|---|---|---|
        | Price | $5 | $12 | $30 |
        | Users | 1 | 10 | 50 |
        """,
        [("Basic", 5, 1), ("Team", 12, 10), ("Business", 30, 50)],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_the_rows_under_a_header(name, request):
    spec, text, rows = CASES[name]
    if name in KNOWN_FAULTS:
        request.applymarker(pytest.mark.xfail(reason=KNOWN_FAULTS[name]))
    assert read(spec, text) == rows


@pytest.mark.parametrize(("footer", "is_doubtful"), [("", True), ("Postage is 4,50 a parcel.", False)])
def test_a_cell_with_two_readings_is_doubtful_until_the_document_settles_it(footer, is_doubtful):
    document = read_text(f"Item | Amount\nRope | 1.408\nTar | 2.135\n\n{footer}")
    cell = best_table(document, list_schema("stock: item, amount float")).cells["stock", 0, "amount"]
    assert (bool(cell.doubt), cell.value) == (is_doubtful, 1.408 if is_doubtful else 1408)


def test_an_amount_that_the_schema_wants_as_a_string_stays_as_written():
    item = {"properties": {"item": {}, "fee": {"type": "string", "x-kind": "amount"}}}
    schema = load_schema({"properties": {"stock": {"items": item}}})
    assert rows_of(read_text("Item | Fee\nRope | 4.50\nTar | 2.00"), schema) == [("Rope", "4.50"), ("Tar", "2.00")]
