"""Decides when to count "one, two, three, spit", and holds the players to the word."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from referee.judge.events import Count, CountDropped, FalseStart, Note, Offer, Spit
from referee.judge.log import Log
from referee.judge.rulings import call_fields
from referee.judge.state import State
from referee.rules.endings import ending
from referee.rules.landings import Verdict
from referee.table.moves import Landed, Move, Shifted
from referee.table.update import Update

BEAT = 0.6  # seconds between the words
BEATS_TO_THE_WORD = 3
EARLY = 0.3  # seconds before the word; the sound is always heard later than this reckons, which favours the player
INTERRUPTS = 0.5  # seconds before a count began, from which a card that moves calls it off
# Seconds in which no card has moved, before a count.
READY = 1.0
READY_WHILE_THINKING = 3.0  # a tableau move would uncover a card
READY_IN_CENTRE_ALONE = 4.0  # nobody can be seen to be stuck
STILLNESS = 8.0  # a play is there, so a count is only offered
REPEATS = 2  # for players who let a count go by; after that they have probably left
KEEP_SPITTING = 3  # times in a row without the count, after which they are left to count for themselves
SPIT_TOGETHER = 1.0  # seconds between two spits on one count
PASSED_OVER = 2.5  # seconds from when a play was last seen, within which both spitting is a mutual pass


@dataclass(frozen=True)
class Audience:
    """What a live referee knows of the people it speaks to."""

    hears_count: bool = False  # and so can start before it; in a recording they could not
    busy: bool = False  # with the set-up or a replay, and not to be counted at
    setting_up: bool = False  # so nothing that the camera shows is play
    own_count: bool = False  # they have said that they count for themselves
    beat: float = BEAT
    patience: float = 0.0  # seconds more for a card to go back in, while its call is being spoken


def count(log: Log, reason: Literal["ready", "jam", "asked"]) -> None:
    state = log.state
    stocks = (state if state.in_round else replace(state, landings=((), ()))).counts().stocks
    known = state.exact and state.phase != "over" and state.rules.game == "spit"
    only_one_can_spit = min(stocks) == 0 < max(stocks)
    log.write(Count(reason=reason, alone=stocks.index(max(stocks)) if known and only_one_can_spit else None))


def count_if_due(log: Log, update: Update, audience: Audience) -> None:
    state = log.state
    quiet = state.seconds_watched(update.moved_at, log.now)
    if audience.own_count or state.own_count or audience.busy or update.busy:
        return
    if any(update.tableaus) and not update.stuck:
        if quiet > STILLNESS and not state.offered:
            log.write(Offer())
    elif quiet > _seconds_until_ready(state, update) and _may_count_again(state, log.now):
        count(log, "ready" if state.phase == "dealt" else "jam")


def rule_on_timing(log: Log, before: State, move: Move, update: Update, audience: Audience) -> None:
    """Rules on a card that has moved during or after a count. `before` is the state before the card was logged."""
    if not isinstance(move, Landed | Shifted):
        return
    spat = isinstance(move, Landed) and move.verdict == Verdict.SPIT
    counted = -math.inf if before.counted_at is None else before.counted_at
    word = counted + BEATS_TO_THE_WORD * audience.beat
    waited_for = audience.hears_count and not audience.own_count and not before.own_count
    if spat and waited_for and log.state.uncounted_spits >= KEEP_SPITTING:
        log.write(Note(t=move.t, reason="own_count"))
    elif spat and move.frames and audience.hears_count and counted + audience.beat < move.t < word - EARLY:
        why = f"The card landed {word - move.t:.1f} s before the word."
        log.write(FalseStart(t=move.t, player=move.player, **call_fields(move.confidence, move.frames, why)))
    elif not spat and counted - INTERRUPTS < move.t and log.now < word:
        log.write(CountDropped())
    elif spat and _has_partner(before, move) and move.t - update.play_seen_at < PASSED_OVER:
        log.write(Note(t=move.t, reason="mutual_pass"))


def _has_partner(before: State, move: Landed | Shifted) -> bool:
    return any(isinstance(lying, Spit) and move.t - lying.t < SPIT_TOGETHER for lying in before.centre_cards)


def _seconds_until_ready(state: State, update: Update) -> float:
    if not any(update.tableaus):
        return READY if state.phase == "dealt" else READY_IN_CENTRE_ALONE
    if state.exact and ending(state.rules, state.counts(), stuck=True):
        return math.inf  # this jam ends the round
    return READY_WHILE_THINKING if update.thinking else READY


def _may_count_again(state: State, now: float) -> bool:
    if state.counted_at is None:
        return True
    return state.seconds_watched(state.counted_at, now) > STILLNESS and state.times_counted <= REPEATS
