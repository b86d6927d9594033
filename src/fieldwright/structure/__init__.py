"""What is on the page, with no schema in sight."""
