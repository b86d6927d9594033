"""A prompt or source to a valid document, and the grader."""
