"""The HTTP API, its store and the review page."""
