"""Trains the landing model: `python -m models.training.landings --help`."""
