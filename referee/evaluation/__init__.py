"""Scores the referee on labelled images, and on games whose true events are known."""
