import json
import re
import tomllib

import pytest

from fieldwright import FormatError, LimitError, ModelError, UsageError, generate, grade
from fieldwright.formats import FORMATS, loads
from tests.cli.commands import EXAMPLES, run
from tests.models.llm.stand_in import Answer, StandIn, in_turn

PERSON = (
    "Write TOML with person.name (string), person.age (integer), person.city, person.email and person.active (boolean)."
)
PATHS = ["person.name", "person.age", "person.city", "person.email", "person.active"]


def test_writes_the_paths_and_types_of_a_prompt():
    made = generate(PERSON, "toml")
    person = tomllib.loads(made.text)["person"]
    assert [type(value) for value in person.values()] == [str, int, str, str, bool]
    assert "@example." in person["email"]
    assert grade(made.text, "toml", PATHS).score == 1.0
    assert grade(re.sub("city = .*\n", "", made.text), "toml", PATHS).score == 0.0


@pytest.mark.parametrize(("format", "gap"), [("yaml", None), ("toml", "")])
def test_a_gap_beside_facts_stays_empty(format, gap):
    made = generate("Settings with host.port = 5432 and host.owner", format)
    assert loads(made.text, format) == {"host": {"port": 5432, "owner": gap}}
    assert made.origins == {"host.port": "extracted"}
    assert [(warning.code, "host.owner" in warning.message) for warning in made.warnings] == [("missing_values", True)]


def test_samples_repeat_and_are_declared():
    made = generate("Sample YAML with host.port = 5432 and host.owner", "yaml")
    assert made == generate("Sample YAML with host.port = 5432 and host.owner", "yaml")
    assert made.origins == {"host.port": "extracted", "host.owner": "sample"}
    assert [warning.message for warning in made.warnings] == ["These values are samples, not facts: host.owner."]
    [warning] = generate("", "yaml", require=["host.owner"]).warnings
    assert warning.message == "All values are samples, not facts: host.owner."


@pytest.mark.parametrize("format", FORMATS)
def test_required_paths_are_a_shape(format):
    paths = ["csv::a.b", "Unit Price"] if format == "csv" else ["r.items[2].name", "r.items.*.tags[*]", "r.@id"]
    assert grade(generate("", format, require=paths).text, format, paths).score == 1.0


def test_required_paths_take_their_types_from_the_prompt():
    made = generate("The `seats` are an integer and `tags` is a list.", "json", require=["bus.seats", "bus.tags"])
    assert {key: type(value) for key, value in made.data["bus"].items()} == {"seats": int, "tags": list}
    assert list(made.data) == ["bus"]


def test_an_xml_list_gets_one_root():
    text = generate("", "xml", require=["books.*.title"]).text
    assert len(loads(text, "xml")["books"]["book"]) == 2


def test_an_xml_element_with_a_type_has_text_beside_its_attributes():
    made = generate("XML with box.width (integer) and box.width.@unit", "xml")
    assert loads(made.text, "xml")["box"]["width"]["#text"].isdigit()


def test_an_example_gives_the_shape():
    made = generate('Make another like this: {"sku": "x", "sizes": [{"cm": 1.5}]}', "json")
    assert made.data["sku"] != "x"
    assert isinstance(made.data["sizes"][0]["cm"], float)


def test_samples_obey_the_schema():
    properties = {
        "code": {"type": "string", "pattern": r"^[A-Z]{2}\d{3}$"},
        "even": {"type": "integer", "exclusiveMinimum": 1000, "multipleOf": 2},
        "debt": {"type": "number", "maximum": -5},
        "kind": {"enum": ["x"]},
        "days": {"type": "array", "items": {"type": "string", "format": "date"}, "minItems": 3},
    }
    data = generate("", "json", schema={"properties": properties, "required": list(properties)}).data
    assert re.fullmatch(r"[A-Z]{2}\d{3}", data["code"])
    assert (data["even"] % 2, data["even"] > 1000, data["debt"] <= -5) == (0, True, True)
    assert (data["kind"], len(data["days"])) == ("x", 3)


def test_takes_values_from_the_facts_in_a_prompt():
    made = generate("JSON with the keys email and fax_opt_in.\n\nHer email is ada@mail.example.", "json", reader=False)
    assert (made.data["email"], made.origins["email"]) == ("ada@mail.example", "extracted")


@pytest.mark.parametrize(("columns", "rows"), [(["description", "quantity", "total"], 4), (["customer", "total"], 1)])
def test_a_csv_has_the_rows_of_its_sources_table_or_else_one_record(columns, rows):
    made = generate("", "csv", require=columns, source=EXAMPLES / "invoice.pdf", reader=False)
    assert (len(made.data), set(made.origins.values())) == (rows, {"extracted"})


def test_a_source_with_no_shape_gives_its_captions_and_every_row():
    made = generate("Turn this into JSON", "json", source=EXAMPLES / "invoice.pdf", reader=False)
    assert (made.data["Invoice number"], len(made.data["rows"])) == ("INV-2025-0417", 4)
    assert "Quantity" in made.data["rows"][0]
    assert "Quantity" not in made.data


def test_takes_values_from_a_source():
    made = generate("", "yaml", schema="invoice", source=EXAMPLES / "invoice.pdf", require=["mood"], reader=False)
    assert (made.origins["total_amount"], made.data["mood"]) == ("extracted", None)
    assert "sample" not in made.origins.values()


@pytest.mark.parametrize(
    "prompt",
    [
        'Convert this JSON to YAML.\\n\\n<code>{"a": {"b": "NO"}}',
        'Convert {"a": {"b": "NO"}} to YAML please.',
        'Rewrite as YAML:\n[a]\nb = "NO"',
        "Convert the XML.\n\n<a><b>NO</b></a>",
        "Convert this:\n```\na:\n  b: NO\n```",
        '{"a": {"b": "NO"}}',
        'Give me the YAML version of `{"a": {"b": "NO"}}`',
        'Convert this structure to YAML format: {"a": {"b": "NO"}}',
        'Hi!\nPlease convert this TOML.\nKeep every key.\n\n[a]\nb = "NO"\n\nThanks!',
        'Convert this TOML: [a]\nb = "NO"',
        "I have this CSV:\na.b\nNO\nPlease convert it.",
    ],
)
def test_converts_a_document_in_the_prompt_exactly(prompt):
    made = generate(prompt, "yaml", require=["a.b"])
    assert loads(made.text, "yaml") == {"a": {"b": "NO"}}
    assert made.origins == {"a.b": "converted"}


@pytest.mark.parametrize(
    ("prompt", "data"),
    [
        ("Convert this YAML to JSON: a: 1\nb: 2", {"a": 1, "b": 2}),
        ("Convert this YAML to JSON:\nweb server:\n  port: 1", {"web server": {"port": 1}}),
        ("Convert this YAML to JSON:\na: |\n  ```sh\n  ls\n  ```\nb: 1", {"a": "```sh\nls\n```\n", "b": 1}),
        ("Convert to JSON: a,b\r\n1,2\r\n3,4", [{"a": "1", "b": "2"}, {"a": "3", "b": "4"}]),
        ("Convert this XML to JSON:\n<a><code>7</code></a>", {"a": {"code": "7"}}),
    ],
)
def test_no_part_of_a_document_is_taken_for_the_instruction(prompt, data):
    assert generate(prompt, "json").data == data


def test_takes_values_that_the_prompt_states():
    made = generate('Set app.name to "Shop", app.port is 80, db.url = postgres://db/x, and debug = false', "yaml")
    assert made.data == {"app": {"name": "Shop", "port": 80}, "db": {"url": "postgres://db/x"}, "debug": False}


@pytest.mark.parametrize("prompt", ["Generate 12 users with name and age", 'Make 12 users like this: {"age": 1}'])
def test_the_number_of_records_is_not_one_of_their_values(prompt):
    made = generate(prompt, "json", reader=False)
    assert (len(made.data), set(made.origins.values())) == (12, {"sample"})


def test_a_count_and_several_records_hold_under_a_given_shape():
    assert len(generate("5 fake users", "json", require=["users[*].id"]).data["users"]) == 5
    rows = generate("Ana is 31. Ben is 45.", "csv", schema="name, age int").data
    assert rows == [{"name": "Ana", "age": 31}, {"name": "Ben", "age": 45}]
    with pytest.raises(UsageError, match="5 users"):
        generate("5 fake users", "json", require=["id"])


def test_a_json_schema_in_the_prompt_is_the_shape():
    prompt = 'Follow this schema: {"type": "object", "properties": {"legs": {"const": 4}}}'
    assert generate(prompt, "json").data == {"legs": 4}


@pytest.mark.parametrize(
    ("prompt", "format", "options", "error", "message"),
    [
        ("Write a poem.", "json", {}, UsageError, "--require"),
        ('Convert to YAML:\n```\n{"a": 1}\n```\n```\n{"b": 2}\n```', "yaml", {}, UsageError, "several documents"),
        ("Three cities: Rome, Lyon", "json", {}, UsageError, "3 items, of which 2"),
        ("The name is Ada and the age is old", "json", {"schema": "name, age int"}, FormatError, "age"),
        ("The name is Ada and the port is 80", "json", {"schema": "name str"}, UsageError, "“the port is 80”"),
        ('Convert {"a": 1} to YAML', "yaml", {"require": ["b"]}, FormatError, "keeps its source's shape"),
        ('Convert {"a": "x"} to YAML', "yaml", {"schema": "a int"}, FormatError, "breaks the schema"),
        ("Convert this YAML:\na: [1\nb: 2\nc: 3", "json", {}, FormatError, "Not valid YAML"),
        ('Convert this to YAML: {"a": 1,}', "yaml", {}, FormatError, "Not valid JSON"),
        ("Convert this TOML:\n[a]\nb = ", "json", {}, FormatError, "Not valid TOML"),
        ("", "json", {"require": ["a.b", "a[0]"]}, UsageError, "Make them agree"),
        ("", "xml", {"require": ["a.b", "c.d"]}, FormatError, "one root"),
        ("", "json", {"require": ["a[999999999]"]}, LimitError, "10,000 values"),
        ("", "json", {"schema": {"properties": {"a": {"not": {}}}, "required": ["a"]}}, FormatError, "satisfy"),
    ],
)
def test_says_why_there_is_no_document(prompt, format, options, error, message):
    with pytest.raises(error, match=message):
        generate(prompt, format, reader=False, **options)


def plan(*paths):
    return Answer({"values": [{"path": path, "type": "string"} for path in paths]})


def test_a_model_plans_then_fills():
    with StandIn(in_turn(plan("poem.lines[]"), Answer({"poem": {"lines": ["a", "b", "c"]}}))) as server:
        made = generate("Write a poem.", "toml", model=server.llm())
    assert tomllib.loads(made.text) == {"poem": {"lines": ["a", "b", "c"]}}
    assert (made.usage.requests, made.warnings, set(made.origins.values())) == (2, [], {"model"})


def test_a_models_values_are_grounded_in_the_source():
    with StandIn(in_turn(Answer({"city": "Oslo", "pilot": "Kari Holm"}))) as server:
        made = generate("", "json", require=["city", "pilot"], model=server.llm(), source="We landed in Oslo at last.")
    assert (made.data, made.origins) == ({"city": "Oslo", "pilot": None}, {"city": "extracted"})
    assert made.usage.requests == len(server.requests)


def test_a_model_may_not_replace_the_prompts_facts():
    wrong, right = Answer({"name": "Kevin", "age": 34}), Answer({"name": "Ottilie", "age": 34})
    with StandIn(in_turn(wrong, right)) as server:
        assert generate("Ottilie is 34", "json", schema="name, age int", model=server.llm()).data["name"] == "Ottilie"
    with StandIn(in_turn(wrong)) as server, pytest.raises(ModelError, match="Ottilie"):
        generate("Ottilie is 34", "json", schema="name, age int", model=server.llm())


def test_a_model_makes_the_edit_that_the_rules_refuse():
    with StandIn(in_turn(plan("pet"), Answer({"pet": "chat"}))) as server:
        made = generate('Convert to YAML and translate it to French: {"pet": "cat"}', "yaml", model=server.llm())
    assert made.data == {"pet": "chat"}


@pytest.mark.parametrize(
    ("planned", "keys"), [(["make", "parts[].name", "year"], ["make", "parts", "year"]), (["car"], ["make", "parts"])]
)
def test_a_plan_counts_only_if_it_has_the_prompts_names(planned, keys):
    with StandIn(in_turn(plan(*planned), Answer({"make": "Kia"}))) as server:
        assert list(generate("A car with make and parts", "json", model=server.llm()).data) == keys


def test_a_plan_need_not_keep_keys_that_were_made_up_from_prose():
    with StandIn(in_turn(plan("services.web"), Answer({"services": {"web": "nginx"}}))) as server:
        made = generate("A compose file with a web service and a database", "yaml", model=server.llm())
    assert made.data == {"services": {"web": "nginx"}}


def test_a_plan_does_not_turn_a_list_into_one_record():
    with StandIn(in_turn(plan("name", "age"), Answer({"items": [{"name": "Ada", "age": 36}] * 2}))) as server:
        assert len(generate("Generate 2 users with name and age", "json", model=server.llm()).data) == 2
    assert "items" in server.requests[1].schema["properties"]


def test_the_name_of_the_function_is_not_a_value():
    with StandIn(in_turn(Answer({"name": "fill_document", "city": "Oslo"}))) as server:
        made = generate("", "json", require=["name", "city"], model=server.llm())
    assert made.origins == {"name": "sample", "city": "model"}
    assert "function's name" in server.requests[1].prompt


def test_a_model_is_told_what_to_repair():
    with StandIn(in_turn(Answer({"age": "old"}), Answer({"age": 36}))) as server:
        assert generate("", "json", schema="age int", model=server.llm()).data == {"age": 36}
    assert "age:" in server.requests[1].prompt


def test_a_null_that_the_schema_allows_is_kept():
    schema = {"properties": {"a": {"type": ["string", "null"]}, "b": {"type": "array", "items": {"type": "string"}}}}
    with StandIn(in_turn(Answer({"a": None, "b": []}))) as server:
        assert generate("Nothing", "json", schema=schema, model=server.llm()).data == {"a": None, "b": []}


def test_what_a_model_cannot_repair_becomes_a_declared_sample():
    with StandIn(in_turn(Answer({"items": [{"sku": "A", "qty": "many"}]}))) as server:
        made = generate("The columns sku and qty (integer)", "csv", model=server.llm())
    assert made.origins == {"[0].sku": "model", "[0].qty": "sample"}
    assert len(server.requests) == 3


def test_a_model_that_runs_on_is_held_to_short_values():
    cut = Answer({"a": {"tags": ["x"] * 50}}, stop="length", cut_at=60)
    with StandIn(in_turn(cut, Answer({"a": {"tags": ["x"]}}))) as server:
        assert generate("", "json", require=["a.tags[*]"], model=server.llm()).data == {"a": {"tags": ["x"]}}
    assert "maxItems" in json.dumps(server.requests[1].schema)


@pytest.mark.parametrize("answer", [Answer(text="No.", stop="refusal"), Answer(text="Lovely weather.")])
def test_a_model_that_gives_nothing_is_an_error(answer):
    with StandIn(in_turn(answer)) as server, pytest.raises(ModelError):
        generate(PERSON, "toml", model=server.llm())


def test_command_prints_the_document_and_warns_of_samples():
    ran = run("generate", "-", "--format", "toml", stdin=PERSON.encode())
    assert (ran.status, grade(ran.out, "toml", PATHS).score) == (0, 1.0)
    assert "sample" in ran.err
    assert json.loads(run("generate", PERSON, "--format", "toml", "--details").out)["text"] == ran.out


@pytest.mark.parametrize(("type", "limit"), [("integer", 2**31 - 1), ("number", 1.7976931348623157e308)])
def test_the_limits_of_a_number_type_do_not_widen_its_samples(type, limit):
    schema = {"properties": {"age": {"type": type, "minimum": -limit, "maximum": limit}}}
    assert 18 <= generate("", "json", schema=schema).data["age"] <= 80


def test_a_pattern_that_no_sample_fits_asks_for_examples():
    schema = {"properties": {"kana": {"type": "string", "pattern": r"^[^\x00-\x7f]+$"}}, "required": ["kana"]}
    with pytest.raises(FormatError, match="examples"):
        generate("", "json", schema=schema)


SETTINGS = '{"web": {"port": 80, "tags": ["a"]}, "db": {"port": 1, "user": "al"}}'
WEB, DB = {"port": 80, "tags": ["a"]}, {"port": 1, "user": "al"}


@pytest.mark.parametrize(
    ("edit", "data"),
    [
        ("change the web port to 9090", {"web": WEB | {"port": 9090}, "db": DB}),
        ("set db.user to Bo and remove tags", {"web": {"port": 80}, "db": DB | {"user": "Bo"}}),
        ("rename user to login", {"web": WEB, "db": {"port": 1, "login": "al"}}),
        ("add debug = true", {"web": WEB, "db": DB, "debug": True}),
        ("add pool = 5 under db", {"web": WEB, "db": DB | {"pool": 5}}),
        ("add b to the tags", {"web": WEB | {"tags": ["a", "b"]}, "db": DB}),
        ("keep only db", {"db": DB}),
        ("wrap it under config", {"config": {"web": WEB, "db": DB}}),
    ],
)
def test_makes_the_edit_beside_a_conversion(edit, data):
    assert generate(f"Convert this to YAML and {edit}: {SETTINGS}", "yaml").data == data


@pytest.mark.parametrize(
    "edit", ["change the port to 9090", "remove the host", "double every number", "set user to something random"]
)
def test_refuses_an_edit_that_it_cannot_make(edit):
    with pytest.raises(UsageError, match=f"“{edit}”"):
        generate(f"Convert this to YAML and {edit}: {SETTINGS}", "yaml")


def test_samples_suit_their_parent_and_agree():
    prompt = (
        "3 fake orders, each with a customer name, an email, a list of products (name, quantity, price) and a total"
    )
    for order in generate(prompt, "json").data:
        assert order["total"] == pytest.approx(sum(line["quantity"] * line["price"] for line in order["products"]))
        assert order["email"].startswith(order["customer_name"].lower().replace(" ", "."))
    [product] = generate("1 sample product with name and in_stock", "csv").data
    assert re.search(
        "Lamp|Backpack|Bottle|Notebook|Headphones|Kettle|Chair|Keyboard|Blanket|Mug|Umb|Speak", product["name"]
    )
    assert isinstance(product["in_stock"], bool)


@pytest.mark.parametrize("schema", ["invoice", "receipt"])
def test_samples_pass_the_checks_of_the_built_in_schemas(schema):
    assert [warning.code for warning in generate("", "json", schema=schema).warnings] == ["sample_values"]


def test_a_source_without_a_shape_gives_its_captioned_values():
    made = generate("", "json", source="Name: Ada Quill\nTown: Leeds\nPhone: 0117 496 0321\n")
    assert json.loads(made.text) == {"Name": "Ada Quill", "Town": "Leeds", "Phone": "0117 496 0321"}
