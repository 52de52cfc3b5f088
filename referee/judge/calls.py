"""The call for each card that moves. When unsure, it notes a doubt and accuses nobody."""

from referee.judge import rulings
from referee.judge.events import (
    Doubt,
    Foul,
    Found,
    Landing,
    Play,
    PlayOn,
    Reweighed,
    TableauFoul,
    TableauMove,
    TakeBack,
)
from referee.judge.log import DECIMALS, Log
from referee.judge.misreads import infer_misread
from referee.judge.state import State
from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.landings import Verdict
from referee.table import moves
from referee.table.framing import Framing


def call_move(log: Log, move: moves.Move, framing: Framing) -> bool:
    """Logs a move.

    Returns True if it was logged otherwise than reported, so that the tracker's pile must be reset from the log.
    """
    match move:
        case moves.Landed():
            return _call_landing(log, move, framing)
        case moves.Found():
            return _call_found(log, move)
        case moves.TakenBack():
            _call_take_back(log, move)
        case moves.Shifted():
            _call_shift(log, move, framing)
        case moves.Lost():
            log.write(Doubt(t=move.t, reason="lost_card", player=move.player, card=move.card, pile=move.pile))
        case moves.Reweighed():
            _note_confidence(log, move)
    return False


def _call_landing(log: Log, move: moves.Landed, framing: Framing) -> bool:
    seen = Landing(t=move.t, player=move.player, card=move.card, pile=move.pile, on=move.on)
    seen = seen.changed(inferred=move.inferred, under=move.under)
    if move.verdict == Verdict.FOUL and (lesson := infer_misread(log.state, seen)):
        log.write(lesson)
    state = log.state
    landing, verdict = _by_true_names(state, seen, move.verdict)
    reason = None if move.reason == "rank" and verdict != Verdict.FOUL else move.reason
    if reason == "lone_spit" and state.certainty != "known":
        reason = None  # it may be the guess at the deal that is wrong, and the other stock empty
    sure = _may_accuse(state, move) and not _may_fit_a_renamed_top(state, landing)
    grounds = _grounds(move, sure, framing)
    if verdict == Verdict.LATE and not reason and (first := state.top(move.pile, move.under)):
        grounds = grounds._replace(frames=(first.t, move.t))
    ruled = log.write(rulings.rule_on_landing(state.rules, landing, verdict, reason, grounds))
    if ruled.doubted:
        about = {name: getattr(ruled, name) for name in ("player", "card", "on", "pile")}
        outline = framing.outline_around(move.spot)
        log.write(Doubt(t=move.t, reason="may_not_fit", target=ruled.id, outline=outline, **about))
    return landing != seen or verdict != move.verdict


def _by_true_names(state: State, seen: Landing, verdict: Verdict) -> tuple[Landing, Verdict]:
    """Once a card is known to be misread, the mildest ruling on either name holds."""
    if verdict == Verdict.SPIT or not state.misreadings:
        return seen, verdict
    top = state.top(seen.pile)
    if top and top.read_as and top.read_as == seen.on:
        seen = seen.changed(on=top.card)
    renamed = [seen.changed(card=card, read_as=seen.card) for card in _other_names(state, seen.card)]
    choices = [(landing, rulings.verdict_by_log(state, landing)) for landing in (*renamed, seen)]
    return min([*choices, (seen, verdict)], key=lambda choice: rulings.MILDEST_FIRST.index(choice[1]))


def _other_names(state: State, read: Card) -> list[Card]:
    """The cards outside the centre that have been misread as this one."""
    in_centre = {lying.card for lying in state.centre_cards}
    return [card for misread, card in state.misreadings if misread == read and card not in in_centre]


def _may_fit_a_renamed_top(state: State, landing: Landing) -> bool:
    """The referee renamed the card beneath after an earlier correction, but this time it may have read it rightly."""
    top = state.top(landing.pile)
    return bool(top and top.read_as and not top.corrected and fits(state.rules, landing.card, top.read_as))


def _call_found(log: Log, move: moves.Found) -> bool:
    """After a break a pile is often as it was, or has lost or gained one card."""
    state = log.state
    top, second = state.top(move.pile), state.top(move.pile, under=1)
    if top and move.card in (top.card, top.read_as):
        return True
    if top and second and move.card in (second.card, second.read_as) and isinstance(top, Landing):
        _call_take_back(log, moves.TakenBack(move.t, top.player, top.card, move.pile))
        return True
    on = top.card if top else None
    is_new = all(lying.card != move.card for lying in state.centre_cards)
    for player in (0, 1) if state.tableaus_before_break and is_new else ():
        play = Play(t=move.t, player=player, card=move.card, pile=move.pile, on=on, inferred=True)
        if move.card in state.turned_up[player] and rulings.verdict_by_log(state, play) == Verdict.PLAY:
            log.write(play)
            return True
    log.write(Found(t=move.t, card=move.card, pile=move.pile))
    return False


def _call_take_back(log: Log, move: moves.TakenBack) -> None:
    lying = log.state.top(move.pile, move.under)
    was_awaited = isinstance(lying, Foul) and lying in log.state.outstanding
    card = lying.card if lying and lying.read_as == move.card else move.card
    log.write(TakeBack(t=move.t, player=move.player, card=card, pile=move.pile, under=move.under))
    if lying and was_awaited:
        log.write(PlayOn(target=lying.id))


def _note_confidence(log: Log, move: moves.Reweighed) -> None:
    fouls = (event for event in reversed(log.corrected_events) if isinstance(event, Foul | TableauFoul))
    if foul := next(
        (foul for foul in fouls if foul.t == round(move.t, DECIMALS) and move.card in (foul.card, foul.read_as)), None
    ):
        log.write(Reweighed(target=foul.id, confidence=round(move.confidence, 3)))


def _call_shift(log: Log, move: moves.Shifted, framing: Framing) -> None:
    shift = TableauMove(t=move.t, player=move.player, card=move.card, on=move.onto)
    fault = None if move.reason == "tableau" and _builds_by_other_names(log.state, shift) else move.reason
    log.write(rulings.rule_on_shift(shift, fault, _grounds(move, _may_accuse(log.state, move), framing)))


def _grounds(move: moves.Landed | moves.Shifted, sure: bool, framing: Framing) -> rulings.Grounds:
    return rulings.Grounds(move.frames or (move.t,), move.confidence, sure, framing.outline_around(move.spot))


def _builds_by_other_names(state: State, shift: TableauMove) -> bool:
    if shift.on is None or not state.misreadings:
        return False
    cards, tops = ([card, *_other_names(state, card)] for card in (shift.card, shift.on))
    return any(builds(state.rules, card, top) for card in cards for top in tops)


def _may_accuse(state: State, move: moves.Landed | moves.Shifted) -> bool:
    """Before the first spit the players may still be dealing, and during a check the deck itself is in doubt."""
    able = state.phase != "dealt" and not state.checking and not state.reads_poorly
    return able and move.sure and move.player is not None
