"""Ways for vision to fail, each a function from a sighting to a worse one."""

from dataclasses import replace

import numpy as np

from referee.rules.cards import Card
from referee.table.sighting import CELLS, FREE, UNKNOWN


def without(name):
    """Vision never reports this card in the centre."""

    def spoil(seen):
        faces = [card for card in seen.cards if card.chances is not None and abs(card.middle.imag) < 1]
        missed = [card for card in faces if card.chances.argmax() == Card.parse(name).number]
        indices = tuple(index for index in seen.indices if index.chances.argmax() != Card.parse(name).number)
        return replace(seen, cards=[card for card in seen.cards if card not in missed], indices=indices)

    return spoil


def misread(name, wrong, chance):
    """Vision always takes this card for another."""

    def spoil(seen):
        chances = np.zeros(52)
        chances[[Card.parse(wrong).number, Card.parse(name).number]] = chance, 1 - chance

        def read(item):
            alike = item.chances is not None and item.chances.argmax() == Card.parse(name).number
            return replace(item, chances=chances) if alike else item

        return replace(seen, cards=list(map(read, seen.cards)), indices=tuple(map(read, seen.indices)))

    return spoil


def handless(seen):
    """The arm network finds nothing."""
    return replace(seen, arms=np.full_like(seen.arms, FREE), upper=None)


def hiding(spot, since, until, marked):
    """Something lies over a spot for a while. It may be `marked` as an arm that is nobody's, or go unnoticed."""

    def spoil(seen):
        if not since <= seen.t < until:
            return seen
        rows, columns = seen.arms.shape
        y, x = np.ogrid[:rows, :columns]
        over = abs((x + 0.5 - columns / 2) / CELLS + (y + 0.5 - rows / 2) / CELLS * 1j - spot) < 1.0
        return replace(
            seen,
            cards=[card for card in seen.cards if abs(card.middle - spot) > 0.9],
            indices=tuple(index for index in seen.indices if abs(index.middle - spot) > 1.4),
            arms=np.where(over & marked, UNKNOWN, seen.arms).astype(seen.arms.dtype),
        )

    return spoil
