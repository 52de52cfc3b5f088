"""Counts the tracker's costs in simulated games.

python -m tools.count_costs --write
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.judge.plain_events import LANDINGS, PlainEvent
from referee.rules.house import PRESETS
from referee.simulation.game import Game, play_game
from referee.simulation.habits import any_habits
from referee.simulation.sightings import layout_of, sightings
from referee.tracking import costs
from referee.tracking.costs import Costs, Counted
from referee.tracking.hands import Signs, signs
from referee.tracking.spots import Spots
from referee.tracking.tracks import Hold, Track, Tracks

SPIT_PRESETS = ("family", "solitaire", "pairs")
LONGEST_WAIT = 0.5  # seconds from a card being first read at a pile to its being let go, for that to be one landing
JUST_LAID = 1.0  # seconds; a card that is first read later than this has only been uncovered
LET_GO_FOR = 0.3  # seconds at which the rate for a card that has plainly been let go is measured
WIDER = 3  # real cameras and people are taken to mislead so many times as often as simulated ones
LEAST_TAKE_BACK = 0.3  # so that no move is free
FITTING_STEPS, STEP_SIZE, SHRINKAGE = 3000, 0.5, 0.001


@dataclass
class Arrival:
    """A track that began at a centre pile while its card was not lying there, or had only just been laid."""

    player: int | None  # who laid it; None if it was only held there, or was no card at all
    signs: Signs
    clarity: float
    let_go_for: float = 0.0  # seconds for which the hands seemed plainly to have left it, when they had not
    perhaps_let_go_for: float = 0.0  # and for which they only seemed to be off it


def arrivals(game: Game, seed: int) -> Iterator[Arrival]:
    tracks, spots = Tracks(0.0), Spots(layout_of(game), 0.0)
    found: dict[Track, Arrival] = {}
    end = min(event["t"] for event in game.events if event["type"] in ("slap", "round_end"))
    for sighting in sightings(game, seed):
        for pile, track in spots.update(sighting, tracks.update(sighting)) if sighting.t < end else ():
            if pile.player is not None or track.is_index:
                continue
            if track.first == sighting.t:
                laid = _landing(game.events, str(track.card), sighting.t + LONGEST_WAIT)
                if laid is None or sighting.t - laid["t"] < JUST_LAID:
                    found[track] = Arrival(laid["player"] if laid else None, signs(spots, pile, track), track.clarity)
            lying = _landing(game.events, str(track.card), sighting.t) is not None
            if track in found and track.hold == Hold.LET_GO and not lying:
                found[track].let_go_for += spots.step * track.clarity * track.hands_gone
                found[track].perhaps_let_go_for += spots.step * track.clarity * (not track.hands_gone)
    yield from found.values()


def _landing(events: list[PlainEvent], card: str, t: float) -> PlainEvent | None:
    """How a card came to the centre, if it lies there at this time."""
    moves = [e for e in events if e.get("card") == card and e.get("pile") is not None and e["t"] <= t]
    return moves[-1] if moves and moves[-1]["type"] in LANDINGS else None


def count(games: int, seed: int) -> Counted:
    made: Counter[str] = Counter()
    seen: list[Arrival] = []
    for number in range(seed, seed + games):
        rules = PRESETS[SPIT_PRESETS[number % len(SPIT_PRESETS)]]
        game = play_game(number, rules, any_habits(np.random.default_rng(number)))
        made.update(str(event.get("reason", event["type"])) for event in game.events)
        made["run"] += sum(event["type"] == "move" and event["on"] is not None for event in game.events)
        seen += arrivals(game, number)

    def against_a_play(kind: str) -> float:
        return Costs.move + _rarity(made[kind], made["play"])

    never_laid = [arrival for arrival in seen if arrival.player is None]
    seemed_let_go = sum(arrival.let_go_for > LET_GO_FOR for arrival in never_laid)
    unmarked_for = [arrival.perhaps_let_go_for for arrival in never_laid if arrival.perhaps_let_go_for]
    unfair = sum(made[kind] for kind in ("late", "rank", "opponents_card", "several_cards", "lone_spit"))
    return Counted(
        late=against_a_play("late"),
        foul=against_a_play("rank"),
        opponents_card=against_a_play("opponents_card"),
        several_cards=_rarity(made["several_cards"], made["run"]),
        shift=against_a_play("move"),
        forbidden_shift=against_a_play("tableau"),
        lone_spit=_rarity(made["lone_spit"], made["spit"] / 2),
        take_back_unfair=max(_rarity(made["take_back"], unfair - made["take_back"]), LEAST_TAKE_BACK),
        first_look=_rarity(
            WIDER * sum(a.clarity for a in never_laid), sum(a.clarity for a in seen if a.player is not None)
        ),
        let_go_card=_rarity(WIDER * seemed_let_go, len(never_laid)) / LET_GO_FOR,
        perhaps_let_go_card=len(unmarked_for) / sum(unmarked_for),  # how soon such a spell ends
        **dict(zip(Signs._fields, _weights([a for a in seen if a.player is not None]).tolist(), strict=True)),
    )


def _rarity(times: float, among: float) -> float:
    """What was never seen counts as seen once."""
    return math.log(max(among, 1) / (times + 1))


def _weights(laid: list[Arrival]) -> Array:
    """By logistic regression of who laid a card on the signs."""
    towards_truth = np.array([np.array(arrival.signs) * (-1 if arrival.player else 1) for arrival in laid])
    weights = np.zeros(len(Signs._fields))
    for _ in range(FITTING_STEPS):
        wrongness = 1 / (1 + np.exp(towards_truth @ weights))
        weights += STEP_SIZE * (wrongness @ towards_truth / len(laid) - SHRINKAGE * weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.count_costs", description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="of one round each")
    parser.add_argument("--seed", type=int, default=1000, help="of the first game")
    parser.add_argument("--write", action="store_true", help="put the numbers into referee/tracking/costs.py")
    args = parser.parse_args()
    path = Path(costs.__file__)
    source = path.read_text("utf-8")
    for name, cost in asdict(count(args.games, args.seed)).items():
        print(f"{name:20} {cost:5.1f}   (now {getattr(Costs, name)})")
        source = re.sub(rf"(?m)^(    {name}: float = )\S+", rf"\g<1>{cost:.1f}", source)
    if args.write:
        path.write_text(source, "utf-8")


if __name__ == "__main__":
    main()
