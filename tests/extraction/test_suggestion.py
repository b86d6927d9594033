import json

import pytest

from fieldwright import DocumentError, extract, suggest_schema
from tests.cli.commands import EXAMPLES, run

FORM = """
TENANT
Name:  Jonas Falk            Account no:  004417

LANDLORD
Name:  Hanna Brook           Start date:  4 March 2025

Furnished?    [ ] Yes  [x] No
Rent is paid: [ ] Weekly  [x] Monthly  [ ] Quarterly
"""


def test_a_draft_gets_back_what_its_sample_says():
    schema = suggest_schema(FORM)
    assert extract(FORM, schema, reader=False).data == {
        "tenant_name": "Jonas Falk",
        "account_no": "004417",
        "landlord_name": "Hanna Brook",
        "start_date": "2025-03-04",
        "furnished": False,
        "rent_is_paid": "Monthly",
    }
    assert "Falk" not in json.dumps(schema)


def test_the_command_drafts_a_list_for_a_table():
    fields = json.loads(run("schemas", "--suggest", EXAMPLES / "invoice.pdf").out)["properties"]
    columns = {name: column["type"] for name, column in fields["rows"]["items"]["properties"].items()}
    assert columns == {"description": "string", "quantity": "number", "unit_price": "number", "amount": "number"}
    assert fields["due_date"]["format"] == "date"
    assert not any("street" in name for name in fields)


def test_prose_has_nothing_to_draft_from():
    with pytest.raises(DocumentError, match="Name the fields"):
        suggest_schema("We walked along the river until the light went, and then we went home.")
