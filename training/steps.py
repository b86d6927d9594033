"""How each shipped file is made, in the order of making."""

from training.rebuild import PACKAGE, Step
from training.splits import BFCL, CROSSNER, REDOCRED, SGD


def _code(package: str, training: str) -> list[str]:
    return [*(f"{PACKAGE}/{name}" for name in package.split()), *(f"training/{name}" for name in training.split())]


_READING = "documents lang schemas values"
_EXTRACTING = f"{_READING} engines evaluation extraction learning models structure"
_EXAMPLES = "disguise.py generator splits.py written"
_ZERO_SHOT = (SGD, BFCL, CROSSNER, REDOCRED)
_WORDS = ("lexicon", "meaning")
_BILLS = ("receipts-cord", "invoices", "receipts-world", "invoice-scans")
_FOR_FORMS = ("invoices", "receipts-sroie", SGD, BFCL, REDOCRED)
_CORPUS = "training.corpus {scratch} --per-kind 8 --seed 2 --schemas 2"
_PROSE = (*_WORDS, "adapter", "general")


def _ranker(name: str, needs: tuple[str, ...], sets: tuple[str, ...] = ()) -> Step:
    code = _code(_EXTRACTING, f"{_EXAMPLES} cached_reader.py fit.py long_contracts.py ranker recipes")
    return Step(
        name, [f"training.fit {{work}} {name} --seed 0"], [f"extraction/shipped/{name}.json"], code, needs, sets
    )


STEPS = (
    Step(
        "lexicon",
        ["training.lexicon"],
        ["values/lexicon.json"],
        _code("lang values/lexicon.py", "lexicon.py"),
        libraries=("babel", "phonenumbers", "unicode-rbnf"),
    ),
    Step(
        "meaning",
        ["training.meaning"],
        ["models/meaning/vectors.npy"],
        _code("models/meaning", "meaning.py corpus generator written"),
        libraries=("wordfreq",),
    ),
    Step(
        "adapter",
        ["training.adapter {work} {scratch}"],
        ["models/reader/adapter.npz"],
        _code(f"{_READING} engines/reader/questions.py models/reader", f"{_EXAMPLES} adapter"),
        ["lexicon"],
        (*_ZERO_SHOT, "jobs"),
        ["torch"],
    ),
    Step(
        "parts",
        [_CORPUS, "training.parts {work} {scratch}"],
        ["parts/weights.json"],
        _code(f"{_READING} parts", "corpus generator parts written"),
        _WORDS,
        ("invoices", "receipts-sroie", "receipts-cord"),
    ),
    Step(
        "tables",
        [
            "training.corpus {scratch} --per-kind 8 --seed 2 --schemas 2",
            "training.tables --cases {scratch}/cases.jsonl "
            + " ".join(f"{{work}}/data/{name}/train.jsonl" for name in _BILLS),
        ],
        [f"structure/tables/weights/{name}.npz" for name in ("roles", "ragged", "columns", "tables", "cells")],
        _code(f"{_READING} structure/tables engines/tables engines/scales.py", "corpus generator tables"),
        _WORDS,
        _BILLS,
    ),
    Step(
        "forms",
        [_CORPUS, "training.forms {scratch} {work}"],
        ["structure/roles.npz", "structure/pairs.npz", "engines/forms/binder.npz"],
        _code(f"{_READING} structure engines/forms engines/wording.py", f"{_EXAMPLES} corpus forms"),
        _WORDS,
        _FOR_FORMS,
        ["wordfreq"],
    ),
    _ranker("invoice", (*_WORDS, "tables"), ("invoices", "invoice-scans")),
    _ranker("receipt", (*_WORDS, "tables"), ("receipts-sroie", "receipts-world", "receipts-cord")),
    _ranker("general", (*_WORDS, "adapter", "tables", "forms", "invoice", "receipt"), _ZERO_SHOT),
    Step(
        "pooling",
        [_CORPUS, "training.forms.pooling {scratch} {work}"],
        ["extraction/stacking.npz"],
        _code(_EXTRACTING, f"{_EXAMPLES} corpus forms"),
        (*_PROSE, "forms", "invoice", "receipt"),
        _FOR_FORMS,
        ["wordfreq"],
    ),
    _ranker("support_ticket", (*_PROSE, "pooling"), ("tickets",)),
    _ranker("job_description", (*_PROSE, "pooling"), ("jobs",)),
    _ranker("contract", (*_PROSE, "pooling")),
    Step(
        "trust",
        ["training.corpus {scratch} --per-kind 1 --seed 5 --schemas 1", "training.trust {scratch} --seed 5"],
        ["engines/llm/trust.json"],
        _code(_EXTRACTING, "corpus generator trust written"),
        (*_WORDS, "tables", "invoice", "receipt", "general", "pooling"),
    ),
)
