import json
from collections import Counter
from pathlib import Path

import pytest

from fieldwright import ModelError, generate, grade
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
        page.select_option("#task", "unfair")
        assert page.inner_text("#left .verdict") == "Missing: unseen.path"
