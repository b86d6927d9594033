import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from fieldwright import FormatError, SchemaError, UsageError, evaluate
from tests.cli.commands import EXAMPLES, run, write_lines

CHROMIUM = Path("/usr/bin/chromium")
ATTACK = "<script>document.title = 'owned'</script>"
CASES = [
    {"id": "a", "input": "Alder, 10", "schema": "invoice", "expected": {"name": "Alder", "total": 10}},
    {
        "id": "b",
        "name": "march.pdf",
        "input": f"{ATTACK} Birch, 1.200,00",
        "schema": "invoice",
        "expected": {"name": "Birch", "total": 1200},
    },
    {"id": "c", "input": "Cedar", "schema": "name str", "expected": {"name": "Cedar", "total": None}},
]
RESULTS = [
    {"id": "a", "data": {"name": "ALDER", "total": 10}, "confidence": 0.9, "fields": {"name": {"confidence": 0.7}}},
    {
        "id": "b",
        "data": {"name": ATTACK, "total": None},
        "confidence": 0.4,
        "fields": {"name": {"confidence": 0.3, "evidence": [{"start": 0, "end": len(ATTACK)}]}},
    },
    {"id": "c", "error": {"code": "timed_out", "message": "Too slow.\x1b[2J"}},
]


@pytest.fixture
def cases(tmp_path):
    return write_lines(tmp_path / "cases.jsonl", CASES)


@pytest.fixture
def results(tmp_path):
    return write_lines(tmp_path / "results.jsonl", RESULTS)


def test_scores_saved_results(cases, results):
    scores = json.loads(run("eval", cases, "--results", results, "--json").out)
    expected = {"f1": 4 / 8, "precision": 2 / 3, "recall": 2 / 5, "null_rate": 2 / 5, "classic_f1": 1 / 3}
    expected |= {"calibration_gap": 1, "auroc": 1, "ece": 0.6 / 3, "perfect": 1 / 3, "failed": 1}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert {name: part["f1"] for name, part in scores["fields"].items()} == pytest.approx({"name": 0.4, "total": 2 / 3})
    assert {name: part["f1"] for name, part in scores["schemas"].items()} == {"invoice": 4 / 7, "name str": 0}
    assert [target["met"] for target in scores["targets"]] == [False, True, False]
    assert evaluate(cases, results=results).to_dict() == scores


def test_the_summary_lists_failures_as_plain_text(cases, results):
    ran = run("eval", cases, "--results", results)
    assert ran.status == 0
    assert "Failed: c: Too slow.\\u001b[2J" in ran.out


def test_check_turns_a_miss_into_exit_1(cases, results):
    missed = run("eval", cases, "--results", results, "--check")
    assert (missed.status, missed.err) == (1, "Error: The run misses its target for classic_f1, null_rate.\n")
    assert run("eval", cases, "--results", results, "--check", "--min-f1", 0.3, "--max-null-rate", 0.5).status == 0


def test_a_gap_that_is_not_measurable_is_no_miss(cases, results):
    ran = run("eval", write_lines(cases, CASES[:1]), "--results", results, "--check")
    assert ran.status == 0
    assert "not measurable" in ran.out


def test_a_value_cited_at_the_wrong_place_is_wrong(cases, results):
    write_lines(cases, [{**CASES[0], "spans": {"total": [7, 9]}}])
    assert evaluate(cases, results=results).f1 == 0.5


def test_warns_of_labels_that_are_only_written_another_way(cases, results):
    write_lines(cases, [{**CASES[0], "expected": {"day": "03/04/2025", "total": "1.140,00", "tax": "7"}}])
    write_lines(results, [{"id": "a", "data": {"day": "2025-04-03", "total": 1140.0, "tax": 8}}])
    assert "2 of the errors may only be labels in another form" in run("eval", cases, "--results", results).err


def test_warns_of_labels_that_name_no_field_of_the_results(cases, results):
    labels = {"sum": 3, "iban": None, "rows": [{"cost": 3, "name": "Oak"}], "notes": [{"text": "Paid"}]}
    write_lines(cases, [{**CASES[0], "expected": labels}, {**CASES[2], "expected": {"unseen": 1}}])
    write_lines(results, [{"id": "a", "data": {"total": 3, "rows": [{"total": 3, "name": None}], "notes": []}}])
    assert "count as missed: rows[].cost, sum. " in run("eval", cases, "--results", results).err


def test_a_missing_or_malformed_result_is_a_failure(cases, results):
    write_lines(results, [RESULTS[0], {**RESULTS[1], "confidence": "high"}])
    failures = evaluate(cases, results=results).to_dict()["failures"]
    assert "confidence is malformed" in failures[0]["message"]
    assert "no result with this id" in failures[1]["message"]


def test_compares_two_runs(cases, results, tmp_path):
    earlier = [{"id": "a", "data": {"name": "Alder", "total": 11}}, {"id": "b", "data": {"name": "Birch"}}]
    against = write_lines(tmp_path / "old.jsonl", earlier)
    comparison = json.loads(run("eval", cases, "--results", results, "--against", against, "--json").out)["comparison"]
    assert comparison["fixed"] == [{"id": "a", "field": "total", "predicted": 11, "expected": 10}]
    assert comparison["broken"] == [{"id": "b", "field": "name", "predicted": ATTACK, "expected": "Birch"}]
    assert comparison["fields"]["total"] == pytest.approx({"before": 0, "after": 2 / 3})
    assert "Broken values: 1" in run("eval", cases, "--results", results, "--against", against).out


def test_refuses_choices_that_would_be_ignored(cases, results):
    assert run("eval", cases, "--results", results, "--locale", "de").status == 2
    assert "is a case and not a result" in run("eval", cases, "--results", cases).err
    with pytest.raises(UsageError, match="Give one of them"):
        evaluate(cases, results=results, url="http://127.0.0.1:1")


def test_a_zip_is_scored_as_it_is_and_its_worst_field_comes_first(results, tmp_path):
    def zipped(name, member):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(
                member, "\n".join(map(json.dumps, [CASES[0] | {"expected": {"name": "Alder", "total": 11}}]))
            )
        return tmp_path / name

    report = tmp_path / "report.html"
    assert run("eval", zipped("cases.zip", "export/cases.jsonl"), "--results", results, "--report", report).status == 0
    assert report.read_text().index(">total<") < report.read_text().index(">name<")
    with pytest.raises(FormatError, match="must hold one cases"):
        evaluate(zipped("other.zip", "notes.txt"))
    (tmp_path / "torn.zip").write_bytes((tmp_path / "cases.zip").read_bytes()[:50])
    with pytest.raises(FormatError, match="Cannot unpack"):
        evaluate(tmp_path / "torn.zip")


def test_cases_given_as_a_list_name_the_remedy():
    with pytest.raises(UsageError, match="JSON Lines file"):
        evaluate(CASES)


class OtherProduct(BaseHTTPRequestHandler):
    """Knows one route and the flat form, is busy at first, and fails on inline schemas."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.append(self.headers["X-API-Key"])
        if self.path != "/extract/text":
            self.answer(404, {})
        elif len(self.server.keys) == 2:
            self.answer(503, {})
        elif "schema_name" not in request:
            self.answer(500, {"detail": list(request["schema"]["properties"])})
        else:
            self.answer(200, {"name": request["text"].split(",")[0], "confidence": 0.9, "validation_errors": []})

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


def test_scores_another_product_and_lists_failed_requests(cases):
    with HTTPServer(("127.0.0.1", 0), OtherProduct) as server:
        server.keys = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        ran = run("eval", cases, "--url", f"{url}/extract/text", "--api-key", "k", "--json")
        wrapped = run("eval", cases, "--url", f"http://127.0.0.1:{server.server_port + 2**16}")
        miscopied = run("eval", cases, "--url", url, "--api-key", "“k”")
        server.shutdown()
    assert (wrapped.status, miscopied.status) == (2, 2)
    scores = json.loads(ran.out)
    assert scores["classic_f1"] == pytest.approx(2 / 9)
    assert scores["failures"] == [{"id": "c", "message": 'The server answered 500: {"detail": ["name"]}'}]
    assert set(server.keys) == {"k"}

    gone = run("eval", cases, "--url", url)
    assert gone.status == 1
    assert "No case gave a result. The request failed" in gone.err


def test_the_examples_score_alike_in_process_and_from_a_batch(tmp_path):
    cases, results = EXAMPLES / "cases.jsonl", tmp_path / "out.jsonl"
    run("batch", cases, "-o", results, "--workers", 1)
    direct = evaluate(cases)
    assert (direct.failed, direct.f1 > 0.7) == (0, True)
    assert direct.to_dict() == evaluate(cases, results=results).to_dict()


@pytest.mark.skipif(not CHROMIUM.exists(), reason="Chromium is not installed")
def test_the_report_stands_alone_and_shows_text_as_text(cases, results, tmp_path):
    from playwright.sync_api import sync_playwright

    report = tmp_path / "report.html"
    assert run("eval", cases, "--results", results, "--against", results, "--report", report).status == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert requests == [report.as_uri()]
        assert page.locator("script").count() == 0
        assert page.locator(".errors mark").all_inner_texts() == [ATTACK, "Birch", "1.200,00"]
        assert "Scored the results in results.jsonl" in page.locator("h1 + p").inner_text()
        assert page.locator(".parts a").all_inner_texts() == ["name", "total"]
        page.locator(".parts").get_by_role("link", name="total").click()
        assert page.locator(":target h3").inner_text() == "total"
        page.locator(":target").get_by_role("link", name="march.pdf").click()
        assert page.locator(":target").is_visible()
        assert page.get_by_role("img").count() == 2
        assert page.locator(".bar").count() == 4


def test_an_unknown_schema_option_is_bad_usage_and_scores_nothing(tmp_path):
    cases = write_lines(tmp_path / "bare.jsonl", [{"input": "Total 3.00", "expected": {"total_amount": 3}}])
    ran = run("eval", cases, "--schema", "invoce")
    assert (ran.status, ran.out) == (2, "")
    with pytest.raises(SchemaError, match="invoce"):
        evaluate(cases, schema="invoce")
