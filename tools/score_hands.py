"""Measures the arm network on real photos of hands, or on rendered people."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from models.training.hands.photos import label, masked_photos
from models.training.hands.trial import GROUPS, Trial
from referee.base.arrays import Array, Picture
from referee.base.folders import SHIPPED
from referee.table import shapes
from referee.vision.exposure import gain_for
from referee.vision.formats import ARM_CARD_WIDTH
from referee.vision.networks import Networks
from referee.vision.photos import uncovered_cards

MULTIPLE = 8  # of pixels, in each side of what the network takes
EDGE = 0.25  # card widths; so near to a hand, the network's cells are too coarse to be right or wrong
PHOTOS_FOR_SCALE = 10
SHEET, THUMBNAIL = (6, 8), (320, 180)  # columns and rows, and the pixels of each photo


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_hands", description=__doc__)
    parser.add_argument("--models", type=Path, default=SHIPPED, help="a folder with another arm-finder.onnx")
    sources = parser.add_subparsers(dest="source", required=True)
    real = sources.add_parser("photos", help="real photos with masks of the hands, as EgoHands has them")
    real.add_argument("folder", type=Path, help=".jpg photos, each with a .png that gives every hand its own value")
    real.add_argument("--card-width", type=float, help="in pixels; otherwise that of the cards found in the photos")
    real.add_argument("--kept-back", action="store_true", help="only the photos that training leaves out")
    real.add_argument("--sheet", type=Path, help="write a picture of what was marked, with the true hands outlined")
    rendered = sources.add_parser("rendered", help="rendered people of each skin tone, sleeve and size")
    rendered.add_argument("--pictures", type=int, default=200, help="for each group of people")
    args = parser.parse_args()
    networks = Networks(args.models)
    if args.source == "rendered":
        score_rendered(networks, args.pictures)
        return
    photos = masked_photos(args.folder, kept_back=True if args.kept_back else None)
    if not photos:
        parser.error(f"there is no .jpg to measure in {args.folder}")
    card_width = args.card_width or usual_card_width(networks, [photo for photo, _ in photos])
    if card_width is None:
        parser.error("no card was found to take the scale from: give --card-width")
    score_photos(networks, photos, card_width, args.sheet)


def score_rendered(networks: Networks, pictures: int) -> None:
    trial = Trial(pictures)
    print("| Simulated people | At least half marked | Their area marked | Other area marked |\n|---|---|---|---|")
    for group, who in GROUPS.items():
        result = trial.result(networks, who)
        print(f"| {group} | {result.people_found:.1%} | {result.people_area:.1%} | {result.other_area:.2%} |")


def score_photos(
    networks: Networks, photos: list[tuple[Picture, Array]], card_width: float, sheet: Path | None
) -> None:
    marks = [marked(networks, photo, card_width) for photo, _ in photos]
    pairs = [(mark, mask) for mark, (_, mask) in zip(marks, photos, strict=True)]
    hands = np.array([mark[mask == hand].mean() for mark, mask in pairs for hand in np.unique(mask[mask > 0])])
    table = np.concatenate([mark[surely_table(mask, card_width)] for mark, mask in pairs])
    cards = np.concatenate(
        [mark[on_cards(networks, *photo, card_width)] for mark, photo in zip(marks, photos, strict=True)]
    )
    print(f"{len(photos)} photos, with cards {card_width:.0f} pixels wide")
    print(f"hands at least half marked: {(hands >= 0.5).sum()} of {len(hands)} ({(hands >= 0.5).mean():.1%})")
    print(f"area marked where no hand, forearm or body can be: {table.mean():.2%}")
    if len(cards):
        print(f"area marked on the cards that the card finder outlines: {cards.mean():.2%}")
    if sheet:
        cv2.imwrite(str(sheet), contact_sheet(photos, marks))


def usual_card_width(networks: Networks, photos: list[Picture]) -> float | None:
    some = photos[:: max(len(photos) // PHOTOS_FOR_SCALE, 1)]
    widths = [shapes.width(card.corners) for photo in some for card in uncovered_cards(networks, photo)]
    return float(np.median(widths)) if widths else None


def marked(networks: Networks, photo: Picture, card_width: float) -> Array:
    """True at each pixel that the network marks, when the photo is scaled and brightened as in a game."""
    size = [MULTIPLE * max(round(side * ARM_CARD_WIDTH / card_width / MULTIPLE), 1) for side in photo.shape[1::-1]]
    small = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
    odds = networks.find_arms(cv2.convertScaleAbs(small, alpha=gain_for(small)))
    return np.asarray(cv2.resize(odds, photo.shape[1::-1]) > 0)


def surely_table(mask: Array, card_width: float) -> Array:
    return np.asarray((label(mask) == 0) & ~_near_hands(mask, card_width))


def on_cards(networks: Networks, photo: Picture, mask: Array, card_width: float) -> Array:
    cards = np.zeros_like(mask)
    for card in uncovered_cards(networks, photo, card_width):
        cv2.fillConvexPoly(cards, card.corners.round().astype(np.int32), 1)
    return np.asarray((cards > 0) & ~_near_hands(mask, card_width))


def contact_sheet(photos: list[tuple[Picture, Array]], marks: list[Array]) -> Picture:
    """Evenly chosen photos, green where marked, with the true hands outlined in red."""
    (columns, rows), (width, height) = SHEET, THUMBNAIL
    sheet = np.zeros((rows * height, columns * width, 3), np.uint8)
    for place, n in enumerate(np.unique(np.linspace(0, len(photos) - 1, columns * rows).astype(int))):
        picture, mask = photos[n][0].copy(), photos[n][1]
        picture[marks[n]] = picture[marks[n]] // 2 + np.array([0, 127, 0], np.uint8)
        outlines = cv2.findContours(np.ascontiguousarray(mask), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        cv2.drawContours(picture, outlines, -1, (0, 0, 255), 2)
        top, left = place // columns * height, place % columns * width
        sheet[top : top + height, left : left + width] = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_AREA)
    return sheet


def _near_hands(mask: Array, card_width: float) -> Array:
    return np.asarray(cv2.distanceTransform((mask == 0).view(np.uint8), cv2.DIST_L2, 3) < EDGE * card_width)


if __name__ == "__main__":
    main()
