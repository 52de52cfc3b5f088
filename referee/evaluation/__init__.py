"""Scores the card reading on labelled images."""
