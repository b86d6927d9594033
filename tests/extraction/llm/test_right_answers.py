"""A model that is right about whatever it is shown must lose nothing to grounding, splitting or merging."""

import random
import re
from datetime import date

import pytest
from pydantic import BaseModel

from tests.extraction.llm.scenes import PARTS, errors, knowing, list_of, parts_in, parts_list, record, run
from tests.models.llm.stand_in import Answer, StandIn

DATE = {"type": "string", "format": "date"}
CLAUSE = "Neither party shall be liable for a delay that is caused by events beyond its reasonable control.\n"
ROOMY = {"context_tokens": 64_000}
CRAMPED = {"context_tokens": 2_000}


def within(limit, script):
    """The script's answers, cut at this many characters."""

    def cut(request):
        answer = script(request)
        return Answer(answer.data, stop="length", cut_at=limit) if len(answer.written()) > limit else answer

    return cut


def cited_lines(result, text, name):
    fields = (found for path, found in result.fields.items() if path.endswith(f"].{name}"))
    return [text.count("\n", 0, found.evidence[0].start) for found in fields]


def statement(rows):
    """Few shops and prices, so that rows repeat. The year and the currency are stated once."""
    chance = random.Random(rows)
    lines = ["Tern Savings Bank", "Statement for 2025. All amounts are in CHF."]
    for row in range(rows):
        if row % 40 == 0:
            lines += [f"Page {row // 40 + 1}", "Date     Payee            Amount"]
        shop, price = chance.choice(["Corner Bakery", "City Transport"]), chance.choice(["4.50", "12.80"])
        lines.append(f"03/{13 + row // 10}    {shop:17}{price}")
    return "\n".join(lines)


def payments_in(text):
    has_year, currency = "2025" in text, "CHF" if "CHF" in text else None
    return [
        {"date": f"2025-03-{day}" if has_year else None, "payee": payee, "amount": float(amount), "currency": currency}
        for day, payee, amount in re.findall(r"03/(\d\d) +(\w+ \w+) +([\d.]+)", text)
    ]


@pytest.mark.parametrize(("options", "limit"), [(ROOMY, 10**6), (CRAMPED, 10**6), (ROOMY, 4_000), (CRAMPED, 2_000)])
def test_a_statement_with_repeated_rows_and_a_shared_year_and_currency(options, limit):
    text = statement(150)
    schema = record(payments=list_of(record(date=DATE, payee="string", amount="number", currency="string")))
    with StandIn(within(limit, lambda request: Answer({"payments": payments_in(request.prompt)}))) as server:
        result = run(server.llm(**options), text, schema)
    assert (result.data["payments"], errors(result)) == (payments_in(text), [])
    assert cited_lines(result, text, "amount") == [at for at, line in enumerate(text.split("\n")) if "03/" in line]


def test_descriptions_that_wrap_in_their_column_and_start_alike():
    rows = [{"item": f"Steel bolt with washer, size M{size}", "price": size + 0.25} for size in range(40)]
    text = "\n".join(f"Steel bolt with      {size}.25\nwasher, size M{size}" for size in range(40))
    with StandIn(knowing({"rows": rows})) as server:
        result = run(server.llm(), text, record(rows=list_of(record(item="string", price="number"))))
    assert (result.data["rows"], errors(result)) == (rows, [])


def test_a_row_that_cites_the_foot_does_not_make_a_cut_list_skip_there():
    def script(request):
        return Answer({"parts": [part | {"currency": "NOK"} for part in parts_in(request.prompt)]})

    text = parts_list(30) + "\nAll prices in NOK."
    schema = record(parts=list_of(record(code="string", count="integer", price="number", currency="string")))
    with StandIn(within(1_000, script)) as server:
        result = run(server.llm(), text, schema)
    assert (result.data["parts"], errors(result)) == ([part | {"currency": "NOK"} for part in parts_in(text)], [])


@pytest.mark.parametrize("mode", ["auto", "function"])
def test_a_long_table_from_a_provider_that_drops_a_call_cut_by_the_limit(mode):
    def script(request):
        answer = within(5_000, knowing({"parts": parts_in(request.prompt)}))(request)
        return Answer({}, stop="length") if answer.stop == "length" and request.function else answer

    schema = record(**{f"note_{number}": "string" for number in range(15)}, **PARTS["properties"])
    with StandIn(script) as server:
        result = run(server.llm(mode=mode, **ROOMY), parts_list(250), schema)
    assert (result.data["parts"], errors(result)) == (parts_in(parts_list(250)), [])


def test_a_judgement_that_differs_between_overlapping_passages_does_not_double_the_row():
    def script(request):
        parts = parts_in(request.prompt)
        return Answer({"parts": [part | {"urgent": at == 0} for at, part in enumerate(parts)]})

    schema = record(parts=list_of(record(code="string", count="integer", price="number", urgent="boolean")))
    with StandIn(script) as server:
        result = run(server.llm(**CRAMPED), parts_list(150), schema)
    assert [part["code"] for part in result.data["parts"]] == [part["code"] for part in parts_in(parts_list(150))]


@pytest.mark.parametrize("options", [ROOMY, CRAMPED])
def test_a_second_table_of_the_same_shape_is_not_taken_for_the_rest_of_the_first(options):
    def script(request):
        return Answer({"parts": parts_in(request.prompt.partition("Returned")[0])})

    heading, *rows = parts_list(160).splitlines()
    text = "\n".join(["Delivered", heading, *rows[:20], "Returned", heading, *rows[20:]])
    with StandIn(script) as server:
        result = run(server.llm(**options), text, PARTS)
    assert (result.data["parts"], errors(result)) == (parts_in(text)[:20], [])


def test_a_list_inside_a_row_that_runs_over_passages_is_one_list():
    def script(request):
        name = "Main Depot" if "Main Depot" in request.prompt else None
        return Answer({"depots": [{"name": name, "parts": parts_in(request.prompt)}]})

    text = f"Stock at Main Depot\n{parts_list(150)}"
    with StandIn(script) as server:
        result = run(server.llm(**CRAMPED), text, record(depots=list_of(record(name="string", **PARTS["properties"]))))
    assert (result.data["depots"], errors(result)) == ([{"name": "Main Depot", "parts": parts_in(text)}], [])


class Address(BaseModel):
    street: str | None = None
    country: str | None = None


class Party(BaseModel):
    name: str
    address: Address
    signed: date | None = None


class Agreement(BaseModel):
    parties: list[Party]
    has_non_compete: bool


@pytest.mark.parametrize("options", [ROOMY, CRAMPED])
def test_a_long_contract_that_tells_of_each_party_in_three_places(options):
    text = (
        f"This agreement is between Alder Mills Ltd (the Seller) and Birch Foods GmbH (the Buyer).\n{CLAUSE * 50}"
        f"The Buyer shall not compete with the Seller.\n{CLAUSE * 50}"
        f"Notices go to the Seller at 8 Elm Row, UK, and to the Buyer at Lindenweg 4, Deutschland.\n{CLAUSE * 50}"
        "Signed for the Seller this __3rd__ day of __May__, 2025, and for the Buyer on 5 May 2025."
    )
    parties = [
        Party(
            name="Alder Mills Ltd", address=Address(street="8 Elm Row", country="United Kingdom"), signed="2025-05-03"
        ),
        Party(name="Birch Foods GmbH", address=Address(street="Lindenweg 4", country="Germany"), signed="2025-05-05"),
    ]

    def script(request):
        clues = {"name": "between", "address": "Notices", "signed": "Signed"}
        shown = {name for name, clue in clues.items() if clue in request.prompt}
        known = [party.model_dump(mode="json", include=shown) for party in parties]
        return Answer({"parties": known, "has_non_compete": "compete" in request.prompt})

    with StandIn(script) as server:
        result = run(server.llm(**options), text, Agreement)
    assert (result.value, errors(result)) == (Agreement(parties=parties, has_non_compete=True), [])
