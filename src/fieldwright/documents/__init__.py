"""Bytes or text to an immutable Document."""
