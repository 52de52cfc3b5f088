"""Works out the `State` of a match from its events, one at a time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import TypeVar

from referee.judge import events
from referee.judge.events import Event
from referee.judge.holdings import ANY_HOLDING, Estimate
from referee.judge.state import SAME_COUNT, CentreCardEvent, State, as_laid

T = TypeVar("T")
# How many cards the counts may be out by, after each of these.
UNKNOWN_DEPTH = 10  # a pile that was first seen with cards already on it
PLAYED_IN_A_BREAK = 2  # a pile that changed during a break, besides the card that was found on it
POOR_READING = 2  # a round in which cards are misread
HALF_A_COUNT = 1.2  # seconds; players who spit sooner after it began were not going by it

_RENAMING = events.CentreCard | events.TableauMove | events.TableauFoul | events.Learned


def state_after(log: Iterable[Event]) -> State:
    return reduce(apply_event, log, State())


def with_states(log: Iterable[Event]) -> Iterator[tuple[State, Event, State]]:
    """Each event, between the states before and after it."""
    before = State()
    for event in log:
        state = apply_event(before, event)
        yield before, event, state
        before = state


def apply_event(state: State, event: Event) -> State:
    for aspect in (_match, _cards, _calls, _count, _ending, _breaks):
        state = aspect(state, event)
    return state


def _match(state: State, event: Event) -> State:
    match event:
        case events.Start():
            prior = Estimate(event.cards or event.rules.first_deal, 0)
            return replace(
                state,
                rules=event.rules,
                players=event.players,
                prior_holdings=prior,
                certainty=event.certainty,
                speed=event.speed,
            )
        case events.SettingsChanged():
            if not state.begun and event.rules.first_deal != state.rules.first_deal:
                state = replace(state, prior_holdings=Estimate(event.rules.first_deal, 0))
            return replace(state, rules=event.rules, players=event.players)
        case events.DealConfirmed():
            return replace(state, prior_holdings=Estimate(event.cards, 0), certainty="known")
        case events.Live():
            return replace(state, live=True)
        case events.RecordingSwitched():
            return replace(state, recording=event.on)
        case events.TableLayout():
            return replace(state, layout=event)
        case events.End():
            return replace(state, ended=event.reason)
        case events.Deal():
            first_uncertainty = ANY_HOLDING if event.certainty == "unknown" else 0
            return State(
                state.rules,
                state.players,
                state.speed,
                phase="dealt",
                rounds=event.round - 1,
                went_out=state.went_out if event.round > 1 else (),
                prior_holdings=Estimate(event.cards, state.count_uncertainty if event.round > 1 else first_uncertainty),
                certainty=state.certainty if event.round > 1 else event.certainty,
                live=state.live,
                recording=state.recording,
                layout=state.layout,
                misreadings=state.misreadings,
                uncounted_spits=state.uncounted_spits,
                own_count=state.own_count,
            )
    return state


def _cards(state: State, event: Event) -> State:
    if isinstance(event, _RENAMING) and event.read_as and (event.read_as, event.card) not in state.misreadings:
        state = replace(state, misreadings=(*state.misreadings, (event.read_as, event.card)))
    match event:
        case events.Learned():
            left, right = (tuple(_as_learned(lying, event) for lying in pile) for pile in state.landings)
            return replace(state, landings=(left, right))
        case events.Tableau():
            faces = state.turned_up[event.player].union(*(pile.up for pile in event.piles))
            tableaus = _with(state.tableaus, event.player, event.piles)
            return replace(state, tableaus=tableaus, turned_up=_with(state.turned_up, event.player, faces))
        case events.Found() | events.Spit() | events.Play() | events.Late() | events.Foul():
            pile = state.landings[event.pile]
            height = max(len(pile) - event.under, 0)
            return replace(
                _less_sure(state, _unseen_with(state, event)),
                landings=_with(state.landings, event.pile, (*pile[:height], event, *pile[height:])),
                phase="playing" if state.phase == "dealt" else state.phase,
            )
        case events.TakeBack() if lying := state.top(event.pile, event.under):
            rest = tuple(other for other in state.landings[event.pile] if other is not lying)
            taken_back = _with(state.taken_back, event.pile, as_laid(lying)._replace(t=event.t))
            return replace(state, landings=_with(state.landings, event.pile, rest), taken_back=taken_back)
        case events.Doubt(reason="lost_card"):
            lost_at = state.lost_at if event.player is None else _with(state.lost_at, event.player, event.t)
            return replace(_less_sure(state, 1), lost_at=lost_at)
        case events.Unreadable():
            return _less_sure(state, 1)
    return state


def _as_learned(lying: CentreCardEvent, lesson: events.Learned) -> CentreCardEvent:
    return lying.changed(card=lesson.card, read_as=lesson.read_as) if lying.id == lesson.target else lying


def _unseen_with(state: State, lying: CentreCardEvent) -> int:
    """How many cards may have gone uncounted, given how this one came."""
    has_cards = bool(state.landings[lying.pile])
    in_a_break = PLAYED_IN_A_BREAK if state.tableaus_before_break else 0
    if isinstance(lying, events.Found):
        return 1 + in_a_break if has_cards else UNKNOWN_DEPTH
    covers_an_unread_pile = has_cards and lying.on is None
    return (lying.player is None) + (in_a_break if covers_an_unread_pile else 0)


def _calls(state: State, event: Event) -> State:
    match event:
        case events.Late() | events.Foul() | events.Found() | events.Spit() | events.Play():
            state = _settled(state, [card.id for card in state.outstanding if _is_played_on(card, event)])
            if isinstance(event, events.Foul) or (isinstance(event, events.Late) and not event.under):
                return replace(state, outstanding=(*state.outstanding, event))
        case events.Ruling():
            return replace(state, rulings=(*state.rulings, event))
        case events.Correction():
            return replace(state, rulings=())  # whatever is still to go back is ruled on afresh
        case events.TableauFoul():
            return replace(state, outstanding=(*state.outstanding, event))
        case events.TakeBack():
            gone = (card for card in state.outstanding if card.pile is not None and card not in state.centre_cards)
            return _settled(state, [card.id for card in gone])
        case events.Stands(last_card=True):
            return replace(state, last_card_asked=event)
        case events.PlayOn() | events.Stands():
            return _settled(state, [event.target])
        case events.Claimed() if state.last_card_asked:
            return _settled(state, [state.last_card_asked.target])
        case events.RoundEnd() | events.MatchEnd():
            return _settled(state, [card.id for card in state.outstanding])
        case events.Reminder():
            return replace(state, reminded=state.reminded | {event.target})
        case events.Check(waived=True):
            return replace(state, checking=False, passed_checks=state.passed_checks | {event.reason})
        case events.Check() | events.Checked():
            return replace(state, checking=isinstance(event, events.Check))
        case events.Note(reason="small_cards" | "strange_deck"):
            return replace(_less_sure(state, POOR_READING), reads_poorly=True)
    return state


def _is_played_on(card: events.Misplaced, lying: CentreCardEvent) -> bool:
    """Any card on top ends a lost race. A foul is waited for until they spit on it, or its pile goes unwatched."""
    covers = card.pile == lying.pile and not lying.under
    return covers and (isinstance(card, events.Late) or isinstance(lying, events.Spit | events.Found))


def _settled(state: State, ids: list[int]) -> State:
    """With these misplaced cards no longer awaited."""
    if not ids:
        return state
    asked = state.last_card_asked
    outstanding = tuple(card for card in state.outstanding if card.id not in ids)
    state = replace(state, outstanding=outstanding, last_card_asked=None if asked and asked.target in ids else asked)
    return state if state.fouls else replace(state, rulings=())


def _count(state: State, event: Event) -> State:
    if isinstance(event, events.Spit) and not _follows_a_spit(state, event):
        waited = state.counted_at is not None and event.t - state.counted_at > HALF_A_COUNT
        state = replace(state, uncounted_spits=0 if waited else state.uncounted_spits + 1)
    match event:
        case events.Note(reason="own_count"):
            return replace(state, own_count=True)
        case events.Count():
            return replace(state, counted_at=event.decided, times_counted=state.times_counted + 1)
        case events.Offer():
            return replace(state, offered=True)
        case events.Landing() | events.TableauMove() | events.TableauFoul() | events.Doubt(reason="may_not_build"):
            return replace(state, counted_at=None, times_counted=0, offered=False)
    return state


def _follows_a_spit(state: State, spit: events.Spit) -> bool:
    others = (lying for lying in state.centre_cards if isinstance(lying, events.Spit) and lying is not spit)
    return any(abs(spit.t - other.t) < SAME_COUNT for other in others)


def _ending(state: State, event: Event) -> State:
    match event:
        case events.EarlySlap():
            return replace(state, early_slaps=(*state.early_slaps, event))
        case events.Claimed():
            return replace(state, phase="claiming", claim=event)
        case events.Resume():
            return replace(state, phase="playing", claim=None, too_close=None, slap=None)
        case events.TooClose():
            return replace(state, too_close=event)
        case events.Slap():
            return replace(state, slap=event)
        case events.RoundEnd():
            return replace(
                state,
                phase="waiting",
                break_reason=None,
                rounds=state.rounds + 1,
                went_out=(*state.went_out, event.player),
                prior_holdings=Estimate(event.cards, event.count_uncertainty),
                certainty="known" if event.counted else state.certainty,
                unseen_cards=0,
                claim=None if event.counted else state.claim,  # the players' own counts outrank an outright win
            )
        case events.MatchEnd():
            return replace(state, phase="over", break_reason=None, winner=event.player)
    return state


def _breaks(state: State, event: Event) -> State:
    match event:
        case events.Break():
            if event.type == "restart":
                state = replace(state, paused=event.paused, camera_lost=False, ended=None)
            elif event.type == "pause":
                state = replace(state, paused=True)
            elif event.type == "camera_lost":
                state = replace(state, camera_lost=True)
            if state.in_round and not state.break_reason:
                return replace(state, break_reason=event.type, breaks=(*state.breaks, (event.t, math.inf)))
        case events.BreakOver():
            return replace(state, paused=False) if event.type == "unpause" else replace(state, camera_lost=False)
        case events.Sighted():
            breaks = tuple((start, min(end, event.t)) for start, end in state.breaks)
            before = state.tableaus_before_break if event.unchanged else state.tableaus
            return replace(state, break_reason=None, breaks=breaks, tableaus_before_break=before)
    return state


def _less_sure(state: State, cards: int) -> State:
    return replace(state, unseen_cards=state.unseen_cards + cards) if cards else state


def _with(pair: tuple[T, T], index: int, value: T) -> tuple[T, T]:
    return (pair[0], value) if index else (value, pair[1])
