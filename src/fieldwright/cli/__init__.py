"""The command line."""

from fieldwright.cli.app import main

__all__ = ["main"]
