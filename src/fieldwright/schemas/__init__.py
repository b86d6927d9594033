"""Every schema notation to one Schema."""
