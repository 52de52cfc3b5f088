"""Measures how the shipped networks err on rendered games, for the simulator's sightings to err alike.

python -m tools.measure_noise
"""

import json
from dataclasses import replace

import numpy as np

from referee.simulation.decks import from_sheet
from referee.simulation.film import Film, any_shot
from referee.simulation.game import play_game
from referee.simulation.habits import any_habits
from referee.simulation.sightings import LEVELS, NOISE, outline_of, uppermost
from referee.simulation.stage import place_point
from referee.table.layout import Layout
from referee.vision.networks import Networks
from referee.vision.watcher import Watcher

GAMES, FRAMES, KEPT = 8, 300, 400


def main() -> None:
    rng, networks, decks = np.random.default_rng(0), Networks(), [from_sheet("tigullio"), from_sheet("atlasnye")]
    near, far = (np.array([place_point(player, place) for place in range(5)]) for player in (0, 1))
    looks: list[list[list[float]]] = [[] for _ in range(LEVELS)]
    for seed in range(GAMES):
        film = Film(decks[seed % 2], replace(any_shot(rng), bumped_at=None, drops=0), seed)
        watcher = Watcher(networks, Layout(np.linalg.inv(film.to_picture), (near, far)))
        moments = play_game(seed, habits=any_habits(rng)).moments[300:][:FRAMES]
        for moment, frame in zip(moments, film.frames(moments), strict=True):
            sighting = watcher.look(frame)
            for card in uppermost(moment):
                if card.card is None:
                    continue
                level = int(sighting.hidden(outline_of(card)) * (LEVELS - 0.01))
                seen = next((s for s in sighting.cards if abs(s.middle - complex(card.x, card.y)) < 0.3), None)
                if seen is None or seen.chances is None:
                    looks[level].append([0] * 5)
                    continue
                true = card.card.number
                rival = int(np.where(np.arange(52) == true, -1, seen.chances).argmax())
                chances = [round(float(value), 4) for value in (seen.score, seen.chances[true], seen.chances[rival])]
                looks[level].append([*chances, int(rival // 13 == true // 13), int(rival % 13 == true % 13)])
    for level, all_looks in enumerate(looks):
        score, right, wrong = np.array(all_looks)[:, :3].T
        print(
            f"{level}/{LEVELS} hidden: {len(score)} looks, "
            f"{np.mean(score < 0.3):.1%} missed, {np.mean(wrong > right):.1%} misread"
        )
    kept = [[level[n] for n in rng.permutation(len(level))[:KEPT]] for level in looks]
    about = "For each eighth of a card hidden: score, chance of the true card, of its best rival, same suit, same rank."
    NOISE.write_text(json.dumps({"about": about, "looks": kept}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
