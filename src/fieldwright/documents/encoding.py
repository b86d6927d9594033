"""Bytes to text."""

from fieldwright.errors import DocumentError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16, UTF-32 or Windows-1252, without its byte order mark."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise DocumentError("The file is not text in a known encoding. Save it as UTF-8.", "unknown_encoding")
    return str(match)
