"""Fits `odds.json`: every claim that the tracker weighs in held-out games is set beside what really happened."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from models.training.landings.clips import Clip
from referee.arrays import Array
from referee.evaluation.games import WINDOW
from referee.judge.fold import UNKNOWN_DEPTH
from referee.judge.plain_events import LANDINGS, PlainEvent
from referee.tracking.odds import Claim, Conditions, Signs
from referee.tracking.tracker import Tracker

UNSEEN_WITHIN = 5.0  # seconds before it is claimed, in which an unseen card may have landed
SHRINKAGE = 0.1  # of each weight towards nothing, against the evidence of one case
FIRST_BIAS = 2.0  # each condition begins as likely, and the cases have to show otherwise


class Case(NamedTuple):
    question: str
    conditions: Conditions
    true: bool
    weight: float  # less for a claim that was weighed in many frames


def cases(clip: Clip, weights: Path) -> list[Case]:
    uncertainty = UNKNOWN_DEPTH * clip.in_play
    tracker = Tracker(
        clip.rules, clip.layout, clip.seen[0].t, clip.in_play, stock_uncertainty=uncertainty, weights=weights
    )
    asked = []
    for sighting in clip.seen:
        tracker.update(sighting)
        asked += tracker.table.odds.asked
    frames = Counter(_subject(claim) for claim, _, _ in asked)
    return [
        Case(claim.question, conditions, true, frames[_subject(claim)] ** -0.5)
        for claim, conditions, _ in asked
        if (true := is_true(claim, clip.events)) is not None
    ]


def _subject(claim: Claim) -> tuple[object, ...]:
    return claim.question, claim.card, claim.pile, claim.beneath


def is_true(claim: Claim, events: list[PlainEvent]) -> bool | None:
    """None where the question does not arise."""
    own = [event for event in events if (event.get("card"), event.get("pile")) == (str(claim.card), claim.pile)]
    near = [event for event in own if event["type"] in LANDINGS and abs(event["t"] - claim.t) <= WINDOW]
    if claim.question in ("spit", "spit_in_centre_alone"):
        return any(event["type"] == "spit" or event.get("reason") == "lone_spit" for event in near) if near else None
    if claim.question not in ("unseen_beneath", "unseen_on_top"):
        return any((event.get("reason"), event["player"]) == (claim.question, claim.player) for event in near)
    above = (e["t"] for e in events if e.get("card") == str(claim.beneath) and abs(e["t"] - claim.t) <= WINDOW)
    until = next(above, claim.t)
    before = [event for event in own if until - UNSEEN_WITHIN < event["t"] <= until]
    return bool(before) and before[-1]["type"] in LANDINGS and before[-1]["player"] == claim.player


def fit_odds(all_cases: Iterable[Case], path: Path) -> None:
    by_question: dict[str, list[Case]] = defaultdict(list)
    for case in all_cases:
        by_question[case.question].append(case)
    fitted = {question: _fitted(by_question[question]) for question in sorted(by_question)}
    path.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")


def _fitted(asked: list[Case]) -> Conditions:
    """The weights under which the truth is likeliest."""
    names = {
        condition: ["bias", *dict.fromkeys(name for case in asked for name in case.conditions[condition])]
        for condition in asked[0].conditions
    }
    tables = [np.array([_row(case.conditions[each], names[each]) for case in asked], float) for each in names]
    true, counts = np.array([case.true for case in asked]), np.array([case.weight for case in asked])
    ends = np.cumsum([table.shape[1] for table in tables])[:-1]
    start = np.array([FIRST_BIAS * (name == "bias") for signs in names.values() for name in signs])

    def surprise(weights: Array) -> tuple[float, Array]:
        log_odds = [table @ own for table, own in zip(tables, np.split(weights, ends), strict=True)]
        log_chance = np.minimum(np.sum([log_expit(each) for each in log_odds], axis=0), -1e-9)
        log_likelihood = np.where(true, log_chance, np.log(-np.expm1(log_chance)))
        pull = counts * np.where(true, 1, np.exp(log_chance) / np.expm1(log_chance))
        slope = np.concatenate([(pull * expit(-each)) @ table for each, table in zip(log_odds, tables, strict=True)])
        away = weights - start
        return SHRINKAGE * away @ away - counts @ log_likelihood, 2 * SHRINKAGE * away - slope

    best = np.split(minimize(surprise, start, jac=True, method="L-BFGS-B").x.round(2), ends)
    return {
        condition: dict(zip(signs, weights.tolist(), strict=True))
        for (condition, signs), weights in zip(names.items(), best, strict=True)
    }


def _row(signs: Signs, names: list[str]) -> list[float]:
    return [1.0 if name == "bias" else signs.get(name, 0.0) for name in names]
