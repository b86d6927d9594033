import json

import pytest

from fieldwright import UsageError, grade
from tests.cli.commands import run

USERS = '{"users": [{"id": 1, "mail": null}, {"id": 2}], "none": [], "a.b": {"*": 1}, "map": {"0": {"id": 1}}}'
PLANET = """<planet name="Io"><moon><size>1</size></moon><steps><x/></steps><steps><x/><y/></steps>
<list><step><x/></step><step><x/></step></list><empty/></planet>"""


@pytest.mark.parametrize(
    ("format", "response", "path", "strict", "structeval"),
    [
        ("json", USERS, "users[0].mail", True, True),
        ("json", USERS, "users[2]", False, False),
        ("json", USERS, "users.*.id", True, True),
        ("json", USERS, "users[*].id", True, False),
        ("json", USERS, "users.*.mail", False, True),
        ("json", USERS, "users.id", False, False),
        ("json", USERS, "users.0", False, False),
        ("json", USERS, "Users", False, False),
        ("json", USERS, "none.*", False, False),
        ("json", USERS, "map.*.id", False, False),
        ("json", USERS, "map.0.id", True, True),
        ("json", USERS, "`a.b`.`*`", True, True),
        ("json", '[{"a": 1}]', "[0].a", True, True),
        ("yaml", "codes:\n  200: fine", "codes.200", True, False),
        ("toml", "[[a]]\nb = 1", "a[0].b", True, True),
        ("xml", PLANET, "planet.@name", True, True),
        ("xml", PLANET, "planet.name", False, False),
        ("xml", PLANET, "planet.@moon", False, True),
        ("xml", PLANET, "moon", False, False),
        ("xml", PLANET, "planet.moon[0].size", True, False),
        ("xml", PLANET, "planet.moon[1]", False, False),
        ("xml", PLANET, "planet.steps.*.x", True, True),
        ("xml", PLANET, "planet.steps.*.y", False, True),
        ("xml", PLANET, "planet.list.*.x", True, False),
        ("xml", PLANET, "planet.empty", True, True),
        ("xml", PLANET, "planet.empty[0]", True, False),
        ("xml", PLANET, "planet.empty.*", False, False),
        ("csv", "a.b,c[*]", "csv::c[*]", True, True),
        ("csv", "a.b,c", "a.b", True, True),
        ("csv", "a, b\n1, 2", "csv::b", True, False),
        ("csv", "a,b\nc,d", "c", False, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_paths(format, response, path, strict, structeval):
    assert grade(response, format, [path]).missing == ([] if strict else [path])
    assert grade(response, format, [path], rules="structeval").missing == ([] if structeval else [path])


@pytest.mark.parametrize(
    ("format", "response"),
    [
        ("json", 'Sure!\n```json\n{"a": 1}\n```\nAnything else?'),
        ("json", 'From:\n```yaml\nb: 1\n```\nTo:\n```JSON\n{"a": 1}\n```'),
        ("json", 'It has <code>a</code>:\n<code>\n{"a": 1}\n</code>'),
        ("json", '```json{"a": 1}```'),
        ("json", 'Here: ```{"a": 1}``` as asked.'),
        ("json", '```\n{"a": "```x```"}\n```'),
        ("json", '{"a": "<code>x</code>"}'),
        ("json", 'Never closed: <code>{"a": 1}'),
        ("json", 'Sure:\n~~~json\n{"a": 1}\n~~~'),
        ("json", '```json title="a.json"\n{"a": 1}\n```'),
        ("json", 'Run:\n```sh\nls\n```\nIt gives:\n```\n{"a": 1}\n```'),
        ("json", 'Not ```b``` but:\n```json\n{"a": 1}\n```'),
        ("json", '<think>Perhaps\n```json\n{"b": 1}\n```\n</think>\n{"a": 1}'),
        ("yaml", "```yaml\nb: |\n  ```sh\n  ls\n  ```\na: 1\n```"),
        ("json", 'Sure! As in [1], here it is: {"a": [1]} Anything else, such as {}?'),
        ("json", '{"a": 1}\n\nI hope that helps.'),
        ("xml", "Here it is:\n<a>1</a>\nDone."),
        ("yaml", "a: Press <code>Enter</code>\n"),
        ("xml", "<code> <?xml version='1.0'?>\n<a/></code>"),
        ("yaml", "Here it is:\r\n\r\n  ```yml\r\n  a: 1\r\n  b: 2\r\n  ```"),
        ("yaml", "a: |\n  ```sh\n  ls\n  pwd\n  ```\nb: 1\n"),
        ("toml", "<code>\n```toml\na = 1\n```\n</code>"),
        ("xml", "<a><code>7</code></a>"),
        ("xml", "Done: <code><a><code>7</code></a></code>"),
        ("xml", '\n<?xml version="1.0" encoding="UTF-16"?><a/>'),
        ("csv", "Your table\n```csv\na\n1\n```"),
        ("csv", "a,b\n1,<code>x</code>\n"),
    ],
)
def test_takes_the_document_out_of_a_response(format, response):
    assert grade(response, format, ["a"]).score == 1.0


@pytest.mark.parametrize(
    ("format", "response", "cause"),
    [("json", '{"a": NaN}', "NaN"), ("toml", "Sure!", "line 1"), ("xml", "<a>", "line 1"), ("csv", "a,b\n1", "row 2")],
)
def test_gives_the_parse_error(format, response, cause):
    verdict = grade(response, format, ["a"])
    assert (verdict.score, verdict.valid) == (0.0, False)
    assert cause in verdict.error


@pytest.mark.parametrize("format", ["json", "yaml", "xml", "toml", "csv"])
@pytest.mark.parametrize(
    "response",
    ["Sorry, I cannot help with that.", "", "Sure, here it is:", "I am not able to do that", "Sorry: I can't."],
)
def test_prose_is_no_document(format, response):
    assert (grade(response, format).score, grade(response, format).valid) == (0.0, False)


@pytest.mark.parametrize(
    ("format", "response"),
    [
        ("csv", "name,age"),
        ("csv", "Q,Why?\n1,Because."),
        ("yaml", "Note: It is late."),
        ("json", "[1, 2]"),
        ("json", "7"),
    ],
)
def test_a_small_document_is_not_prose(format, response):
    assert grade(response, format).score == 1.0


@pytest.mark.parametrize("response", ['Here: {"b": {"a": 1}', 'Here: {b: {"a": 1}}', '{"a": 1}, {"a": 2}', '{"a": 1}}'])
def test_a_part_of_broken_json_is_not_taken_for_the_whole(response):
    assert not grade(response, "json", ["a"]).valid


def test_only_structeval_gives_partial_credit():
    assert grade("a = 1", "toml", ["a", "b"]).score == 0.0
    assert grade("a = 1", "toml", ["a", "b"], rules="structeval").score == 0.6


@pytest.mark.parametrize("path", ["", "a..b", "a[-1]", "a[", "a.`b"])
def test_a_bad_path_is_the_callers_error(path):
    with pytest.raises(UsageError, match="cannot be read"):
        grade("{}", "json", [path])


def test_command_exits_by_the_verdict():
    assert run("grade", "-", "--format", "toml", "--require", "a", stdin=b"a = 1").status == 0
    assert run("grade", "-", "--format", "toml", "--require", "a", "b", stdin=b"a = 1").status == 1
    assert run("grade", "-", "other.toml", "--format", "toml", stdin=b"a = 1").status == 2
    ran = run("grade", "-", "--format", "toml", "--require", "a", "--require", "b", stdin=b"a = 1")
    assert (ran.status, json.loads(ran.out)["missing"]) == (1, ["b"])


def test_refuses_a_path_longer_than_any_document_is_deep():
    with pytest.raises(UsageError, match="steps"):
        grade("<a/>", "xml", ["a" + "[0]" * 2_000])
