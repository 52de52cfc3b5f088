"""What the rules make of what happened: calls, counts, slaps, rounds and the match."""
