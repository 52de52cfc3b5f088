"""Runs a match by ear: greets the players, sums up rounds, gives aiming advice and hints, and teaches the game.

It rules on nothing. It reads the judge's events and state, and holds the count while it has something to say.
"""
