"""Fits the slap model on the endings of simulated rounds, and writes it beside the other weights.

python -m models.training.slaps --rounds 330 --seed 1000
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from referee.base.arrays import Array
from referee.judge.plain_events import PlainEvent
from referee.judge.slaps import WEIGHTS, in_the_running, inputs_of
from referee.table.update import Reach
from simulation.finishes import any_finish, refereed

SHRINKAGE = 0.5  # of the weights towards zero
# In seconds.
SAME_REACH = 0.3  # from the true slap
WEIGHED_FOR = 1.0  # after it
NEAR = 4.0  # from the slap, within which a claim belongs to it

Case = tuple[Array, Array]  # a row for each reach, and which are right: the last stands for no slap at all


def cases_of(reaches: Sequence[Reach], since: float, slap: PlainEvent) -> Iterator[Case]:
    """One from just before the slap, and one from after it."""
    reaches = [reach for reach in in_the_running(reaches, since) if reach.t < slap["t"] + WEIGHED_FOR]
    if before := [reach for reach in reaches if reach.t < slap["t"] - SAME_REACH]:
        yield inputs_of(before, since), np.array([False] * len(before) + [True])
    right = [
        (r.player, r.pile) == (slap["player"], slap["pile"]) and abs(r.t - slap["t"]) < SAME_REACH for r in reaches
    ]
    if reaches:  # where the slapping hand was lost from sight, none of them was the slap
        yield inputs_of(reaches, since), np.array([*right, not any(right)])


def fitted(cases: Sequence[Case]) -> Array:
    def loss(weights: Array) -> tuple[float, Array]:
        total, slope = SHRINKAGE * float(weights @ weights), 2 * SHRINKAGE * weights
        for inputs, right in cases:
            scores = np.append(inputs @ weights, 0)
            of_the_right = np.where(right, scores, -np.inf)
            total += logsumexp(scores) - logsumexp(of_the_right)
            slope = slope + (softmax(scores) - softmax(of_the_right))[:-1] @ inputs
        return total, slope

    return np.asarray(minimize(loss, np.zeros(cases[0][0].shape[1]), jac=True, method="L-BFGS-B").x)


def save(weights: Array) -> None:
    about = "Written by models/training/slaps.py; referee/tracking/reaches.py says what each weight is for."
    WEIGHTS.write_text(json.dumps({"about": about, "weights": weights.round(3).tolist()}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.training.slaps", description=__doc__)
    parser.add_argument("--rounds", type=int, default=330)
    parser.add_argument("--seed", type=int, default=1000, help="of the first round")
    args = parser.parse_args()
    cases: list[Case] = []
    for finish in islice(filter(None, map(any_finish, count(args.seed))), args.rounds):
        log, reaches = refereed(finish)
        claims = [event["t"] for event in log if event["type"] == "claim" and abs(event["t"] - finish.slap["t"]) < NEAR]
        cases += cases_of(reaches, claims[-1], finish.slap) if claims else ()
    save(fitted(cases))


if __name__ == "__main__":
    main()
