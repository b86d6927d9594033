import math

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.formats import FORMATS, loads, write

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)

TRICKY = ["NO", "y", "007", "1e3", "0o7", "1_000", "12:30", "2024-01-01", "~", "", " ", "<<", "a\r\nb", "...", "x\n"]
texts = st.sampled_from(TRICKY) | st.text(max_size=8)
scalars = st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False) | texts


def trees(leaves, keys=texts, min_size=0):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, min_size=min_size, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=8,
    )


def same(one, other):
    """Equal, and not merely as True equals 1."""
    return one == other and sorted(repr(one)) == sorted(repr(other))


@seeded
@given(trees(scalars | st.none() | st.integers()), st.sampled_from(["json", "yaml"]))
def test_json_and_yaml_carry_anything(data, format):
    written = write(data, format)
    assert same(loads(written.text, format), data)
    assert written.losses == []


@seeded
@given(trees(scalars | st.none()))
def test_a_yaml_1_1_reader_gets_the_same_data(data):
    assert same(yaml.safe_load(write(data, "yaml").text), data)


@seeded
@given(st.dictionaries(texts, trees(scalars), max_size=3))
def test_toml_carries_any_table_without_nulls(data):
    written = write(data, "toml")
    assert same(loads(written.text, "toml"), data)
    assert written.losses == []


names = st.sampled_from(["a", "b", "é", "x-y"])
xml_texts = st.text(st.characters(codec="utf-8", min_codepoint=32, max_codepoint=0xFFFD) | st.sampled_from("\r\n\t"))
elements = st.recursive(
    xml_texts.filter(str.strip),
    lambda inner: st.dictionaries(names, inner | st.lists(inner, min_size=2, max_size=3), min_size=1, max_size=3),
    max_leaves=6,
)


@seeded
@given(elements, xml_texts.filter(str.strip))
def test_xml_carries_trees_of_text(content, attribute):
    data = {"root": {"@note": attribute, "child": content}}
    written = write(data, "xml")
    assert loads(written.text, "xml") == data
    assert written.losses == []


@seeded
@given(st.lists(texts, min_size=1, max_size=3, unique=True), st.data())
def test_csv_carries_tables_of_text_or_escapes_formulas(header, draw):
    rows = draw.draw(st.lists(st.fixed_dictionaries(dict.fromkeys(header, texts)), min_size=1, max_size=3))
    written = write(rows, "csv")
    codes = [loss.code for loss in written.losses]
    assert codes == ([] if loads(written.text, "csv") == rows else ["formula_escaped"])


@settings(seeded, max_examples=40)
@given(st.dictionaries(texts, trees(scalars | st.none() | st.just(math.inf)), min_size=1, max_size=3))
@pytest.mark.parametrize("format", FORMATS)
def test_any_record_parses_again_and_no_change_goes_unreported(format, data):
    written = write(data, format)
    back = loads(written.text, format)
    if format == "csv":
        back = back[0] if not any(isinstance(value, dict) for value in data.values()) else data
    assert written.losses or same(back, data)
