"""Read the cards in an image, and the events of a video. These names are public: see docs/api.md."""

import math
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from referee.base.errors import InputError
from referee.base.players import SEATS, two_names
from referee.engine.pipeline import Pipeline
from referee.judge.holdings import ASSUMED_FIRST, FirstDeal, whole_deck
from referee.judge.plain_events import PlainEvent, as_plain
from referee.media.frame import Frame
from referee.media.photo import MAX_PIXELS, read_photo
from referee.media.video import GAP, Video
from referee.review.reviewing import reviewed
from referee.rules.house import Rules
from referee.rules.loading import load_rules
from referee.vision.photos import FoundCard
from referee.vision.recogniser import Recogniser

__all__ = ["Event", "FoundCard", "InputError", "read_cards", "video_events"]

Event = PlainEvent


def read_cards(
    image: str | PathLike[str] | NDArray[np.uint8],
    *,
    deck: str | None = None,
    models: str | PathLike[str] | None = None,
) -> list[FoundCard]:
    """One entry a physical card, from left to right. An array is rows x columns x BGR, as OpenCV gives it."""
    picture = _checked(image) if isinstance(image, np.ndarray) else read_photo(Path(image))
    return Recogniser(Path(models) if models else None, deck, threads=2).cards_in(picture)


def video_events(
    video: str | PathLike[str] | Iterable[tuple[float, NDArray[np.uint8]]],
    rules: str | PathLike[str] | Rules = "family",
    *,
    players: tuple[str, str] = SEATS,
    cards: tuple[int, int] | None = None,
    deck: str | None = None,
    models: str | PathLike[str] | None = None,
) -> Iterator[Event]:
    """The lines that `referee review` would log, each as soon as it is decided. It writes no file.

    `video` is a file, or pairs of a time in seconds and a picture. `cards` are the holdings at the first deal seen.
    """
    house = rules if isinstance(rules, Rules) else load_rules(str(rules))
    recogniser = Recogniser(Path(models) if models else None, deck, threads=2)
    first_deal = FirstDeal("known", whole_deck(cards)) if cards else ASSUMED_FIRST
    pipeline = Pipeline(house, two_names(players), recogniser, first_deal=first_deal)
    if isinstance(video, str | PathLike):
        return (as_plain(event) for _, events in reviewed(pipeline, Video(Path(video))) for event in events)
    return pipeline.run(_frames(video))


def _frames(timed: Iterable[tuple[float, NDArray[np.uint8]]]) -> Iterator[Frame]:
    first = last = None
    for t, picture in timed:
        if not math.isfinite(t) or (last is not None and t <= last):
            raise InputError(f"A frame at {t} s follows one at {last} s: give times in seconds that only rise.")
        first = t if first is None else first
        yield Frame(float(t - first), _checked(picture), missed=last is not None and t - last > GAP)
        last = t


def _checked(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    is_picture = isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,)
    if not is_picture or not 0 < image.size <= 3 * MAX_PIXELS:
        raise InputError(f"That array is no picture: give rows x columns x 3 of uint8, up to {MAX_PIXELS:,} pixels.")
    return np.ascontiguousarray(image)
