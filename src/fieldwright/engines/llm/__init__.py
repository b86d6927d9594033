"""Ask an LLM for a schema's fields, and tie what it answers to the document."""
