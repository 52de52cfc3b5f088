"""Brings HDR video, which would look washed out, close to ordinary video in a few milliseconds a frame."""

import cv2
import numpy as np

from referee.base.arrays import Picture

PQ, HLG = 16, 18  # as video files number their transfer curves
_SIGNAL = np.linspace(0, 1, 256)
_PQ = _SIGNAL ** (1 / 78.84375)
# The light that each level stands for, with 1 as white paper (ITU-R BT.2100 and BT.2408).
_LIGHT = {
    PQ: (np.maximum(_PQ - 0.8359375, 0) / (18.8515625 - 18.6875 * _PQ)) ** (1 / 0.1593017578125) * 10_000 / 203,
    HLG: np.where(_SIGNAL < 0.5, _SIGNAL**2 / 3, (np.exp((_SIGNAL - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    / 0.265,
}
# Highlights are squeezed and not cut off, since a card under a lamp is one.
_TONES = {
    curve: (255 * (light / (1 + light**2) ** 0.5) ** (1 / 2.2)).round().astype(np.uint8)
    for curve, light in _LIGHT.items()
}
_TO_ORDINARY_COLOURS = np.array([[1.119, -0.101, -0.018], [-0.008, 1.133, -0.125], [-0.073, -0.588, 1.661]])  # BGR


def ordinary(picture: Picture, curve: int) -> Picture:
    return cv2.transform(cv2.LUT(picture, _TONES[curve]), _TO_ORDINARY_COLOURS) if curve in _TONES else picture
