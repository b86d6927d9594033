from collections import Counter

import pypdfium2
import pytest
from PIL import Image

from fieldwright.documents import Span, read_file
from tests.documents.samples import drawn, picture_of, saved


def form(canvas):
    canvas.setPageSize((260, 180))
    canvas.rect(20, 110, 220, 50)
    canvas.line(20, 135, 240, 135)
    canvas.rect(130, 110, 0.6, 50, stroke=0, fill=1)
    for x, y, text in [(30, 143, "Product name"), (140, 143, "Unit price"), (30, 118, "Butter"), (140, 118, "12.50")]:
        canvas.drawString(x, y, text)
    for y, text in [(70, "Delivered"), (40, "Collected")]:
        canvas.rect(30, y - 1, 10, 10)
        canvas.drawString(55, y, text)
    canvas.lines([(32, 71, 38, 77), (32, 77, 38, 71)])


def words_of(document):
    return {document.text[word.start : word.end]: word for word in document.words(Span(0, len(document.text)))}


def assert_finds_the_form(data):
    document = read_file(data)
    words = words_of(document)
    assert Counter(shape.kind for shape in document.shapes) == {"rule": 6, "frame": 2, "mark": 1}
    rules = [shape for shape in document.shapes if shape.kind == "rule"]
    assert sum(words["Product"].bottom < rule.top < rule.bottom < words["Butter"].top for rule in rules) == 1
    assert sum(words["name"].right < rule.left < rule.right < words["Unit"].left for rule in rules) == 1
    [mark] = [shape for shape in document.shapes if shape.kind == "mark"]
    assert words["Delivered"].top < (mark.top + mark.bottom) / 2 < words["Delivered"].bottom


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_shapes_lie_among_the_words_however_the_page_is_turned(rotation):
    with pypdfium2.PdfDocument(drawn(form)) as pdf:
        pdf[0].set_rotation(rotation)
        assert_finds_the_form(saved(pdf.save))


def test_finds_shapes_inside_a_scaled_form_xobject():
    with pypdfium2.PdfDocument(drawn(form)) as source, pypdfium2.PdfDocument.new() as pdf:
        page, placed = pdf.new_page(600, 800), source.page_as_xobject(0, pdf).as_pageobject()
        placed.transform(pypdfium2.PdfMatrix().scale(1.2, 1.2).translate(100, 300))
        page.insert_obj(placed)
        page.gen_content()
        assert_finds_the_form(saved(pdf.save))


def test_finds_shapes_in_a_skewed_scan():
    scan = picture_of(drawn(form)).reduce(2).rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert_finds_the_form(saved(scan.save, "PNG"))


def test_tells_fills_circles_dots_and_frames_of_four_lines():
    def draw(canvas):
        canvas.drawString(50, 750, "Choose one of the options that are given below")
        canvas.circle(55, 700, 5)
        canvas.circle(55, 700, 2.5, stroke=0, fill=1)
        canvas.lines([(50, 650, 60, 650), (50, 660, 60, 660), (50, 650, 50, 660), (60, 650, 60, 660)])
        for grey, y in (0.9, 600), (1, 550):
            canvas.setFillGray(grey)
            canvas.rect(50, y, 200, 20, stroke=0, fill=1)

    shapes = read_file(drawn(draw)).shapes
    assert sorted((s.kind, round(s.top)) for s in shapes if s.kind != "rule") == [
        ("fill", 180),
        ("frame", 95),
        ("frame", 140),
        ("mark", 98),
    ]


def test_words_have_their_size_and_weight():
    def draw(canvas):
        canvas.drawString(50, 700, "plain")
        canvas.setFont("Helvetica-Bold", 7)
        canvas.scale(2, 2)
        canvas.drawString(25, 300, "heading")

    styles = {text: word.style[:2] for text, word in words_of(read_file(drawn(draw))).items()}
    assert styles == {"plain": (10, False), "heading": (14, True)}
