"""Measure extraction and generation against ground truth."""

from fieldwright.evaluation.run import evaluate

__all__ = ["evaluate"]
