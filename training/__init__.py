"""Tools that fit the shipped weights. Not part of the installed package."""
