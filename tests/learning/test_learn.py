import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from examples.make_invoice import invoice_pdf
from fieldwright import Extractor, ProfileError, UsageError, learn
from fieldwright.evaluation.cases import Case
from fieldwright.extraction.profile import Profile
from tests.cli.commands import run, write_lines
from tests.models.llm.stand_in import Answer, StandIn
from tests.parts import papers

SCHEMA = "lot int, yield_kg number"


def slip(number):
    """A weighing slip whose captions no schema could guess, in an order that changes."""
    chance = random.Random(number)
    values = dict(zip(("Zorb", "Quill", "Plenk", "Vask"), chance.sample(range(100, 999), 4), strict=True))
    lines = [f"{caption}: {value}" for caption, value in chance.sample(sorted(values.items()), 4)]
    return {
        "id": f"slip-{number}",
        "input": "\n".join(lines),
        "expected": {"lot": values["Zorb"], "yield_kg": values["Vask"]},
    }


def cases(numbers, **changed):
    return [Case(each["id"], each["input"], SCHEMA, each["expected"] | changed) for each in map(slip, numbers)]


@pytest.fixture(scope="module")
def learned():
    return learn(cases(range(5)), reader=False)


def right_answers(profile):
    extractor = Extractor(SCHEMA, profile=profile, reader=False)
    return sum(extractor.extract(case.source).data == case.expected for case in cases(range(100, 120)))


def test_five_examples_already_help(learned):
    assert learned.f1_after > learned.f1_before + 0.3
    assert right_answers(None) < 5 < 17 < right_answers(learned.profile)


def test_learning_is_repeatable(learned):
    assert learn(cases(range(5)), reader=False).profile.to_bytes() == learned.profile.to_bytes()


def test_a_saved_profile_is_json_and_gives_the_same_results(learned, tmp_path):
    learned.profile.save(path := tmp_path / "slips.json")
    assert json.loads(path.read_text())["version"] == 2
    text = slip(50)["input"]
    assert Extractor(SCHEMA, profile=path).extract(text) == Extractor(SCHEMA, profile=learned.profile).extract(text)


def test_a_profile_from_the_first_release_still_works():
    assert right_answers(Path(__file__).with_name("profile-0.1.0.json")) == 20


def test_a_profile_is_refused_for_another_schema(learned):
    with pytest.raises(ProfileError, match="field names or types differ"):
        Extractor("invoice", profile=learned.profile)


def test_a_damaged_or_newer_profile_is_refused(learned):
    content = learned.profile.to_bytes()
    for damaged in (b"", b"[]", b"\x80\x04", content[:-200], content.replace(b'"null":', b'"null":NaN,"x":')):
        with pytest.raises(ProfileError, match="not a profile, or is damaged"):
            Profile.from_bytes(damaged)
    with pytest.raises(ProfileError, match="Upgrade"):
        Profile.from_bytes(content.replace(b'"version":2', b'"version":3'))


def test_labels_that_are_not_in_the_document_or_the_schema_are_reported():
    unfound = learn(cases(range(3)) + cases([3], lot=12345, lott=7), reader=False).unfound
    assert unfound == [("slip-3", "lot", 12345), ("slip-3", "lott", 7)]


def test_noise_cannot_be_cross_validated_into_skill():
    chance = random.Random(0)
    noise = [
        Case(case.id, case.source, SCHEMA, {"lot": int(chance.choice(case.source.split()[1::2]))})
        for case in cases(range(40))
    ]
    outcome = learn(noise, reader=False, max_error=0.3)
    assert outcome.f1_after < 0.5
    assert outcome.threshold.confidence is None


def test_many_cases_of_a_few_layouts_vouch_for_little():
    grouped = [replace(case, group=f"layout-{at % 2}") for at, case in enumerate(cases(range(20)))]
    assert learn(grouped, reader=False, max_error=0.1).threshold.values == 2 * 3 * 2


def test_a_model_is_calibrated_only_after_learning_with_it(learned):
    def answer_wrongly_half_the_time(request):
        values = dict(line.split(": ") for line in request.prompt.splitlines() if line[:4] in ("Zorb", "Quil", "Vask"))
        return Answer({"lot": int(values["Quill"]), "yield_kg": int(values["Vask"])})

    with StandIn(answer_wrongly_half_the_time) as server:
        llm, text = server.llm(), slip(60)["input"]
        assert not Extractor(SCHEMA, model=llm, profile=learned.profile).extract(text).calibrated
        profile = learn(cases(range(8)), reader=False, model=llm).profile
        assert Extractor(SCHEMA, model=llm, profile=profile).extract(text).calibrated
        assert not Extractor(SCHEMA, model=server.llm("openai:other"), profile=profile).extract(text).calibrated


@pytest.mark.parametrize(
    ("given", "options", "remedy"),
    [
        (cases([1]), {}, "at least 2 cases"),
        (cases([1, 2]), {"max_error": 2}, "0.02"),
        ([slip(1), slip(2)], {"schema": SCHEMA}, "JSON Lines file"),
        ([*cases([1]), Case("other", "Total 3", "invoice", {})], {}, "--schema"),
        ([Case(name, "Zorb: 1", SCHEMA, {"batch": 1}) for name in "ab"], {}, "lot, yield_kg"),
    ],
)
def test_unusable_cases_name_the_remedy(given, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        learn(given, reader=False, **options)


def test_the_command_writes_a_profile_that_extract_uses(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")
    labelled, profile = write_lines(tmp_path / "cases.jsonl", map(slip, range(8))), tmp_path / "profile.json"
    ran = run("learn", labelled, "-o", profile, "--schema", SCHEMA, "--max-error", "0.02")
    assert ran.status == 0
    assert "F1 before" in ran.out and "needs at least 149 labelled values" in ran.out
    extracted = run("extract", "--text", slip(70)["input"], "--schema", SCHEMA, "--profile", profile)
    assert json.loads(extracted.out).items() >= slip(70)["expected"].items()


def bill(supplier, number):
    """An invoice of one of two suppliers. The first one's customers file it under its job number."""
    net = 100 + 7 * number
    sums = f"Subtotal  {net:.2f}\nVAT 20%  {net * 0.2:.2f}\nTotal  £{net * 1.2:.2f}"
    if supplier == "Alder":
        return (
            f"Alder Mills Ltd\n8 Elm Row, Leeds LS1 4AB\nMillers of stoneground flour since 1921\n\n"
            f"Invoice number: AM-{900 + number}\nJob: J-{5100 + number}\n"
            f"Invoice date: {number + 1} March 2026\n\n{sums}"
        )
    return (
        f"Kestrel Joinery\n2 Quay Street, Bristol BS1 2JL\nBespoke staircases, doors and windows\n\n"
        f"Invoice number: KJ-{40 + number}\nJob: W-{77 + number}\nOrder number: PO-{310 + number}\n\n{sums}"
    )


@pytest.fixture(scope="module")
def corrected():
    extractor = Extractor("invoice")
    labels = [extractor.extract(bill("Alder", at)).data | {"invoice_number": f"J-{5100 + at}"} for at in range(5)]
    return learn([Case(str(at), bill("Alder", at), "invoice", each) for at, each in enumerate(labels)]).profile


def test_a_correction_holds_for_its_supplier_and_leaves_the_others_alone(corrected):
    shipped, adapted = Extractor("invoice"), Extractor("invoice", profile=corrected)
    sixth = bill("Alder", 9)
    assert adapted.extract(sixth).data == shipped.extract(sixth).data | {"invoice_number": "J-5109"}
    assert adapted.extract(bill("Kestrel", 3)) == shipped.extract(bill("Kestrel", 3))


def test_a_profile_holds_only_what_the_cases_taught(corrected):
    [layout] = corrected.layouts
    assert (corrected.everywhere, "invoice_number" in layout.weights, "subtotal" in layout.weights) == (
        None,
        True,
        False,
    )


def test_a_profile_is_learned_again_from_the_cases_that_it_holds(learned):
    again = learn(profile=Profile.from_bytes(learned.profile.to_bytes()), reader=False)
    assert (again.cases, again.profile.digest) == (5, learned.profile.digest)
    assert learn(cases(range(3, 8)), profile=learned.profile, reader=False).cases == 8


def test_a_profile_is_better_only_if_it_beats_the_one_in_use(learned):
    again = learn(cases(range(8)), in_use=learned.profile, reader=False)
    assert (learned.is_better, again.is_better, again.f1_before) == (True, False, 1)


def test_labels_that_contradict_each_other_leave_the_weights_in_use(learned):
    chance = random.Random(0)
    noise = [
        replace(case, expected={"lot": int(chance.choice(case.source.split()[1::2]))} if at % 3 else case.expected)
        for at, case in enumerate(cases(range(20, 50)))
    ]
    outcome = learn([*cases(range(50, 52), yield_kg=None), *noise], in_use=learned.profile, reader=False)
    assert outcome.f1_after >= outcome.f1_before
    assert right_answers(outcome.profile) > 17


def test_a_profile_keeps_the_layout_of_files():
    files = [Case("pdf", invoice_pdf(), "invoice", {"invoice_number": "PO-88213", "purchase_order": None})]
    first = learn([*files, Case("text", bill("Alder", 1), "invoice", {"invoice_number": "AM-901"})]).profile
    for profile in (first, learn(profile=first).profile):
        assert Extractor("invoice", profile=profile).extract(invoice_pdf()).data["invoice_number"] == "PO-88213"


def test_a_first_release_profile_of_a_built_in_schema_still_works():
    old = Profile.load(Path(__file__).with_name("profile-0.1.0-invoice.json"))
    shipped, adapted = (Extractor("invoice", profile=each).extract(bill("Alder", 9)).data for each in (None, old))
    assert adapted == shipped | {"invoice_number": "J-5109"}
    with pytest.raises(ProfileError, match="holds no cases"):
        learn(profile=old)


@pytest.mark.parametrize("minus", ["", "-"])
def test_a_credit_notes_negative_labels_are_found_however_it_is_printed(minus):
    def note(price):
        row = {"description": "Steel bracket", "quantity": -2, "unit_price": price, "total": -2 * price}
        labels = {"subtotal": -2 * price, "total_amount": -12 * price / 5, "line_items": [row]}
        return Case(f"C-{price}", papers.bill(f"C-{price}", price, "CREDIT NOTE", minus=minus), "invoice", labels)

    result = learn([note(50), note(75), note(90)], reader=False)
    assert (result.unfound, result.f1_before, result.f1_after) == ([], 1, 1)
    unseen = note(35)
    data = Extractor("invoice", profile=result.profile, reader=False).extract(unseen.source).data
    assert {name: data[name] for name in unseen.expected} == unseen.expected
