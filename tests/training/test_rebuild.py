"""The runner, on a small project whose steps write words."""

import fcntl
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from fieldwright.errors import FieldwrightError, UsageError
from training import sources
from training.rebuild import PACKAGE, Rebuild, Step
from training.sources.postings import BANKING77
from training.sources.repositories import Clones
from training.sources.selection import Entry
from training.steps import STEPS

ROOT = Path(__file__).parents[2]
SCRIPT = """
import os, signal, sys
from pathlib import Path
import fieldwright

package, name, scratch = Path(fieldwright.__file__).parent, sys.argv[1], Path(sys.argv[2])
with open("log", "a") as log:
    print(name + "-resumed" * (scratch / "checkpoint").exists(), file=log)
(scratch / "checkpoint").touch()
before = (package / "first.txt").read_text() + " " if name == "second" else ""
(package / f"{name}.txt").write_text(before + Path(f"{name}.in").read_text().strip())
if Path(f"kill-{name}").exists():
    Path(f"kill-{name}").unlink()
    os.killpg(0, signal.SIGKILL)
"""
FIRST = Step("first", ["write first {scratch}"], ["first.txt"], ["first.in", str(PACKAGE)])
SECOND = Step("second", ["write second {scratch}"], ["second.txt"], ["second.in", str(PACKAGE)], ["first"])


class Project:
    def __init__(self, root):
        self.root, self.package = root, root / PACKAGE
        self.package.mkdir(parents=True)
        for name, content in {"__init__.py": "", "first.txt": "old", "second.txt": "old"}.items():
            (self.package / name).write_text(content)
        for name, content in {"write.py": SCRIPT, "first.in": "one", "second.in": "two"}.items():
            (root / name).write_text(content)

    def run(self, *names, steps=(FIRST, SECOND), clones=None):
        """The steps that really ran."""
        (self.root / "log").write_text("")
        Rebuild(self.root, steps, self.root / "work", clones or Clones(self.root, {})).run(names)
        return (self.root / "log").read_text().split()

    def shipped(self):
        return [(self.package / f"{name}.txt").read_text() for name in ("first", "second")]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my project")


def test_a_step_uses_what_the_one_before_it_just_made(project):
    assert project.run("second", "first") == ["first", "second"]
    assert project.shipped() == ["one", "one two"]
    assert project.run() == []


def test_a_step_that_is_not_named_is_taken_from_the_package(project, capsys):
    assert project.run("second") == ["second"]
    assert project.shipped() == ["old", "old two"]
    assert project.run("first") == ["first"]
    assert "were not run: second" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "content", "redone"),
    [
        ("second.in", "three", ["second"]),
        ("first.in", "zero", ["first", "second"]),
        ("first.in", "one\n", ["first"]),
        (PACKAGE / "features.py", "", ["first", "second"]),
        ("notes.txt", "", []),
    ],
)
def test_redoes_the_steps_whose_inputs_changed(project, path, content, redone):
    project.run()
    (project.root / path).write_text(content)
    assert project.run() == redone


def test_redoes_a_step_whose_cases_changed(project, publish, monkeypatch):
    table = "text,category\nAm I too young?,age_limit\nAm I too old?,age_limit\n"
    clones, runs = publish(BANKING77, {"banking_data/test.csv": table}, ["tickets"]), []
    for row in (0, 0, 1):
        monkeypatch.setattr(sources, "read_selection", lambda _, row=row: [Entry(f"banking77-test-{row}")])
        runs.append(project.run(steps=[replace(FIRST, sets=["tickets"])], clones=clones))
    assert runs == [["first"], [], ["first"]]


def test_a_killed_run_leaves_the_package_alone_and_resumes(project):
    (project.root / "kill-second").touch()
    script = (
        "from pathlib import Path; from training.rebuild import Clones, Rebuild, Step\n"
        f"Rebuild(Path.cwd(), {[FIRST, SECOND]}, Path('work'), Clones(Path(), {{}})).run()"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT)])}
    # The pipe closes when the step has died too.
    killed = subprocess.run(
        [sys.executable, "-c", script], cwd=project.root, env=environment, start_new_session=True, capture_output=True
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert project.shipped() == ["old", "old"]
    assert project.run() == ["second-resumed"]
    assert project.shipped() == ["one", "one two"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"commands": ["write"]}, "second ended with status 1"),
        ({"commands": ["write first {scratch}"]}, r"second did not write second\.txt"),
        ({"libraries": ["no-such-library"]}, "no-such-library is not installed"),
    ],
)
def test_installs_nothing_when_a_step_fails(project, change, message):
    with pytest.raises(FieldwrightError, match=message):
        project.run(steps=[FIRST, replace(SECOND, **change)])
    assert project.shipped() == ["old", "old"]


def test_refuses_an_unknown_step_and_a_folder_of_other_files(project):
    with pytest.raises(UsageError, match="Use one of: first, second"):
        project.run("third")
    (project.root / "work/package").mkdir(parents=True)
    with pytest.raises(UsageError, match="holds other files"):
        project.run()


def test_refuses_a_work_folder_that_is_in_use(project):
    project.run()
    with (project.root / "work/training.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(UsageError, match="still using"):
            project.run()


def test_the_real_steps_are_in_order_and_name_what_exists():
    for at, step in enumerate(STEPS):
        assert set(step.needs) <= {earlier.name for earlier in STEPS[:at]}
        assert set(step.sets) <= {*sources.CONVERTERS, *sources.READING}
        assert [place for place in step.code if not (ROOT / place).exists()] == []


def test_every_shipped_weight_has_a_step():
    package = ROOT / PACKAGE
    made = {path for step in STEPS for pattern in step.outputs for path in package.glob(pattern)}
    shipped = {
        path
        for name in ("*.np[yz]", "shipped/*", "weights.json", "trust.json", "lexicon.json", "englishness.json")
        for path in package.rglob(name)
    }
    # That one records the weights of a release, for opening its profiles.
    assert made == shipped - {package / "extraction/profile_1_bases.npz"}
