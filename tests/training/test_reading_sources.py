import json
from random import Random

from training.sources.reading import READING
from training.sources.reading.labels import MAX_CHARACTERS, detokenised, occurrences, passages, tagged_text


def values(example):
    return {label.names[0]: [example.text[start:end] for start, end in label.spans] for label in example.labels}


def test_tokens_keep_their_places_in_the_running_text():
    random = Random(0)
    for _ in range(200):
        tokens = random.choices(["Ada", ",", "(", ")", '"', "'s", "-", "$", "5", "."], k=random.randint(1, 12))
        text, places = detokenised(tokens, ["-"])
        assert [text[start:end] for start, end in places] == tokens


def test_neighbouring_names_stay_apart_and_follow_their_sentence_into_a_passage():
    sentence = tagged_text(["(", "Ada", "King", "Babbage", ")", "."], ["O", "B-PER", "I-PER", "B-PER", "O", "O"])
    [(text, mentions)] = passages([sentence, sentence], 100)
    assert text == "(Ada King Babbage). (Ada King Babbage)."
    assert mentions == [("PER", span) for span in [(1, 9), (10, 17), (21, 29), (30, 37)]]


def test_a_number_is_not_found_inside_another():
    assert occurrences(5, "15 or 5.50 at 5:30, so 5.") == ((23, 24),)


def test_a_call_labels_stated_and_missing_arguments_and_leaves_out_reworded_ones(publish):
    parameters = {name: {"type": "str"} for name in ("city", "country", "season")}
    call = {"api": "forecast", "parameters": {"city": "Lyon", "country": "FR"}}
    request = json.dumps({"query": "Will it rain in Lyon, France?", "calling": [call]})
    files = {"tool": json.dumps({"api_name": "forecast", "parameters": parameters})}
    files |= dict.fromkeys(["dev", "test_in_domain", "test_out_domain"], request)
    clones = publish(
        "fairyshine/Seal-Tools", {f"Seal-Tools_Dataset/{name}.jsonl": text for name, text in files.items()}
    )
    [example] = READING["seal-tools"](clones)
    assert values(example) == {"city": ["Lyon"], "season": []}


def test_a_borrowed_question_is_unanswerable_only_where_the_passage_lacks_its_answer(publish):
    def paragraph(text, question, answer):
        answers = [{"text": answer, "answer_start": text.index(answer)}]
        return {"context": text, "qas": [{"question": question, "answers": answers}]}

    paragraphs = [paragraph("Ada vit à Lyon.", "Où ?", "Lyon"), paragraph("Lyon fête 1852.", "Quand ?", "1852")]
    too_long = [paragraph("Paul " * MAX_CHARACTERS, "Qui ?", "Paul")]
    articles = [{"title": "Ada", "paragraphs": paragraphs}, {"title": "Paul", "paragraphs": too_long}]
    examples = READING["piaf"](publish("etalab-ia/piaf-code", {"piaf-v1.0.json": json.dumps({"data": articles})}))
    assert {example.text: values(example) for example in examples} == {
        "Ada vit à Lyon.": {"Où ?": ["Lyon"], "Quand ?": []},
        "Lyon fête 1852.": {"Quand ?": ["1852"]},
    }


def test_reads_a_folder_at_the_pinned_commit(publish):
    pinned = publish("ada/notes", {"notes/a.txt": "first", "notes/old/b.txt": "b", "c.txt": "c"})
    publish("ada/notes", {"notes/a.txt": "second"})
    assert pinned.read_folder("ada/notes", "notes") == {"a.txt": b"first", "old/b.txt": b"b"}
