"""Programs that make the project's own assets, and measure it."""
