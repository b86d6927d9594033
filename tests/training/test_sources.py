"""Each converter, on a tiny repository in its source's format."""

import hashlib
import io
import json
import re
import subprocess

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from fieldwright.evaluation.cases import read_cases
from fieldwright.schemas import load_schema
from training.sources import CONVERTERS, convert
from training.sources.invoices import LABELLED_BY_PUBLISHER
from training.sources.postings import BANKING77, GITBUGS, LINKEDIN, SKILLSPAN
from training.sources.reading import READING
from training.sources.receipts import CORD, SROIE
from training.sources.repositories import SourceError, read_manifest
from training.sources.requests import BFCL, BFCL_DATA, SGD
from training.sources.selection import Entry, read_selection
from training.sources.wikipedia import CROSSNER, REDOCRED


@pytest.fixture
def converted(publish, tmp_path):
    def converted(name, repository, files, *entries):
        convert(name, publish(repository, files), tmp_path / name, list(entries))
        cases = read_cases(tmp_path / name / "train.jsonl")
        for case in cases:
            assert case.expected.keys() <= {field.name for field in load_schema(case.schema).fields}
        return cases

    return converted


def test_every_set_has_pinned_and_credited_repositories_and_a_selection():
    manifest = read_manifest()
    assert {name for each in manifest.values() for name in each.sets} == {*CONVERTERS, *READING}
    assert all(re.fullmatch("[0-9a-f]{40}", each.commit) and each.licence and each.credit for each in manifest.values())
    for name in CONVERTERS:
        entries = read_selection(name)
        assert len({entry.id for entry in entries}) == len(entries) > 0
        assert all(name in manifest[entry.repository].sets for entry in entries if entry.repository)


def test_fetches_the_pinned_commit_and_not_the_newest(publish):
    pinned = publish("ada/notes", {"note.txt": "first"})
    publish("ada/notes", {"note.txt": "second"})
    (pinned.folder / "ada/notes.part").mkdir(parents=True)
    (pinned.folder / "ada/notes.part/HEAD").write_text("left by a kill")
    assert pinned.read("ada/notes", "note.txt") == b"first"


def test_reads_a_given_clone_at_the_pinned_commit_and_leaves_it_alone(publish):
    pinned = publish("ada/notes", {"note.txt": "first"})
    clone = pinned.folder / "ada/notes"
    subprocess.run(["git", "clone", "-q", pinned.manifest["ada/notes"].url, clone], check=True)
    (clone / "note.txt").write_text("edited")
    assert pinned.read("ada/notes", "note.txt") == b"first"
    assert (clone / "note.txt").read_text() == "edited"
    with pytest.raises(SourceError, match=r"does not hold note\.txt at commit .* Fetch that commit"):
        publish("ada/notes", {"note.txt": "second"}).read("ada/notes", "note.txt")


def test_names_a_repository_that_is_gone(publish, tmp_path):
    clones = publish("ada/notes", {"note.txt": "first"})
    (tmp_path / "origins").rename(tmp_path / "moved")
    with pytest.raises(SourceError, match=r"ada/notes could not be fetched .* Put a clone of it at"):
        clones.read("ada/notes", "note.txt")


def test_names_a_case_that_its_source_lacks(converted, tmp_path):
    with pytest.raises(SourceError, match="banking77-test-5 of tickets"):
        converted("tickets", BANKING77, {"banking_data/test.csv": "text,category\n"}, Entry("banking77-test-5"))
    assert not (tmp_path / "tickets").exists()


def pdf_of(text, xml=None):
    plain, attached = io.BytesIO(), io.BytesIO()
    canvas = Canvas(plain)
    canvas.drawString(72, 700, text)
    canvas.save()
    if xml is None:
        return plain.getvalue()
    pdf = pypdfium2.PdfDocument(plain.getvalue())
    pdf.new_attachment("factur-x.xml").set_data(xml.encode())
    pdf.save(attached)
    return attached.getvalue()


def test_an_e_invoice_is_labelled_by_its_xml_and_loses_it(converted):
    xml = """<CrossIndustryInvoice xmlns="urn:example">
      <ExchangedDocument><ID>K-7</ID><IssueDateTime><DateTimeString>20250304</DateTimeString></IssueDateTime>
      </ExchangedDocument>
      <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Kiln shelf</Name></SpecifiedTradeProduct>
        <BilledQuantity>2</BilledQuantity><LineTotalAmount>80.00</LineTotalAmount></IncludedSupplyChainTradeLineItem>
      <SellerTradeParty><Name>Tonwerk</Name><PostcodeCode>04109</PostcodeCode><LineOne>Ofenweg 2</LineOne>
        <CityName>Leipzig</CityName></SellerTradeParty>
      <TaxTotalAmount>0.00</TaxTotalAmount><GrandTotalAmount>80.00</GrandTotalAmount></CrossIndustryInvoice>"""
    entry = Entry("a", "ada/bills", "k.pdf", "tonwerk", ["due_date", "line_items.0.unit_price"])
    [case] = converted("invoices", "ada/bills", {"k.pdf": pdf_of("Rechnung K-7", xml)}, entry)
    assert {field: label for field, label in case.expected.items() if label is not None} == {
        "vendor_name": "Tonwerk",
        "vendor_address": "Ofenweg 2, 04109 Leipzig",
        "invoice_number": "K-7",
        "invoice_date": "2025-03-04",
        "tax_amount": 0,
        "total_amount": 80,
        "line_items": [{"description": "Kiln shelf", "quantity": 2, "total": 80}],
    }
    assert "due_date" not in case.expected
    pdf = pypdfium2.PdfDocument(case.source)
    assert (pdf.count_attachments(), pdf[0].get_textpage().get_text_range()) == (0, "Rechnung K-7")


def test_an_invoice_takes_its_publishers_labels(converted):
    absent = ("total_tax", "vendor_tax_id", "customer_name", "purchase_order", "invoice_date", "due_date", "subtotal")
    item = {"description": "Twine", "quantity": 3, "unit_price": {"amount": 2}, "total": {"amount": 6}, "tax": None}
    labels = {"invoice_id": "88", "vendor_name": "Ropery", "invoice_total": {"amount": 6}, "items": [item]}
    files = {"a.pdf": pdf_of("Invoice 88"), "a.json": {"0_expected": dict.fromkeys(absent) | labels}}
    [case] = converted("invoice-scans", LABELLED_BY_PUBLISHER, files, Entry("a", LABELLED_BY_PUBLISHER, "a.pdf"))
    assert (case.expected["invoice_number"], case.expected["total_amount"]) == ("88", 6)
    assert case.expected["line_items"] == [{"description": "Twine", "quantity": 3, "unit_price": 2, "total": 6}]


def test_a_scan_is_copied_and_takes_the_model_labels(converted):
    scan, entry = pdf_of("Tea 3.50"), Entry("a", "ada/till", "de/a b.pdf", "cafe", model_labels={"total_amount": 3.5})
    [case] = converted("receipts-world", "ada/till", {"de/a b.pdf": scan}, entry)
    assert (case.source.read_bytes(), case.expected, case.group) == (scan, {"total_amount": 3.5}, "cafe")


def test_sroie_boxes_become_lines_and_unprinted_labels_are_dropped(converted):
    boxes = [(140, 42, "12.50"), (20, 0, "KEDAI ROTI, IPOH"), (0, 20, "12/25/18"), (0, 40, "TOTAL RM")]
    rows = [f"{x},{y},{x + 10 * len(t)},{y},{x + 10 * len(t)},{y + 15},{x},{y + 15},{t}\r\n" for x, y, t in boxes]
    keys = {"company": "KEDAI ROTI", "date": "12/25/18", "address": "JALAN SATU", "total": "RM 12.50"}
    files = {"data/box/1.csv": "".join(rows), "data/key/1.json": keys}
    [case] = converted("receipts-sroie", SROIE, files, Entry("a", path="data/box/1.csv"))
    assert case.source == "  KEDAI ROTI, IPOH\n12/25/18\nTOTAL RM      12.50"
    assert case.expected == {"merchant_name": "KEDAI ROTI", "date": "2018-12-25", "total_amount": 12.5}


@pytest.mark.parametrize("label", ["menu.cnt", "menu.sub.nm"])
def test_cord_has_rupiah_and_items_unless_they_have_parts(converted, label):
    printed = {"menu.nm": "ES KELAPA", "menu.price": "15.000", label: "X", "total.total_price": "TOTAL 15,000.00"}
    receipt = {"document": [], "label_entities": []}
    for row, (name, text) in enumerate(printed.items()):
        letters = [{"id": 100 * row + at, "text": letter} for at, letter in enumerate(text)]
        receipt["document"].append({"box": [0, 20 * row, 9 * len(text), 20 * row + 15], "text": text, "words": letters})
        receipt["label_entities"].append({"label": name, "word_idx": [letter["id"] for letter in letters]})
    [case] = converted("receipts-cord", CORD, {"CORD-r/jsons/train_0001.json": receipt}, Entry("cord-train_0001"))
    items = {"line_items": [{"description": "ES KELAPA", "total": 15000}]} if label == "menu.cnt" else {}
    assert (case.source, case.expected) == ("\n".join(printed.values()), {"total_amount": 15000, **items})


def test_bfcl_keeps_the_values_that_the_request_states(converted):
    types = {"pier": "string", "hours": "float", "day": "string", "paddles": "integer", "guided": "boolean"}
    parameters = {"type": "dict", "properties": {name: {"type": kind, "default": 1} for name, kind in types.items()}}
    functions = [{"name": name, "description": "Boats", "parameters": parameters} for name in ("sell", "rent")]
    question = [[{"role": "user", "content": "A guided canoe from North Pier for 2.5 hours on 4 May 2025"}]]
    accepted = {"pier": ["North", "north pier"], "hours": [2.5], "day": ["2025-05-04"], "guided": [True]}
    files = {
        f"{BFCL_DATA}/BFCL_v4_multiple.json": {"id": "multiple_3", "question": question, "function": functions},
        f"{BFCL_DATA}/possible_answer/BFCL_v4_multiple.json": {
            "id": "multiple_3",
            "ground_truth": [{"rent": accepted | {"paddles": ["", 1]}}],
        },
    }
    [case] = converted("zero-shot-bfcl", BFCL, files, Entry("bfcl-multiple_3"))
    assert case.expected == {"pier": "North Pier", "hours": 2.5, "day": "2025-05-04", "paddles": None}
    assert (case.schema["title"], case.schema["properties"]["hours"]) == ("rent", {"type": "number"})


def test_sgd_labels_a_turn_by_what_is_said_and_a_dialogue_by_its_state(converted):
    choices = {"port": [], "berths": ["1", "2"], "deck": ["upper", "lower"], "fare": []}
    slots = [
        {"name": name, "description": name, "is_categorical": bool(values), "possible_values": values}
        for name, values in choices.items()
    ]
    intents = [{"required_slots": ["port", "berths"], "optional_slots": {"deck": "upper"}}]
    frame = {
        "service": "Ferries_1",
        "actions": [{"act": "INFORM", "slot": "berths", "values": ["2"]}],
        "state": {"slot_values": {"port": ["Oban"], "berths": ["2"], "deck": ["dontcare"]}},
    }
    said = [("USER", "To Oban, any deck."), ("SYSTEM", "How many berths?"), ("USER", "Two."), ("SYSTEM", "Done.")]
    turns = [{"speaker": speaker, "utterance": words, "frames": [frame]} for speaker, words in said]
    files = {
        "dev/schema.json": [{"service_name": "Ferries_1", "description": "Boats", "slots": slots, "intents": intents}],
        "dev/dialogues_004.json": [{"dialogue_id": "4_00002", "turns": turns}],
    }
    turn, dialogue = converted("zero-shot-sgd", SGD, files, Entry("sgd-dev-4_00002-t2"), Entry("sgd-dev-4_00002-d2"))
    assert turn.source == "Assistant: How many berths?\nUser: Two."
    assert turn.expected == {"port": None, "berths": 2, "deck": None}
    assert dialogue.source == f"User: To Oban, any deck.\n{turn.source}"
    assert dialogue.expected == {"port": "Oban", "berths": 2}


def test_crossner_lists_each_name_once(converted):
    tokens = ["Moss", "Choir", "(", "Wales", ")", "toured", "Wales", "."]
    tags = ["B-band", "I-band", "O", "B-country", "O", "O", "B-country", "O"]
    content = "Hello\tO\n\n" + "".join(f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True))
    [case] = converted("zero-shot-crossner", CROSSNER, {"ner_data/music/test.txt": content}, Entry("crossner-music-1"))
    assert case.source == "Moss Choir (Wales) toured Wales."
    assert [case.expected[field] for field in ("bands", "countries", "songs")] == [["Moss Choir"], ["Wales"], None]


def test_redocred_leaves_a_field_with_two_values_unlabelled(converted):
    text = "Ida Holm - Berg ( born 3 May 1901 ) of Lund or Ystad ."
    places = [[0, 4], [6, 9], [11, 12], [13, 14]]
    article = {
        "title": "Ida",
        "sents": [text.split()],
        "vertexSet": [[{"sent_id": 0, "pos": place}] for place in places],
        "labels": [{"h": 0, "r": relation, "t": at} for at, relation in enumerate(["P569", "P19", "P19"], 1)],
    }
    entry = Entry(f"redocred-{hashlib.sha256(b'Ida').hexdigest()[:10]}", group="person")
    files = {"data/dev_revised.json": [], "data/test_revised.json": [article]}
    [case] = converted("zero-shot-redocred", REDOCRED, files, entry)
    assert case.source == "Ida Holm-Berg (born 3 May 1901) of Lund or Ystad."
    assert {field: label for field, label in case.expected.items() if label} == {
        "name": "Ida Holm-Berg",
        "date_of_birth": "1901-05-03",
    }
    assert "place_of_birth" not in case.expected


def test_a_posting_keeps_the_entries_that_its_description_states(converted):
    table = (
        "job_id,company_name,title,description,min_salary,max_salary,location,formatted_work_type,currency\n"
        '7,Acme,Glass Blower,"A glass blower, full-time.\r\n3+ years. $40k to $55,000",40000,55000,,Full-time,USD\n'
    )
    [case] = converted("jobs", LINKEDIN, {"postings_sample.csv": table}, Entry("linkedin-7"))
    assert case.expected == {
        "job_title": "glass blower",
        "employment_type": "full-time",
        "salary_min": 40000,
        "salary_max": 55000,
        "salary_currency": "USD",
        "years_experience": 3,
    }


def test_skillspan_skills_leave_out_degrees_and_industries(converted):
    sentences = {
        "Tool Smith <ORGANIZATION>": "O O O",
        "Job type: Contract Industry: Mining": "O O O O B",
        "Bring a university degree and ( Forth )": "O O B I O O B I",
    }
    lines = [
        json.dumps({"idx": 2, "source": source, "tokens": words.split(), "tags_knowledge": tags.split()})
        for source in ("house", "tech")
        for words, tags in sentences.items()
    ]
    [case] = converted("jobs", SKILLSPAN, {"data/json/train.json": "\n".join(lines)}, Entry("skillspan-train-2"))
    assert case.source.count("\n") == 2
    assert case.expected == {"required_skills": ["Forth"], "job_title": "Tool Smith", "employment_type": "contract"}


def test_a_bug_report_gets_a_subject_line(converted):
    table = 'Summary,Issue id,Description\nTabs flicker,12,"User Agent: (X11; Linux) SeaMonkey/2\n\nThey blink."\n'
    entry = Entry("seamonkey-12", model_labels={"urgency": "low"})
    [case] = converted("tickets", GITBUGS, {"seamonkey/SeaMonkey_bugs.csv": table}, entry)
    assert case.source == "Subject: Tabs flicker\n\nUser Agent: (X11; Linux) SeaMonkey/2\n\nThey blink."
    assert [case.expected[field] for field in ("subject", "os", "urgency")] == ["Tabs flicker", "Linux", "low"]


def test_a_banking_intent_becomes_a_category(converted):
    table = 'text,category\nHello,age_limit\n"Locked out, again",passcode_forgotten\n'
    [case] = converted("tickets", BANKING77, {"banking_data/train.csv": table}, Entry("banking77-train-1"))
    assert (case.source, case.expected["issue_category"]) == ("Locked out, again", "login")
