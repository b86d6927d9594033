import numpy as np
import pytest

from fieldwright.models import meaning


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [
        ("girls_rural_pct", "Female / Rural", "Male / Urban"),
        ("birthDate", "Geburtsdatum", "Lieferadresse"),
        ("landlord", "Vermieter", "Zählerstand"),
        ("surname", "Nazwisko", "Ulica"),
        ("qty", "Quantité", "Prix"),
        ("insurance_premium", "Versicherungsbeitragshöhe", "Fahrzeugfarbe"),
    ],
)
def test_a_name_lies_near_its_caption(name, near, far):
    [[to_near, to_far]] = meaning.similarities([name], [near, far])
    assert to_near > to_far + 0.15


def test_case_accents_and_the_style_of_a_name_do_not_matter():
    assert meaning.words("customerID") == meaning.words("CUSTOMER_ID") == ("customer", "id")
    assert np.allclose(meaning.embed("PRÉNOM:"), meaning.embed("prenom"))


def test_an_unknown_word_is_like_itself_alone():
    [[same, other]] = meaning.similarities(["xqzvk"], ["XQZVK", "wzzqj"])
    assert same == pytest.approx(1) and other < 0.4


def test_a_phrase_without_words_has_no_meaning():
    assert not meaning.embed(" - ").any()
    assert meaning.embed_all([]).shape == (0, meaning.DIMENSIONS)
