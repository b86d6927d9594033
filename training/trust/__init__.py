"""Fits how far a model's answers are believed."""
