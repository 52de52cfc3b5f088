"""Scores the referee on the last seconds of simulated rounds, which it joins in mid-play.

python -m tools.score_slaps --rounds 300 --seed 90000
"""

import argparse
from collections import Counter
from itertools import count, islice

from referee.judge.plain_events import PlainEvent
from simulation.finishes import any_finish, refereed


def outcome(true: PlainEvent, log: list[PlainEvent]) -> str:
    """A slap is right if each player is given the pile that they really took."""
    if any(event["type"] == "early_slap" and not event["void"] for event in log):
        return "wrong"
    said = next((event for event in log if event["type"] == "slap" and event["player"] is not None), None)
    if said is None:
        return "not called" if any(event["type"] == "claim" for event in log) else "end not seen"
    return "right" if (said["player"] == said["pile"]) == (true["player"] == true["pile"]) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_slaps", description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--fps", type=float, default=30)
    args = parser.parse_args()
    finishes = filter(None, (any_finish(seed, args.fps) for seed in count(args.seed)))
    print(dict(Counter(outcome(finish.slap, refereed(finish)[0]) for finish in islice(finishes, args.rounds))))


if __name__ == "__main__":
    main()
