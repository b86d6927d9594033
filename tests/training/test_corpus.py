import json
import re
from itertools import count

import jsonschema
import pypdfium2 as pdfium
import pytest

from fieldwright.documents import read_file
from fieldwright.evaluation.cases import read_cases
from training.corpus import render, structure
from training.corpus.kinds import library
from training.corpus.office import write_docx, write_text, write_xlsx
from training.corpus.page import compose
from training.corpus.printing import chromium
from training.corpus.values import COUNTRIES, lists

KINDS = library().kinds
needs_chromium = pytest.mark.skipif(not chromium(), reason="Chromium is not on PATH")


def leaves(label, path=""):
    if isinstance(label, dict):
        for key, value in label.items():
            yield from leaves(value, f"{path}.{key}".lstrip("."))
    elif isinstance(label, list) and label and isinstance(label[0], dict):
        for item in label:
            yield from leaves(item, f"{path}[]")
    else:
        yield path, label


def without_nulls(label):
    if isinstance(label, dict):
        return {key: without_nulls(value) for key, value in label.items() if value is not None}
    return list(map(without_nulls, label)) if isinstance(label, list) else label


def letters(text):
    return re.sub(r"[\W_]", "", text.casefold())


def digits(text):
    return re.sub(r"[^0-9]", "", text).strip("0")


def printed(truth, binding):
    """The texts that a binding points at."""
    if "pair" in binding:
        return [value.text] if (value := truth["pairs"][binding["pair"]]["value"]) else []
    texts = []
    for table in (truth["tables"][index] for index in binding["tables"]):
        for row, line in enumerate(table["rows"]):
            for cell in line.cells:
                record, column = (cell.column, row) if table["layout"] == "transposed" else (row, cell.column)
                if column in binding["columns"] and binding.get("row", record) == record:
                    texts.append(cell.text.text)
    return texts


def schema_at(schema, path):
    for key in path.split("."):
        schema = schema.get("properties", {}).get(key.removesuffix("[]"), {})
        schema = schema["items"] if key.endswith("[]") else schema
    return schema


def check_labels(kind, number):
    truth = structure(compose(KINDS[kind], number, seed=0), "file", schemas=3)
    assert truth["cases"]
    for case in truth["cases"]:
        jsonschema.validate(without_nulls(case["expected"]), case["schema"], jsonschema.Draft202012Validator)
        for path, label in leaves(case["expected"]):
            if not (schema := schema_at(case["schema"], path)) or "additionalProperties" in schema:
                continue
            if (binding := truth["bindings"][case["id"]][path]) is None:
                assert label is None
            elif "option" in binding:
                assert truth["choices"][binding["choice"]]["options"][binding["option"]]["ticked"] is label
            elif label and {"pair", "columns"} & binding.keys():
                texts = printed(truth, binding)
                if schema["type"] in ("number", "integer"):
                    assert digits(f"{label:.4f}") in map(digits, texts), (case["id"], path)
                elif schema["type"] == "string" and not {"enum", "format"} & schema.keys():
                    assert letters(label) in map(letters, texts), (case["id"], path)


@pytest.mark.parametrize("kind", KINDS)
def test_labels_fit_their_schema_and_are_printed_where_they_are_bound(kind):
    check_labels(kind, 0)


def test_kinds_are_worded_in_each_of_their_languages():
    for kind in KINDS.values():
        languages = kind.titles.keys() - {"id"}  # Indonesian bills mix in English.
        assert languages <= COUNTRIES.keys()
        for field in (field for block in kind.blocks for field in block.fields + block.grouping):
            assert languages <= field.captions.keys() or list(field.captions) == ["en"], (kind.name, field.names)
            if field.generator in ("one", "many"):
                counts = {wording.count(", ") for each in lists(field.argument).values() for wording in each}
                assert len(counts) == 1, (kind.name, field.names)


def test_the_seed_decides_the_document():
    first, again, other = (compose(KINDS["lease"], 0, seed) for seed in (1, 1, 2))
    assert first.html == again.html
    assert [text.text for text in first.texts.values()] != [text.text for text in other.texts.values()]


@needs_chromium
def test_boxes_hold_their_text_and_a_stopped_run_goes_on(tmp_path):
    kinds = [KINDS["payslip"], KINDS["race_results"]]
    render(tmp_path, kinds, per_kind=2, seed=0)
    whole = (tmp_path / "cases.jsonl").read_text(encoding="utf-8")
    kept, *_, lost = sorted(tmp_path.glob("files/*.json"))
    written = kept.stat().st_mtime_ns
    lost.unlink()
    render(tmp_path, kinds, per_kind=2, seed=0)
    assert (tmp_path / "cases.jsonl").read_text(encoding="utf-8") == whole
    assert kept.stat().st_mtime_ns == written
    assert {case.group for case in read_cases(tmp_path / "cases.jsonl")} == {"payslip", "race_results"}

    checked = 0
    for path in tmp_path.glob("files/*.pdf"):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        with pdfium.PdfDocument(path) as document:
            assert not any(map(pdfium.raw.FPDFPage_GetAnnotCount, document))
            pages = [(page.get_textpage(), page.get_height()) for page in document]
            for cell in (cell for table in truth["tables"] for row in table["rows"] for cell in row["cells"]):
                found = ""
                for page, left, top, right, bottom in cell["boxes"]:
                    text, height = pages[page]
                    middle = height - (top + bottom) / 2
                    found += text.get_text_bounded(left, middle - 2, right, middle + 2)
                assert letters(cell["text"]) in letters(found)
                checked += 1
    assert checked > 50


@pytest.mark.parametrize(("suffix", "write"), [("docx", write_docx), ("xlsx", write_xlsx), ("txt", write_text)])
def test_other_formats_hold_every_value(tmp_path, suffix, write):
    sheets = (compose(KINDS["census_table"], number, seed=0) for number in count())
    sheet = next(sheet for sheet in sheets if sheet.format != "pdf")
    write(sheet, path := tmp_path / f"census.{suffix}")
    words = set(re.findall(r"\w+", read_file(path.read_bytes()).text))
    cells = [cell for table in sheet.tables for line in table["rows"] for cell in line.cells]
    assert len(cells) > 20
    assert {word for cell in cells for word in re.findall(r"\w+", cell.text.text)} <= words


@needs_chromium
def test_a_scan_has_no_text_and_ink_in_its_boxes(tmp_path):
    render(tmp_path, [KINDS["shop_receipt"]], per_kind=1, seed=0, scans=1)
    (case,) = read_cases(tmp_path / "builtin.jsonl")
    assert case.schema == "receipt"
    assert case.expected["total_amount"] == pytest.approx(sum(item["total"] for item in case.expected["line_items"]))
    with pdfium.PdfDocument(case.source) as document:
        assert not document[0].get_textpage().count_chars()
        image = document[0].render(2).to_pil().convert("L")
    for pair in json.loads(case.source.with_suffix(".json").read_bytes())["pairs"]:
        darkest, lightest = image.crop([2 * edge for edge in pair["caption"]["boxes"][0][1:]]).getextrema()
        assert lightest - darkest > 80
