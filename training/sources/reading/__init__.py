"""The public data that the reader is trained on, and that which is held out to measure it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from random import Random

from training.reader.example import Example
from training.sources.reading import choices, entities, events, questions, slots
from training.sources.reading.labels import MAX_CHARACTERS
from training.sources.repositories import Clones


@dataclass(frozen=True)
class Source:
    convert: Callable[[Clones, Random], Iterable[Example]]
    cap: int = 6000
    held_out: bool = False
    """Nothing is trained on it."""

    def __call__(self, clones: Clones) -> list[Example]:
        """The same sample each time."""
        random = Random(0)
        converted = dict.fromkeys(self.convert(clones, random))
        examples = [each for each in converted if each.labels and 0 < len(each.text) <= MAX_CHARACTERS]
        return random.sample(examples, min(self.cap, len(examples)))


def _translated(repository: str, paths: dict[str, str]) -> Source:
    return Source(partial(questions.translated_squad, repository, paths))


def _conll(repository: str, language: str, schema: str, *paths: str, length: int = 400) -> Source:
    return Source(partial(entities.conll, repository, dict.fromkeys(paths, language), schema, length=length), 2000)


READING = {
    "squad": Source(questions.squad),
    "xquad": _translated("google-deepmind/xquad", {"xquad.de.json": "de", "xquad.es.json": "es"}),
    "squad-es": _translated(
        "ccasimiro88/TranslateAlignRetrieve",
        {f"SQuAD-es-{version}/dev-{version}-es_small.json": "es" for version in ("v1.1", "v2.0")},
    ),
    "squad-it": _translated("crux82/squad-it", {"SQuAD_it-test.json.gz": "it"}),
    "squad-pt": _translated("nunorc/squad-v1.1-pt", {"docs/sample-v1.1-pt.json": "pt"}),
    "piaf": Source(partial(questions.squad_format, "etalab-ia/piaf-code", {"piaf-v1.0.json": "fr"})),
    "faquad": Source(partial(questions.squad_format, "liafacom/faquad", {"data/dataset.json": "pt"})),
    "qamr": Source(questions.qamr),
    "fairytaleqa": Source(questions.fairytaleqa),
    "covid-qa": Source(questions.covid_qa),
    "tatqa": Source(questions.tatqa),
    "seal-tools": Source(slots.seal_tools),
    "star": Source(slots.star, 4000),
    "home-assistant": Source(slots.home_assistant, 12000),
    "nlu-evaluation": Source(slots.nlu_evaluation),
    "multidogo": Source(slots.multidogo, 4000),
    "oa-mine": Source(slots.oa_mine),
    "wnut17": _conll(
        "leondz/emerging_entities_17", "en", "wnut17", "wnut17train.conll", "emerging.dev.conll", length=0
    ),
    "uner-en": _conll("UniversalNER/UNER_English-EWT", "en", "uner", "en_ewt-ud-dev.iob2", "en_ewt-ud-test.iob2"),
    "uner-de": _conll("UniversalNER/UNER_German-PUD", "de", "uner", "de_pud-ud-test.iob2"),
    "uner-pt": _conll("UniversalNER/UNER_Portuguese-Bosque", "pt", "uner", "pt_bosque-ud-train.iob2"),
    "lener-br": _conll("peluz/lener-br", "pt", "lener-br", "leNER-Br/train/train.conll"),
    "meddocan": Source(entities.meddocan, 1500),
    "presidio": Source(entities.presidio),
    "tasteset": Source(entities.tasteset),
    "geneva": Source(events.geneva),
    "fewrel": Source(events.fewrel, 2500),
    "tekgen": Source(events.tekgen),
    "dart": Source(events.dart),
    "relx": Source(events.relx),
    "clinc": Source(choices.clinc, 4000),
    "sib200": Source(choices.sib200, 3200),
    "counterfactual-snli": Source(choices.counterfactual_snli),
    "condaqa": Source(choices.condaqa),
    "e2e": Source(slots.e2e, 300, held_out=True),
    "phee": Source(events.phee, 300, held_out=True),
    "mobie": Source(events.mobie, 300, held_out=True),
}
"""manifest.toml names these in `sets`."""
