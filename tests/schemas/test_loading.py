import json
import pickle
import socket
from datetime import date
from decimal import Decimal
from enum import Enum

import pydantic
import pytest

from fieldwright import FieldwrightError, LimitError, Limits, SchemaError
from fieldwright.schemas import builtin_names, load_schema


def outline(schema):
    return {leaf.path: leaf.type for leaf in schema.leaves}


def record(**properties):
    return {"type": "object", "properties": properties}


class Tier(Enum):
    GOLD = "gold"
    BASIC = "basic"


class Visit(pydantic.BaseModel):
    day: date
    fee: Decimal | None = None


class Member(pydantic.BaseModel):
    name: str = pydantic.Field(description="Full name", json_schema_extra={"x-labels": ["Holder"]})
    nickname: str | None
    tier: Tier = Tier.BASIC
    visits: list[Visit] = []


@pytest.mark.parametrize("name", builtin_names())
def test_each_builtin_is_a_schema_that_a_user_could_write(name):
    schema = load_schema(name)
    copy = load_schema(schema.json)
    assert (copy.name, copy.fingerprint, copy.notes) == (name, schema.fingerprint, ())
    assert all(leaf.description and leaf.labels and not leaf.required for leaf in schema.leaves)


def test_shorthand():
    schema = load_schema("name, age int: in years, joined date, skills list, level low|high")
    assert outline(schema) == {
        "name": "string",
        "age": "integer",
        "joined": "string",
        "skills[]": "string",
        "level": "string",
    }
    assert [schema.fields[1].description, schema.fields[2].kind] == ["in years", "date"]
    assert schema.fields[4].choices == ("low", "high")


@pytest.mark.parametrize(
    ("shorthand", "fields"),
    [
        ("invoice number, phone number", [("invoice_number", "identifier"), ("phone_number", "phone")]),
        ("invoice number, invoice date", [("invoice_number", "identifier"), ("invoice_date", "date")]),
        ("purchase order number, VAT number", [("purchase_order_number", "identifier"), ("VAT_number", "tax_id")]),
        ("first name, email address", [("first_name", "name"), ("email_address", "email")]),
        ("start date, start time", [("start_date", "date"), ("start_time", "time")]),
        ("due date, total amount, home address", [("due", "date"), ("total", "amount"), ("home", "address")]),
        ("due_date date, vendor_name name", [("due_date", "date"), ("vendor_name", "name")]),
        (
            "weight number, unit_price number, n: number",
            [("weight", "number"), ("unit_price", "amount"), ("n", "number")],
        ),
        ("\ufeffnumber of nights int", [("number_of_nights", "integer")]),
    ],
)
def test_shorthand_is_read_as_people_mean_it(shorthand, fields):
    assert [(field.name, field.kind) for field in load_schema(shorthand).fields] == fields


def test_shorthand_on_several_lines_keeps_commas_in_descriptions():
    assert [field.description for field in load_schema("city: where, exactly\nzip").fields] == ["where, exactly", ""]


def test_a_pydantic_class():
    schema = load_schema(Member)
    assert outline(schema) == {
        "name": "string",
        "nickname": "string",
        "tier": "string",
        "visits[].day": "string",
        "visits[].fee": "number",
    }
    assert (schema.field_at(["name"]).labels, schema.field_at(["tier"]).choices) == (("Holder",), ("gold", "basic"))
    data = {"name": "Ada", "nickname": None, "tier": None, "visits": [{"day": "2025-03-04", "fee": 2.5}]}
    assert schema.instance(data) == Member(name="Ada", nickname=None, visits=[Visit(day=date(2025, 3, 4), fee="2.5")])
    with pytest.raises(FieldwrightError, match="name: Field required"):
        schema.instance({**data, "name": None})


def test_other_notations_get_a_class_whatever_their_names():
    schema = load_schema(record(**{"due day": {"format": "date"}, "class": {}, "json": {"type": "integer"}}))
    value = schema.instance({"due day": "2025-03-04", "class": None, "json": 3})
    assert value.model_dump() == {"due day": date(2025, 3, 4), "class": None, "json": 3}
    assert pickle.loads(pickle.dumps(schema)).validate({"json": "x"})[0].path == "json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_files_as_they_are_saved(tmp_path, encoding, suffix):
    source = record(größe={"type": "number", "description": "Größe für alle Räume"})
    text = {
        "json": json.dumps(source, ensure_ascii=False, indent=1),
        "yaml": "type: object\nproperties:\n  größe:\n    type: number\n    description: Größe für alle Räume",
    }[suffix]
    path = tmp_path / f"flat.{suffix}"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert (load_schema(path).json, load_schema(str(path)).name) == (source, "flat")


def test_an_untrusted_spec_never_reads_a_file(tmp_path):
    path = tmp_path / "real.json"
    path.write_text(json.dumps(record(name={})))
    with pytest.raises(SchemaError, match="cannot be named here"):
        load_schema(str(path), trusted=False)


def test_references_combinators_and_unions():
    schema = load_schema(
        {
            "$defs": {"named": record(name={"type": ["string", "null"]}), "n": {"$anchor": "n", "type": "integer"}},
            "allOf": [{"$ref": "#/$defs/named"}, {**record(size={"$ref": "#n"}), "required": ["size"]}],
            "properties": {
                "payer": {"oneOf": [record(iban={}), record(card={}), {"type": "null"}]},
                "state": {"oneOf": [{"const": "o", "title": "Open"}, {"const": "c", "title": "Closed"}]},
            },
        }
    )
    assert set(outline(schema)) == {"name", "size", "payer.iban", "payer.card", "state"}
    assert schema.field_at(["size"]).required and schema.field_at(["payer"]).nullable
    assert schema.field_at(["state"]).choice_labels == {"o": ("Open",), "c": ("Closed",)}


def test_labels_hold_captions_and_wordings_of_choices():
    field = load_schema(record(pay={"enum": ["cash"], "x-labels": ["Paid by", {"cash": ["Bar"]}], "x-derived": True}))
    assert [(f.labels, f.choice_labels, f.derived) for f in field.fields] == [(("Paid by",), {"cash": ("Bar",)}, True)]


def test_recursion_is_cut_with_a_note():
    schema = load_schema(record(name={}, boss={"$ref": "#"}))
    assert list(outline(schema)) == ["name", "boss.name", "boss.boss.name"]
    assert [(note.path, note.code) for note in schema.notes] == [("boss.boss.boss", "recursion_cut")]


@pytest.mark.parametrize(
    ("field", "wording"),
    [
        ({"type": "object", "properties": {"a": {}}, "patternProperties": {"^x": {}}}, "patternProperties"),
        ({"type": "object"}, "names no properties"),
        ({"type": "array", "prefixItems": [{"type": "number"}, {"type": "string"}]}, "tuple"),
        ({"anyOf": [{"type": "string"}, {"type": "array"}]}, "never as array"),
        ({"x-label": "Size"}, "x-labels"),
    ],
)
def test_what_cannot_be_filled_is_noted(field, wording):
    assert [(note.path, wording in note.message) for note in load_schema(record(f=field)).notes] == [("f", True)]


@pytest.mark.parametrize(
    "field",
    [{"type": ["integer", "number"]}, {"anyOf": [{"type": "integer"}, {"type": "number"}]}, {"enum": [1, 2.5]}],
)
def test_a_union_of_whole_and_other_numbers_keeps_fractions(field):
    assert load_schema(record(f=field)).fields[0].type == "number"


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ("phoneNumber str", "phone"),
        ("email_address str", "email"),
        ("billing_address str", "address"),
        ("date_of_birth str", "date"),
        ("order_no str", "identifier"),
        ("vat_number str", "tax_id"),
        ("who str: Name of the guest", "name"),
        ("date_format str", "text"),
        ("monthly_rent float", "amount"),
        ("total_count int", "integer"),
        ("weight float", "number"),
    ],
)
def test_guesses_the_kind(entry, kind):
    assert [(field.kind, field.kind_declared) for field in load_schema(entry).fields] == [(kind, False)]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("invoce", "no schema named 'invoce'.*invoice"),
        ("name, age years", "'age' has unknown type 'years'"),
        ("name, name", "named twice"),
        ("missing.json", "cannot be read"),
        ('{"properties": ', "does not parse"),
        (7, "not a schema"),
        ({"name": "string"}, "names no fields"),
        ({"type": "array"}, "Make it a property"),
        (record(a={"type": "date"}), "#/properties/a/type.*format date"),
        (record(a={"pattern": "("}), "#/properties/a/pattern"),
        (record(a={"default": {1, 2}}), "not JSON data"),
        (record(a={"$ref": "#/$defs/gone"}), "points to nothing"),
        (record(a={"$ref": "other.json"}), "never fetched"),
        (record(a={"x-kind": "money"}), "'a' has unknown x-kind"),
        (record(a={"type": "number", "x-kind": "iban"}), "Make its type string"),
        (record(a={"x-labels": [1]}), "x-labels` of a"),
    ],
)
def test_a_bad_schema_is_refused_with_its_place(spec, message):
    with pytest.raises(SchemaError, match=message):
        load_schema(spec)


def test_a_remote_reference_is_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/part.json"
        with pytest.raises(SchemaError, match="never fetched"):
            load_schema(record(a={"$ref": address}))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def doubling(twice):
    definitions = {f"d{level}": twice({"$ref": f"#/$defs/d{level + 1}"}) for level in range(28)}
    return {"$defs": {**definitions, "d28": {}}, **record(a={"$ref": "#/$defs/d0"})}


def test_limits():
    endless = record()
    endless["properties"]["again"] = endless
    for spec in (
        endless,
        record(a={"description": "x" * 30_000}),
        doubling(lambda inner: record(left=inner, right=inner)),
        doubling(lambda inner: {"allOf": [inner, inner]}),
        doubling(lambda inner: {"if": inner, "then": inner}),
    ):
        with pytest.raises(LimitError, match="MAX_SCHEMA"):
            load_schema(spec, limits=Limits(max_schema_bytes=20_000, max_schema_depth=64))
