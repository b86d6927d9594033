import json
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path

import numpy as np
import pydantic
import pytest

from fieldwright import FormatError, UsageError, convert, dumps, extract
from fieldwright.formats import FORMATS, loads, transcode, write
from tests.cli.commands import run

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("json", '{"a": NaN}', "NaN"),
        ("json", "[-Infinity]", "Infinity"),
        ("json", '{"a": 1,}', "line 1"),
        ("json", "[" * 100_000, "nested"),
        ("yaml", "!!python/object/apply:os.getcwd []", "tag"),
        ("yaml", "a: !Ref b", "tag"),
        ("yaml", ALIAS_BOMB, "alias"),
        ("yaml", "- " * 50_000 + "a", "nested"),
        ("yaml", "a: 1\na: 2", "duplicate"),
        ("xml", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "entity"),
        ("xml", '<!DOCTYPE a SYSTEM "a.dtd"><a>&e;</a>', "entity"),
        ("xml", "<p:a/>", "unbound prefix"),
        ("xml", "<a/><b/>", "junk"),
        ("xml", "<a>" * 500, "nested"),
        ("toml", "a = 1\na = 2\n", "line 2"),
        ("toml", "a = " + "[" * 100_000, "nested"),
        ("toml", "a." * 100_000 + "a = 1", "nested"),
        ("csv", "a,b\n1,2,3", "row 2 has 3 cells"),
        ("csv", 'a,b\n"1,2', "end of data"),
        ("csv", "a,a\n1,2", "more than once"),
        ("csv", "", "no header"),
    ],
    ids=lambda value: value[:24],
)
def test_refuses_what_is_invalid_or_unsafe(format, text, cause):
    with pytest.raises(FormatError, match=cause):
        loads(text, format)


@pytest.mark.parametrize(
    "text", ["a,b\n1,x y", "\ufeffa;b\r\n1;x y\r\n", "sep=;\na;b\n1;x y", "a\tb\n1\tx y\n\n", '"a","b"\r"1","x y"']
)
def test_reads_csv_as_spreadsheets_save_it(text):
    assert loads(text, "csv") == [{"a": "1", "b": "x y"}]


def test_yaml_applies_merge_keys():
    assert loads("base: &b {x: 1, y: 2}\nown:\n  <<: *b\n  y: 3", "yaml")["own"] == {"x": 1, "y": 3}


@pytest.mark.parametrize("format", FORMATS)
def test_strings_that_look_like_other_types_stay_strings(format):
    record = {"country": "NO", "agent": "007", "code": "1e3"}
    data = [record] if format == "csv" else {"row": record}
    assert json.loads(convert(convert(json.dumps(data), "json", format), format, "json")) == data


def test_csv_quotes_every_delimiter_and_has_no_column_for_an_empty_list():
    records = [{"no": "a;b", "lines": [], "tags": []}, {"no": "c\td", "lines": [{"sum": 1}], "tags": []}]
    assert write(records, "csv").text == 'no,tags,lines.sum\n"a;b",,\n"c\td",,1\n'


def test_csv_has_a_row_for_each_line_item():
    invoice = {"no": "A1", "seller": {"city": "Graz"}, "lines": [{"sum": -4.5}, {"sum": 2}], "tags": ["x"]}
    assert write(invoice, "csv").text == 'no,seller.city,lines.sum,tags\nA1,Graz,-4.5,"[""x""]"\nA1,Graz,2,"[""x""]"\n'


def test_validation_errors_never_multiply_rows():
    flat = {"total": 1, "line_items": None, "validation_errors": [{"code": "a"}, {"code": "b"}]}
    assert len(loads(write(flat, "csv").text, "csv")) == 1


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("+49 30", "'+49 30"),
        ("-2+3", "'-2+3"),
        ("-1.5", "-1.5"),
        (-3, "-3"),
        ("a=b", "a=b"),
    ],
)
def test_formulas_stay_text_and_negative_numbers_stay_numbers(value, cell):
    assert loads(write({"v": value}, "csv").text, "csv") == [{"v": cell}]


@pytest.mark.parametrize(
    ("header", "record"),
    [
        ("a.b,c[0].d,c[1].d", {"a": {"b": "1"}, "c": [{"d": "2"}, {"d": "3"}]}),
        ("No.,Price incl. VAT,x", {"No.": "1", "Price incl. VAT": "2", "x": "3"}),
        ("a,a.b,x", {"a": "1", "a.b": "2", "x": "3"}),
    ],
)
def test_dotted_columns_nest_unless_they_are_prose_or_conflict(header, record):
    assert json.loads(convert(f"{header}\n1,2,3", "csv", "json")) == [record]


def test_xml_attributes_and_namespaces_survive_json():
    text = '<p:a xmlns:p="urn:x" p:id="1"><b unit="m">2</b><c>x</c><c>y</c></p:a>'
    assert loads(convert(convert(text, "xml", "json"), "json", "xml"), "xml") == {
        "p:a": {"@xmlns:p": "urn:x", "@p:id": "1", "b": {"@unit": "m", "#text": "2"}, "c": ["x", "y"]}
    }


@pytest.mark.parametrize(
    ("data", "format", "code", "written"),
    [
        ({"a": None, "b": [1, None]}, "toml", "null_omitted", {"b": [1]}),
        ([1], "toml", "root_added", {"items": [1]}),
        ({"a": 2**70}, "toml", "number_as_text", {"a": str(2**70)}),
        ({"a": float("nan")}, "json", "number_as_null", {"a": None}),
        ({"a": date(2025, 3, 4)}, "yaml", "date_as_text", {"a": "2025-03-04"}),
        ({1: "a"}, "json", "key_as_text", {"1": "a"}),
        ([Decimal("0.12345678901234567890")], "json", "number_rounded", [0.12345678901234568]),
        ({"a": "\ud800"}, "json", "character_replaced", {"a": "\ufffd"}),
        ({"1st name": "x"}, "xml", "name_changed", {"_1st_name": "x"}),
        ({"a": "\x00"}, "xml", "character_replaced", {"a": "\ufffd"}),
        ({"a": "x", "b": "y"}, "xml", "root_added", {"root": {"a": "x", "b": "y"}}),
        ({"r": {"a": ["x"]}}, "xml", "untyped", {"r": {"a": "x"}}),
        ({"r": [{"a": "x"}]}, "csv", "root_dropped", [{"a": "x"}]),
    ],
)
def test_reports_each_loss(data, format, code, written):
    with pytest.warns(UserWarning, match="."):
        assert loads(dumps(data, format), format) == written
    assert [loss.code for loss in write(data, format).losses] == [code]


@pytest.mark.parametrize(
    ("text", "source", "code"), [('{"a": 1, "a": 2}', "json", "duplicate_key"), ("<p>a<b/>c</p>", "xml", "order_lost")]
)
def test_reports_what_reading_loses(text, source, code):
    assert [loss.code for loss in transcode(text, source, "yaml").losses] == [code]


def test_writes_a_result_in_its_flat_form():
    result = extract("Invoice #INV-7 from Alder Ltd, total $20.00", "invoice")
    assert json.loads(dumps(result)) == result.flat()
    assert loads(write(result, "xml").text, "xml")["result"].keys() == result.flat().keys()


def test_names_the_formats_there_are():
    with pytest.raises(UsageError, match="json, yaml, xml, toml, csv"):
        dumps({}, "ini")


def test_command_converts_a_utf16_file_and_warns(tmp_path):
    (tmp_path / "a.YML").write_text("name: Zoë\nnote: null\n", encoding="utf-16")
    ran = run("convert", tmp_path / "a.YML", "--to", "toml")
    assert ran == (0, 'name = "Zoë"\n', "Warning: TOML has no null, so these are left out: note.\n")


def test_command_needs_to_be_told_the_format_of_standard_input():
    assert run("convert", "-", "--to", "yaml", stdin=b'{"a": 1}').status == 2
    assert run("convert", "-", "--from", "json", "--to", "yaml", stdin=b'{"a": 1}').out == "a: 1\n"


@pytest.mark.parametrize("format", FORMATS)
def test_writes_enums_and_subclasses_of_numbers_as_their_values(format):
    rich = {"level": IntEnum("Level", {"LOW": 1}).LOW, "tone": Enum("Tone", {"DRY": "dry"}).DRY, "sum": np.float64(2.5)}
    assert write(rich, format) == write({"level": 1, "tone": "dry", "sum": 2.5}, format)


def test_a_date_as_a_key_is_its_iso_text():
    assert json.loads(write({date(2025, 3, 4): 1}, "json").text) == {"2025-03-04": 1}


@pytest.mark.parametrize(
    ("text", "source", "codes"),
    [
        ("[1e-999]", "json", ["number_rounded"]),
        ("[1e-9]", "json", []),
        ("a: 0.12345678901234567890", "yaml", ["number_rounded"]),
        ("a: 1e-999", "yaml", ["number_rounded"]),
        ("a: '0.12345678901234567890'\nb: 12345678901234567890\nc: 0.1234567890123456", "yaml", []),
        ("a,b\n", "csv", ["header_dropped"]),
    ],
)
def test_reports_what_reading_drops(text, source, codes):
    assert [loss.code for loss in transcode(text, source, "yaml").losses] == codes


def test_a_column_too_deep_to_nest_stays_a_name():
    name = ".".join("a" * 2_000)
    assert json.loads(convert(f"{name}\n1\n", "csv", "json")) == [{name: "1"}]


@pytest.mark.parametrize("format", FORMATS)
def test_writes_a_result_s_value(format):
    result = extract("Due date: 4 March 2025\nCopy: 2.50", "due_date date, copy float")
    assert result.data == {"due_date": "2025-03-04", "copy": 2.5}
    assert write(result.value, format) == write(result.data, format)


def test_writes_lists_of_instances_and_of_results():
    class Site(pydantic.BaseModel):
        home: pydantic.HttpUrl = pydantic.Field(alias="home page")

    assert (
        dumps([Site(**{"home page": "https://larkspur.example/"})], "csv") == "home page\nhttps://larkspur.example/\n"
    )
    result = extract("Total 5.00", "receipt")
    assert json.loads(dumps([result])) == [result.flat()]


def test_convert_takes_text_and_no_path():
    with pytest.raises(UsageError, match="takes text"):
        convert(Path("data.json"), "json", "yaml")
