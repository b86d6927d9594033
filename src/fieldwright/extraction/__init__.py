"""The pipeline from a document and a schema to a Result."""
