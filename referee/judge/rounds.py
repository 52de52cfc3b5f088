"""Sees a round out: the last card, the slap, the counts and the winner."""

from dataclasses import replace
from typing import Any

from referee.judge import taking
from referee.judge.events import Claimed, Doubt, EarlySlap, Resume, Slap, SlapCall, TooClose
from referee.judge.log import Log
from referee.judge.results import round_result, speed_result, what_follows
from referee.judge.rulings import call_fields
from referee.judge.slaps import first_slap, is_answered, may_be_beaten_unseen, slap_as_taken
from referee.judge.state import State, owner_of
from referee.judge.stops import let_stand
from referee.rules.endings import Claim, Ending, ending
from referee.rules.landings import UNREAD
from referee.rules.position import FULL_TABLEAU
from referee.rules.speed import CARDS_TO_LAY
from referee.table.framing import Framing
from referee.table.update import Press, Update

MOST_SPITS_MISSED = 2  # from a stock that is taken to be empty, when the players are stuck and slap
# The rest are in seconds.
JAMMED = 1.2  # of stillness before a jam ends the round
PLAY_STOPPED = 2.0  # likewise before a full tally ends a game of Speed
MISSED_CARD_SHOWS = 1.5  # for which a round that has no slap waits, in case a card was missed
SLAP_WAIT = 9.0  # after which nobody is going to slap
AFTER_LAST_CARD = 0.1  # from the last card's landing until a slap counts
AFTER_JAM = 0.3  # likewise in a jam
CLEARLY_EARLY = 0.45  # before a slap would count, that a hand must already be down to be called early
CENTRE_GONE = 2.0  # in which neither centre pile has been read, for them to have been picked up
LAYS_A_CARD = 0.15  # from a hand's stay on a pile, within which a card that comes or goes there is its doing
LINGERS = 0.5  # the longest that it stays before it lets the card go
CALL_HEARD = 0.5  # after a slap was too close to call, before a hand on a pile can be slapping again
ALREADY_DOWN = 0.3  # after a break, within which a hand that is on a pile was not seen to come
MID_ROUND_AFTER = 3.0  # since a hand left a pile, with the round still going on, for its slap to be void


def watch_round(log: Log, update: Update, framing: Framing) -> None:
    if not any(update.tableaus):
        _watch_tally(log, update)
        return
    if log.state.phase in ("playing", "claiming") and taking.piles_are_gone(log.state, update):
        _close_as_taken(log, update, framing)
        return
    if log.state.phase == "playing":
        _watch_for_the_end(log, update, framing)
    if log.state.claim:
        _watch_claim(log, update, framing, log.state.claim)


def close_round(log: Log, slap: SlapCall | None = None) -> None:
    """Ends the round with what is known."""
    let_stand(log, log.state.outstanding)
    state = log.state
    if state.rules.game == "speed":
        log.write(speed_result(state))
        return
    claim = state.claim.claim if state.claim else None
    slap = slap or state.too_close
    if slap and not state.slap:
        log.write(Slap(**_shared(slap), picked=claim == Claim.PICK))
    elif not state.slap and claim not in (Claim.TAKE, Claim.MATCH):
        log.write(Doubt(reason="no_slap_seen" if claim else "round_unfinished"))
    log.write(round_result(log.state))
    log.write(what_follows(log.state))


def accept_last_card(log: Log) -> None:
    """The players have moved on from a misplaced last card that they were asked about, so it stands."""
    state, asked = log.state, log.state.last_card_asked
    for card in state.outstanding:
        if asked and card.id == asked.target and (end := ending(state.rules, state.counts(card.player), stuck=False)):
            log.write(Claimed(t=card.t + AFTER_LAST_CARD, cleared=end.cleared, claim=end.claim, player=end.player))


def _close_as_taken(log: Log, update: Update, framing: Framing) -> None:
    state, taken_at = log.state, taking.taken_at(update)
    out = taking.who_went_out(update)
    if state.claim is None and out is not None and (end := _ending(state, out, jammed=False, slapping=False)):
        log.write(
            Claimed(
                t=min(_last_laid_at(state, out) + AFTER_LAST_CARD, taken_at),
                cleared=out,
                claim=end.claim,
                player=end.player,
            )
        )
    claim = log.state.claim
    slap = None
    if all(state.landings) and (claim is None or claim.claim in (Claim.SLAP, Claim.PICK)):
        slap = slap_as_taken(update, since=claim.t if claim else taken_at - taking.JUST_BEFORE)
    close_round(log, slap and slap.changed(outline=framing.outline_around(update.piles_at[slap.pile])))


def _watch_claim(log: Log, update: Update, framing: Framing, claim: Claimed) -> None:
    state = log.state
    since = state.too_close.decided + CALL_HEARD if state.too_close else claim.t  # slaps before this are void
    waited = state.seconds_watched(since, log.now)
    waited_for_a_slap = state.seconds_watched(max(since, claim.decided), log.now)
    if any(update.taken):
        return  # it will soon be seen who has it
    if _play_goes_on(state, update, claim, since):
        gathered = log.now - max(update.piles_read_at) > CENTRE_GONE
        if gathered:  # so these are the next round's cards
            close_round(log)
        else:
            log.write(Resume())
    elif claim.claim in (Claim.TAKE, Claim.MATCH):
        if waited > MISSED_CARD_SHOWS:
            close_round(log)
    elif slap := first_slap(update, since, only=claim.player):
        slap = slap.changed(outline=framing.outline_around(update.piles_at[slap.pile]))
        if may_be_beaten_unseen(slap, update, since) or _follows_a_break(state, slap.t):
            close_round(log)
        elif slap.player is None and state.too_close is None:
            log.write(TooClose(**_shared(slap)))
        else:
            close_round(log, slap)
    elif waited_for_a_slap > SLAP_WAIT:
        close_round(log)


def _follows_a_break(state: State, t: float) -> bool:
    return any(end <= t < end + ALREADY_DOWN for _, end in state.breaks)


def _play_goes_on(state: State, update: Update, claim: Claimed, since: float) -> bool:
    if claim.cleared is None:
        return any(lying.t > since for lying in state.centre_cards)
    return any(pile and pile != UNREAD for pile in update.tableaus[claim.cleared])


def _watch_tally(log: Log, update: Update) -> None:
    """Speed is won by whoever has laid all their cards. With the centre alone, Spit's end cannot be seen."""
    state = log.state
    # A tally can be out by a card or two, so play must also have stopped.
    stopped = not update.busy and state.seconds_watched(update.moved_at, log.now) > PLAY_STOPPED
    if state.rules.game != "speed" or not stopped:
        return
    owing = [card.player for card in state.outstanding]
    out = [player for player in (0, 1) if state.tally[player] >= CARDS_TO_LAY and player not in owing]
    if out:
        winner = max(out, key=lambda player: state.tally[player])
        log.write(Claimed(cleared=winner, claim=Claim.MATCH, player=winner))
        close_round(log)


def _watch_for_the_end(log: Log, update: Update, framing: Framing) -> None:
    state = log.state
    slaps = [press for press in _presses(state, update) if press.flat and press.held]
    cleared = [player for player in (0, 1) if _is_out(state, update, player) and not _owes_a_card(state, player, slaps)]
    # Stocks cannot be seen, so only counts with no gaps in them may say that both are empty.
    still = state.seconds_watched(update.moved_at, log.now) > JAMMED and not update.busy
    jammed = state.exact and still and update.stuck
    if not cleared and not jammed and not slaps:
        return
    last_laid = [_last_laid_at(state, player) for player in (0, 1)]
    out = min(cleared, key=lambda player: last_laid[player], default=None)
    end = _ending(state, out, jammed, slapping=bool(slaps) and update.stuck)
    if end is None:
        for press in slaps:
            may_have_poised_a_card = update.card_held_at[press.player] > press.down
            is_excused = update.busy or press.contested or press.squaring or may_have_poised_a_card
            if log.now - press.up > MID_ROUND_AFTER and not is_excused:
                log.write(_early_slap(press, update, framing, void=True))
        return
    since = max(last_laid) + AFTER_JAM if out is None else last_laid[out] + AFTER_LAST_CARD
    early = [press for press in slaps if press.player != out and press.down < since - CLEARLY_EARLY < press.up]
    if early and out is not None and end.claim == Claim.SLAP:
        log.write(_early_slap(early[0], update, framing, void=False))
        end = Ending(out, Claim.PICK, out)
    log.write(Claimed(t=since, cleared=out, claim=end.claim, player=end.player))


def _is_out(state: State, update: Update, player: int) -> bool:
    """A hand may hang over an emptied place. Then the count of their cards says so, or both players' slapping does."""
    if update.cleared[player] or not update.seem_cleared[player]:
        return update.cleared[player]
    if state.exact:
        return state.played_from_tableau(player) >= min(state.held[player], FULL_TABLEAU)
    since = max(_last_laid_at(state, 0), _last_laid_at(state, 1))
    later = [press for press in _presses(state, update) if press.down > since]
    return not update.busy and any(press.flat and is_answered(press, later) for press in later)


def _owes_a_card(state: State, player: int, slaps: list[Press]) -> bool:
    """Nobody goes out on a misplaced card, unless a slap lets it stand once it is covered or has been asked about."""
    asked = state.last_card_asked
    for card in state.outstanding:
        covering = state.on_top_of(card)
        slapped = any(press.down > max(lying.t for lying in (card, *covering)) for press in slaps)
        accepted = slapped and (covering or (asked and asked.target == card.id))
        if card.player == player and not accepted:
            return True
    return False


def _last_laid_at(state: State, player: int) -> float:
    return max([state.lost_at[player], *(lying.t for lying in state.centre_cards if owner_of(lying) == player)])


def _ending(state: State, out: int | None, jammed: bool, slapping: bool) -> Ending | None:
    counts = state.counts(out)
    if out is not None and not state.exact and counts.stocks[out] == 0 and 0 not in counts.centre:
        counts = replace(counts, stocks=(1, 1))  # nobody wins outright on a guess
    if out is None and slapping and max(counts.stocks) <= min(state.count_uncertainty, MOST_SPITS_MISSED):
        # The players know that their stocks are empty, and have begun to slap.
        counts, jammed = replace(counts, stocks=(0, 0)), True
    return ending(state.rules, counts, jammed)


def _presses(state: State, update: Update) -> list[Press]:
    """Those that moved no card, and have not been called early already."""
    taken_back = [(card.player, pile, card.t) for pile, card in enumerate(state.taken_back) if card]
    explained = [
        *((event.player, event.pile, event.t) for event in (*state.centre_cards, *state.early_slaps)),
        *taken_back,
    ]

    def is_explained(press: Press) -> bool:
        times = (t for player, pile, t in explained if pile == press.pile and player in (None, press.player))
        return any(press.down - LAYS_A_CARD < t < min(press.up, press.down + LINGERS) + LAYS_A_CARD for t in times)

    return [press for press in update.presses if not is_explained(press)]


def _early_slap(press: Press, update: Update, framing: Framing, void: bool) -> EarlySlap:
    why = "The round was not over." if void else "The hand was on the pile before the last card landed."
    grounds = call_fields(press.share, (press.down, press.up), why)
    outline = framing.outline_around(update.piles_at[press.pile])
    return EarlySlap(t=press.down, player=press.player, pile=press.pile, void=void, outline=outline, **grounds)


def _shared(slap: SlapCall) -> dict[str, Any]:
    """The fields that a `Slap` and a `TooClose` have in common."""
    return {name: getattr(slap, name) for name in SlapCall.model_fields if name not in ("decided", "id")}
