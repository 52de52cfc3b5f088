"""Plays and renders scenes and games, for training, tests and the demo. The pipeline never imports it."""
