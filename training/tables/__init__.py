"""Fit the networks that read tables: `python -m training.tables --help`."""
