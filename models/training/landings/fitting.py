"""Fits `odds.json`: every claim that the tracker weighs in held-out games is set beside what really happened."""

import json
import math
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple, get_args
from uuid import uuid4

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from models.training.landings.clips import Clip
from models.training.landings.hindsight import failed_condition
from referee.base.arrays import Array
from referee.judge.state_changes import UNKNOWN_DEPTH
from referee.table.moves import CentreFault, TableauFault
from referee.tracking.odds import IN_ALL, Claim, Conditions, Signs, as_log_odds, chance_by
from referee.tracking.tracker import Tracker

FOULS = (*get_args(CentreFault), *get_args(TableauFault))
WORTH_CALLING = 0.5  # the least product, of the claims that the last regression is fitted on
EXPECTED_WEIGHT = 1.0  # of a sign, until the cases show otherwise
SHRINKAGE = 0.03  # of each weight towards that, against the evidence of one case


class Case(NamedTuple):
    claim: Claim
    conditions: Conditions
    failed: str | None  # the condition that did not hold, if the claim was false
    subject: object  # the same for every frame in which one claim was weighed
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
    game = uuid4()
    subjects = [(game, claim.question, claim.card, claim.pile, claim.other) for claim, _, _ in asked]
    frames = Counter(subjects)
    return [
        Case(claim, conditions, failed_condition(claim, conditions, clip.events), subject, 1 / frames[subject])
        for (claim, conditions, _), subject in zip(asked, subjects, strict=True)
    ]


def fit_odds(all_cases: list[Case], path: Path) -> None:
    """Each condition is fitted on the claims that were true, and those that were false because of it."""
    by_condition: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in all_cases:
        for condition in case.conditions:
            if case.failed in (None, condition):
                by_condition[case.claim.question, condition].append(case)
    fitted: dict[str, Conditions] = defaultdict(dict)
    for (question, condition), asked in sorted(by_condition.items()):
        fitted[question][condition] = _fitted(condition, asked)
    _add_calibration(fitted, [case for case in all_cases if case.claim.question in FOULS])
    path.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")


def _add_calibration(fitted: dict[str, Conditions], fouls: list[Case]) -> None:
    """A foul is called on its most damning frame, so that is the one whose chance has to be true."""
    highest: dict[object, tuple[float, Case]] = {}
    for case in fouls:
        weights = fitted[case.claim.question]
        product = math.prod(chance_by(signs, weights.get(name, {})) for name, signs in case.conditions.items())
        if product >= highest.get(case.subject, (WORTH_CALLING,))[0]:
            highest[case.subject] = (product, case)
    in_all = [
        case._replace(conditions={IN_ALL: {"product": as_log_odds(product)}}, weight=1)
        for product, case in highest.values()
    ]
    for question in {case.claim.question for case in fouls} if in_all else ():
        fitted[question][IN_ALL] = _fitted(IN_ALL, in_all)


def _fitted(condition: str, asked: list[Case]) -> Signs:
    """A logistic regression in which no weight but the bias may be negative."""
    names = list(dict.fromkeys(name for case in asked for name in case.conditions[condition]))
    signs = np.array([[1, *(case.conditions[condition].get(name, 0) for name in names)] for case in asked], float)
    signs *= np.array([[1 if case.failed is None else -1] for case in asked])
    counts, expected = np.array([case.weight for case in asked]), np.array([0] + [EXPECTED_WEIGHT] * len(names))

    def surprise(weights: Array) -> tuple[float, Array]:
        towards_truth, away = signs @ weights, weights - expected
        slope = 2 * SHRINKAGE * away - (counts * expit(-towards_truth)) @ signs
        return SHRINKAGE * away @ away - counts @ log_expit(towards_truth), slope

    bounds = [(None, None), *[(0, None)] * len(names)]
    best = minimize(surprise, expected, jac=True, bounds=bounds, method="L-BFGS-B").x
    return dict(zip(["bias", *names], best.round(2).tolist(), strict=True))
