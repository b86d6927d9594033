import lxml.html

from tests.cli.commands import EXAMPLES, run

FORM = """\
Name:     <script>alert(1)</script>
Phone:    0117 496 0321
Parking:  [x] Yes  [ ] No

Item       Quantity   Price
Hammer            2   12.50
Nails           200    4.00
Ladder            1   89.00
"""


def inspected(source, tmp_path):
    assert run("inspect", source, "-o", tmp_path / "page.html").status == 0
    return lxml.html.fromstring((tmp_path / "page.html").read_text(encoding="utf-8"))


def test_lists_what_was_found_and_keeps_text_as_text(tmp_path):
    (source := tmp_path / "form.txt").write_text(FORM)
    page = inspected(source, tmp_path)
    rows = [" ".join(" ".join(row.itertext()).split()) for row in page.iter("tr")]
    for start in (
        "Name: <script>alert(1)</script>",
        "Parking: ☒ Yes ☐ No",
        "Role Item Quantity Price",
        "data Nails 200 4.00",
    ):
        assert any(row.startswith(start) for row in rows), (start, rows)
    assert not page.xpath("//script")


def test_draws_over_the_picture_of_a_pdf(tmp_path):
    page = inspected(EXAMPLES / "invoice.pdf", tmp_path)
    assert page.xpath("//image/@href")[0].startswith("data:image/jpeg")
    assert {"caption", "value", "header", "cell"} <= set(page.xpath("//rect/@class"))


def test_does_not_write_over_its_input(tmp_path):
    (source := tmp_path / "form.html").write_text("<p>Name: Ada</p>")
    assert run("inspect", source, "-o", source).status == 2
    assert source.read_text() == "<p>Name: Ada</p>"
