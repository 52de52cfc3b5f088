"""Takes each frame through vision, tracking and the judge."""
