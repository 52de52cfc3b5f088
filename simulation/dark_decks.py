"""Reprints a white deck on dark stock, in bright or metallic inks."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.chance import pick
from simulation.decks import HEIGHT, WIDTH, Deck

# Blue, green, red.
SILVER, WHITE, GOLD, COPPER = (175, 175, 170), (240, 240, 240), (50, 160, 205), (70, 110, 200)
RED, BLUE, PINK = (45, 40, 215), (220, 140, 40), (170, 90, 235)
BLACK_SUITS, RED_SUITS = (SILVER, SILVER, WHITE), (GOLD, GOLD, RED, RED, COPPER, BLUE, PINK)
TINTED_STOCK = 0.3  # the share of decks that are navy, wine or bottle green, and not black
FULL_INK = 0.7  # of the way from the paper to black


def dark_deck(rng: Generator, deck: Deck) -> Deck:
    stock = _dark_stock(rng)
    black, red = (np.array(pick(rng, inks)) * rng.uniform(0.65, 1.05) for inks in (BLACK_SUITS, RED_SUITS))
    sheen = rng.uniform(0, 0.25)
    return replace(deck, faces=[_reprinted(rng, face, stock, (black, red), sheen) for face in deck.faces], jokers=[])


def dark_back(rng: Generator, back: Picture) -> Picture:
    """Its pattern may be no more than a change of gloss."""
    stock = _dark_stock(rng)
    ink = stock + (np.array(pick(rng, BLACK_SUITS + RED_SUITS)) - stock) * rng.random() ** 2
    return _reprinted(rng, back, stock, (ink, ink), sheen=0.2)


def _dark_stock(rng: Generator) -> Array:
    tint = rng.uniform(0, 55, 3) * (rng.random() < TINTED_STOCK)
    return np.asarray(rng.uniform(8, 50) + tint)


def _reprinted(rng: Generator, print_: Picture, stock: Array, inks: tuple[Array, Array], sheen: float) -> Picture:
    """`inks` stand for black and for red. `sheen` is how unevenly they shine."""
    darkness = np.clip(1 - print_ / np.percentile(print_, 90, axis=(0, 1)).clip(1), 0, 1).astype(np.float32)
    inked = np.clip(darkness.max(2, keepdims=True) / FULL_INK, 0, 1)
    redness = np.clip((darkness.max(2, keepdims=True) - darkness[..., 2:]) / FULL_INK / inked.clip(0.1) * 1.5, 0, 1)
    shine = cv2.resize(rng.standard_normal((14, 10), np.float32), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    ink = (inks[0] * (1 - redness) + inks[1] * redness) * (1 + sheen * shine[..., None])
    return np.asarray(np.clip(stock + (ink - stock) * inked, 0, 255).astype(np.uint8))
