"""What a model is shown, and what its requests may take."""

import io
from dataclasses import replace

import pytest
from pydantic import BaseModel, field_validator, model_validator
from reportlab.pdfgen.canvas import Canvas

from fieldwright import Extractor, UsageError
from fieldwright.documents import read_file
from fieldwright.settings import Settings
from tests.documents.samples import invoice_html
from tests.extraction.llm.scenes import BILL, BILL_DATA, PARTS, errors, knowing, parts_in, parts_list, record, run
from tests.models.llm.stand_in import Answer, Failure, StandIn, in_turn

EXAMPLE = ("Orla Finch booked 11 seats.", {"name": "Orla Finch", "seats": 11, "summary": "Orla Finch books seats."})


def every_part(request):
    return Answer({"parts": parts_in(request.prompt)})


def form():
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(50, 780, "Permit number: 58213")
    for left, label in ((50, "Resident"), (200, "Visitor")):
        canvas.rect(left, 748, 10, 10)
        canvas.drawString(left + 16, 750, label)
    canvas.lines([(201, 749, 209, 757), (201, 757, 209, 749)])
    canvas.save()
    return pdf.getvalue()


def as_scanned(document):
    """As if OCR had read it, and been unsure."""

    def doubted(cell):
        return cell._replace(words=tuple(word._replace(quality=0.7) for word in cell.words))

    lines = tuple(line._replace(cells=tuple(map(doubted, line.cells))) for line in document.lines)
    return replace(document, lines=lines, scanned=(1,))


def test_ticks_are_shown_as_ticks_and_tables_as_tables():
    with StandIn(knowing({})) as server:
        run(server.llm(), form(), "permit str")
        run(server.llm(), invoice_html(), "invoice")
    ticks, table = (request.prompt for request in server.requests)
    assert " ".join(ticks.split()).endswith("☐ Resident ☒ Visitor")
    assert "\n|-|-|-|-|\n| " in table


@pytest.mark.parametrize(
    ("model", "options", "is_scan", "images"),
    [
        ("anthropic", {}, True, 1),
        ("gemini", {}, True, 1),
        ("anthropic", {}, False, 0),
        ("anthropic", {"vision": False}, True, 0),
        ("openai", {}, True, 0),
        ("openai", {"vision": True}, False, 1),
    ],
)
def test_a_doubtful_page_is_shown_to_a_model_that_sees(model, options, is_scan, images):
    document = as_scanned(read_file(form())) if is_scan else read_file(form())
    with StandIn(knowing({})) as server:
        Extractor("permit str", model=server.llm(model, **options)).extract_parts(document)
    assert [request.images for request in server.requests] == [images]


def test_a_value_that_only_the_picture_shows_is_kept_with_a_box_and_marked():
    with StandIn(knowing({"permit": "58218", "signer": "Ada Voss"})) as server:
        extractor = Extractor("permit str, signer str", model=server.llm("anthropic"))
        [(result, _)] = extractor.extract_parts(as_scanned(read_file(form())))
    assert (result.data, errors(result)) == ({"permit": "58218", "signer": "Ada Voss"}, [])
    assert [each.path for each in result.warnings if each.code == "seen_in_image"] == ["permit", "signer"]
    [misread], [unread] = (result.fields[name].evidence for name in result.data)
    assert (misread.text, misread.box[2] < 0.5, unread.page, unread.box) == ("58213", True, 1, (0, 0, 1, 1))
    assert result.fields["signer"].confidence < 0.5


def test_a_model_that_refuses_pictures_is_asked_without_and_held_to_the_text():
    def script(request):
        return Failure(400, "Image input is not supported.") if request.images else Answer({"signer": "Ada Voss"})

    with StandIn(script) as server:
        extractor = Extractor("signer str", model=server.llm("azure:prod"))
        [(result, _)] = extractor.extract_parts(as_scanned(read_file(form())))
    assert (result.data["signer"] == "Ada Voss", errors(result)) == (False, [("signer", "ungrounded")])


def test_instructions_and_examples_are_shown_and_no_example_leaks():
    schema = record(name="string", seats="integer", summary="string")
    with StandIn(knowing(EXAMPLE[1])) as server:
        result = run(server.llm(), "We are 8 and 3 more.", schema, instructions="Be brief.", examples=[EXAMPLE])
    assert all(each in server.requests[0].instructions for each in ("Be brief.", EXAMPLE[0], '"seats": 11'))
    assert "Orla" not in str(result.data)
    assert ("summary", "ungrounded") in errors(result)


def test_examples_come_from_a_file_of_cases(tmp_path):
    (tmp_path / "note.txt").write_text("Orla Finch rang.")
    (file := tmp_path / "cases.jsonl").write_text('{"file": "note.txt", "expected": {"name": "Orla Finch"}}')
    with StandIn(knowing({})) as server:
        Settings.load(model="openai:x", base_url=server.url, examples=file).extractor("name str").extract(
            "Nobody rang."
        )
    assert "Orla Finch rang." in server.requests[0].instructions


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"instructions": "Be brief."}, "Name a model"),
        ({"model": "openai:x", "examples": ["Ada"]}, "a source and its data"),
        ({"model": "openai:x", "examples": [("Ada", {"nom": "Ada"})]}, "only its fields: name"),
    ],
)
def test_refuses_guidance_that_cannot_be_used(options, remedy):
    with pytest.raises(UsageError, match=remedy):
        Extractor("name str", **options)


class Stay(BaseModel):
    room: str
    first: int
    last: int

    @field_validator("room")
    @classmethod
    def is_code(cls, room):
        assert " " not in room, "Give the room's code alone"
        return room

    @model_validator(mode="after")
    def is_in_order(self):
        assert self.first < self.last, "The first night comes before the last"
        return self


@pytest.mark.parametrize(
    ("fault", "message"), [({"room": "room B4"}, "code alone"), ({"first": 19, "last": 12}, "comes before")]
)
def test_a_validators_message_goes_into_the_second_ask(fault, message):
    right = {"room": "B4", "first": 12, "last": 19}
    with StandIn(lambda request: knowing(right | ({} if message in request.prompt else fault))(request)) as server:
        assert run(server.llm(), "Take room B4, from 12 to 19.", Stay).value == Stay(**right)


class Crate(BaseModel):
    size: tuple[int, int, str]
    prices: dict[str, float]


def test_maps_and_tuples_are_filled():
    prices = [{"key": "pine", "value": 12.5}, {"key": "oak", "value": 31}, {"key": "ash", "value": 987}]
    with StandIn(knowing({"size": [40, 40, "cm"], "prices": prices})) as server:
        result = run(server.llm(), "The crate is 40 by 40 cm. It costs 12.50 in pine and 31 in oak.", Crate)
    assert result.value == Crate(size=(40, 40, "cm"), prices={"pine": 12.5, "oak": 31})
    assert result.fields["prices.oak"].evidence[0].text == "31"


def test_a_small_servers_answer_is_bounded_by_what_the_text_could_need():
    with StandIn(knowing(BILL_DATA)) as server:
        run(server.llm(), "Kestrel Joinery Ltd billed £1,440.00", "invoice")
    request = server.requests[0]
    assert (request.function, request.schema["properties"]["line_items"]["maxItems"]) == (None, 1)
    assert request.body["max_tokens"] < 600


def test_a_sound_list_that_reaches_the_bound_is_asked_for_without_it():
    crew = [{"name": name} for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]
    with StandIn(
        lambda request: Answer({"crew": crew[: request.schema["properties"]["crew"].get("maxItems")]})
    ) as server:
        schema = record(crew={"type": "array", "items": record(name="string")})
        assert run(server.llm(), "Ann Bo Cy Di Ed Flo", schema).data == {"crew": crew}


@pytest.mark.parametrize("model", ["openai", "openai:gpt-5", "anthropic", "ollama:qwen3"])
def test_a_model_that_thinks_past_its_limit_is_soon_given_up(model):
    with StandIn(in_turn(Answer(stop="length", output_tokens=16_000))) as server:
        result = run(server.llm(model), BILL, "invoice")
    assert len(server.requests) <= 6
    assert (result.data["total_amount"], result.partial) == (1440, True)
    assert "REASONING" in result.validation_errors[0].message


def test_a_request_that_is_too_large_for_the_rate_limit_is_split_and_not_repeated():
    too_large = Failure(429, "Request too large for gpt-4o on tokens per min (TPM): Limit 3000.", retry_after=None)
    with StandIn(lambda request: too_large if len(request.prompt) > 1500 else every_part(request)) as server:
        result = run(server.llm("openai:gpt-4o"), parts_list(120), PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(parts_list(120)), False)
    assert len({request.prompt for request in server.requests}) == len(server.requests)


@pytest.mark.parametrize(
    ("budget", "spent"),
    [
        ({"max_requests": 2}, lambda usage: usage.requests / 2),
        ({"max_total_tokens": 3000}, lambda usage: (usage.input_tokens + usage.output_tokens) / 3000),
        ({"max_cost": 0.01}, lambda usage: (usage.input_tokens + 5 * usage.output_tokens) / 1e4),
    ],
)
def test_a_document_stops_at_its_budget_and_says_so(budget, spent):
    def script(request):
        answer = every_part(request)
        is_cut = len(answer.written()) > 3 * request.body["max_tokens"]
        return replace(answer, stop="length", cut_at=3 * request.body["max_tokens"]) if is_cut else answer

    with StandIn(script) as server:
        result = run(server.llm("anthropic", context_tokens=2000, **budget), parts_list(200), PARTS)
    assert 0.5 < spent(result.usage) <= 1
    assert (result.partial, ("parts", "over_budget") in errors(result)) == (True, True)


def test_a_small_models_way_of_filling_every_field_costs_one_request_and_no_sure_value():
    text = "Invoice #INV-2024-0892 from Tech Solutions Ltd, total $7,020.00 USD, due December 15, 2024"
    right = {"vendor_name": "Tech Solutions Ltd", "invoice_number": "INV-2024-0892", "total_amount": 7020}
    filler = {"vendor_address": "123 Main Street", "customer_name": "John Doe", "purchase_order": "INV-2024-0892"}
    row = {"description": "Services", "quantity": 1, "unit_price": 7020, "total": 7020}
    filler |= {"iban": "US123456789", "subtotal": 7020, "tax_amount": 7020, "line_items": [row] * 3}
    with StandIn(knowing(right | filler)) as server:
        result = run(server.llm(), text, "invoice")
    assert (len(server.requests), {name: result.data[name] for name in right}) == (1, right)
    assert [result.data[name] for name in ("vendor_address", "customer_name", "purchase_order")] == [None] * 3
