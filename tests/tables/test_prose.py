import pytest

from tests.tables.reading import read

FILLER = "Members may ask for a copy of these rules at any time. Nothing here limits their rights.\n\n" * 40


@pytest.mark.parametrize(
    ("spec", "text", "rows"),
    [
        (
            "audits: site, outcome approve|reject",
            "Site North was approved. Site K2 was rejected. Site East was not approved.",
            [("North", "approve"), ("K2", "reject"), ("East", "reject")],
        ),
        (
            "lodgers: name, weekly_fee float",
            FILLER + "Our lodger is Tomas Vrba.\nHe owes 85 GBP a week.\n\n" + FILLER,
            [("Tomas Vrba", 85)],
        ),
        (
            "people: name, age int",
            "Mira is 34, Joaquim Reis is 51 and Dr. Lin is 47.",
            [("Mira", 34), ("Joaquim Reis", 51), ("Dr. Lin", 47)],
        ),
        (
            "ingredients: name, amount float",
            "Fruit loaf (serves 8, bake 55 min)\nYou need 3 pears, 250 g flour and 2 eggs.",
            [("pears", 3), ("flour", 250), ("eggs", 2)],
        ),
        (
            "tasks: owner, task",
            "Present were Ivo and Mae. Ivo will fix the gate. Mae agreed to oil the lock. Next meeting is on Friday.",
            [("Ivo", "fix the gate"), ("Mae", "oil the lock")],
        ),
        (
            "invoice",
            "1. Consulenza\n   Quantità: 2   Prezzo: 100,00   Importo: 200,00\n"
            "2. Bollo\n   Quantità: 1   Prezzo: 2,00   Importo: 2,00",
            [("Consulenza", 2, 100, 200), ("Bollo", 1, 2, 2)],
        ),
        (
            "donations: donor, amount float",
            FILLER.join(["Helen Marsh donated $500.\n\n", "A gift of $75 came from Peter Lund.\n\n", "Thank you."]),
            [("Helen Marsh", 500), ("Peter Lund", 75)],
        ),
        (
            "orders: customer, product, quantity int",
            "Alder Books wants 40 tote bags, and Mia Lund asked for 3 posters.",
            [("Alder Books", "tote bags", 40), ("Mia Lund", "posters", 3)],
        ),
        ("checks: lift, result pass|fail", "Lifts P and Q passed.", [("P", "pass"), ("Q", "pass")]),
        ("people: name, age int", "We met Ines (29) and Karl (31) there.", [("Ines", 29), ("Karl", 31)]),
        (
            "players: name, goals int, assists int",
            "Okoro had 2 assists and 1 goal. Lindqvist got 3 goals, 0 assists.",
            [("Okoro", 1, 2), ("Lindqvist", 3, 0)],
        ),
        (
            "actions: owner, task, due date",
            "Priya will book the hall by 4 May 2026. Sam Ode is to print the flyers by 9 May 2026.",
            [("Priya", "book the hall", "2026-05-04"), ("Sam Ode", "print the flyers", "2026-05-09")],
        ),
        (
            "staff: name, role, company",
            "Ana Petrov is a designer at Kiln Works. Bo Ek is an engineer at Norrsken Labs.",
            [("Ana Petrov", "designer", "Kiln Works"), ("Bo Ek", "engineer", "Norrsken Labs")],
        ),
        (
            "expenses: description, amount float",
            "I spent $12.50 on lunch, $40 on the taxi and $180 for a hotel room, $232.50 in total.",
            [("lunch", 12.5), ("taxi", 40), ("hotel room", 180)],
        ),
        (
            "order: product, quantity int",
            "Please send us 12 oak shelves, three floor lamps and 4 boxes of screws.",
            [("oak shelves", 12), ("floor lamps", 3), ("screws", 4)],
        ),
        (
            "invoice",
            "Invoice 77 from Alder & Co: 3 chairs at $40 each and 2 tables at $100 each, total $320.",
            [("chairs", 3, 40, None), ("tables", 2, 100, None)],
        ),
        (
            "shipments: id, status delivered|delayed|lost",
            "Shipment 4471 was delivered, but shipment 4472 is delayed; ZX-9 is lost.",
            [("4471", "delivered"), ("4472", "delayed"), ("ZX-9", "lost")],
        ),
        (
            "guests: name, email, nights int",
            "Name: Uma Roy\nEmail: uma@example.com\nNights: 2\n\nName: Leo Katz\nNights: 5\nEmail: leo@example.com",
            [("Uma Roy", "uma@example.com", 2), ("Leo Katz", "leo@example.com", 5)],
        ),
        (
            "invoice",
            "Item: Desk lamp, Qty: 2, Price: 15.00, Amount: 30.00\nItem: Rug, Qty: 1, Price: 70.00, Amount: 70.00\n"
            "Total: 100.00",
            [("Desk lamp", 2, 15, 30), ("Rug", 1, 70, 70)],
        ),
    ],
)
def test_reads_records_that_are_written_out(spec, text, rows):
    assert read(spec, text) == rows


@pytest.mark.parametrize(
    "text",
    [
        "Invoice #A-17 from Fennel Systems Ltd, total $7,020.00 USD, due March 15, 2025",
        "Fennel Systems billed us $410.00 on 3 March 2025. Please pay $410.00 within 30 days.",
        "Invoice 88 for $250 is overdue. A late fee of $25 applies after 14 days.",
        "Invoice no: 5521\nDate: 2025-03-01\nAmount: $900.00\nTotal: $900.00",
        "Invoice 5521\nNet 100.00\nVAT 20% 20.00\nTotal 120.00\nPaid by card 120.00",
        "Bill 9 from Orme Ltd for 1,200.00 EUR\nPlease transfer 1,200.00 EUR",
        "Rechnung 12 von Holm GmbH über 119,00 €, davon 19,00 € MwSt., zahlbar in 14 Tagen.",
    ],
)
def test_a_document_without_rows_gives_none(text):
    assert read("invoice", text) == []


def test_each_record_of_a_sentence_has_its_own_currency():
    text = "Mira paid 50.00 EUR, Karl paid USD 70.00 and Ines paid 9.00 GBP."
    rows = read("payments: name, amount amount, currency currency", text)
    assert rows == [("Mira", 50, "EUR"), ("Karl", 70, "USD"), ("Ines", 9, "GBP")]
