"""Stretches of simulated play as the referee sees them, each with the truth about every card in every frame."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array
from referee.judge.plain_events import LANDINGS, PlainEvent
from referee.rules.cards import DECK, NUMBERS
from referee.rules.house import PRESETS, Rules
from referee.table import shapes
from referee.table.layout import Layout
from referee.table.sighting import Sighting
from referee.vision.networks import Networks
from referee.vision.watcher import Watcher
from simulation.chance import pick
from simulation.decks import Deck
from simulation.film import Film, Shot, any_shot, compressed, propped_shot
from simulation.game import Game, play_game
from simulation.habits import any_habits
from simulation.moment import TICK
from simulation.sightings import layout_of, sightings

PRESETS_PLAYED = ("family", "speed", "solitaire", "pairs", "speed")
SPIT_PRESETS = ("family", "solitaire", "pairs")
UNRULY = 0.15  # the chance of a rare foul at each play
FILMED_FRAMES = 330
TURNED_WITHIN = 1.2  # seconds before it lands, in which a card that counts as turned over was face down
WHOLE_TABLE = (760, 600)  # pixels: a film has only the part of the picture that is watched
PLANE_ERROR = 0.03  # the share by which the referee has the table stretched or skewed
SLOWEST_THINKING = 0.3  # seconds; filming people who only sit there teaches nothing


@dataclass(frozen=True)
class Clip:
    """Each array has a row for each sighting, and a column for each card in DECK."""

    rules: Rules
    layout: Layout
    in_play: bool  # cards lie in the centre as it begins
    seen: list[Sighting]
    events: list[PlainEvent]
    spots: Array  # x + yj of the cards that lie face up, covered or not, and otherwise NaN
    landed: Array  # when those came to lie
    players: Array  # who laid them
    turned: Array  # whether they had just been face down


def simulated_clip(seed: int) -> Clip:
    """A whole round, with the networks' mistakes drawn by lot."""
    return _as_sightings(*_any_game(seed), seed)


def unruly_clip(seed: int) -> Clip:
    """Likewise, of Spit between players who often make the fouls that are otherwise too rare to learn from."""
    rules, habits = PRESETS[SPIT_PRESETS[seed % len(SPIT_PRESETS)]], any_habits(np.random.default_rng(seed))
    unruly = habits.for_both(rare_fouls=UNRULY, thinking=SLOWEST_THINKING)
    return _as_sightings(play_game(seed, rules, unruly), rules, seed)


def _as_sightings(game: Game, rules: Rules, seed: int) -> Clip:
    layout = layout_of(game).without_tableaus() if rules.game == "speed" else layout_of(game)
    return Clip(rules, layout, False, list(sightings(game, seed)), game.events, *_truth(game))


def filmed_clip(seed: int, networks: Networks, decks: Sequence[Deck]) -> Clip:
    """A busy stretch, rendered and watched by the networks. Some films show only the centre."""
    rng = np.random.default_rng([seed, 1])
    game, rules = _any_game(seed, SLOWEST_THINKING)
    centre_alone = rules.game == "speed" or rng.random() < 0.3
    layout = layout_of(game).without_tableaus() if centre_alone else layout_of(game)
    film = Film(pick(rng, decks), _any_close_shot(rng, centre_alone), seed)
    error = np.eye(3)
    error[:2, :2] += rng.normal(0, PLANE_ERROR, (2, 2))
    watcher = Watcher(networks, replace(layout, to_table=error @ np.linalg.inv(film.to_picture)))
    spots, landed, players, turned = _truth(game)
    ticks, seen = [], []
    moments = [game.moments[tick] for tick in _busy_ticks(rng, game)]
    for frame in compressed(film.frames(moments), quality=int(rng.integers(35, 90))):
        seen.append(watcher.look(frame))
        ticks.append(tick := round(frame.t / TICK))
        spots[tick] = _through(spots[tick], watcher.layout.to_table @ film.to_picture)
    events = [event for event in game.events if seen[0].t < event["t"] <= seen[-1].t]
    in_play = any(event["type"] == "spit" and event["t"] <= seen[0].t for event in game.events)
    return Clip(rules, layout, in_play, seen, events, spots[ticks], landed[ticks], players[ticks], turned[ticks])


def _any_game(seed: int, slowest_thinking: float = math.inf) -> tuple[Game, Rules]:
    rules, habits = PRESETS[PRESETS_PLAYED[seed % len(PRESETS_PLAYED)]], any_habits(np.random.default_rng(seed))
    first, second = (replace(manner, thinking=min(manner.thinking, slowest_thinking)) for manner in habits.players)
    return play_game(seed, rules, replace(habits, players=(first, second))), rules


def _any_close_shot(rng: Generator, centre_alone: bool) -> Shot:
    shot = propped_shot(rng) if rng.random() < 0.4 else any_shot(rng)
    shot = replace(shot, barrel=0.0, bumped_at=None, shake=shot.shake / 2)
    if not centre_alone:
        return replace(shot, size=WHOLE_TABLE, card_width=rng.uniform(48, 64))
    card_width, half_depth = rng.uniform(50, 85), rng.uniform(1.4, 3.4)
    view = replace(shot.viewpoint, tilt=min(shot.viewpoint.tilt, 45), distance=rng.uniform(8, 18))
    size = (8 * round(6.5 * card_width / 8), 8 * round(2 * half_depth * card_width / 8))
    return replace(shot, size=size, card_width=card_width, viewpoint=view, roll=rng.normal(-view.bearing, 4))


def _busy_ticks(rng: Generator, game: Game) -> Sequence[int]:
    """The busiest of a few stretches, or else the opening. Some cameras take only every other moment."""
    step = 2 if rng.random() < 0.3 else 1
    length = min(FILMED_FRAMES * step, len(game.moments))
    landings = np.array([event["t"] / TICK for event in game.events if event["type"] in LANDINGS])
    starts = rng.integers(len(game.moments) - length + 1, size=3)
    counts = np.searchsorted(landings, starts + length) - np.searchsorted(landings, starts)
    start = max(int(landings[0] - 1.5 / TICK), 0) if rng.random() < 0.3 else int(starts[counts.argmax()])
    return range(start, min(start + length, len(game.moments)), step)


def _through(spots: Array, homography: Array) -> Array:
    points = shapes.moved(np.nan_to_num(np.stack([spots.real, spots.imag], -1)), homography)
    return np.where(np.isnan(spots), np.nan, points @ (1, 1j))


def _truth(game: Game) -> tuple[Array, Array, Array, Array]:
    spots, landed, players, turned = (np.array(rows) for rows in zip(*_truth_by_moment(game), strict=True))
    return spots, landed, players, turned


def _truth_by_moment(game: Game) -> Iterator[tuple[Array, Array, Array, Array]]:
    in_centre = {(round(e["t"] / TICK), NUMBERS[e["card"]]): e["player"] for e in game.events if e["type"] in LANDINGS}
    spots = np.full(len(DECK), np.nan, np.complex64)
    landed, face_down_at = np.full((2, len(DECK)), -1000, np.float32)
    players, turned = np.zeros((2, len(DECK)), np.int8)
    for tick, moment in enumerate(game.moments):
        before, spots = spots, np.full_like(spots, np.nan)
        for pose in moment.cards:
            number = pose.card.number
            if math.cos(pose.roll) < 0:
                face_down_at[number] = moment.t
            elif not pose.height:
                spots[number] = complex(pose.x, pose.y)
                if tick and np.isnan(before[number]):
                    landed[number], turned[number] = moment.t, moment.t - face_down_at[number] < TURNED_WITHIN
                    players[number] = in_centre.get((tick, number), pose.y < 0)
        yield spots, landed.copy(), players.copy(), turned.copy()
