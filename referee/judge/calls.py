"""The call for each card that moves. When unsure, it notes a doubt and accuses nobody."""

from dataclasses import replace
from itertools import pairwise

from referee.judge.events import Event, card_of, evidence
from referee.judge.log import Log
from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.landings import UNKNOWN, Verdict
from referee.rules.position import PLACES, Pile
from referee.tracking.moves import Found, Landed, Lost, Move, Shifted, TakenBack
from referee.tracking.update import Update

LATE_STAYS = 2.5  # the rule's two seconds, and time for a card on its way back to reach its tableau
FOUL_STANDS = 5.0
_WHY = {
    "rank": "{card} is not one rank above or below {on}.",
    "wrap": "{card} cannot go on {on}: in your rules the ace does not join the king.",
    "no_pile": "{card} was laid where there is no centre pile.",
    "late": "{card} fitted until the pile changed, a moment before.",
    "tableau": "These rules do not let {card} go on {on} in a tableau.",
    "sixth_pile": "{card} has lain as a sixth pile for two seconds.",
    "opponents_card": "{card} was taken from the other player's tableau.",
    "several_cards": "{card} was laid together with the card beneath it.",
    "lone_spit": "{card} was spat alone while the other player still had a stock.",
}


class Calls:
    def __init__(self, rules: Rules, log: Log, sure: float) -> None:
        self.outstanding: list[Event] = []  # late and foul cards that should still go back
        self._rules, self._log, self._sure_at = rules, log, sure
        self._reminded = -1

    def judge(self, move: Move) -> None:
        write = self._log.write
        match move:
            case Landed() | TakenBack() if move.card == UNKNOWN:
                write("doubt", move.t, reason="lost_card", player=move.player, card=None)
            case Landed():
                self._landing(move)
            case TakenBack():
                self._take_back(move)
            case Shifted():
                self._shift(move)
            case Found():
                self._found(move)
            case Lost():
                write("doubt", move.t, reason="lost_card", player=move.player, card=str(move.card))

    def tick(self, update: Update) -> None:
        """Follows up cards that have not gone back."""
        for event in list(self.outstanding):
            waited = self._log.now - event["decided" if event["pile"] is None else "t"]
            if event["pile"] is None and _put_right(event, update.tableaus[event["player"]]):
                self.outstanding.remove(event)
                self._log.write("play_on", target=event["id"])
            elif event["pile"] in update.changing:
                continue  # it seems to have gone back or been covered, which will soon be reported
            elif waited > FOUL_STANDS:
                self.outstanding.remove(event)
                last_card = event["player"] is not None and update.cleared[event["player"]]
                self._log.write("stands", target=event["id"], last_card=last_card)
            elif event["type"] == "late" and waited > LATE_STAYS and event["id"] > self._reminded:
                self._reminded = event["id"]
                self._log.write("reminder", target=event["id"], player=event["player"], card=event["card"])

    def _landing(self, move: Landed) -> None:
        fields: Event = {"player": move.player, "card": str(move.card), "pile": move.pile}
        optional = {"on": _name(move.on), "inferred": move.inferred}
        fields |= {key: value for key, value in optional.items() if value}
        if move.reason and self._sure(move):
            fields |= {} if move.owner is None else {"owner": move.owner}
            grounds = self._grounds(move, move.reason, fields)
            event = self._log.write("foul", move.t, **{"on": None} | fields, reason=move.reason, **grounds)
        elif move.reason or not move.understood:
            event = self._log.write("spit" if move.verdict == Verdict.SPIT else "play", move.t, **fields, doubted=True)
            self._log.write("doubt", move.t, reason="may_not_fit", target=event["id"])
        elif move.verdict == Verdict.LATE:
            event = self._log.write("late", move.t, **fields, **self._grounds(move, "late", fields))
        else:
            event = self._log.write(move.verdict.value, move.t, **fields)
        # Players who cover a card have chosen to play on.
        self.outstanding = [other for other in self.outstanding if other["pile"] != move.pile]
        if event["type"] in ("late", "foul"):
            self.outstanding.append(event)

    def _found(self, move: Found) -> None:
        """After a pause the pile is often as it was, or has only lost the card that was argued over."""
        pile = self._log.state.centre[move.pile]
        names = [landing["card"] for landing in pile]
        if names[-2:-1] == [str(move.card)] and "player" in pile[-1]:
            self._log.write("take_back", move.t, player=pile[-1]["player"], card=names[-1], pile=move.pile)
        elif names[-1:] != [str(move.card)]:
            self._log.write("found", move.t, card=str(move.card), pile=move.pile)

    def _take_back(self, move: TakenBack) -> None:
        lying = self._log.state.centre[move.pile][-1:]
        self._log.write("take_back", move.t, player=move.player, card=str(move.card), pile=move.pile)
        for event in [event for event in self.outstanding if lying and event["id"] == lying[0]["id"]]:
            self.outstanding.remove(event)
            if event["type"] == "foul":
                self._log.write("play_on", target=event["id"])

    def _shift(self, move: Shifted) -> None:
        fields: Event = {"player": move.player, "card": str(move.card), "on": _name(move.onto)}
        if move.reason is None:
            self._log.write("move", move.t, **fields)
        elif self._sure(move):
            grounds = self._grounds(move, move.reason, fields)
            self.outstanding.append(self._log.write("foul", move.t, **fields, pile=None, reason=move.reason, **grounds))
        else:
            self._log.write("doubt", move.t, reason="may_not_build", **fields)

    def _sure(self, move: Landed | Shifted) -> bool:
        """Before the first spit the players may still be dealing, and during a check the deck itself is in doubt."""
        state = self._log.state
        able = state.phase != "dealt" and not state.checking and not state.small_cards
        return able and move.confidence >= self._sure_at and move.player is not None

    def _grounds(self, move: Landed | Shifted, reason: str, fields: Event) -> Event:
        if reason == "rank" and "on" not in fields:
            reason = "no_pile"
        elif reason == "rank" and fits(replace(self._rules, wrap=True), move.card, card_of(fields["on"])):
            reason = "wrap"
        return evidence(move.confidence, move.frames or (move.t,), _WHY[reason].format(**fields))


def _put_right(foul: Event, tableau: tuple[Pile, ...]) -> bool:
    if foul["reason"] == "sixth_pile":
        return sum(map(bool, tableau)) <= PLACES
    return not any((foul["on"], foul["card"]) in pairwise(map(str, pile.up)) for pile in tableau)


def _name(card: Card | None) -> str | None:
    return None if card in (None, UNKNOWN) else str(card)
