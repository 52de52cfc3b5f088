"""Measures how the shipped networks err on rendered games, for the simulator's sightings to err alike.

python -m tools.measure_noise

It rewrites simulation/noise.json, then prints the rates beside those of simulated sightings of the same play.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.table.sighting import Sighting
from referee.vision.networks import Networks
from referee.vision.watcher import Watcher
from simulation import noise
from simulation.decks import from_sheet
from simulation.film import Film, any_shot
from simulation.game import Game, play_game
from simulation.habits import any_habits
from simulation.moment import TICK
from simulation.outlines import in_centre
from simulation.sight import Sight
from simulation.sightings import grid_of, layout_of, sightings
from simulation.viewpoint import Viewpoint
from tools.noise_tally import Tally

DECKS = ("tigullio", "atlasnye")
CLIPS, FRAMES = 20, 150
PLAYS_IN_A_CLIP = 4  # at least, if the game has such a stretch


class Clip(NamedTuple):
    game: Game  # with only the moments that were filmed
    viewpoint: Viewpoint
    seen: list[Sighting]


def watch_clip(networks: Networks, seed: int) -> Clip:
    """Films a busy stretch of some game, and looks at it with the true plane of the table."""
    rng = np.random.default_rng(seed)
    game = play_game(seed, habits=any_habits(rng))
    game = replace(game, moments=game.moments[_busy_start(rng, game) :][:FRAMES])
    shot = replace(any_shot(rng), bumped_at=None, dimmed_at=None, drops=0)
    film = Film(from_sheet(DECKS[seed % len(DECKS)]), shot, seed)
    watcher = Watcher(networks, replace(layout_of(game), to_table=np.linalg.inv(film.to_picture)))
    return Clip(game, shot.viewpoint, [watcher.look(frame) for frame in film.frames(game.moments)])


def _busy_start(rng: np.random.Generator, game: Game) -> int:
    plays = np.array([round(event["t"] / TICK) for event in game.events if event["type"] == "play"])
    starts = rng.permutation(len(game.moments) - FRAMES)
    counts = np.searchsorted(plays, starts + FRAMES) - np.searchsorted(plays, starts)
    return int(starts[np.minimum(counts, PLAYS_IN_A_CLIP).argmax()])


def tally(clips: Iterable[Clip]) -> tuple[Tally, Tally]:
    """Of cards, and of indices."""
    cards, indices = Tally(), Tally()
    for game, viewpoint, seen in clips:
        sight = Sight(viewpoint, grid_of(layout_of(game)))
        for moment, sighting in zip(game.moments, seen, strict=True):
            view = sight.look(moment, {})
            cards.add(moment, view.cards, sighting.cards)
            indices.add(moment, view.indices, [index for index in sighting.indices if in_centre(index.middle)])
        cards.end_clip()
        indices.end_clip()
    return cards, indices


def write_and_compare(clips: list[Clip]) -> None:
    cards, indices = tally(clips)
    about = "Written by tools/measure_noise.py; simulation/noise.py says what the fields mean."
    measured = {"about": about, "cards": cards.summary(), "indices": indices.summary()}
    noise.NOISE.write_text(json.dumps(measured, separators=(",", ":")) + "\n")
    noise.measured.cache_clear()

    simulated = tally(
        clip._replace(seen=list(sightings(clip.game, seed, clip.viewpoint))) for seed, clip in enumerate(clips)
    )
    for kind, real, alike in zip(("cards", "indices"), (cards, indices), simulated, strict=True):
        print(f"\n{kind:<12}{'looks':>7}    the networks: missed, misread, run    simulated")
        for condition, looks in sorted(real.outcomes.items()):
            print(f"{condition:<12}{looks.total():>7}    {real.described(condition):<38}{alike.described(condition)}")
        print(f"{'':<23}{real.described_extras():<38}{alike.described_extras()}")


def main() -> None:
    networks = Networks()
    write_and_compare([watch_clip(networks, seed) for seed in range(CLIPS)])


if __name__ == "__main__":
    main()
