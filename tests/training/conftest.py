import json
import subprocess

import pytest

from training.sources.repositories import Clones, Repository


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


@pytest.fixture
def publish(tmp_path):
    """Commits files to a repository, and gives clones that are pinned to that commit and not yet fetched."""

    def publish(name, files, sets=()):
        origin = tmp_path / "origins" / name
        for path, content in files.items():
            (origin / path).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            (origin / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add files"]):
            git(origin, *command)
        pinned = Repository(origin.as_uri(), git(origin, "rev-parse", "HEAD"), "CC0-1.0", "", list(sets))
        return Clones(tmp_path / "clones", {name: pinned})

    return publish
