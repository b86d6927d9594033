"""Labelled documents for fitting, in many layouts, wordings and languages."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

from training.generator.agreement import agreement
from training.generator.form import form
from training.generator.invoice import invoice
from training.generator.journal import journal
from training.generator.prose import prose
from training.generator.receipt import receipt
from training.generator.revision import invoice_reply, revision
from training.generator.scripted import contract, invoice_prose, job, ticket
from training.generator.writer import Case

FAMILIES: dict[str, Callable[[Random], Case]] = {
    "invoice": invoice,
    "invoice_prose": invoice_prose,
    "receipt": receipt,
    "form": form,
    "prose": prose,
    "ticket": ticket,
    "job": job,
    "contract": contract,
    "invoice_reply": invoice_reply,
    "revision": revision,
    "agreement": agreement,
    "journal": journal,
}


def generate_cases(family: str, count: int, seed: int = 0) -> Iterator[Case]:
    """Cases with `id`, `input`, `schema`, `expected` and `group`. A larger count extends a smaller one."""
    for number in range(count):
        name = f"{family}-{seed}-{number}"
        yield {"id": name, **FAMILIES[family](Random(name))}
