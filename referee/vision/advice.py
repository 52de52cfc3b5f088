"""What would make the picture easier to referee, in plain words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.table.centre_row import CentreRow, find_centre_row
from referee.table.layout import Layout
from referee.table.pinhole import camera_of
from referee.table.plane import flattening
from referee.vision.networks import Networks
from referee.vision.photos import FoundCard
from referee.vision.search import right_way_round, table_in

NARROWEST = 45  # pixels to a card's width
DARKEST = 90  # the level of a card's paper
SOFTEST = 0.42  # the steepest step between pixels of a card, as a share of its contrast
SLOWEST = 20  # frames a second
LOWEST, HIGH_ENOUGH = 65, 55  # degrees from overhead: the most that works, and what a lower camera is raised to
RISE_STEP, MOST_RISE = 5, 50  # centimetres
FEWEST_CARDS = 3  # from which anything is said of the camera's height or of the deck
MOST_UNREAD = 0.3  # the share of the faces


class Advice(NamedTuple):
    topic: str
    good: bool
    text: str


STRANGE_DECK = Advice("deck", False, "I can't read this deck well. Use a plainer one (or teach it with learn-deck).")
OTHER_GAME = Advice("piles", False, "This looks like Speed. Choose that game, or deal two facing rows of piles.")


def advise(
    networks: Networks,
    picture: Picture,
    rate: float | None,
    calibration: Calibration | None = None,
    game: str | None = None,
) -> tuple[list[Advice], Layout | None]:
    """The advice, and the table if one is dealt. `rate` is the frames a second, as measured.

    `game` is "spit" or "speed", or None for whichever has been dealt.
    """
    cards, layout = table_in(networks, picture, calibration)
    row = _centre_row(picture, cards, calibration)
    looks_like_speed = layout is None and row is not None and row.flanked
    speed = game == "speed" or (game is None and looks_like_speed)
    if speed:
        layout = row.layout if row else None
    layout = layout and right_way_round(networks, picture, cards, layout)
    faces = np.array([card.corners for card in cards if card.card != "back"]).reshape(-1, 4, 2)
    greys = [shapes.straightened(picture, outline, (48, 68), 0.85).min(2) for outline in faces]
    ink, paper = np.array([np.percentile(grey, (1, 85)) for grey in greys]).reshape(-1, 2).T
    if speed:
        piles = _speed_piles(row, len(cards))
    else:
        piles = OTHER_GAME if looks_like_speed else _spit_piles(picture, faces, layout)
    advice = [piles, _light(picture, paper)]
    if len(faces):
        advice += [_size(faces), _focus(greys, paper - ink), *_glare(ink, paper)]
    if len(faces) >= FEWEST_CARDS:
        advice = [*_height(picture, faces, layout), *advice]  # first, since it may be the cause of the rest
        picture_is_good = all(tip.good for tip in advice if tip is not piles)
        if picture_is_good and sum(card.card is None for card in cards) > MOST_UNREAD * len(faces):
            advice.insert(0, STRANGE_DECK)
    if rate:
        slow = "Add light, because a camera slows down when it is short of it."
        advice.append(
            Advice("rate", rate >= SLOWEST, f"{rate:.0f} pictures a second. {slow * (rate < SLOWEST)}".strip())
        )
    if layout and layout.mirrored:
        advice.append(Advice("mirror", True, "The camera gives a mirror image. I have turned it the right way round."))
    return advice, layout


def _centre_row(picture: Picture, cards: list[FoundCard], calibration: Calibration | None) -> CentreRow | None:
    outlines = np.array([card.corners for card in cards]).reshape(-1, 4, 2)
    face_up = np.array([card.card != "back" for card in cards], bool)
    kept = calibration and calibration.centre_row((picture.shape[1], picture.shape[0]), outlines, face_up)
    return kept or find_centre_row(outlines, face_up)


def _speed_piles(row: CentreRow | None, cards_seen: int) -> Advice:
    if row and row.flanked:
        return Advice("piles", True, "I see the four piles of Speed.")
    if row:
        return Advice("piles", False, "I see two centre piles, but no face-down pile at each end. Are both in view?")
    if cards_seen:
        return Advice("piles", False, "I see cards, but not a row of four piles. Lay them between you, a little apart.")
    return Advice("piles", False, "I see no cards yet. Lay out the row of four piles; if you have, check the aim.")


def _spit_piles(picture: Picture, faces: Array, layout: Layout | None) -> Advice:
    size = picture.shape[1::-1]
    if not len(faces):
        return Advice("piles", False, "I see no cards yet. Deal both tableaus; if you have, check the aim and focus.")
    if layout is None:
        return Advice("piles", False, "I see cards, but not two facing rows of piles. Is every pile in the picture?")
    places = np.array([shapes.upright(complex(*middle), 0.5, 0.7) for middle in np.vstack(layout.places)])
    corners = shapes.moved(places, layout.to_picture)
    if ((corners < 0) | (corners > size)).any():
        return Advice("piles", False, "A pile is partly out of view. Move the camera back, or the cards together.")
    if len(places) < 10:
        return Advice(
            "piles", False, f"I see {len(places)} of the 10 piles. If you dealt them all, one is out of view."
        )
    return Advice("piles", True, "I see all ten piles.")


def _height(picture: Picture, faces: Array, layout: Layout | None) -> Iterator[Advice]:
    flat = layout.to_table if layout else flattening(faces)
    if flat is None:
        return
    camera = camera_of(np.linalg.inv(flat), (picture.shape[1], picture.shape[0]))
    if camera.tilt > LOWEST:
        rise = min(RISE_STEP * math.ceil(camera.rise_for(HIGH_ENOUGH) / RISE_STEP), MOST_RISE)
        yield Advice("height", False, f"The camera is too low. Raise it about {rise} cm, on some books or a box.")


def _light(picture: Picture, paper: Array) -> Advice:
    level = np.median(paper) if len(paper) else np.percentile(picture[::8, ::8], 99)
    if level < DARKEST:
        return Advice("light", False, "It is too dark. Turn on another lamp.")
    return Advice("light", True, "There is enough light.")


def _size(faces: Array) -> Advice:
    width = float(np.median(shapes.width(faces)))
    if width < NARROWEST:
        return Advice("size", False, f"The cards are too small ({width:.0f} pixels wide). Bring the camera closer.")
    return Advice("size", True, "The cards are big enough.")


def _focus(greys: list[Array], contrasts: Array) -> Advice:
    steps = [np.percentile(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2))), 99) for grey in greys]
    if np.median(steps / np.maximum(contrasts, 10)) < SOFTEST:
        return Advice("focus", False, "The cards are out of focus. Wipe the lens, or move the camera a little away.")
    return Advice("focus", True, "The picture is sharp.")


def _glare(ink: Array, paper: Array) -> Iterator[Advice]:
    """Glare turns a card's ink pale."""
    pale = (paper > 215) & (ink > 0.62 * paper) & (ink > np.median(ink) + 50)
    if pale.any() or np.median(ink) > 190:
        yield Advice("glare", False, "There is glare on the cards. Move the lamp to one side, or tilt the camera.")
