"""Read the cards in an image, and the events of a video. These names are public: see docs/api.md."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from referee.base.errors import InputError
from referee.base.players import SEATS, two_names
from referee.engine.pipeline import Pipeline
from referee.judge.plain_events import PlainEvent, as_plain
from referee.media.photo import MAX_PIXELS, read_photo
from referee.media.video import Video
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
    if not isinstance(image, np.ndarray):
        image = read_photo(Path(image))
    elif image.dtype != np.uint8 or image.shape[2:] != (3,) or not 0 < image.size <= 3 * MAX_PIXELS:
        raise InputError(f"That array is no picture: give rows x columns x 3 of uint8, up to {MAX_PIXELS:,} pixels.")
    return Recogniser(Path(models) if models else None, deck, threads=2).cards_in(np.ascontiguousarray(image))


def video_events(
    video: str | PathLike[str],
    rules: str | PathLike[str] | Rules = "family",
    *,
    players: tuple[str, str] = SEATS,
    deck: str | None = None,
    models: str | PathLike[str] | None = None,
) -> Iterator[Event]:
    """The lines that `referee review` would log, each as soon as it is decided. It writes no file."""
    house = rules if isinstance(rules, Rules) else load_rules(str(rules))
    pipeline = Pipeline(house, two_names(players), Recogniser(Path(models) if models else None, deck, threads=2))
    return (as_plain(event) for _, events in reviewed(pipeline, Video(Path(video))) for event in events)
