"""Extract many documents."""
