"""The routes that keep nothing."""

import json
import tomllib

import pytest

from tests.server.servers import PDF, code

SENTENCE = "Invoice #INV-2024-0892 from Tech Solutions Ltd, total $7,020.00 USD, due December 15, 2024"
JSON = {"Content-Type": "application/json"}


def test_a_sentence_gives_its_values_and_null_for_the_rest(server):
    answer = server.post("/extract/text", json={"text": SENTENCE, "schema_name": "invoice"}).json()
    assert 0 < answer.pop("confidence") <= 1
    assert {key: value for key, value in answer.items() if value is not None} == {
        "vendor_name": "Tech Solutions Ltd",
        "invoice_number": "INV-2024-0892",
        "total_amount": 7020.0,
        "currency": "USD",
        "due_date": "2024-12-15",
        "validation_errors": [],
    }
    assert answer["line_items"] is None


def test_a_file_gives_evidence_on_request(server):
    answer = server.post("/extract/file?details=true", files={"file": PDF}, data={"schema_name": "invoice"}).json()
    (evidence,) = answer["fields"]["invoice_number"]["evidence"]
    assert (answer["schema"], evidence["text"], evidence["page"]) == ("invoice", "INV-2025-0417", 1)


@pytest.mark.parametrize(
    "schema",
    [
        {"schema_name": "person"},
        {"schema": "name, age int"},
        {"schema": "\ufeffname, age int\r\n"},
        {"schema": '\ufeff{"type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}'},
        {"schema": {"type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}},
    ],
)
def test_a_schema_is_registered_or_inline(server, schema):
    text = "Name: Ada Byron\nAge: 36"
    form = {key: value if isinstance(value, str) else json.dumps(value) for key, value in schema.items()}
    for response in (
        server.post("/extract/text", json={"text": text, **schema}),
        server.post("/extract/file", files={"file": text.encode()}, data=form),
    ):
        assert (response.json()["name"], response.json()["age"]) == ("Ada Byron", 36)


def test_warnings_come_in_a_header_beside_the_flat_form(server):
    properties = {f"zäh\r\nX-Evil: {n}": {"type": "string", "x-typo": 1} for n in range(20)}
    body = {"text": "scans/März.pdf", "schema": {"type": "object", "properties": properties}}
    response = server.post("/extract/text", json=body)
    whole = server.post("/extract/text?details=true", json=body).json()["warnings"]
    *listed, rest = json.loads(response.headers["X-Warnings"])
    assert response.json().keys() == {*properties, "confidence", "validation_errors"}
    assert listed and all(warning in whole for warning in listed)
    assert (rest["code"], f" {len(whole) - len(listed)} " in rest["message"]) == ("more", True)
    assert ("X-Evil" in response.headers, len(response.headers["X-Warnings"]) < 3200) == (False, True)
    assert server.post("/extract/text", json={"text": SENTENCE}).headers["X-Warnings"] == "[]"


def test_schemas_and_health(server):
    assert {"invoice", "receipt", "person"} <= set(server.get("/schemas").json()["available_schemas"])
    assert server.get("/health").json() == {"status": "ok"}
    assert server.head("/health").status_code == 200


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"text": " "}, (422, "empty_document")),
        ({}, (422, "invalid_request")),
        ({"text": "a", "schema_name": "nonesuch"}, (422, "unknown_schema")),
        ({"text": "a", "schema_name": "invoice", "schema": "name, age"}, (422, "invalid_schema")),
        ({"text": "a", "schema": {"type": "thing"}}, (422, "invalid_schema")),
        ({"text": "a", "schema": "pydantic:BaseModel"}, (422, "unknown_schema")),
        ({"text": "a", "model": "openai:any"}, (422, "invalid_request")),
    ],
)
def test_a_bad_request_is_told_why(server, body, expected):
    assert code(server.post("/extract/text", json=body)) == expected


def test_a_schema_in_the_query_is_refused(server):
    assert code(server.post("/extract/file?schema_name=receipt", files={"file": PDF})) == (422, "invalid_request")
    assert code(server.post("/documents?schema_name=receipt", files={"file": PDF})) == (422, "invalid_request")
    assert server.listed() == []


def test_a_request_cannot_name_a_schema_file(server, tmp_path):
    (file := tmp_path / "real.json").write_text('{"type": "object", "properties": {"name": {"type": "string"}}}')
    for key in ("schema", "schema_name"):
        assert server.post("/extract/text", json={"text": "Name: Ada", key: str(file)}).status_code == 422


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"", (422, "empty_document")), (PDF[:300], (422, "corrupt_document")), (bytes(99), (415, "unsupported_type"))],
)
def test_a_bad_file_is_told_why(server, content, expected):
    assert code(server.post("/extract/file", files={"file": content})) == expected


@pytest.mark.parametrize("path", ["/extract/file", "/documents"])
def test_a_second_file_is_refused_and_not_lost(server, path):
    assert code(server.post(path, files=[("file", PDF), ("file", PDF)])) == (400, "bad_request")


def test_a_body_that_is_not_json_is_told_so(server):
    assert code(server.post("/documents", content="{", headers=JSON)) == (400, "bad_request")
    assert code(server.post("/extract/text", content="{", headers=JSON)) == (400, "bad_request")
    assert code(server.post("/extract/text", data={"text": "a"})) == (400, "bad_request")
    assert "UTF-8" in server.post("/extract/text", content='{"text": "é"}'.encode("cp1252"), headers=JSON).text


@pytest.mark.parametrize("depth", [400, 900, 5000])
def test_deep_nesting_is_refused(server, depth):
    body = '{"text": "a", "schema": ' + '{"a":' * depth + "1" + "}" * (depth + 1)
    assert server.post("/extract/text", content=body, headers=JSON).is_client_error


def test_half_a_surrogate_pair_does_no_harm(server):
    body = json.dumps({"text": f"\ud83d {SENTENCE}"})
    assert server.post("/extract/text", content=body, headers=JSON).json()["total_amount"] == 7020
    id = server.post("/documents", content=body, headers=JSON).json()["id"]
    assert server.extracted(id)["data"]["total_amount"] == 7020


def test_what_is_generated_passes_the_grader(server):
    prompt = "Write TOML with person.name (string), person.age (integer) and person.active (boolean)."
    text = server.post("/generate", json={"prompt": prompt, "format": "toml"}).json()["text"]
    assert [type(value) for value in tomllib.loads(text)["person"].values()] == [str, int, bool]

    def grade(*paths):
        return server.post("/grade", json={"response": text, "format": "toml", "require": paths}).json()

    assert grade("person.name", "person.age")["score"] == 1
    assert grade("person.city") == {"score": 0, "valid": True, "error": None, "missing": ["person.city"]}


def test_generation_takes_values_from_a_source(server):
    body = {"prompt": "", "format": "json", "schema_name": "person", "source": "Name: Ada Byron\nAge: 36"}
    assert server.post("/generate", json=body).json()["data"] == {"name": "Ada Byron", "age": 36}
    assert code(server.post("/generate", json={"prompt": "Hello", "format": "json"})) == (422, "no_shape")
