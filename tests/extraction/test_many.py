import asyncio
import io
import threading
from itertools import count, islice
from pathlib import Path

import pytest
from pydantic import BaseModel, field_validator

from fieldwright import DocumentError, Extractor, UsageError

BUNDLE = Path(__file__).parents[2] / "examples" / "inbox" / "bundle.pdf"


@pytest.fixture(params=["sync", "async"])
def many(request):
    """Either iterator as a plain one."""

    def run(sources, schema="nights int", **options):
        extractor = Extractor(schema, reader=False)
        if request.param == "sync":
            yield from extractor.extract_many(sources, **options)
            return
        results = extractor.extract_many_async(sources, **options)

        async def following():
            return await anext(results, None)

        with asyncio.Runner() as runner:
            while result := runner.run(following()):
                yield result

    return run


def test_a_failure_keeps_its_place_and_costs_no_other_result(many, tmp_path):
    sources = ["Nights: 1", tmp_path / "gone.pdf", b"%PDF-1.7 cut", None, io.StringIO("x"), "Nights: 6"]
    results = [*many(sources)]
    assert [(each.position, each.data["nights"]) for each in results] == [*enumerate([1, None, None, None, None, 6])]
    assert [each.error is None for each in results] == [True, False, False, False, False, True]
    assert (results[1].source, results[1].validation_errors[0].code) == (str(sources[1]), "file_not_readable")
    with pytest.raises(DocumentError, match=r"gone\.pdf"):
        _ = results[1].value


def test_an_endless_input_is_read_only_a_little_ahead(many):
    numbers = count(1)
    results = islice(many((f"Nights: {number}" for number in numbers), concurrency=2), 3)
    assert [each.data["nights"] for each in results] == [1, 2, 3]
    assert next(numbers) <= 3 + 2 * 2 + 1


def test_as_many_run_at_once_as_were_asked_for(many):
    together, threads = threading.Barrier(3, timeout=60), set()

    class Stay(BaseModel):
        nights: int

        @field_validator("nights")
        @classmethod
        def meet(cls, nights):
            if threading.get_ident() not in threads:
                threads.add(threading.get_ident())
                together.wait()
            return nights

    results = [*many([f"Nights: {number}" for number in range(1, 10)], Stay, concurrency=3)]
    assert [(each.data["nights"], each.validation_errors) for each in results] == [(n, []) for n in range(1, 10)]
    assert len(threads) == 3


def test_files_may_close_and_the_input_may_fail(many):
    def files():
        for number in (1, 2, 3):
            with io.BytesIO(b"Nights: %d" % number) as file:
                yield file
        raise ConnectionError

    results = many(files())
    assert [next(results).data["nights"] for _ in range(3)] == [1, 2, 3]
    with pytest.raises(ConnectionError):
        next(results)


def test_every_document_with_progress(many, capsys):
    results = many([BUNDLE, "Invoice 7, total $5.00"], "invoice", every_document=True, progress=True)
    assert [(each.position, each.part["index"]) for each in results] == [(0, 1), (0, 2), (0, 3), (1, 1)]
    assert "2/2" in capsys.readouterr().err


def test_a_result_does_not_wait_for_the_next_input():
    async def talk():
        answered = asyncio.Event()

        async def messages():
            yield "Nights: 1"
            await answered.wait()
            yield "Nights: 2"

        nights = []
        async for result in Extractor("nights int", reader=False).extract_many_async(messages()):
            nights.append(result.value.nights)
            answered.set()
        return nights

    assert asyncio.run(asyncio.wait_for(talk(), 120)) == [1, 2]


@pytest.mark.parametrize(("sources", "concurrency"), [("Nights: 3", 1), (BUNDLE, 1), (io.BytesIO(), 1), ([], 0)])
def test_misuse_is_refused(many, sources, concurrency):
    with pytest.raises(UsageError):
        next(many(sources, concurrency=concurrency))
