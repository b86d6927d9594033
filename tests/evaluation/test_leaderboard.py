import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest

from fieldwright import ModelError, UsageError, generate, grade
from fieldwright.evaluation.leaderboard import SHIPPED_TASKS, bench, read_tasks
from fieldwright.evaluation.leaderboard.standings import Rate
from fieldwright.formats import FORMATS
from tests.cli.commands import run, write_lines
from tests.models.llm.stand_in import Answer, Failure, StandIn

CHROMIUM = Path("/usr/bin/chromium")
MARKUP = "</script><img src=x onerror=alert(1)>"


def task(id, prompt, *paths):
    return {"id": id, "format": "toml", "prompt": prompt, "evaluation_criteria": {"required_content": paths}}


@pytest.fixture
def tasks(tmp_path):
    lines = [task("fair", "TOML with car.make", "car.make"), task("unfair", "TOML with car.make!", "unseen.path")]
    return write_lines(tmp_path / "tasks.jsonl", lines)


def chatty(request):
    return Answer({"car": {"make": "Kia"}}) if request.schema else Answer(text=MARKUP)


def test_ships_ten_tasks_a_format_that_can_all_be_passed():
    shipped = read_tasks(SHIPPED_TASKS)
    assert Counter(one.format for one in shipped) == dict.fromkeys(FORMATS, 10)
    for one in shipped:
        text = generate("", one.format, require=one.required).text
        assert grade(text, one.format, one.required).passed
        names = {key for path in one.required for key in path.removeprefix("csv::").split(".")}
        assert all(name.partition("[")[0].strip("@*") in one.prompt for name in names), one.id


def test_intervals_are_wilsons():
    assert Rate.of([True] * 8 + [False] * 2) == Rate(8, 10, 0.8, 0.4902, 0.9433)


def test_ranks_each_model_at_its_address_without_showing_it_the_paths(tasks, tmp_path):
    with StandIn(chatty) as one, StandIn(chatty) as other:
        models = "--model", f"openai:a@{one.url}", "openai:b", "--base-url", other.url
        ran = run("bench", tasks, *models, "-o", tmp_path)
    assert (ran.status, len(one.requests), len(other.requests)) == (0, 4, 4)
    assert "unseen" not in json.dumps([request.body for request in one.requests])
    standings = json.loads((tmp_path / "leaderboard.json").read_text())["standings"]
    assert [(row["mode"], row["passed"]["count"]) for row in standings] == [
        ("offline", 1), ("guided", 1), ("guided", 1), ("raw", 0), ("raw", 0),
    ]  # fmt: skip
    assert standings[1]["outcomes"][1]["reason"] == "Missing: unseen.path"


def test_an_outage_stops_the_run_and_the_next_asks_only_for_the_rest(tasks, tmp_path):
    with StandIn(lambda request: Failure(503) if request.schema else chatty(request)) as server:
        llms = [server.llm(retries=0)]
        with pytest.raises(ModelError):
            bench(read_tasks(tasks), llms, tmp_path)
        with (tmp_path / "responses.jsonl").open("a") as log:
            log.write('{"key": "torn')
        server.script = chatty
        standings = bench(read_tasks(tasks), llms, tmp_path)
        assert sum(request.schema is None for request in server.requests) == 2
        server.requests.clear()
        assert bench(read_tasks(tasks), llms, tmp_path) == standings
        assert server.requests == []


def test_a_rejected_request_stops_the_run_and_is_not_kept(tasks, tmp_path):
    with StandIn(lambda request: Failure(400, "max_tokens is too large")) as server:
        with pytest.raises(ModelError, match="max_tokens"):
            bench(read_tasks(tasks), [server.llm()], tmp_path)
        assert "max_tokens" not in (tmp_path / "responses.jsonl").read_text()
        server.script = chatty
        assert [one.passed.count for one in bench(read_tasks(tasks), [server.llm()], tmp_path)] == [1, 1, 0]


def test_responses_of_the_last_release_are_kept_but_for_its_set_up_faults(tasks, tmp_path):
    with StandIn(chatty) as server:
        identity = f"openai:stand-in {server.url} auto 8192 2048"
        fault = f"The model stand-in at {server.url} rejected the request (HTTP 400: No). Try another mode."
        stored = [("raw", "[car]\nmake = 'kept'", None), ("guided", "", fault)]
        write_lines(
            tmp_path / "responses.jsonl",
            [
                {
                    "key": sha256(
                        json.dumps([mode, identity, "fair", "toml", "TOML with car.make"]).encode()
                    ).hexdigest()[:16],
                    "contestant": f"openai:stand-in {mode}",
                    "task": "fair",
                    "text": text,
                    "note": note,
                    "output_tokens": 0,
                }
                for mode, text, note in stored
            ],
        )
        standings = bench(read_tasks(tasks)[:1], [server.llm()], tmp_path)
    texts = {one.mode: one.outcomes[0].text for one in standings}
    assert ("kept" in texts["raw"], "Kia" in texts["guided"], len(server.requests)) == (True, True, 1)


def test_a_model_that_answers_nothing_gets_no_credit_for_conversions(tmp_path):
    lines = [task("a", "TOML with car.make", "car.make"), task("b", 'Convert {"a": 1} to TOML', "a")]
    with StandIn(lambda request: Answer(text="Hm")) as server:
        standings = bench(read_tasks(write_lines(tmp_path / "tasks.jsonl", lines)), [server.llm()], tmp_path)
    assert {one.mode: one.passed.count for one in standings} == {"offline": 2, "guided": 0, "raw": 0}


def test_no_two_contestants_share_a_name(tasks, tmp_path):
    with StandIn(chatty) as one, StandIn(chatty) as other:
        names = {row.name for row in bench(read_tasks(tasks), [one.llm(), other.llm()], tmp_path)}
        with pytest.raises(UsageError, match="twice"):
            bench(read_tasks(tasks), [one.llm(), one.llm()], tmp_path)
    assert len(names) == 5
    assert {"offline engine", f"openai:stand-in@{one.url} raw"} < names


def test_the_tasks_are_never_written_over(tasks, tmp_path):
    ran = run("bench", tasks.rename(tmp_path / "responses.jsonl"), "-o", tmp_path)
    assert (ran.status, "overwrite" in ran.err) == (2, True)


@pytest.fixture
def cases(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")
    lines = [
        {
            "input": f"Ref: {ref}\nWe all thought it was teal.",
            "schema": "ref, shade",
            "expected": {"ref": ref, "shade": "teal"},
        }
        for ref in ("AB-1", "CD-2")
    ]
    return write_lines(tmp_path / "cases.jsonl", lines)


def careless(request):
    """Right about the shade, and invents a reference."""
    return Answer({name: {"ref": "ZZ-9", "shade": "teal"}.get(name) for name in request.schema["properties"]})


def test_ranks_extraction_raw_through_the_pipeline_and_in_the_cascade(cases, tmp_path):
    with StandIn(careless) as server:
        arguments = "bench", cases, "--model", f"anthropic:claude-haiku-4-5@{server.address}", "-o", tmp_path
        ran = run(*arguments)
        asked = len(server.requests)
        assert (ran.status, run(*arguments).out, len(server.requests)) == (0, ran.out, asked)
    rows = {row["mode"]: row for row in json.loads((tmp_path / "extraction.json").read_text())["standings"]}
    assert (rows["raw"]["f1"], rows["raw"]["ece"], rows["raw"]["requests"]) == (0.5, None, 2)
    assert rows["pipeline"]["f1"] > rows["raw"]["f1"]
    assert (rows["offline"]["cost"], rows["raw"]["cost"]) == (0, None)  # A server of one's own has no known price.
    assert all(rows[mode]["ece"] is not None for mode in ("offline", "pipeline", "cascade"))
    assert sum(row["requests"] for row in rows.values()) == asked
    assert "offline engine" in (tmp_path / "extraction.html").read_text()


def test_a_cascade_whose_model_fails_is_not_ranked(cases, tmp_path):
    with StandIn(careless) as server:
        arguments = "bench", cases, "--model", f"openai:a@{server.url}", "-o", tmp_path
        assert run(*arguments).status == 0
        kept = (tmp_path / "extractions.jsonl").read_text()
        server.script = lambda request: Failure(400, "No tools here")
        ran = run(*arguments, "--escalate-below", "1")
    assert (ran.status, "No tools here" in ran.err) == (1, True)
    assert (tmp_path / "extractions.jsonl").read_text() == kept


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([{"id": 1}], "Line 1"),
        ([task("a", "x", "b")] * 2, "repeats"),
        ([task("a", "x", "b[")], "path"),
        ([], "no tasks"),
    ],
)
def test_a_bad_tasks_file_names_the_place(tmp_path, lines, message):
    ran = run("bench", write_lines(tmp_path / "tasks.jsonl", lines), "-o", tmp_path)
    assert ran.status == 2
    assert message in ran.err


@pytest.mark.skipif(not CHROMIUM.exists(), reason="The page is tested in Chromium.")
def test_the_page_compares_two_contestants_and_shows_responses_as_text(tasks, tmp_path):
    from playwright.sync_api import sync_playwright

    with StandIn(chatty) as server:
        bench(read_tasks(tasks), [server.llm()], tmp_path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto((tmp_path / "index.html").as_uri())
        assert page.inner_text("#right pre") == MARKUP
        assert page.locator("img").count() == 0
        assert "only the left 1" in page.inner_text("#tally")
        assert page.locator("#task option").all_inner_texts() == ["≠ fair (only the left passes)", "unfair"]
        page.select_option("#task", "unfair")
        assert page.inner_text("#left .verdict") == "Missing: unseen.path"
