import random
import unicodedata

import pytest

from fieldwright import DocumentError
from fieldwright.documents import Span, decode, read_file, read_text
from tests.documents.samples import cells_of


def cited(document, text):
    start = document.text.index(text)
    return document.cite(Span(start, start + len(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total due  12.50\tEUR", [["Total due", "12.50", "EUR"]]),
        ("| Item | Qty |\n|:--|--:|\n| Nail | 5 |", [["Item", "Qty"], ["Nail", "5"]]),
        ("## Invoice\n> **Total:** `5.00`", [["Invoice"], ["Total: 5.00"]]),
        ("\x1b[1;32mPaid\x1b[0m", [["Paid"]]),
        ('Hi, see:\na,b,c\n"x, y",1,2\nz,3,4', [["Hi, see:"], ["a", "b", "c"], ["x, y", "1", "2"], ["z", "3", "4"]]),
        ("A 1,200 3,400\nB 1,200 3,400\nC 1,200 3,400", [["A 1,200 3,400"], ["B 1,200 3,400"], ["C 1,200 3,400"]]),
        ("Total ~~900~~ 120, <del>8</del> 9\u03360\u0336 7", [["Total 120, 7"]]),
        ("Total <!-- was\n900 --> 120", [["Total 120"]]),
        ("~~~\nabout ~5 or ~6\n~~~", [["~~~"], ["about ~5 or ~6"], ["~~~"]]),
        ("$940¹, $34⁹⁹, $5<sup>2</sup>, 4 m², 10⁶, R²", [["$940, $34.99, $5, 4 m², 10⁶, R²"]]),
        ("#  Item  Qty", [["#", "Item", "Qty"]]),
        ("Card **** 1234, 2*3*4, snake_case_name", [["Card **** 1234, 2*3*4, snake_case_name"]]),
        ("\ufeffO\ufb03ce\xa0cafe\u0301\r\nZe\u200bro\rMac \u22125", [["Office café"], ["Zero"], ["Mac -5"]]),
    ],
)
def test_splits_clean_cells(text, expected):
    assert cells_of(read_text(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Item\tQty\tPrice\nA very long description\t2\t5.00",
        "Item\t\t\tQty\tPrice\nA long description\t2\t5.00",
        "| Item | Qty | Price |\n| A very long description | 2 | 5.00 |",
    ],
)
def test_columns_stand_under_each_other(text):
    header, row = ([cell.left for cell in line.cells] for line in read_text(text).lines)
    assert header == row


def test_a_form_feed_starts_a_page():
    assert [line.page for line in read_text("one\ntwo\fthree\n\f\nfour").lines] == [1, 1, 2, 3]


@pytest.mark.parametrize(
    ("clean", "source"), [("Office", "O\ufb03ce"), ("café", "cafe\u0301"), ("Total", "Total"), ("5 kg", "5\xa0kg")]
)
def test_cites_the_untouched_input(clean, source):
    text = "\ufeffO\ufb03ce\r\ncafe\u0301\u200b **Total** 5\xa0kg\r\n"
    evidence = cited(read_text(text), clean)
    assert (evidence.text, evidence.page, evidence.box) == (source, None, None)
    assert text[evidence.start : evidence.end] == source


def test_every_word_of_random_text_maps_back_in_order():
    pieces = [
        "ab",
        "7",
        " ",
        "  ",
        "\t",
        "|",
        "\r\n",
        "\f",
        "**",
        "~~",
        "²",
        "# ",
        "\ufb01",
        "e\u0301",
        "\u200b",
        "\xa0",
        "\ud800",
    ]
    chance = random.Random(1)
    for _ in range(300):
        text = "x " + "".join(chance.choices(pieces, k=30))
        document = read_text(text)
        places = [document.cite(Span(w.start, w.end)) for w in document.words(Span(0, len(document.text)))]
        assert all(place.text and place.text == text[place.start : place.end] for place in places)
        assert [place.start for place in places] == sorted({place.start for place in places})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Müller GmbH", "Total: 5 €", "“Café” – 12,50 £\nÀ bientôt, señor Ørsted", "½ m² ×3"])
def test_decodes_text_as_it_is_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_text_file_reads_like_its_text():
    text = unicodedata.normalize("NFD", "Société Générale, Paris\r\nTotal: 1,200.00, net\r\n")
    assert read_file(text.encode("utf-16")) == read_text(text)


@pytest.mark.parametrize("text", ["", " \n\t", "\ufeff"])
def test_refuses_empty_text(text):
    with pytest.raises(DocumentError) as caught:
        read_text(text)
    assert caught.value.code == "empty_document"
