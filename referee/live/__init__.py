"""A game as it is played: the camera, the voice, replays, and what is remembered."""
