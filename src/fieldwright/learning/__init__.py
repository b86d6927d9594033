"""Fit profiles from labelled cases."""
