"""Find and parse one kind of value each."""
