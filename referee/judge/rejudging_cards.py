"""Rules again on the cards that corrections bear on. That can clear a player, but only the players can accuse one."""

from collections.abc import Iterable

from referee.base.clock import clock
from referee.judge import rulings
from referee.judge.changes import Changes
from referee.judge.events import (
    AnyLanding,
    CentreCard,
    Doubt,
    Event,
    Foul,
    Found,
    Late,
    LoggedFault,
    Play,
    Spit,
    TableauFoul,
    TableauMove,
    TakeBack,
    Void,
)
from referee.judge.rulings import PLAYERS_ARE_SURE
from referee.judge.state import CentreCardEvent, State, owner_of
from referee.rules.fitting import builds
from referee.rules.landings import UNSEEN_SUIT, Verdict

RACE_DEPTH = 3  # how many cards above a changed one may have raced for it
_AS_LOGGED = {"play": Verdict.PLAY, "late": Verdict.LATE, "foul": Verdict.FOUL}


class CardRejudge:
    """Is given each card event in turn, with the corrected state before it."""

    def __init__(self, conflicts: list[str]) -> None:
        self._conflicts = conflicts
        self._as_logged: dict[int, CentreCardEvent] = {}  # by id
        self._removed: list[CentreCardEvent] = []
        self._changed = [(-1, 0), (-1, 0)]  # for each pile: the latest correction to it, and its height there

    def centre_card(self, state: State, logged: CentreCardEvent, changes: Changes, latest_correction_id: int) -> Event:
        """`latest_correction_id` is the id of the latest correction that bears on this card."""
        self._as_logged[logged.id] = logged
        card = _with_changes(logged, changes)
        correction, height = self._changed[card.pile]
        cards_above_change = len(state.landings[card.pile]) - height
        if latest_correction_id >= 0:
            self._note_change(state, logged.pile, latest_correction_id, stays=False)
            self._note_change(state, card.pile, latest_correction_id, stays=not changes.removed)
        if changes.removed:
            self._removed.append(logged)
            return Void()
        self._check_the_deck(state, card)
        # A card that was logged after the correction has been judged in the light of it already.
        beneath_changed = correction > logged.id and cards_above_change < RACE_DEPTH
        if not card.corrected and not beneath_changed:
            return card
        if isinstance(card, Found):
            if card.player is None:
                return card
            card = Play(**card.model_dump(exclude={"type"}, exclude_unset=True))
            if not changes.foul:
                return card
        top = state.top(card.pile, card.under)
        moved = (card.card, card.pile) != (logged.card, logged.pile) or logged.corrected
        must_fit = moved or (beneath_changed and cards_above_change <= 0)
        return self._ruled(state, card.changed(on=top and top.card), changes, must_fit, by_players=logged.corrected)

    def take_back(self, state: State, logged: TakeBack, changes: Changes, latest_correction_id: int) -> Event:
        """It follows the card that it takes, wherever corrections have put that."""
        event = logged.changed(**{name: getattr(changes, name) for name in changes.given & {"card", "pile", "player"}})
        if latest_correction_id >= 0:
            self._note_change(state, event.pile, latest_correction_id, stays=False)
        if changes.removed:
            return Void()
        for pile in state.landings:
            for under, lying in enumerate(reversed(pile)):
                names = {(each.card, each.pile) for each in (lying, self._as_logged.get(lying.id, lying))}
                if (event.card, event.pile) in names and any(other.corrected for other in pile[-1 - under :]):
                    player = lying.player if changes.player is None else changes.player
                    return event.changed(card=lying.card, pile=lying.pile, under=under, player=player)
        for removed in self._removed:
            if (removed.card, removed.pile) == (event.card, event.pile):
                self._removed.remove(removed)
                return Void()
        top = state.top(event.pile, event.under)
        if latest_correction_id >= 0 and (top is None or top.card != event.card):
            self._conflicts.append(f"At {clock(event.t)}, {event.card} is taken back, but is not on top of that pile.")
        return event

    def _ruled(self, state: State, card: AnyLanding, changes: Changes, must_fit: bool, by_players: bool) -> Event:
        """Works out what the rules now make of a card. The ruling itself is the one that live play uses."""
        was_spat = isinstance(card, Spit) or (isinstance(card, Foul) and card.reason == "lone_spit")
        verdict = Verdict.SPIT if was_spat else rulings.verdict_by_log(state, card)
        if changes.overruled:
            verdict = Verdict.SPIT if was_spat else Verdict.PLAY
            return rulings.rule_on_landing(state.rules, card, verdict, None, _grounds(card)).changed(waived=True)

        accused_by_players = bool(changes.foul or (by_players and isinstance(card, Foul)))
        if accused_by_players and verdict == Verdict.PLAY:
            self._conflicts.append(f"At {clock(card.t)}, {card.card} is called a foul, but it fits on {card.on}.")
        if not was_spat and (not must_fit or (by_players and isinstance(card, Late))):
            verdict = min(verdict, _AS_LOGGED[card.type], key=rulings.MILDEST_FIRST.index)
        fault: LoggedFault | None = None
        if isinstance(card, Foul) and card.reason != "rank" and not accused_by_players:
            fault = card.reason
        elif accused_by_players or verdict == Verdict.FOUL or (card.doubted and (was_spat or not must_fit)):
            fault = "lone_spit" if was_spat else "rank"
        sure = accused_by_players or isinstance(card, Foul)
        if verdict == Verdict.FOUL and not sure:
            where = f"on {card.on}" if card.on else "where there is no pile"
            self._conflicts.append(f"At {clock(card.t)}, {card.card} now lies {where}, which does not fit.")
        grounds = _grounds(card, changes.foul)._replace(sure=sure)
        return rulings.rule_on_landing(state.rules, card, verdict, fault, grounds)

    def check_the_row(self, state: State, player: int, laid: Iterable[CentreCardEvent]) -> None:
        in_the_row = {card for pile in state.tableaus[player] for card in pile.up}
        for card in laid:
            logged = self._as_logged.get(card.id, card)
            is_named_by_the_players = logged.corrected or logged.card != card.card
            if is_named_by_the_players and card.card in in_the_row:
                name = state.players[player]
                self._conflicts.append(f"{card.card} is laid at {clock(card.t)}, but is still face up in {name}'s row.")

    def _note_change(self, state: State, pile: int, correction: int, stays: bool) -> None:
        self._changed[pile] = (max(correction, self._changed[pile][0]), len(state.landings[pile]) + stays)

    def _check_the_deck(self, state: State, card: CentreCardEvent) -> None:
        for twin in state.centre_cards:
            if twin.card == card.card and card.card.suit != UNSEEN_SUIT and (twin.corrected or card.corrected):
                self._conflicts.append(
                    f"{card.card} is now in the centre twice, at {clock(twin.t)} and {clock(card.t)}."
                )
        owner = owner_of(card)
        if owner is not None:  # their own row is logged only once the card has left it
            self.check_the_row(state, 1 - owner, [card])
        own = [lying for lying in (*state.centre_cards, card) if owner_of(lying) == owner]
        if owner is not None and len(own) == state.held[owner] + 1 and _is_ruled_out(state, own):
            name, held = state.players[owner], state.held[owner]
            self._conflicts.append(f"By {clock(card.t)}, {name} has laid more than the {held} cards that they held.")


def _is_ruled_out(state: State, laid: list[CentreCardEvent]) -> bool:
    """Counts that only follow from a disputed slap are no proof: the players may have taken the piles otherwise."""
    return not state.rounds or any(card.corrected for card in laid)


def rejudged_shift(state: State, logged: TableauMove | TableauFoul | Doubt, changes: Changes) -> Event:
    """A move from one tableau pile to another, which may have been logged as a foul or a doubt."""
    if isinstance(logged, Doubt):
        if not changes.foul or logged.player is None or logged.card is None:
            return logged
        logged = TableauMove(t=logged.t, player=logged.player, card=logged.card, on=logged.on)
    move = logged.changed(**{name: getattr(changes, name) for name in changes.given & {"card", "player"}})
    if move.card != logged.card:
        move = move.changed(read_as=logged.card)
    fault = move.reason if isinstance(move, TableauFoul) and not changes.overruled else None
    if changes.foul and not changes.overruled:
        fault = "tableau" if move.on else "sixth_pile"
    elif fault == "tableau" and move.on and not logged.corrected and builds(state.rules, move.card, move.on):
        fault = None
    ruled = rulings.rule_on_shift(move, fault, _grounds(move, changes.foul))
    return ruled.changed(waived=True) if changes.overruled else ruled


def _with_changes(logged: CentreCardEvent, changes: Changes) -> CentreCardEvent:
    card = logged.changed(**{name: getattr(changes, name) for name in changes.given & {"card", "player", "pile"}})
    if card.card != logged.card and _was_read(logged):
        card = card.changed(read_as=logged.read_as or logged.card)
    return card.changed(corrected=True) if card != logged or changes.foul or changes.overruled else card


def _was_read(card: CentreCard) -> bool:
    return card.card.suit != UNSEEN_SUIT and not card.corrected


def _grounds(event: Event, said_to_be_a_foul: bool | None = False) -> rulings.Grounds:
    if not isinstance(event, Late | Foul | TableauFoul):
        return rulings.Grounds((event.t,))
    confidence = PLAYERS_ARE_SURE if said_to_be_a_foul else event.confidence
    return rulings.Grounds(event.frames, confidence, outline=event.outline)
