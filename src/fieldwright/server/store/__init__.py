"""Documents, their reviews and learned profiles, in SQLite or PostgreSQL."""
