"""What is kept of a match: its log, and marked pictures."""
