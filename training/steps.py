"""How each shipped file is made, in the order of making."""

from collections.abc import Sequence

from fieldwright.models.reader.store import BASES
from training.rebuild import PACKAGE, Step
from training.sources.reading import READING
from training.splits import BFCL, CROSSNER, REDOCRED, SGD


def _code(package: str, training: str) -> list[str]:
    return [*(f"{PACKAGE}/{name}" for name in package.split()), *(f"training/{name}" for name in training.split())]


_READING = "documents lang schemas values"
_EXTRACTING = f"{_READING} engines evaluation extraction learning models structure"
_EXAMPLES = "disguise.py generator scenarios splits.py written"
_ZERO_SHOT = (SGD, BFCL, CROSSNER, REDOCRED)
_WORDS = ("lexicon", "meaning")
_BILLS = ("receipts-cord", "invoices", "receipts-world", "invoice-scans")
_FOR_FORMS = ("invoices", "receipts-sroie", SGD, BFCL, REDOCRED)
_CORPUS = "training.corpus {scratch} --per-kind 8 --seed 2 --schemas 2"
_PROSE = (*_WORDS, *BASES, "general")


def _ranker(name: str, needs: tuple[str, ...], sets: tuple[str, ...] = (), first: Sequence[str] = ()) -> Step:
    code = _code(_EXTRACTING, f"{_EXAMPLES} corpus fit.py long_contracts.py ranker recipes")
    return Step(
        name, [*first, f"training.fit {{work}} {name} --seed 0"], [f"extraction/shipped/{name}.json"], code, needs, sets
    )


def _reader(name: str) -> Step:
    return Step(
        name,
        [_CORPUS, f"training.reader {name} {{work}} {{scratch}}"],
        [f"models/reader/{name}.npz"],
        _code(f"{_READING} engines/reader/questions.py models/reader", f"{_EXAMPLES} corpus long_contracts.py reader"),
        ["lexicon"],
        (*_ZERO_SHOT, "jobs", *READING),
        ["onnx", "torch"],
    )


STEPS = (
    Step(
        "lexicon",
        ["training.lexicon", "training.englishness"],
        ["values/lexicon.json", "models/reader/englishness.json"],
        _code("lang values/lexicon.py", "englishness.py lexicon.py"),
        libraries=("babel", "phonenumbers", "unicode-rbnf", "wordfreq"),
    ),
    Step(
        "meaning",
        ["training.meaning"],
        ["models/meaning/vectors.npy"],
        _code("models/meaning", "meaning.py corpus generator written"),
        libraries=("torch", "wordfreq"),
    ),
    *map(_reader, BASES),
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
            _CORPUS,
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
    _ranker(
        "general",
        (*_WORDS, *BASES, "tables", "forms", "invoice", "receipt"),
        _ZERO_SHOT,
        [_CORPUS.format(scratch="{work}/corpus")],
    ),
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
