"""Answers kept on disk, one file for each request."""

import hashlib
import json
from pathlib import Path

from fieldwright.disk import write_file
from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.models.llm.reply import Reply, Request


def recall(folder: Path, identity: str, request: Request) -> Reply | None:
    """The kept answer, which costs nothing. A damaged file counts as absent."""
    try:
        return Reply(**json.loads(_path(folder, identity, request).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def remember(folder: Path, identity: str, request: Request, reply: Reply) -> None:
    """Keep the answer. It quotes the document, so only its owner can read the file."""
    kept = {name: getattr(reply, name) for name in ("text", "data", "stop", "prompt_cut", "saw_images", "overthought")}
    try:
        write_file(_path(folder, identity, request), json.dumps(kept), mode=0o600)
    except FieldwrightError as error:
        raise UsageError(f"The cache {folder} cannot be used. {error}") from None


def _path(folder: Path, identity: str, request: Request) -> Path:
    asked: list[object] = [identity, request.instructions, request.prompt, request.function, request.parameters]
    asked += filter(None, [request.affordable_tokens])
    digest = hashlib.sha256(json.dumps(asked, default=str).encode() + b"".join(request.images)).hexdigest()
    return folder.expanduser() / f"{digest}.json"
