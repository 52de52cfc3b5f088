"""Who slapped first. A fitted model weighs each hand that came over a pile, and the players' own taking outranks it."""

import json
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from referee.base.arrays import Array
from referee.base.folders import SHIPPED
from referee.judge import taking
from referee.judge.events import SlapCall
from referee.judge.rulings import call_fields
from referee.table.update import Press, Reach, Update

WEIGHTS = SHIPPED / "slap-model.json"  # `python -m models.training.slaps` fits them
AS_TAKEN_WHY = "This player took this pile home."

# Chances.
IS_A_SLAP, LIKELY_A_SLAP = 0.9, 0.6  # that any of the reaches was one: to say so at once, and when no better has come
SURE_AT_ONCE, SURE_ENOUGH = 0.99, 0.9  # of who gets which pile: to say so at once, and when they leave the piles lying
AS_TAKEN = 0.99  # the confidence in a slap that the players have settled
# Seconds.
LAST_CARD_ON_ITS_WAY = 0.25  # before a slap would count, from when a reach is weighed
REACTION = (0.1, 0.4)  # after it would: the least that a slap takes, and beyond which the time says no more
OTHER_HAND_ARRIVES = 0.7
DECIDED_AFTER = 0.9  # from a slap, so that the other hand has been weighed too
PILES_TAKEN_WITHIN = 2.5  # for which an unsure call waits, in case the players settle it
EARLIER = 0.1  # by which something must precede a slap to cast doubt on it
LATEST_WEIGHED = 3  # reaches, after which their order says no more
LUNGE = 1.0  # card widths; a hand that stops after less has only shifted


class Weighed(NamedTuple):
    reach: Reach  # the likeliest to have been the slap
    confidence: float  # in who gets which pile
    slapped: float  # the chance that any reach was a slap


def first_slap(update: Update, since: float, only: int | None) -> SlapCall | None:
    """The first slap after `since`, once there has been time to weigh it. In a pick, `only` one player counts."""
    best = _weighed(update, since, only)
    if best is None or best.reach.pile in update.changing:  # the hand may have laid a card
        return None
    waited = update.t - best.reach.t
    is_plain = best.confidence >= SURE_AT_ONCE and best.slapped >= IS_A_SLAP
    if waited < (DECIDED_AFTER if is_plain else PILES_TAKEN_WITHIN) and not update.is_last:
        return None
    if best.confidence < SURE_ENOUGH and only is None:
        return _call(best.reach, None, update, 0.0, "Both hands arrived together, and neither is plainly underneath.")
    why = "This hand covered the pile first" + (
        ", and lies underneath." if best.reach.underneath == best.reach.player else "."
    )
    return _call(best.reach, best.reach.player, update, best.confidence, why)


def slap_as_taken(update: Update, since: float) -> SlapCall | None:
    """The players have settled it. The hands say when it was and on which pile, and whose only if the piles do not."""
    taken_at, best = taking.taken_at(update), _weighed(update, since, None)
    gone_first = next(pile for pile, taken in enumerate(update.taken) if taken and taken.t == taken_at)
    reach = best.reach if best else Reach(taken_at, 0, gone_first, (), None, None)
    if (player := taking.who_has(reach.pile, update)) is not None:
        return _call(reach, player, update, AS_TAKEN, AS_TAKEN_WHY)
    if best and best.confidence >= SURE_ENOUGH:
        return _call(reach, reach.player, update, best.confidence, "This hand covered the pile first.")
    return None


def is_answered(press: Press, presses: Sequence[Press]) -> bool:
    """Whether the other player went for a pile too, as they do in a race."""
    rivals = (other for other in presses if other.player != press.player and other.lunge >= LUNGE)
    return press.contested or any(0 <= other.down - press.down < OTHER_HAND_ARRIVES for other in rivals)


def may_be_beaten_unseen(slap: SlapCall, update: Update, since: float) -> bool:
    """Whether the other pile went out of sight first, under a hand that could not be made out."""
    times = (reach.other_pile_hidden_at for reach in update.reaches if (reach.t, reach.pile) == (slap.t, slap.pile))
    return not slap.contested and any(t is not None and since < t < slap.t - EARLIER for t in times)


def in_the_running(reaches: Sequence[Reach], since: float) -> list[Reach]:
    return [reach for reach in reaches if reach.t > since - LAST_CARD_ON_ITS_WAY]


def inputs_of(reaches: Sequence[Reach], since: float) -> Array:
    """The model's, with a row for each reach."""
    return np.array(
        [
            (
                *reach.signs,
                min(reach.t - since, REACTION[1]),
                reach.t - since < REACTION[0],
                min(n, LATEST_WEIGHED) / LATEST_WEIGHED,
                1,
            )
            for n, reach in enumerate(reaches)
        ]
    )


def _weighed(update: Update, since: float, only: int | None) -> Weighed | None:
    """None unless there has probably been a slap. Against each reach stands the chance that none was."""
    reaches = [reach for reach in in_the_running(update.reaches, since) if only in (None, reach.player)]
    if not reaches:
        return None
    odds = np.exp(inputs_of(reaches, since) @ _weights())
    slapped = float(odds.sum() / (1 + odds.sum()))
    if slapped < LIKELY_A_SLAP:
        return None
    own_side = np.array([reach.player == reach.pile for reach in reaches])
    agreeing = own_side if odds[own_side].sum() > odds[~own_side].sum() else ~own_side
    return Weighed(reaches[int((odds * agreeing).argmax())], float(odds[agreeing].sum() / odds.sum()), slapped)


def _call(first: Reach, player: int | None, update: Update, confidence: float, why: str) -> SlapCall:
    rivals = [r for r in update.reaches if r.player != first.player and abs(r.t - first.t) < OTHER_HAND_ARRIVES]
    answer = next((rival for rival in rivals if rival.t > first.t), None)
    margin = round(answer.t - first.t, 3) if answer and player == first.player else None
    return SlapCall(
        t=first.t,
        player=player,
        pile=first.pile,
        contested=player != first.player or _is_contested(first, answer, update),
        margin=margin,
        underneath=first.underneath,
        **call_fields(confidence, (first.t, first.t + (margin or 0)), why),
    )


def _is_contested(first: Reach, answer: Reach | None, update: Update) -> bool:
    """The second hand may be taken for part of the first, and then shows only by the arms' meeting."""
    if answer:
        return answer.pile == first.pile
    own = (press for press in update.presses if (press.player, press.pile) == (first.player, first.pile))
    return any(press.contested and abs(press.down - first.t) < OTHER_HAND_ARRIVES for press in own)


@cache
def _weights() -> Array:
    return np.array(json.loads(WEIGHTS.read_text())["weights"])
