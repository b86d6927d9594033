"""Where one document of a file ends and the next begins, what type each is, and which schema it fits."""

from fieldwright.parts.ranges import Pages, parse_pages

__all__ = ["Pages", "parse_pages"]
