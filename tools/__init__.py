"""Programs that make the project's own assets, and measure it."""

from referee.cli.tuning import tune

tune()  # so that they measure what the command does
