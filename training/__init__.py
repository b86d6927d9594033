"""Tools that fit the shipped profiles. Not part of the installed package."""
