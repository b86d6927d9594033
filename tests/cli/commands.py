"""Run the command line in this process, or in another one on a real terminal."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from fieldwright.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "fieldwright"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(*args, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["fieldwright", *map(str, args)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "excepthook"),
        mock.patch.dict(os.environ),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            return Ran(end.code, out.getvalue(), err.getvalue())


def on_terminal(*args):
    """All that a terminal would be sent."""
    screen, terminal = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "160"}
    with subprocess.Popen(
        [*COMMAND, *map(str, args)], stdin=terminal, stdout=terminal, stderr=terminal, env=environment
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def half_read_mail():
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ada@example.com", "Invoice"
    mail.set_content(invoice(1))
    mail.add_attachment(b"%PDF-1.7 and no more", "application", "pdf", filename="bill.pdf")
    return bytes(mail)


def bundle(*numbers):
    return "\f".join(f"{invoice(number)}\n\nPage 1 of 1" for number in numbers)


def invoice(number):
    return f"Alder Ltd\n\nInvoice number: INV-{number:04}\nInvoice date: 4 March 2025\nTotal: {100 + number}.50 USD"
