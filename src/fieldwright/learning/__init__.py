"""Fit profiles from labelled cases."""

from fieldwright.learning.learner import Learned, learn

__all__ = ["Learned", "learn"]
