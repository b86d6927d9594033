"""Bytes to text."""

import re

# ISO 2022, and UTF-16 without its mark, are valid UTF-8 too.
_SEVEN_BITS = re.compile(rb"\x1b\$|\A.?\0")


def decode(data: bytes, charset: str | None = None) -> str:
    """The text by its byte order mark, or as UTF-8, or as `charset` or its markup declares, or as Windows-1252.

    UTF-8 goes before a declaration, which editors leave as it was when they save a file anew.
    """
    import webencodings
    from bs4.dammit import EncodingDetector, UnicodeDammit

    label = charset or EncodingDetector.find_declared_encoding(data, is_html=data[:1024].lstrip()[:1] == b"<") or ""
    # As in browsers, ISO 8859-1 means Windows-1252, and GB 2312 means GBK.
    declared = known.codec_info.name if (known := webencodings.lookup(label)) else label
    encodings = [declared if _SEVEN_BITS.search(data) else "", "utf-8", declared, "windows-1252"]
    return (data and UnicodeDammit(data, user_encodings=list(filter(None, encodings))).unicode_markup) or ""
