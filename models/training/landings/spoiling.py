"""Makes a clip worse in the ways that real cameras, people and tables do, and the simulator does not."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from models.training.landings.clips import Clip
from referee.base.arrays import Array
from referee.judge.plain_events import PlainEvent
from referee.table.sighting import CELLS, FREE, OUT_OF_VIEW, UNKNOWN, SeenCard, Sighting
from simulation.chance import pick

PACES = (0.55, 1.5)  # how many times as long everything takes, at least and at most
FRAME_RATES = (30, 30, 30, 30, 30, 24, 15, 15, 10, 7, 4)
HALF_CROPS = (1.3, 1.9)  # card widths from the middle of the table to the edge of a picture of the centre
MOST_JITTER = 0.03  # card widths, of an outline's corners
LOSS_LASTS = 8  # frames on average, for which an arm goes unmarked or a stream is held up


def spoiled(rng: Generator, clip: Clip) -> Clip:
    """A clip that a referee could still follow."""
    if rng.random() < 0.5:
        clip = _paced(clip, float(np.exp(rng.uniform(*np.log(PACES)))))
    clip = _mirrored(clip, across=rng.random() < 0.5, along=rng.random() < 0.5)
    clip = _thinned(rng, clip, pick(rng, FRAME_RATES))
    if rng.random() < 0.15 and not clip.layout.centre_alone:
        clip = cropped_to_the_centre(rng, clip)
    seen = clip.seen
    if rng.random() < 0.15:
        seen = [replace(sighting, indices=()) for sighting in seen]
    if rng.random() < 0.5:
        seen = _jittered(rng, seen)
    if rng.random() < 0.5:
        seen = _with_poor_arms(rng, seen)
    return replace(clip, seen=seen)


def at_another_game(rng: Generator, clip: Clip) -> Clip:
    """With the cards and arms coming from any side, and some pictures repeated as a screen recording has them."""
    if rng.random() < 0.6:
        clip = replace(
            clip, seen=_moved(clip.seen, np.eye(2)[::-1], lambda arms: arms.T.copy()), spots=1j * clip.spots.conj()
        )
    owners = np.array([pick(rng, (0, 1, UNKNOWN)), pick(rng, (0, 1, UNKNOWN)), UNKNOWN, OUT_OF_VIEW, FREE], np.int8)
    clip = replace(clip, seen=[replace(sighting, arms=owners[sighting.arms]) for sighting in clip.seen])
    stalled = rng.random(len(clip.seen)) < pick(rng, (0, 0.3, 0.6))
    shown = np.maximum.accumulate(np.where(stalled, 0, np.arange(len(clip.seen))))
    times = [sighting.t for sighting in clip.seen]
    clip = _frames(clip, shown.tolist())
    seen = [replace(sighting, t=t) for sighting, t in zip(clip.seen, times, strict=True)]
    return replace(clip, seen=seen, players=np.full_like(clip.players, -1))


def _frames(clip: Clip, kept: list[int]) -> Clip:
    rows = {name: getattr(clip, name)[kept] for name in ("spots", "landed", "players", "turned")}
    return replace(clip, seen=[clip.seen[frame] for frame in kept], **rows)


def _mirrored(clip: Clip, across: bool, along: bool) -> Clip:
    """Across the table that swaps the piles, and along it the players."""
    x, y = -1 if across else 1, -1 if along else 1
    owners = np.array([int(along), int(not along), UNKNOWN, OUT_OF_VIEW, FREE], np.int8)

    def mirrored(event: PlainEvent) -> PlainEvent:
        swapped = (name for name, swaps in (("pile", across), ("player", along)) if swaps)
        return event | {name: 1 - event[name] for name in swapped if event.get(name) is not None}

    near, far = (places[::x] * (x, y) for places in clip.layout.places[::y])
    return replace(
        clip,
        layout=replace(clip.layout, places=(near, far)),
        seen=_moved(clip.seen, np.diag([x, y]), lambda arms: owners[arms[::y, ::x]]),
        events=list(map(mirrored, clip.events)),
        spots=x * clip.spots.real + 1j * y * clip.spots.imag,
        players=1 - clip.players if along else clip.players,
    )


def cropped_to_the_centre(rng: Generator, clip: Clip) -> Clip:
    half_depth = rng.uniform(*HALF_CROPS)

    def cropped(sighting: Sighting) -> Sighting:
        y = (np.arange(len(sighting.arms))[:, None] + 0.5 - len(sighting.arms) / 2) / CELLS
        arms = np.where(abs(y) < half_depth, sighting.arms, OUT_OF_VIEW).astype(np.int8)
        return replace(sighting, arms=arms, cards=[c for c in sighting.cards if abs(c.middle.imag) < half_depth - 0.3])

    return replace(clip, layout=clip.layout.without_tableaus(), seen=list(map(cropped, clip.seen)))


def _paced(clip: Clip, factor: float) -> Clip:
    return replace(
        clip,
        rules=replace(clip.rules, race_window=clip.rules.race_window * factor),
        seen=[replace(sighting, t=sighting.t * factor) for sighting in clip.seen],
        events=[event | {"t": event["t"] * factor} for event in clip.events],
        landed=clip.landed * factor,
    )


def _thinned(rng: Generator, clip: Clip, rate: float) -> Clip:
    kept, due = [], clip.seen[0].t
    hold_ups = pick(rng, (0, 0, 0, 0.01))  # their chance at each frame
    for frame, sighting in enumerate(clip.seen):
        if sighting.t >= due - 0.004:
            kept.append(frame)
            due = max(due, sighting.t - 1 / rate) + 1 / rate
            due += rng.exponential(LOSS_LASTS / 30) if rng.random() < hold_ups else 0
    return _frames(clip, kept)


def _jittered(rng: Generator, seen: list[Sighting]) -> list[Sighting]:
    """Cards are a little off their true size, and are often found afresh and a little differently."""
    size, jitter, afresh = rng.normal(1, 0.05), rng.uniform(0, MOST_JITTER), pick(rng, (0, 0.1, 0.5))
    sureness = pick(rng, (1.0, 1.0, 0.85))
    found: dict[SeenCard, SeenCard] = {}

    def find(card: SeenCard) -> SeenCard:
        if card not in found or rng.random() < afresh:
            middle = card.corners.mean(0)
            corners = middle + (card.corners - middle) * size + rng.normal(0, jitter, (4, 2))
            found[card] = replace(card, corners=corners, score=card.score * sureness)
        return found[card]

    return [replace(sighting, cards=list(map(find, sighting.cards))) for sighting in seen]


def _with_poor_arms(rng: Generator, seen: list[Sighting]) -> list[Sighting]:
    """They are marked too thin or too fat, come and go, or are joined by a patch of table that is taken for one."""
    growth, lost_share = pick(rng, (-2, -1, -1, 0, 1)), pick(rng, (0, 0, 0.1, 0.1, 0.3, 0.6, 1))
    patch = np.zeros(seen[0].arms.shape, np.uint8)
    if rng.random() < 0.3:
        x, y = (rng.normal(0.5, 0.1, 2) * patch.shape[::-1]).astype(int).tolist()
        cv2.circle(patch, (x, y), int(rng.integers(1, 4)), 1, -1)
    lost, worse = rng.random(2) < lost_share, []
    for sighting in seen:
        lost = np.where(rng.random(2) < 1 / LOSS_LASTS, rng.random(2) < lost_share, lost)
        arms = np.where(np.isin(sighting.arms, (0, 1)), FREE, sighting.arms).astype(np.int8)
        for player in np.flatnonzero(~lost):
            change = cv2.dilate if growth > 0 else cv2.erode
            own = change((sighting.arms == player).view(np.uint8), np.ones((abs(growth) + 1,) * 2, np.uint8))
            arms[(own > 0) & (arms == FREE)] = player
        arms[(patch > 0) & (arms == FREE)] = UNKNOWN
        worse.append(replace(sighting, arms=arms))
    return worse


def _moved(seen: list[Sighting], matrix: Array, move_arms: Callable[[Array], Array]) -> list[Sighting]:
    cards = {card: replace(card, corners=card.corners @ matrix) for card in {c for s in seen for c in s.cards}}
    indices = {
        index: replace(index, middle=complex(*np.array([index.middle.real, index.middle.imag]) @ matrix))
        for index in {index for sighting in seen for index in sighting.indices}
    }
    return [
        replace(
            s, arms=move_arms(s.arms), cards=[cards[c] for c in s.cards], indices=tuple(indices[i] for i in s.indices)
        )
        for s in seen
    ]
