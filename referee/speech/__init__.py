"""What the referee says, and how it sounds."""
