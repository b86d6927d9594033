import pytest

from fieldwright import Extractor
from fieldwright.documents import read_text
from fieldwright.extraction.pipeline import Pipeline, choose
from fieldwright.extraction.profile import Adaptation
from fieldwright.extraction.weights import shipped_weights
from fieldwright.limits import Limits
from fieldwright.schemas import load_schema

TASKS = ["Call the plumber about the leak", "Send Ann the report, with both annexes", "Renew the domain"]
RECIPE = "Ingredients:\n- 2 cups flour\n- 3 eggs, beaten\n\nSteps:\n1. Sift the flour.\n2. Add the eggs, then knead."


def extract(text, schema):
    return Extractor(schema, reader=False).extract(text)


@pytest.mark.parametrize("bullet", ["-", "•", "{}."])
@pytest.mark.parametrize(
    ("heading", "schema"), [("", list[str]), ("We met.\n\n## Action items\n", "action_items list")]
)
def test_each_bullet_is_an_item_without_its_mark(bullet, heading, schema):
    text = heading + "\n".join(f"{bullet.format(number)} {task}" for number, task in enumerate(TASKS, 1))
    result = extract(text, schema)
    assert list(result.data.values()) == [TASKS]
    assert [text[each.evidence[0].start : each.evidence[0].end] for each in result.fields.values()] == TASKS


def test_each_list_takes_the_bullets_under_its_own_heading():
    assert extract(RECIPE, "ingredients list, steps list").data == {
        "ingredients": ["2 cups flour", "3 eggs, beaten"],
        "steps": ["Sift the flour.", "Add the eggs, then knead."],
    }


def test_an_unticked_bullet_is_no_item():
    data = extract("Extras:\n- [x] Breakfast\n- [ ] Parking", "extras list").data
    assert "Parking" not in str(data)


def test_a_list_that_labels_have_shaped_is_left_to_the_ranker():
    pipeline = Pipeline(load_schema(list[str]), shipped_weights("general"))
    proposals = pipeline.propose(read_text("\n".join(f"- {task}" for task in TASKS), Limits()))

    def items(adaptation):
        return [each.value for each in choose(proposals, pipeline.weights.ranker, adaptation).values.values()]

    assert items(Adaptation()) == TASKS != items(Adaptation({"items[]": {"bias": 0.1}}))
