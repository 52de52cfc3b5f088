"""What a player could do better, from the log alone. Nothing here rests on a card that was not seen."""
