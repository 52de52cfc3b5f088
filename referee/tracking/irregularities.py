"""What one sighting shows that no explanation of play accounts for."""

from collections import Counter

from referee.table.sighting import Sighting

PLAIN_SCORE = 0.7  # of a detection that is plainly a card
PLAIN_CHANCE = 0.98  # of a reading that is plainly right
INSIDE_ROW = 0.5  # card widths from a player's row towards the centre, where their arms are counted


def shows_a_card_twice(sighting: Sighting) -> bool:
    readings = (card.chances for card in sighting.cards if card.score > PLAIN_SCORE and card.chances is not None)
    names = Counter(int(chances.argmax()) for chances in readings if chances.max() > PLAIN_CHANCE)
    return max(names.values(), default=0) > 1


def both_hands(sighting: Sighting, row: float) -> tuple[bool, bool]:
    """Whether each player has two arms over the table. `row` is how far the tableaus lie from its middle."""
    near, far = (sighting.arms_across(player, row - INSIDE_ROW) >= 2 for player in (0, 1))
    return near, far
