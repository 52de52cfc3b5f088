"""Follows one pile of cards through a video, with any rank allowed, and compares it with the true order.

python -m tools.score_pile VIDEO    (beside it, a .json whose "events" each have a "card")
"""

import argparse
import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.rules.house import PRESETS
from referee.sources.frame import Frame
from referee.sources.video import Video
from referee.table import shapes
from referee.table.layout import Layout, around_centre
from referee.table.plane import flattening
from referee.tracking.costs import Costs
from referee.tracking.moves import Found, Landed, Move, TakenBack
from referee.tracking.tracker import Tracker
from referee.vision.networks import Networks
from referee.vision.photos import uncovered_cards
from referee.vision.watcher import Watcher

ANY_RANK = Costs(foul=Costs.move, late=Costs.move)
CLEARLY_READ = 0.9
STEADY_FRAMES = 10  # in which the first card must be read in one place, so that it is lying and not held
STEADY_WITHIN = 0.05  # card widths
OTHER_PILE = (2.4, 0)  # card widths from the first, where the tracker expects a second that never comes


def layout_in(video: Video, networks: Networks) -> Layout | None:
    """With a centre pile where the first face-up card comes to lie."""
    middles: list[Array] = []
    for frame in video.frames():
        cards = uncovered_cards(networks, frame.picture)
        faces = [card.corners for card in cards if card.card != "back" and card.confidence > CLEARLY_READ]
        middles = [*middles, faces[0].mean(0)][-STEADY_FRAMES:] if faces else []
        if len(middles) < STEADY_FRAMES or np.ptp(middles, axis=0).max() > STEADY_WITHIN * shapes.width(faces[0]):
            continue
        if (flat := flattening(np.array(faces[:1]))) is not None:
            pile = shapes.moved(middles[-1], flat)
            return around_centre(flat, shapes.moved(np.array([pile, pile + OTHER_PILE]), np.linalg.inv(flat)))
    return None


def moves(frames: Iterator[Frame], networks: Networks, layout: Layout) -> Iterator[Move]:
    watcher, tracker = Watcher(networks, layout), Tracker(PRESETS["speed"], layout, 0.0, costs=ANY_RANK)
    for frame in frames:
        yield from tracker.update(watcher.look(frame)).moves
    yield from tracker.finish().moves


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_pile", description=__doc__)
    parser.add_argument("video", type=Path)
    path = parser.parse_args().video
    truth = [event["card"] for event in json.loads(path.with_suffix(".json").read_text("utf-8"))["events"]]
    networks = Networks()
    if (layout := layout_in(Video(path), networks)) is None:
        parser.error(f"no face-up card comes to rest in {path}")
    made = list(moves(Video(path).frames(), networks, layout))
    laid = [str(move.card) for move in made if isinstance(move, Landed | Found)]
    right = sum(block.size for block in SequenceMatcher(None, truth, laid, autojunk=False).get_matching_blocks())
    taken_back = sum(isinstance(move, TakenBack) for move in made)
    print(" ".join(laid))
    print(json.dumps({"cards": len(truth), "right": right, "wrong": len(laid) - right, "taken_back": taken_back}))


if __name__ == "__main__":
    main()
