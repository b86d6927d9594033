import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from stdnum import iban

from fieldwright.schemas import load_schema
from fieldwright.values import find, settle
from training.generator import FAMILIES, generate_cases
from training.generator.grammar import sections
from training.generator.verbs import VERBS

ISO_FORM = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
NUMBER_WORDS = sections("common/*.ini")["en"]["number_words"].split()
IMPLIED = {"currency", "salary_currency"}


def letters(text):
    return re.sub(r"\W", "", text.casefold())


def leaves(value, field):
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item, field.item)]
    if isinstance(value, dict):
        return [leaf for child in field.children for leaf in leaves(value.get(child.name), child)]
    return [] if value is None else [(field, value)]


def labels(case):
    fields = load_schema(case["schema"]).fields
    assert case["expected"].keys() <= {field.name for field in fields}
    return [leaf for field in fields for leaf in leaves(case["expected"].get(field.name), field)]


def is_written(value, text):
    if isinstance(value, str):
        # Word by word, since a neighbouring column may come between the lines of a value.
        return all(letters(word) in letters(text) for word in value.split())
    digits = f"{abs(value):.4f}".replace(".", "").strip("0")
    return digits in letters(text) or NUMBER_WORDS[int(value)] in text.casefold()


@pytest.mark.parametrize("family", FAMILIES)
def test_labels_are_written_in_their_document(family):
    checked = 0
    for case in generate_cases(family, 120, seed=1):
        for field, value in labels(case):
            if field.choices:
                assert value in field.choices
            elif not (field.type == "boolean" or field.name in IMPLIED or ISO_FORM.fullmatch(str(value))):
                assert is_written(value, case["input"]), (case["id"], field.path, value)
                checked += 1
    assert checked > 150


@pytest.mark.parametrize("family", ["form", "prose"])
def test_labels_have_the_types_of_their_inline_schema(family):
    for case in generate_cases(family, 200, seed=2):
        for field, value in labels(case):
            jsonschema.validate(value, dict(field.json))


@pytest.mark.parametrize("family", ["invoice", "invoice_prose"])
def test_date_labels_are_what_the_product_reads(family):
    read = []
    for case in generate_cases(family, 60, seed=6):
        dates = {mention.value for mention in find("date", case["input"], settle(case["input"], None))}
        read += [value in dates for field, value in labels(case) if field.kind == "date"]
    # Some documents leave the order of day and month open.
    assert sum(read) > 0.9 * len(read) > 0


def test_most_ibans_have_valid_check_digits():
    numbers = [case["expected"]["iban"] for case in generate_cases("invoice", 150, seed=3)]
    valid = [iban.is_valid(number) for number in numbers if number]
    assert sum(valid) > 0.75 * len(valid) > 0


def test_no_phrase_is_hidden_by_a_verb():
    banks = [*sections("*.ini").values(), *sections("common/*.ini").values(), *sections("invoice/*.ini").values()]
    assert {key for bank in banks for key in bank} & VERBS.keys() == set()


def test_a_seed_gives_the_same_cases_in_another_process(tmp_path):
    output = tmp_path / "cases.jsonl"
    subprocess.run(
        [sys.executable, "-m", "training.generator", "invoice", "-n", "60", "--seed", "4", "-o", output],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "12345"},
        check=True,
    )
    written = [json.loads(line) for line in output.read_bytes().splitlines()]
    assert written == list(generate_cases("invoice", 60, seed=4))
    assert written[0]["input"] != next(generate_cases("invoice", 1, seed=5))["input"]
