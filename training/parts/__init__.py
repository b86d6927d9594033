"""Fits the models that split a file into documents, type them and choose their schemas."""
