"""Prints decks that never existed, so that the models learn cards and not a brand."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from referee.base.arrays import Array, Picture
from referee.rules.cards import DECK, RANKS, SUITS, Card
from simulation.chance import pick
from simulation.decks import HEIGHT, WIDTH, Deck, ink

_SIX = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 0.0, 1.0)]
_EIGHT = [(x, y) for x in (-1.0, 1.0) for y in (-1, -1 / 3, 1 / 3, 1)]
_FOUR = [(x, y) for x, y in _SIX if y]
PIPS: dict[int, list[tuple[float, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _FOUR,
    5: [*_FOUR, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


FOUR_INDICES = {"standard": 0.35, "continental": 0.8, "jumbo": 0.1, "no pips": 0.0}  # the share of each style's decks
LETTER_WIDTHS = {"10": 1.25, "J": 0.8, "1": 0.6}
GERMAN_RANKS = (*RANKS[:10], "B", "D", "K")
FRENCH_RANKS = ("1", *RANKS[1:10], "V", "D", "R")


class Custom(NamedTuple):
    """How a country prints its cards."""

    ranks: Sequence[str]  # the indices, from the ace
    figures: Sequence[Deck] = ()  # decks whose courts fill the card; with none, they stand in a panel


ENGLISH = Custom(RANKS)


class Leeway(NamedTuple):
    """How far decks may differ from one another. Lengths are in pixels of a face."""

    styles: tuple[float, float, float] = (0.52, 0.22, 0.26)  # the shares of standard, jumbo and no pips
    side_margin: tuple[float, float] = (6, 12)
    top_margin: tuple[float, float] = (9, 20)
    rank_to_suit: tuple[float, float] = (2, 7)
    suit_height: tuple[float, float] = (0.6, 0.85)  # as a share of the rank's
    hollowest_diamond: float = 2.7  # the power of its curve; 2 has straight sides
    ten_widths: tuple[float, float, float] | None = None  # in letters: the least, the usual and the most


USUAL = Leeway()
WIDE = Leeway((0.5, 0.28, 0.22), (3, 12), (5, 20), (2, 11), (0.55, 0.85), 3.1, (1.05, 1.25, 1.9))  # for training


def lettering(text: str, font: Path | None, weight: int = 0) -> Array:
    """The ink of some text, trimmed. With no font, Pillow's own is used."""
    face = ImageFont.truetype(str(font), 80) if font else ImageFont.load_default(80)
    sheet = Image.new("L", (100 * len(text) + 40, 150))
    ImageDraw.Draw(sheet).text((20, 20), text, 255, face, stroke_width=weight)
    return _trimmed(np.asarray(sheet, np.float32) / 255)


def stamp(picture: Picture, mark: Array, colour: Array, at: tuple[float, float], size: tuple[float, float]) -> None:
    """Prints a mark with its middle `at` a point."""
    w, h = max(2, round(size[0])), max(2, round(size[1]))
    x, y = round(at[0] - w / 2), round(at[1] - h / 2)
    cut = picture[max(y, 0) : max(y + h, 0), max(x, 0) : max(x + w, 0)]
    alpha = cv2.resize(np.ascontiguousarray(mark), (w, h), interpolation=cv2.INTER_AREA)
    alpha = alpha[max(-y, 0) :, max(-x, 0) :][: cut.shape[0], : cut.shape[1], None]
    if cut.size:
        cut[:] = cut * (1 - alpha) + colour * alpha


def _trimmed(mark: Array) -> Array:
    x, y, w, h = cv2.boundingRect((mark > 0.3).astype(np.uint8))
    return mark[y : y + h, x : x + w] if w else np.zeros((2, 2), np.float32)


def _drawn_pip(rng: Generator, suit: str, leeway: Leeway) -> Array:
    pip = np.zeros((140, 140), np.uint8)
    turn = np.linspace(0, 2 * np.pi, 120)
    if suit == "D":
        power = rng.uniform(2, leeway.hollowest_diamond)
        outline = np.stack([np.sign(v) * abs(v) ** power for v in (np.cos(turn), np.sin(turn))], 1) * 60 + 70
    elif suit == "C":
        radius = int(rng.integers(24, 33))
        apart = min(1.0, 1 - (radius - 27) * 0.05)  # the fattest lobes run together, and look much like a spade
        for lobe in (-32j, -32 + 12j, 32 + 12j):
            cv2.circle(pip, (round(70 + lobe.real * apart), round(68 + lobe.imag * apart)), radius, 255, -1)
        outline = np.stack([np.cos(turn), np.sin(turn)], 1) * rng.uniform(12, 20) + (70, 68)
    else:
        x = np.sign(np.sin(turn)) * abs(np.sin(turn)) ** rng.uniform(1.8, 3) * 16
        y = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
        outline = np.stack([x * 3.6 + 70, 60 - y * 4 if suit == "H" else 66 + y * 3.6], 1)
    cv2.fillPoly(pip, [outline.astype(np.int32)], 255)
    if suit in "CS":
        foot = int(rng.integers(7, 26))
        neck, sole = foot // 5, min(114 + foot, 134)
        stem = [(69, 70), (71, 70), (70 + neck, 110), (70 + foot, sole), (70 - foot, sole), (70 - neck, 110)]
        cv2.fillPoly(pip, [np.array(stem)], 255)
    return _trimmed(pip.astype(np.float32) / 255)


def _borrowed_pip(art: Deck, suit: str) -> Array:
    """The middle pip of a three."""
    mark = ink(art.faces[Card(3, suit).number][100:180, 60:140])
    return _trimmed(cv2.resize(mark, None, fx=2, fy=2))


class _Press:
    """One deck's style, fixed when it is made."""

    def __init__(
        self, rng: Generator, fonts: Sequence[Path], art: Sequence[Deck], custom: Custom, leeway: Leeway
    ) -> None:
        self.rng, u = rng, rng.uniform
        self.style = rng.choice(["standard", "jumbo", "no pips"], p=leeway.styles)
        self.art = pick(rng, art) if art else None
        if custom.figures:
            self.style, self.art = "continental", pick(rng, custom.figures)
        self.aces = pick(rng, art) if art else None
        self.font = pick(rng, fonts) if fonts else None
        lender = pick(rng, art) if art and rng.random() < 0.6 else None
        self.pips = {s: _borrowed_pip(lender, s) if lender else _drawn_pip(rng, s, leeway) for s in SUITS}
        weight = int(rng.choice([0, 0, 1, 2, 3]) + (self.style == "no pips"))
        self.letters = [lettering(rank, self.font, weight) for rank in custom.ranks]
        if rng.random() < 0.5:  # many makers print the one of a ten as a bare bar
            nought = lettering("0", self.font, weight)
            bar = np.ones((len(nought), 22), np.float32) * (np.arange(22) < u(8, 14))
            self.letters[9] = np.hstack([bar, nought])
        red, black = np.array([u(10, 80), u(5, 60), u(170, 250)]), u(0, 45) + u(0, 12, 3)
        self.inks = {"C": black, "D": red, "H": red, "S": black}
        if rng.random() < 0.06:
            self.inks |= {"C": np.array([50, u(110, 160), 20]), "D": np.array([u(160, 220), 80, 20])}
        tall = {"jumbo": u(42, 60), "no pips": u(58, 92)}.get(self.style, u(24, 38))
        self.letter = (tall * u(0.52, 0.8), tall)
        self.mark = tall * u(*leeway.suit_height)
        self.x = u(*leeway.side_margin) + self.letter[0] * 0.55
        self.top, self.gap = u(*leeway.top_margin), u(*leeway.rank_to_suit)
        self.four = rng.random() < FOUR_INDICES[self.style]
        self.beside = self.style == "no pips" and (
            tall > 76 or rng.random() < 0.5
        )  # the suit stands in the other corner
        small = self.style in ("jumbo", "no pips")
        self.pip = u(24, 34) if small else u(40, 56)
        self.spread = (u(22, 30), u(48, 66)) if small else (u(36, 46), u(80, 94))
        self.panel = (u(76, 100), u(140, 190)) if small else (2 * (100 - self.x - self.letter[0] * 0.55), u(215, 250))
        self.frame = np.array([u(0, 200), u(0, 120), u(0, 60)]) if rng.random() < 0.7 else None
        self.tint = np.array([u(170, 240), u(235, 255), 255]) if small and rng.random() < 0.3 else None
        self.ranks, self.ink_spread = custom.ranks, int(rng.choice([1, 1, 4, 7]))  # small pips fill in
        self.widths = LETTER_WIDTHS | ({"10": rng.triangular(*leeway.ten_widths)} if leeway.ten_widths else {})

    def face(self, card: Card) -> Picture:
        face = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
        pip, colour = self.pips[card.suit], self.inks[card.suit]
        if self.style == "no pips":
            self._plain_middle(face, card)
        elif card.rank > 10 and self.style == "continental":
            self._full_figure(face, card)
        elif card.rank > 10:
            self._court(face, card)
        elif card.rank == 1:
            self._ace(face, card)
        else:
            if self.tint is not None:
                stamp(face, np.ones((2, 2), np.float32), self.tint, (100, 140), self.panel)
            for x, y in PIPS[card.rank]:
                at = (100 + x * self.spread[0], 140 + y * self.spread[1])
                stamp(face, pip[::-1] if y > 0 else pip, colour, at, (self.pip * 0.84, self.pip))
        for _ in range(2):
            self._indices(face, card)
            face = np.ascontiguousarray(face[::-1, ::-1])
        return face

    def _indices(self, face: Picture, card: Card) -> None:
        (wide, tall), colour = self.letter, self.inks[card.suit]
        wide *= self.widths.get(self.ranks[card.rank - 1], 1)
        pip = cv2.dilate(self.pips[card.suit], np.ones((self.ink_spread,) * 2, np.uint8))
        for x in (self.x, WIDTH - self.x)[: 1 + self.four]:
            inside = float(np.clip(x, wide / 2 + 2, WIDTH - wide / 2 - 2))
            stamp(face, self.letters[card.rank - 1], colour, (inside, self.top + tall / 2), (wide, tall))
            at, size = (x, self.top + tall + self.gap + self.mark / 2), self.mark
            if self.beside:
                at, size = (WIDTH - x - 12, self.top + tall / 2), min(tall * 0.95, 72)
            stamp(face, pip, colour, at, (size * 0.86, size))

    def _plain_middle(self, face: Picture, card: Card) -> None:
        marks = [self.pips[card.suit], self.rng.random((12, 12), np.float32), np.zeros((2, 2), np.float32)]
        choice = self.rng.integers(3)
        stamp(face, marks[choice], self.inks[card.suit if choice == 0 else "S"], (100, 140), (50, 56))

    def _court(self, face: Picture, card: Card) -> None:
        w, h = round(self.panel[0] / 2), round(self.panel[1] / 2)
        panel = face[140 - h : 140 + h, 100 - w : 100 + w]
        if self.art:
            # Now and then another figure, so that the index outweighs the picture.
            figure = Card(int(self.rng.integers(11, 14)), card.suit) if self.rng.random() < 0.2 else card
            side = round(WIDTH * self.art.index[0] * 1.85)
            panel[:] = cv2.resize(self.art.faces[figure.number][24:-24, side:-side], (2 * w, 2 * h))
        else:
            robes = np.array([(30, 30, 200), (40, 200, 240), (140, 60, 30), (250, 250, 250), (20, 20, 20)], np.uint8)
            half = robes[self.rng.integers(5, size=(11, 12))]
            panel[:] = cv2.resize(np.vstack([half, half[::-1, ::-1]]), (2 * w, 2 * h), interpolation=cv2.INTER_NEAREST)
            for flip, x, y in ((1, 122 - w, 166 - h), (-1, 78 + w, 114 + h)):
                cv2.circle(face, (x, y), 24, (255, 255, 255), -1)
                stamp(face, self.pips[card.suit][::flip], self.inks[card.suit], (x, y), (30, 36))
        if self.frame is not None:
            cv2.rectangle(face, (100 - w, 140 - h), (100 + w, 140 + h), self.frame.tolist(), 1)

    def _full_figure(self, face: Picture, card: Card) -> None:
        """A court that fills the card, with a large pip beside each index."""
        assert self.art
        face[8:-8, 8:-8] = self.art.faces[card.number][8:-8, 8:-8]
        inner, bottom = round(self.x + self.letter[0] * 0.6), round(self.top + self.letter[1] + self.gap + self.mark)
        for turned in (face, face[::-1, ::-1]):
            turned[:72, :64] = turned[: bottom + 2, :inner] = 255  # the lender's own index and pip
            if self.four:
                turned[: bottom + 2, -inner:] = 255
        pip, colour, size = self.pips[card.suit], self.inks[card.suit], (self.pip * 0.66, self.pip * 0.78)
        x, y = inner + size[0] / 2, self.top + size[1] / 2
        stamp(face, pip, colour, (x, y), size)
        stamp(face, pip[::-1], colour, (WIDTH - x, HEIGHT - y), size)

    def _ace(self, face: Picture, card: Card) -> None:
        rng, pip, colour = self.rng, self.pips[card.suit], self.inks[card.suit]
        if rng.random() > (0.85 if card.suit == "S" else 0.08):
            size = self.pip * rng.uniform(1, 1.5)
            stamp(face, pip, colour, (100, 140), (size * 0.86, size))
            return
        size = rng.uniform(85, 150)
        lace = cv2.resize(rng.random((22, 11), np.float32), (40, 80), interpolation=cv2.INTER_CUBIC)
        pip = cv2.resize(pip, (80, 80))
        inside = cv2.erode(pip, np.ones((rng.integers(3, 20),) * 2), borderValue=0)
        ornate = pip - inside * (np.hstack([lace, lace[:, ::-1]]) > rng.uniform(0.2, 0.8))
        stamp(face, ornate, colour, (100, rng.uniform(115, 140)), (size * 0.85, size))
        if self.aces and rng.random() < 0.3:
            face[60:220, 42:158] = self.aces.faces[card.number][60:220, 42:158]
        for line in range(rng.integers(4)):
            words = lettering("".join(rng.choice(list("ABCDEGILNOPRSTUY  "), 12)) + "O", self.font)
            stamp(face, words, colour, (100, 205 + 16 * line), (rng.uniform(60, 110), rng.uniform(6, 13)))


def printed(
    rng: Generator,
    fonts: Sequence[Path] = (),
    art: Sequence[Deck] = (),
    custom: Custom = ENGLISH,
    leeway: Leeway = USUAL,
) -> Deck:
    """A new deck, with figures and pips borrowed from `art` when there is any."""
    press = _Press(rng, fonts, art, custom, leeway)
    bottom = press.top + press.letter[1] + press.gap + press.mark
    # A rank with no suit beneath it is not an index that can be read alone.
    index = (0.0, 0.0, 0.0) if press.beside else (press.x / WIDTH, press.top / HEIGHT, bottom / HEIGHT)
    return Deck([press.face(card) for card in DECK], [], index, press.four)
