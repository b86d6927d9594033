"""Measure extraction and generation against ground truth."""
