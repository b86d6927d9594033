"""Joint choice, on candidates whose probabilities are set by hand."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from fieldwright.documents import Span, read_text
from fieldwright.engines.candidate import Candidate, Slot
from fieldwright.engines.draft import Draft, assemble
from fieldwright.errors import Problem
from fieldwright.extraction.beliefs import Factor, settle_jointly
from fieldwright.extraction.completeness import completeness
from fieldwright.extraction.confidence import record_confidence
from fieldwright.extraction.finish import finish
from fieldwright.schemas import load_schema
from tests.extraction.by_hand import decided


def choose(text, beliefs, checks=()):
    """`beliefs` gives each number field the probability of some of the text's words, by position."""
    schema = load_schema(
        {"type": "object", "properties": {name: {"type": "number"} for name in beliefs}, "x-checks": [*checks]}
    )
    document = read_text(text)
    words = document.words(Span(0, len(text)))
    slots = []
    for field in schema.fields:
        spans = {Span(*words[at][:2]): chance for at, chance in beliefs[field.name].items()}
        candidates = [Candidate(float(text[slice(*at)]), (at,), "layout", probability=p) for at, p in spans.items()]
        slots.append(Slot(field, candidates, null_probability=1 - sum(spans.values())))
    draft = decided(text, schema, slots)[0]
    return assemble(schema, draft.values), draft


def test_a_span_fills_one_field():
    data, _ = choose("10 20", {"first": {0: 0.95}, "second": {0: 0.6, 1: 0.3}})
    assert data == {"first": 10, "second": 20}


def test_null_is_a_choice():
    data, draft = choose("10", {"first": {0: 0.95}, "second": {0: 0.6}})
    assert data == {"first": 10, "second": None}
    assert 0 < draft.missed["second",] < 0.5


def test_equal_values_cite_their_own_places():
    _, draft = choose("40 40", {"room": {0: 0.6, 1: 0.39}, "guests": {0: 0.5, 1: 0.49}})
    assert [draft.values[name,].spans for name in ("room", "guests")] == [(Span(0, 2),), (Span(3, 5),)]


def test_a_check_that_holds_outweighs_a_likelier_value():
    beliefs = {"net": {0: 0.95}, "tax": {1: 0.95}, "gross": {2: 0.3, 3: 0.65}}
    assert choose("100 20 120 170", beliefs)[0]["gross"] == 170
    assert choose("100 20 120 170", beliefs, ["net + tax == gross"])[0]["gross"] == 120


@pytest.mark.parametrize("seed", range(10))
def test_beliefs_are_exact_on_a_chain(seed):
    random = np.random.default_rng(seed)
    priors = [random.random(size) for size in (2, 3, 4, 2)]
    factors = [Factor((0, 1, 2), random.random((2, 3, 4))), Factor((2, 3), random.random((4, 2)))]
    joint = np.zeros((2, 3, 4, 2))
    for at in itertools.product(*map(range, joint.shape)):
        joint[at] = np.prod([prior[i] for prior, i in zip(priors, at, strict=True)])
        joint[at] *= factors[0].table[at[:3]] * factors[1].table[at[2:]]
    for axis, (_, belief) in enumerate(settle_jointly(priors, factors, lambda belief: int(belief.argmax()))):
        exact = joint.sum(axis=tuple(other for other in range(4) if other != axis))
        assert belief == pytest.approx(exact / exact.sum())


def test_a_likely_miss_lowers_the_confidence_of_the_record():
    values = {("total",): Candidate(1.0, (), "layout", probability=1.0)}
    assert record_confidence(Draft(values, {("date",): 0.0})) == 1
    assert record_confidence(Draft(values, {("date",): 1.0})) == pytest.approx(2 / 3)


def test_list_items_that_differ_only_in_a_sign_are_kept_apart():
    schema, text = load_schema("skills list"), "C, C++, C#, c#"
    spans = [Span(*found.span()) for found in re.finditer(r"[^, ]+", text)]
    candidates = [Candidate(text[slice(*at)], (at,), "layout", probability=0.45) for at in spans]
    slot = Slot(schema.leaves[0], candidates)
    draft = decided(text, schema, [slot])[0]
    assert assemble(schema, draft.values) == {"skills": ["C", "C++", "C#"]}


def finished(beliefs, unread=()):
    schema, text = load_schema("weight number"), "10 20 30"
    spans = [Span(at, at + 2) for at in (0, 3, 6)]
    found = [
        Candidate(float(text[slice(*at)]), (at,), "layout", probability=p) for at, p in zip(spans, beliefs, strict=True)
    ]
    document = replace(read_text(text), unread=unread)
    return finish(*decided(document, schema, [Slot(schema.fields[0], found, null_probability=0.01)]), calibrated=False)


def test_runners_up_are_offered_with_their_evidence():
    result = finished([0.3, 0.68, 0.01])
    [other] = result.to_dict()["alternatives"]["weight"]
    assert (result.data["weight"], other["value"], other["evidence"][0]["text"]) == (20, 10, "10")
    assert other["confidence"] == pytest.approx(0.3, abs=0.01)


def test_alternatives_allow_for_what_was_not_read():
    result = finished([0.49, 0.5, 0.0], (Problem(None, "page_unread", "Page 2 is damaged."),))
    assert result.alternatives["weight"][0].confidence <= result.fields["weight"].confidence < 0.45


@pytest.mark.parametrize(
    ("rows", "columns", "least", "most"), [(6, (0, 1, 2), 1, 1), (6, (1, 2), 0.6, 0.8), (2, (0, 1, 2), 0.3, 0.6)]
)
def test_a_table_without_some_of_its_rows_or_columns_is_incomplete(rows, columns, least, most):
    names = ("day", "payee", "amount")
    item = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
    schema = load_schema({"type": "object", "properties": {"moves": {"type": "array", "items": item}}})
    document = read_text("\n".join(f"1{day}.03.2026    Grocer    {day}4.50" for day in range(6)))
    values = {
        ("moves", row, names[column]): Candidate("", (Span(*document.lines[row].cells[column][:2]),), "layout")
        for row, column in itertools.product(range(rows), columns)
    }
    assert least <= completeness(Draft(values), document, schema) <= most


def test_an_unlikely_value_is_null_and_the_first_alternative():
    result = finished([0.05, 0.12, 0.08])
    assert (result.data, result.fields) == ({"weight": None}, {})
    assert [other.value for other in result.alternatives["weight"]] == [20, 30, 10]
