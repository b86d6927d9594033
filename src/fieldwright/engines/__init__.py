"""Engines propose candidates; the pipeline chooses."""
