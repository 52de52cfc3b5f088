"""After a foul is called: one ruling once the hands have stopped, and then the cards go back or the foul stands."""

from collections.abc import Iterable
from itertools import pairwise

from referee.judge.events import Foul, Late, Misplaced, PlayOn, Reminder, Ruling, Stands, TableauFoul
from referee.judge.log import Log
from referee.judge.state import State
from referee.rules.landings import UNREAD
from referee.rules.position import PLACES, Pile
from referee.table.update import Update

DEEPEST = 4  # cards on top of a foul, beyond which the game is not stopped for it
PLAYED_ON = 3  # cards that land after the ruling began, by which the players have chosen to go on

# In seconds.
HANDS_STOPPED = 0.7  # since the whistle, and since any card moved
RULED_WITHIN = 3.0  # of the whistle, even if the hands never stop
NOTHING_COMES_OFF = 8.0
ROUND_WAITS = 5.0  # for a foul card to go back, before the players are asked whether it is to stand
LATE_STAYS = 2.5  # the rule's two, and time for a card on its way back to reach its tableau
LATE_STANDS = 5.0


def follow_up(log: Log, update: Update, patience: float) -> None:
    """Says what has become of each misplaced card that has not been seen to go back."""
    for card in log.state.outstanding:
        if isinstance(card, TableauFoul) and _is_put_right(card, update.tableaus[card.player]):
            log.write(PlayOn(target=card.id))
        elif isinstance(card, Late):
            _follow_late_card(log, card, update, patience)
        else:
            _follow_foul(log, card, update, patience)
    if _is_time_to_rule(log.state, update):
        log.write(Ruling(cards=tuple(card.id for card in log.state.going_back)))


def let_stand(log: Log, cards: Iterable[Misplaced]) -> None:
    """The players have spat on these cards, or ended the round. Every foul that was called is thus closed."""
    for card in cards:
        if not isinstance(card, Late):
            log.write(Stands(target=card.id, last_card=False))


def _follow_late_card(log: Log, card: Late, update: Update, patience: float) -> None:
    state = log.state
    waited = state.seconds_watched(card.t, log.now)
    if card.pile in update.changing or _is_asked_about(state, card):
        return
    if waited > LATE_STANDS + patience:
        log.write(Stands(target=card.id, last_card=_would_end_the_round(card, update)))
    elif waited > LATE_STAYS and card.id not in state.reminded and not state.fouls:
        log.write(Reminder(target=card.id, player=card.player, card=card.card))


def _follow_foul(log: Log, foul: Foul | TableauFoul, update: Update, patience: float) -> None:
    state = log.state
    ruling = next((ruling for ruling in state.rulings if foul.id in ruling.cards), None)
    if _is_asked_about(state, foul):
        return
    if ruling is None:
        if len(state.on_top_of(foul)) > DEEPEST:
            log.write(Stands(target=foul.id, last_card=False))
        return
    last_card = _would_end_the_round(foul, update)
    played_on = sum(lying.t > ruling.t for lying in state.centre_cards) >= PLAYED_ON
    came_off = max([ruling.t, *(card.t for card in state.taken_back if card)])
    waited = state.seconds_watched(came_off, log.now) - patience
    may_be_going_back = foul.pile in update.changing
    if played_on or (waited > (ROUND_WAITS if last_card else NOTHING_COMES_OFF) and not may_be_going_back):
        log.write(Stands(target=foul.id, last_card=last_card and not played_on))


def _is_time_to_rule(state: State, update: Update) -> bool:
    """A card that lands on the foul after the ruling calls for another."""
    named = {number for ruling in state.rulings for number in ruling.cards}
    if state.last_card_asked or all(card.id in named for card in state.going_back):
        return False
    since_the_whistle = update.t - min(foul.decided for foul in state.fouls)
    is_still = not update.busy and min(since_the_whistle, update.t - update.moved_at) >= HANDS_STOPPED
    is_overdue = since_the_whistle > RULED_WITHIN and any(foul.id not in named for foul in state.fouls)
    return is_still or is_overdue


def _is_asked_about(state: State, card: Misplaced) -> bool:
    return state.last_card_asked is not None and state.last_card_asked.target == card.id


def _would_end_the_round(card: Misplaced, update: Update) -> bool:
    return card.pile is not None and card.player is not None and update.cleared[card.player]


def _is_put_right(foul: TableauFoul, tableau: tuple[Pile, ...]) -> bool:
    if foul.reason == "sixth_pile":
        return sum(map(bool, tableau)) <= PLACES
    if any(pair == (foul.on, foul.card) for pile in tableau for pair in pairwise(pile.up)):
        return False
    # After a break only the top cards are known, so the one that it covered must be seen again.
    covered_is_known = any(foul.on in pile.up for pile in tableau)
    may_still_lie_there = UNREAD in tableau or any(pile.up[:1] == (foul.card,) for pile in tableau)
    return covered_is_known or not may_still_lie_there
