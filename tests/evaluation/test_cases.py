import json

import pytest

from fieldwright.errors import FormatError, UsageError
from fieldwright.evaluation.cases import Case, read_cases

TEXT = "Größe: 12 € für Müller & Söhne\nZeile zwei"
CASES = [{"input": TEXT, "schema": "invoice", "expected": {"vendor_name": "Müller & Söhne"}}] * 2
LINES = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in CASES)
ARRAY = json.dumps(CASES, ensure_ascii=False, indent=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", [LINES, ARRAY, f"\n{LINES}\n \n".replace("\n", "\r\n"), LINES.strip()])
def test_reads_files_as_they_are_saved(tmp_path, text, encoding):
    (path := tmp_path / "cases").write_bytes(text.encode(encoding))
    assert read_cases(path) == [Case(id, TEXT, "invoice", {"vendor_name": "Müller & Söhne"}) for id in "12"]


def test_a_unicode_line_separator_does_not_end_a_line(tmp_path):
    (path := tmp_path / "cases").write_text('{"input": "a\u2028b\x85c", "expected": {}}', "utf-8")
    assert read_cases(path, "receipt") == [Case("1", "a\u2028b\x85c", "receipt", {})]


def test_paths_are_relative_to_the_file(tmp_path):
    (path := tmp_path / "cases").write_text('{"id": 7, "file": "a/b.pdf", "schema": "s.yaml", "expected": {}, "x": 1}')
    assert read_cases(path, "invoice") == [Case("7", tmp_path / "a/b.pdf", tmp_path / "s.yaml", {})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no cases"),
        (LINES + "\n{oops", "Line 4 .* not valid JSON"),
        ("[{}", "not a valid JSON array"),
        ("[3]", "Item 1 .* not a JSON object"),
        ('{"input": "a", "schema": "invoice"}', "needs `expected`"),
        ('{"input": "a", "expected": {"total": NaN}}', "Write null"),
        ('{"input": "a", "expected": {"total": 1' + "0" * 400 + "}}", "Infinity"),
        ('{"file": "a\\u0000", "expected": {}}', "null character"),
        ('{"input": "a", "expected": {}}', "needs a `schema`"),
        ('{"input": "a", "file": "b", "expected": {}}', "either `input`"),
        ('{"input": "a", "expected": {}, "spans": {"a": 3}}', "malformed `spans`"),
        ('{"id": "a", "input": "a", "schema": "invoice", "expected": {}}\n' * 2, "Line 2 .* repeats the id 'a'"),
    ],
)
def test_names_the_place_and_the_fault(tmp_path, text, cause):
    (path := tmp_path / "cases").write_text(text, "utf-8")
    with pytest.raises(FormatError, match=cause):
        read_cases(path)


def test_a_missing_file_is_bad_usage(tmp_path):
    with pytest.raises(UsageError, match="Cannot read"):
        read_cases(tmp_path / "nowhere.jsonl")


def test_files_of_different_encodings_may_be_joined(tmp_path):
    (path := tmp_path / "cases").write_bytes(b"".join(map(LINES.encode, ["utf-8", "cp1252", "utf-8-sig"])))
    assert [case.source for case in read_cases(path)] == [TEXT] * 6
