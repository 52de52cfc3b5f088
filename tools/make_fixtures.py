"""Renders the demo and the fixtures from decks that no model was trained on.

python -m tools.make_fixtures [photos] [demo] [sightings]
"""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np

from referee.review.test_cases import record
from referee.rules.cards import DECK
from referee.rules.house import PRESETS
from referee.storage.sightings_file import packed_sightings
from referee.vision.networks import Networks
from simulation import decks
from simulation.arms import random_arm
from simulation.backs import back
from simulation.film import Film, Shot, any_shot, write_video
from simulation.game import play_game
from simulation.habits import any_habits
from simulation.moment import TICK
from simulation.scenes import BACK, Props, scene
from tools.demo_round import demo_round

ROOT = Path(__file__).parents[1]
STORED_GAMES = {"family": 100, "pairs": 102, "speed": 103}  # each preset, and its seed
QUICK = {"thinking": 0.15, "speed": 17.0, "retreat": 0.4}  # so that the stored games are short


def demo() -> None:
    game, shot = demo_round(), Shot()
    frames = Film(decks.from_sheet("tigullio"), shot).frames(game.moments)
    write_video(frames, ROOT / "referee" / "demo" / "round.mp4", shot.size, quality=27)
    events = ",\n".join(map(json.dumps, game.events))
    truth = f'{{"rules": "family", "seconds": {len(game.moments) * TICK:.2f}, "events": [\n{events}\n]}}\n'
    (ROOT / "fixtures" / "demo-round.json").write_text(truth)


def stored_sightings() -> None:
    (folder := ROOT / "fixtures" / "sightings").mkdir(exist_ok=True)
    for preset, seed in STORED_GAMES.items():
        rng = np.random.default_rng(seed)
        game = play_game(seed, PRESETS[preset], any_habits(rng).for_both(**QUICK))
        frames = Film(decks.from_sheet("tigullio"), any_shot(rng), seed).frames(game.moments)
        stored = record(frames, PRESETS[preset], game.events, Networks())
        (folder / f"{preset}.npz").write_bytes(packed_sightings(stored))


def photos() -> None:
    rng, folder = np.random.default_rng(2026), ROOT / "fixtures" / "photos"
    labels: dict[str, list[str]] = {}
    folder.mkdir(exist_ok=True)
    props = Props([decks.from_sheet("tigullio"), decks.from_sheet("atlasnye")], [back(rng)], [random_arm(rng)])
    while len(labels) < 12:
        made = scene(rng, props, 640, rng.uniform(85, 130))
        shown = {card.number for card in made.cards if card.seen > 0.6 and card.under_cards < 0.05}
        shown |= {index.number for index in made.indices if index.seen > 0.8}
        glimpsed = {index.number for index in made.indices if index.seen > 0.55}
        if len(shown) >= 4 and glimpsed <= shown:  # a half-shown index has no right answer
            name = f"table-{len(labels) + 1:02}.jpg"
            labels[name] = [str(DECK[number]) for number in sorted(shown) if number < BACK]
            cv2.imwrite(str(folder / name), made.picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(cards)}" for name, cards in labels.items())
    (folder / "labels.json").write_text(f'{{"compare": "card", "tops_only": false, "photos": {{\n{rows}\n}}}}\n')


def main() -> None:
    makers = {"photos": photos, "demo": demo, "sightings": stored_sightings}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them, if none is named")
    parts = parser.parse_args().parts or list(makers)
    if unknown := set(parts) - set(makers):
        parser.error(f"there is no part called {min(unknown)}: choose from {', '.join(makers)}")
    for part in parts:
        makers[part]()


if __name__ == "__main__":
    main()
