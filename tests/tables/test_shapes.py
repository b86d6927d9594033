import pytest

from tests.tables.reading import read

CASES = {
    "arithmetic in words": (
        "invoice",
        "2 x Chair at 40.00 = 80.00\n1 x Desk at 150.00 = 150.00\nTotal 230.00",
        [("Chair", 2, 40, 80), ("Desk", 1, 150, 150)],
    ),
    "arithmetic after the name": (
        "invoice",
        "1. Editing, 3.5 hours @ $60/hr = $210.00\n2. Layout (2 x $45.00) $90.00\nTotal $300.00",
        [("Editing", 3.5, 60, 210), ("Layout", 2, 45, 90)],
    ),
    "a till receipt": (
        "receipt",
        """
        CORNER SHOP
        Tel 555 0142
        2 Bagel            3.00 A
        1 Chocolate bar    1.20 A
        TOTAL              4.20
        CASH               5.00
        CHANGE             0.80
        """,
        [("Bagel", 2, None, 3), ("Chocolate bar", 1, None, 1.2)],
    ),
    "factors on a line of their own": (
        "receipt",
        """
        Milch              2,38 B
          2 x 1,19
        Brot               3,10 B
        Äpfel              1,50 B
          0,500 kg x 3,00 EUR/kg
        SUMME EUR          6,98
        """,
        [("Milch", 2, 1.19, 2.38), ("Brot", None, None, 3.1), ("Äpfel", 0.5, 3, 1.5)],
    ),
    "names above their figures": (
        "receipt",
        "Lemon soda\n  3 @ 1.10    3.30\nCrisps\n  2 @ 0.80    1.60\nTotal    4.90",
        [("Lemon soda", 3, 1.1, 3.3), ("Crisps", 2, 0.8, 1.6)],
    ),
    "a total in a language that is not known": (
        "receipt",
        "Kahvi   3,20\nPulla   2,50\nYhteensä   5,70\nKortti   5,70",
        [("Kahvi", None, None, 3.2), ("Pulla", None, None, 2.5)],
    ),
    "a row that happens to equal those above": (
        "fares: name, amount float",
        "Bus 5.00\nBus 5.00\nFerry 10.00\nTotal 20.00",
        [("Bus", 5), ("Bus", 5), ("Ferry", 10)],
    ),
    "rows that do not add up": (
        "fares: name, amount float",
        "Bus 5.00\nFerry 11.00\nTotal 20.00",
        [("Bus", 5), ("Ferry", 11)],
    ),
    "a breakdown under each row": (
        "charges: service, amount float",
        "Storage      3.00\n    Disks    2.00\n    Copies   1.00\nCompute      8.00\n    Hours    8.00\nTotal  11.00",
        [("Storage", 3), ("Compute", 8)],
    ),
    "bullets": (
        "chores: who, job",
        "Present: all\nAbsent: none\n\nChores\n- Nils - sweep the yard\n- Oona - feed the hens\n\nSee you soon",
        [("Nils", "sweep the yard"), ("Oona", "feed the hens")],
    ),
    "a numbered list of three parts": (
        "speakers: name, affiliation, email",
        "1. Eva Holt, Brinkley College, eva@example.org\n2. Max Roth (Tarn Institute) max@example.org",
        [("Eva Holt", "Brinkley College", "eva@example.org"), ("Max Roth", "Tarn Institute", "max@example.org")],
    ),
    "measures": (
        "ingredients: name, quantity float, unit",
        "Pancakes for 4\n\nIngredients:\n200g flour\n2 eggs\n1/2 tsp salt\n1 1/2 cups of milk\n\nRest for 10 minutes.",
        [("flour", 200, "g"), ("eggs", 2, None), ("salt", 0.5, "tsp"), ("milk", 1.5, "cups")],
    ),
    "times": (
        "agenda: start time, topic, speaker",
        "09:00 Welcome - Jo March\n09:30 Soil health - Ali Demir",
        [("09:00", "Welcome", "Jo March"), ("09:30", "Soil health", "Ali Demir")],
    ),
    "ranges of years": (
        "jobs: title, employer, start_year int, end_year int",
        "Jobs\n* Analyst at Bramble Bank, 2015-2018\n* Team lead at Quarry Labs, 2018-2023",
        [("Analyst", "Bramble Bank", 2015, 2018), ("Team lead", "Quarry Labs", 2018, 2023)],
    ),
    "page numbers between rows": (
        "fees: code, name, amount float",
        "P-1 locker 1.25\nP-2 towel 1.25\nPage 1\fP-3 sauna 4.00\nPage 2 of 2\nTotal 6.50",
        [("P-1", "locker", 1.25), ("P-2", "towel", 1.25), ("P-3", "sauna", 4)],
    ),
    "repeated rows and no total": ("fees: name, amount float", "Toll 4.00\nToll 4.00", [("Toll", 4), ("Toll", 4)]),
    "captions inside the row": (
        "invoice",
        "1) Hook - qty 3 - unit price $4.00 - total $12.00\n2) Rail - qty 1 - unit price $9.00 - total $9.00",
        [("Hook", 3, 4, 12), ("Rail", 1, 9, 9)],
    ),
    "one cell a line": (
        "invoice",
        "Description\nQty\nPrice\nAmount\nBlue pen\n10\n1.20\n12.00\nNotebook\n2\n4.00\n8.00\nTotal\n20.00",
        [("Blue pen", 10, 1.2, 12), ("Notebook", 2, 4, 8)],
    ),
    "a name in brackets": (
        "todo: owner, task",
        "To do\n- Update the roadmap (Noor)\n- Book the venue (Felix Amo)",
        [("Noor", "Update the roadmap"), ("Felix Amo", "Book the venue")],
    ),
    "a measure between words": (
        "medications: name, dose, frequency",
        "Medications:\n- Metformin 500 mg twice daily\n- Lisinopril 10mg at night",
        [("Metformin", "500 mg", "twice daily"), ("Lisinopril", "10mg", "at night")],
    ),
    "positions that are not counts": (
        "invoice",
        "1 Design 300.00\n2 Print 120.00\n3 Binding 45.00\nTotal 465.00",
        [("Design", None, None, 300), ("Print", None, None, 120), ("Binding", None, None, 45)],
    ),
    "codes beside names that hold one": (
        "items: sku, product, quantity int",
        "- 20 x A4 copier paper (PAP-80)\n- 12 x Lever arch file (LAF-BL)",
        [("PAP-80", "A4 copier paper", 20), ("LAF-BL", "Lever arch file", 12)],
    ),
    "counts alone": (
        "packing: item, count int",
        "Packing list:\n- 3 x tent peg\n- head torch x2\n- map",
        [("tent peg", 3), ("head torch", 2), ("map", None)],
    ),
    "days with no year, and a payment": (
        "transactions: date, merchant, amount float",
        """
        Card statement - May

        05/02  BLUE BOTTLE COFFEE OAKLAND CA        6.50
        05/04  SHELL OIL 5744 FRESNO CA            48.12
        05/09  PAYMENT THANK YOU                 -500.00
        05/17  TOTAL WINE & MORE                   31.99
        05/21  DELTA AIR LINES                    412.30

        Minimum payment due 35.00
        """,
        [
            ("05/02", "BLUE BOTTLE COFFEE OAKLAND CA", 6.5),
            ("05/04", "SHELL OIL 5744 FRESNO CA", 48.12),
            ("05/09", "PAYMENT THANK YOU", -500),
            ("05/17", "TOTAL WINE & MORE", 31.99),
            ("05/21", "DELTA AIR LINES", 412.3),
        ],
    ),
    "groups, and details under a row": (
        "dishes: name, description, price float",
        """
        THE OLD FORGE

        STARTERS
        Leek soup ........................ 6.50
        with sourdough and salted butter
        Smoked trout ..................... 8.00
        horseradish, pickled beetroot

        MAINS
        Steak pie ........................ 16.50
        mash, greens and gravy
        Squash risotto ................... 14.00
        sage, hazelnuts

        A service charge of 10% is added for tables of 6 or more.
        """,
        [
            ("Leek soup", "with sourdough and salted butter", 6.5),
            ("Smoked trout", "horseradish, pickled beetroot", 8),
            ("Steak pie", "mash, greens and gravy", 16.5),
            ("Squash risotto", "sage, hazelnuts", 14),
        ],
    ),
    "titles that fill a column": (
        "dishes: category, name, price float",
        """
        # Trattoria da Nino

        ## Antipasti
        - Bruschetta al pomodoro – € 6,00
        - Tagliere misto – € 12,50

        ## Primi
        - Tagliatelle al ragù – € 11,00
        - Risotto ai funghi – € 13,00

        ## Dolci
        - Tiramisù – € 5,50
        """,
        [
            ("Antipasti", "Bruschetta al pomodoro", 6),
            ("Antipasti", "Tagliere misto", 12.5),
            ("Primi", "Tagliatelle al ragù", 11),
            ("Primi", "Risotto ai funghi", 13),
            ("Dolci", "Tiramisù", 5.5),
        ],
    ),
    "groups of bare prices": (
        "wines: name, vintage int, region, price float",
        """
        Reds
        Rioja Reserva, 2018, Spain ........ 32
        Barolo, 2016, Piedmont ............ 68

        Whites
        Chablis, 2021, Burgundy ........... 45
        Riesling Kabinett, 2022, Mosel .... 29
        """,
        [
            ("Rioja Reserva", 2018, "Spain", 32),
            ("Barolo", 2016, "Piedmont", 68),
            ("Chablis", 2021, "Burgundy", 45),
            ("Riesling Kabinett", 2022, "Mosel", 29),
        ],
    ),
    "periods within a day": (
        "sessions: start_time time, end_time time, title, room",
        """
        ## Tuesday

        - 9:00 - 9:45 am: Opening keynote (Hall A)
        - 10:00 - 11:30 am: Workshop on soil sampling (Room 2)
        - 1:00 - 2:00 pm: Panel discussion (Hall A)
        """,
        [
            ("09:00", "09:45", "Opening keynote", "Hall A"),
            ("10:00", "11:30", "Workshop on soil sampling", "Room 2"),
            ("13:00", "14:00", "Panel discussion", "Hall A"),
        ],
    ),
    "a caption before a number": (
        "days: day int, city, activity",
        """
        Portugal in four days

        Day 1: Lisbon - Walking tour of Alfama
        Day 2: Sintra - Palaces and gardens
        Day 3: Coimbra - University library
        Day 4: Porto - River cruise and tasting

        Price per person: 640 EUR
        """,
        [
            (1, "Lisbon", "Walking tour of Alfama"),
            (2, "Sintra", "Palaces and gardens"),
            (3, "Coimbra", "University library"),
            (4, "Porto", "River cruise and tasting"),
        ],
    ),
    "several values in one bracket": (
        "agenda_items: topic, presenter, duration_minutes int",
        """
        Board meeting, 6 May 2025

        Agenda
        1. Minutes of the last meeting (Ruth Amis, 5 min)
        2. Budget for 2026 (Karl Osei, 25 min)
        3. Roof repairs (Mei Tan, 15 min)

        Next meeting: 3 June
        """,
        [
            ("Minutes of the last meeting", "Ruth Amis", 5),
            ("Budget for 2026", "Karl Osei", 25),
            ("Roof repairs", "Mei Tan", 15),
        ],
    ),
    "units that are ratios": (
        "results: test, value float, unit",
        """
        Blood results from 3 June

        Sodium: 139 mmol/L
        Potassium: 4.1 mmol/L
        Creatinine: 88 umol/L
        Vitamin D: 52 nmol/L

        Please book a follow-up.
        """,
        [
            ("Sodium", 139, "mmol/L"),
            ("Potassium", 4.1, "mmol/L"),
            ("Creatinine", 88, "umol/L"),
            ("Vitamin D", 52, "nmol/L"),
        ],
    ),
    "days of the week": (
        "entries: day, hours float, note",
        """
        Hi Jo, my hours this week:

        Monday: 7.5 hours - site survey
        Tuesday: 8 hours - drawings
        Friday: 4 hours - client call

        Thanks
        """,
        [("Monday", 7.5, "site survey"), ("Tuesday", 8, "drawings"), ("Friday", 4, "client call")],
    ),
    "lines that could be sentences": (
        "packages: box int, contents, weight_kg float",
        """
        Shipment 88213

        Box 1: Books and folders, 14.5 kg
        Box 2: Kitchen ware, 9 kg
        Box 3: Winter clothes, 6.2 kg

        Total weight: 29.7 kg
        """,
        [(1, "Books and folders", 14.5), (2, "Kitchen ware", 9), (3, "Winter clothes", 6.2)],
    ),
    "counts with a capitalised unit": (
        "positionen: artikel, menge int",
        """
        Guten Tag Frau Lenz,

        wir bestellen hiermit:

        10 Stück Schutzbrille klar
        4 x Gehörschutz
        25 Paar Arbeitshandschuhe Größe 9

        Mit freundlichen Grüßen
        Jan Holm
        """,
        [("Schutzbrille klar", 10), ("Gehörschutz", 4), ("Arbeitshandschuhe Größe 9", 25)],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_rows_that_have_no_header(name, request):
    spec, text, rows = CASES[name]
    if name == "groups, and details under a row":
        request.applymarker(pytest.mark.xfail(reason="Details under names that line up are taken for their rest."))
    assert read(spec, text) == rows
