"""Bytes to text."""


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte order mark."""
    from bs4 import UnicodeDammit

    return (data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""
