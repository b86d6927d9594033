from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas

from fieldwright.documents import read_file, read_text
from tests.tables.reading import best_table, list_schema, read, rows_of

CV = """
Marta Kowal
marta.kowal@example.org   +44 7700 900123

Experience
2021 - present   Fenwick Analytics Ltd    Senior data engineer
2017 - 2021      Bramble Bank             Data analyst
2015 - 2017      City of Leeds            Trainee

Education
2012 - 2015      University of York       BSc Mathematics
2010 - 2012      Hill Road College        A levels

Skills
Python, SQL, Spark
"""
CASES = {
    "columns with no header": (
        "experience: period, employer, role",
        CV,
        [
            ("2021 - present", "Fenwick Analytics Ltd", "Senior data engineer"),
            ("2017 - 2021", "Bramble Bank", "Data analyst"),
            ("2015 - 2017", "City of Leeds", "Trainee"),
        ],
    ),
    "the part that the list is named for": (
        "education: institution, degree, start_year int, end_year int",
        CV,
        [("University of York", "BSc Mathematics", 2012, 2015), ("Hill Road College", "A levels", 2010, 2012)],
    ),
    "a line of Markdown each": (
        "work_experience: company, job_title, start_date, end_date",
        """
        # Tom Adeyemi
        Product manager, Manchester

        ## Work experience

        **Senior Product Manager**, Quarry Labs (Mar 2020 – Present)
        - Led a team of 6 on the billing platform
        - Grew revenue by 40% in 2 years

        **Product Manager**, Northwind Traders (Jun 2016 – Feb 2020)
        - Launched the mobile app

        **Business Analyst**, Kiln Works Ltd (Sep 2013 – May 2016)
        - Wrote requirements, ran workshops

        ## Education

        MSc Economics, University of Bath (2012 – 2013)
        """,
        [
            ("Quarry Labs", "Senior Product Manager", "Mar 2020", "Present"),
            ("Northwind Traders", "Product Manager", "Jun 2016", "Feb 2020"),
            ("Kiln Works Ltd", "Business Analyst", "Sep 2013", "May 2016"),
        ],
    ),
    "the employer on the line below": (
        "jobs: title, company, dates",
        """
        PRIYA NAIR
        Austin, TX

        EXPERIENCE

        Staff Engineer                                   Jan 2022 - Present
        Lumen Robotics Inc.
        • Designed the motion planner
        • Mentored 4 engineers

        Software Engineer                                Jul 2018 - Dec 2021
        Cedar Systems
        • Built the telemetry pipeline

        EDUCATION

        BS Computer Science                              2014 - 2018
        Rice University
        """,
        [
            ("Staff Engineer", "Lumen Robotics Inc.", "Jan 2022 - Present"),
            ("Software Engineer", "Cedar Systems", "Jul 2018 - Dec 2021"),
        ],
    ),
    "names above the period, and details below": (
        "experience: employer, role, start_year int, end_year int, description",
        """
        Léa Martin

        PROFESSIONAL EXPERIENCE

        Head of Marketing
        Vinalis SA
        2019 - 2024
        Ran a team of five and doubled online sales.

        Brand Manager
        Maison Perrin
        2014 - 2019
        Relaunched two product lines.

        EDUCATION

        MBA
        Rouen Business School
        2012 - 2014
        """,
        [
            ("Vinalis SA", "Head of Marketing", 2019, 2024, "Ran a team of five and doubled online sales."),
            ("Maison Perrin", "Brand Manager", 2014, 2019, "Relaunched two product lines."),
        ],
    ),
    "months in digits": (
        "berufserfahrung: zeitraum, arbeitgeber, position",
        """
        Lebenslauf
        Name: Jonas Weber
        Geboren: 04.05.1990

        Berufserfahrung
        03/2019 – heute      Holm Maschinenbau GmbH, Projektleiter
        08/2015 – 02/2019    Süd Energie AG, Konstrukteur

        Ausbildung
        10/2010 – 07/2015    TU Dresden, Diplom Maschinenbau
        """,
        [
            ("03/2019 – heute", "Holm Maschinenbau GmbH", "Projektleiter"),
            ("08/2015 – 02/2019", "Süd Energie AG", "Konstrukteur"),
        ],
    ),
}


@pytest.mark.parametrize(("spec", "text", "rows"), CASES.values(), ids=CASES)
def test_reads_records_by_their_periods(spec, text, rows):
    assert read(spec, text) == rows


def test_schools_are_not_given_as_jobs():
    text = "Education\n2012 - 2015   University of York   BSc Physics\n2010 - 2012   Hill College   A levels"
    assert read("jobs: period, employer, role", text) == []


def test_a_sidebar_is_kept_apart_from_the_records_beside_it():
    jobs = [
        ("Head Gardener", "Larch Estates Ltd", "2019 - 2024"),
        ("Nursery Manager", "Fern Growers Ltd", "2012 - 2019"),
    ]
    lines = ["EXPERIENCE"]
    for role, employer, period in jobs:
        lines += [f"{role}, {employer}", period, "• Planned the planting", "• Ordered seed", "• Trained new staff"]
    file = BytesIO()
    page = Canvas(file)
    page.setFont("Helvetica", 10)
    for at, line in enumerate(lines):
        page.drawString(230, 760 - 26 * at, line)
    for at, line in enumerate(["SKILLS", "Pruning", "Grafting", "Irrigation", "Budgets", "Fencing", "Welsh", "French"]):
        page.drawString(50, 747 - 26 * at, line)
    page.save()
    assert rows_of(read_file(file.getvalue()), list_schema("jobs: role, employer, period")) == jobs


def test_each_bullet_under_a_record_is_an_item_of_its_list():
    text = "Experience\nBuyer, Dale Dairies Ltd, since 2021\n- Bought milk, eggs\n  and whey\n- Ran tenders"
    cells = best_table(read_text(text), list_schema("jobs: role, company, start, end, duties list")).cells
    assert {keys[2:]: cell.value for keys, cell in cells.items()} == {
        ("role",): "Buyer",
        ("company",): "Dale Dairies Ltd",
        ("start",): "2021",
        ("duties", 0): "Bought milk, eggs and whey",
        ("duties", 1): "Ran tenders",
    }
