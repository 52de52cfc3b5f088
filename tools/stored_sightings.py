"""What the real networks saw of a rendered game, kept so that tests can replay it without them."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.pipeline import Pipeline
from referee.rules.house import PRESETS
from referee.sources.frame import Frame
from referee.table.layout import Layout
from referee.vision.networks import Networks
from referee.vision.sighting import SeenCard, Sighting


def record(path: Path, frames: Iterable[Frame], preset: str, truth: list[Event]) -> None:
    """For a game of one round."""
    pipeline, seen, layout = Pipeline(PRESETS[preset], ("Blue", "Red"), Networks()), [], None
    for frame in frames:
        pipeline.step(frame)
        if pipeline.sighting and pipeline.watcher:
            layout = layout or pipeline.watcher.layout
            seen.append(pipeline.sighting)
    assert layout is not None
    numbers = {card: n for n, card in enumerate(dict.fromkeys(card for sighting in seen for card in sighting.cards))}
    index = {
        "preset": preset,
        "truth": truth,
        "places": [places.tolist() for places in layout.places],
        "sightings": [[s.t, [numbers[card] for card in s.cards], s.upper, s.joker] for s in seen],
    }
    chances = np.array([np.zeros(52) if card.chances is None else card.chances for card in numbers])
    np.savez_compressed(
        path,
        index=json.dumps(index).encode(),
        arms=np.array([sighting.arms for sighting in seen]),
        outlines=np.array([[*card.corners.ravel(), card.score] for card in numbers], np.float16),
        chances=np.where(chances < 1e-3, 0, chances).astype(np.float16),
    )


def replay(path: Path) -> tuple[list[Event], list[Event]]:
    """The true events, and the log of a referee that is shown the stored sightings."""
    with np.load(path) as stored:
        index, grids = json.loads(stored["index"].item()), stored["arms"]
        rows = zip(stored["outlines"].astype(float), stored["chances"].astype(float), strict=True)
        cards = [SeenCard(row[:8].reshape(4, 2), row[8], chances if chances.any() else None) for row, chances in rows]
    referee, (near, far) = Referee(PRESETS[index["preset"]], ("Blue", "Red")), map(np.array, index["places"])
    referee.table_found(index["sightings"][0][0], Layout(np.eye(3), (near, far)), in_play=False)
    for (t, numbers, upper, joker), arms in zip(index["sightings"], grids, strict=True):
        referee.see(Sighting(t, [cards[n] for n in numbers], arms, upper, joker))
    referee.finish()
    return index["truth"], referee.log.collect()
