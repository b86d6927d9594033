from dataclasses import dataclass

import pytest

from fieldwright import Extractor, ModelError, extract
from tests.extraction.llm.scenes import knowing
from tests.models.llm.stand_in import Answer, Failure, in_turn


@dataclass
class Person:
    name: str


def test_a_list_type_takes_instructions_and_a_list_as_its_example(serve):
    server, llm = serve(knowing({"items": [{"name": "Mira"}, {"name": "Karl"}]}))
    examples = [("Odile waved.", [Person("Odile")])]
    result = extract("Mira met Karl.", list[Person], model=llm, instructions="People only.", examples=examples)
    assert result.value == [Person("Mira"), Person("Karl")]
    assert all(said in repr(server.requests[0]) for said in ("People only.", "Odile"))


def test_a_wrong_key_raises_only_while_no_result_would_be_lost(serve):
    _, llm = serve(in_turn(Answer({"name": "Mira"}), Failure(401)))
    extractor = Extractor(Person, model=llm)
    good, bad = extractor.extract_many(["Mira waved.", "Karl waved."], concurrency=1)
    assert (good.value, bad.error.code) == (Person("Mira"), "bad_key")
    with pytest.raises(ModelError, match="key"):
        next(extractor.extract_many(["Odile waved."]))
