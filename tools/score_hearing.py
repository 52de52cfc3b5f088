"""Plays rounds between simulated players who hear the referee, and scores how it runs the table.

python -m tools.score_hearing --matches 20 --seed 0
"""

import argparse
import statistics
from collections import Counter
from dataclasses import replace
from multiprocessing import Pool
from typing import NamedTuple

import numpy as np

from referee.judge.events import Foul, PlayOn
from referee.judge.state_changes import with_states
from referee.rules.cards import DECK
from referee.rules.position import deal
from referee.speech.phrases import Say
from simulation.dealing import dealt, lay_out
from simulation.game import Game
from simulation.habits import any_habits
from simulation.hearing import Heard, HearingDirector
from simulation.hosted import Hosted
from simulation.moment import TICK
from simulation.sightings import sightings
from simulation.stage import Stage

LONGEST_ROUND = 400  # seconds, after which a match is stuck
COUNT_ENDS = 0.5  # seconds after the word "spit" begins


class Played(NamedTuple):
    score: Counter[str]
    waits: list[float]  # at each jam, from the last true move to the word "spit"
    hosted: Hosted


def played(seed: int, rounds: int = 1, wrong_rank: float = 0.1) -> Played:
    rng = np.random.default_rng(seed)
    habits = replace(any_habits(rng), passes=0.0, onlooker=False).for_both(rare_fouls=0.0, wrong_rank=wrong_rank)
    cards, hosted = tuple(DECK[n] for n in rng.permutation(len(DECK))), Hosted().begin_match()
    stage = Stage(rng, hosted.settings.rules, habits, deal(cards[:26], cards[26:]))
    lay_out(stage)
    game, director = Game([], [], [dealt(stage)]), HearingDirector(stage, lambda: hosted.heard)
    seen, position, moved_at = sightings(game, seed, fps=1 / TICK), stage.position, [0.0]
    for _ in director.match(rounds):
        if stage.t > LONGEST_ROUND * rounds:
            break
        game.moments.append(stage.tick())
        hosted.see(next(seen))
        if stage.position != position:
            position, moved_at = stage.position, [*moved_at, stage.t]
    log = hosted.referee.judge.lines
    called = {event.id for event in log if isinstance(event, Foul)}
    score = Counter(
        matches=1,
        stuck=int(stage.t > LONGEST_ROUND * rounds),
        went_on_alone=director.gave_up,
        fouls_called=len(called),
        put_right=sum(isinstance(event, PlayOn) and event.target in called for event in log),
        untrue=sum(_is_untrue(line, hosted) for line in hosted.said()),
    )
    words = [line.ended - COUNT_ENDS for line in hosted.heard if line.kind == "count"][1:]
    return Played(score, [word - max(t for t in moved_at if t < word - COUNT_ENDS) for word in words], hosted)


def _is_untrue(line: Heard, hosted: Hosted) -> bool:
    """Whether it began to ask for a card back when, by the log, none was awaited."""
    states = [state for _, event, state in with_states(hosted.referee.judge.lines) if event.decided <= line.began]
    asks = Say.TAKE_BACK in line.text or (line.kind == "ruling" and "your" in line.text)
    return asks and not states[-1].outstanding


def _scored(seed: int) -> tuple[Counter[str], list[float]]:
    return played(seed)[:2]


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_hearing", description=__doc__)
    parser.add_argument("--matches", type=int, default=20, help="of one round each")
    parser.add_argument("--seed", type=int, default=0, help="of the first")
    args = parser.parse_args()
    with Pool(2) as pool:
        scores, waits = zip(*pool.map(_scored, range(args.seed, args.seed + args.matches), 1), strict=True)
    print(dict(sum(scores, Counter())))
    jams = [wait for match in waits for wait in match]
    print(f"From the last move to 'spit', at {len(jams)} jams: {statistics.median(jams):.1f} s in the median")


if __name__ == "__main__":
    main()
