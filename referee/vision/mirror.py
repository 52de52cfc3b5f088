"""Tells a mirrored picture, as many webcams and all selfie cameras give, by which way round its indices read."""

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.vision.formats import Kind
from referee.vision.networks import Networks

CARD = (128, 176)  # pixels
MOST_CARDS = 10
FEWEST_CARDS = 3
MARGIN = 1.15  # times a card's size, in its crop
INDEX_SCORE = 0.15  # the least from the finder
CLEARLY, BY_AT_LEAST = 1.12, 0.5  # times as legible, and so many more legible indices


def looks_mirrored(networks: Networks, picture: Picture, faces: Array) -> bool:
    """`faces` are the outlines of face-up cards."""
    if len(faces) < FEWEST_CARDS:
        return False
    row = np.hstack([shapes.straightened(picture, outline, CARD, MARGIN) for outline in faces[:MOST_CARDS]])
    row = np.asarray(cv2.normalize(row, row, 0, 255, cv2.NORM_MINMAX))
    return _legibility(networks, cv2.flip(row, 1)) > CLEARLY * _legibility(networks, row) + BY_AT_LEAST


def _legibility(networks: Networks, picture: Picture) -> float:
    """About how many corner indices can be read."""
    outlines, scores = networks.find_indices(picture, INDEX_SCORE)
    read = networks.read_indices(picture, outlines)
    return float(np.sum(scores * read.kinds[:, Kind.FACE] * read.cards.max(1, initial=0) ** 2))
