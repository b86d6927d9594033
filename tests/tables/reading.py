"""Run the table engine on text, for a list whose item is written as shorthand."""

from textwrap import dedent

from fieldwright.documents import read_text
from fieldwright.engines.tables import propose
from fieldwright.schemas import load_schema
from fieldwright.values import settle


def list_schema(spec):
    """`'parts: sku, count int'` is a list of such objects; anything else is a built-in schema."""
    name, _, item = spec.partition(": ")
    if not item:
        return load_schema(spec)
    return load_schema({"properties": {name: {"type": "array", "items": load_schema(item).json}}})


def best_table(document, schema):
    field = next(field for field in schema.root.walk() if field.item and field.item.children)
    tables = propose(document, field, settle(document.text, None), schema.checks)
    return tables[0] if tables and tables[0].score > 0.5 else None


def rows_of(document, schema):
    """The rows as tuples in schema order, with None for an empty cell."""
    table = best_table(document, schema)
    names = [leaf.name for leaf in schema.leaves if None in leaf.keys]
    values = {keys[-2:]: cell.value for keys, cell in table.cells.items()} if table else {}
    return [tuple(values.get((row, name)) for name in names) for row in sorted({row for row, _ in values})]


def read(spec, text):
    return rows_of(read_text(dedent(text)), list_schema(spec))
