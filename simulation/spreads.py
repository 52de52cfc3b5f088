"""Photos of cards laid out in rows, as someone teaching the referee a deck would take them."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from referee.base.arrays import Picture
from referee.rules.cards import Card
from simulation.canvas import card_sprite, lay, placement
from simulation.decks import Deck
from simulation.lens import photographed, tilted
from simulation.surfaces import surface, wood

COLUMNS = 5


def spread(rng: Generator, deck: Deck, cards: Sequence[Card], card_width: float, rough: bool = False) -> Picture:
    """`rough` is play rather than care: any table, a leaning camera, cards askew, poor light."""
    rows = -(-len(cards) // COLUMNS)
    w, h = round(card_width * (1.6 * COLUMNS + 1)), round(card_width * (1.9 * rows + 1))
    picture = surface(rng, (w, h)) if rough else wood(rng, (w, h))
    view = np.array([[card_width, 0, w / 2], [0, card_width, h / 2], [0, 0, 1]]) @ tilted(
        rng.uniform(0, 0.5) * rough, 0, 20
    )
    for count, card in enumerate(cards):
        row, column = divmod(count, COLUMNS)
        turn = rng.normal(0, 0.12) + np.pi * rng.integers(2) if rough else rng.normal(0, 0.03)
        where = placement(1.6 * (column - (COLUMNS - 1) / 2), 1.9 * (row - (rows - 1) / 2), turn, 1, 1.4)
        lay(picture, card_sprite(deck.faces[card.number], np.full(3, 0.95)), view @ where)
    return photographed(rng, picture, card_width) if rough else picture
