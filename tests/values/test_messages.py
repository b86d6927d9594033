import pytest

from fieldwright.values.messages import headers, quotations
from tests.values.reading import spans, values

MONDAY = "From: Ola <ola@mail.example>\nDate: Mon, 7 Dec 2026 10:00:00 +0000\nSubject: Plans\n\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Please come tomorrow.", "2026-12-08"),
        ("Please come on Friday.", "2026-12-11"),
        ("It was on Friday.", "2026-12-04"),
        ("Please come on Tuesday next week.", "2026-12-15"),
        ("Please come in three days.", "2026-12-10"),
        ("That is two weeks ago.", "2026-11-23"),
        ("Please come on 3 January.", "2027-01-03"),
        ("Guten Morgen, ich bin hier und komme übermorgen.", "2026-12-09"),
        ("Je viens chez vous dans deux semaines.", "2026-12-21"),
        ("Gracias, la entrega es mañana por la mañana.", "2026-12-08"),
        ("La consegna della merce è per giovedì.", "2026-12-10"),
        ("Ik heb het pakket gisteren ontvangen.", "2026-12-06"),
        ("Não é hoje que vou, é uma pena.", "2026-12-07"),
        ("Nie ma mnie, wracam za tydzień do pracy.", "2026-12-14"),
        ("Please come on Friday 18 December 2026.", "2026-12-18"),
    ],
)
def test_a_relative_date_counts_from_the_messages_own(text, expected):
    assert values("date", MONDAY + text) == ["2026-12-07", expected]


@pytest.mark.parametrize(
    "text", ["See you tomorrow.", "Invoice  7\nDate  3 May 2026\nBolts  4\nNuts  9\nPayable in 30 days"]
)
def test_without_a_day_of_writing_it_is_no_date(text):
    assert set(values("date", text)) <= {"2026-05-03"}


def test_a_quoted_message_counts_from_its_own_day():
    text = f"{MONDAY}Fine.\n\nOn 4 Dec 2026, Bo <bo@mail.example> wrote:\n> I leave tomorrow."
    assert values("date", text)[-1] == "2026-12-05"
    assert spans("date", f"{MONDAY}Fine.\n> I leave tomorrow.") == ["7 Dec 2026"]


@pytest.mark.parametrize(
    ("own", "quoted"),
    [
        ("Yes.\n", "> Well?\n> Bo"),
        ("Ja.\n\n", "Am 4.12.2026 schrieb Bo:\nUnd?"),
        (f"{MONDAY}Yes.\n\n", "From: Bo <bo@mail.example>\nSent: 4 Dec 2026\n\nWell?"),
        ("Lead\n>0.5 mg", ""),
        ("Ticket 4\nFrom: Leeds\nTo: York\nDate: 4 Dec 2026\nSeat 9", ""),
    ],
)
def test_finds_what_is_quoted(own, quoted):
    text = own + quoted
    assert "".join(text[start:end] for start, end in quotations(text, headers(text))) == quoted


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("amount", "The fee under Section 4.10 is $75.", [75]),
        ("amount", "7.25 The tenant shall pay the rent monthly.", []),
        ("amount", "总价1,200元，另付50美元。", [1200, 50]),
        ("phone", "电话是13812345678。", ["13812345678"]),
        ("time", "下午3点半见", ["15:30"]),
        ("time", "um 8 Uhr abends", ["20:00"]),
        ("url", "https://example.jp/aをご覧ください", ["https://example.jp/a"]),
    ],
)
def test_values_in_running_text(kind, text, expected):
    assert values(kind, text) == expected
