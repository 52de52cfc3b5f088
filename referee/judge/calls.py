"""The call for each card that moves. When unsure, it notes a doubt and accuses nobody."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from referee.judge.events import Event, card_of, evidence
from referee.judge.log import Log
from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.rules.position import PLACES
from referee.tracking.moves import Found, Landed, Lost, Move, Shifted, TakenBack

SURE = 0.85  # the confidence that a foul needs
TIMING = 0.2  # seconds by which a landing's time may be out; the player gets the benefit
LATE_STAYS = 2.5  # the rule's two seconds, and time for a card on its way back to reach its tableau
FOUL_STANDS = 5.0
_WHY = {
    "rank": "{card} is not one rank above or below {on}.",
    "wrap": "{card} cannot go on {on}: in your rules the ace does not join the king.",
    "late": "{card} fitted until the pile changed, a moment before.",
    "tableau": "These rules do not let {card} go on {on} in a tableau.",
    "sixth_pile": "{card} has lain as a sixth pile for two seconds.",
    "opponents_card": "{card} was taken from the other player's tableau.",
    "several_cards": "{card} was laid together with the card beneath it.",
    "lone_spit": "{card} was spat alone while the other player still had a stock.",
}


class Calls:
    def __init__(self, rules: Rules, log: Log) -> None:
        self.outstanding: list[Event] = []  # late and foul cards that should still go back
        self._rules, self._log = rules, log
        self._taken_back: list[TakenBack] = []
        self._called: dict[Card, float] = {}  # cards that were fouls on a tableau, and when
        self._reminded = -1

    def judge(self, move: Move, lone_spit: bool = False) -> None:
        write = self._log.write
        match move:
            case Landed():
                self._landing(move, lone_spit)
            case TakenBack():
                self._take_back(move)
            case Shifted():
                self._shift(move)
            case Found():
                self._found(move)
            case Lost():
                write("doubt", move.t, reason="lost_card", player=move.player, card=str(move.card))

    def tick(self, cleared: Callable[[int], bool]) -> None:
        """Follows up cards that have not gone back. `cleared` says whether a player's tableau is empty."""
        for event in list(self.outstanding):
            waited = self._log.now - event["decided" if event["pile"] is None else "t"]
            if event["pile"] is None and self._put_right(event):
                self.outstanding.remove(event)
                self._log.write("play_on", target=event["id"])
            elif waited > FOUL_STANDS:
                self.outstanding.remove(event)
                last_card = event["player"] is not None and cleared(event["player"])
                self._log.write("stands", target=event["id"], last_card=last_card)
            elif event["type"] == "late" and waited > LATE_STAYS and event["id"] > self._reminded:
                self._reminded = event["id"]
                self._log.write("reminder", target=event["id"], player=event["player"], card=event["card"])

    def _landing(self, move: Landed, lone_spit: bool) -> None:
        pile = self._log.state.centre[move.pile]
        pile = pile[: len(pile) - move.under]
        name = str(move.card)[:-1] + "?" if move.guessed else str(move.card)
        if move.player is None and pile and pile[-1]["card"] == name:
            return  # laid before a break, and now uncovered again
        fields: Event = {"player": move.player, "card": name, "pile": move.pile}
        optional = {"on": pile and pile[-1]["card"], "inferred": not move.frames, "under": move.under}
        fields |= {key: value for key, value in optional.items() if value}
        if move.from_stock or not pile:
            verdict = "lone_spit" if lone_spit else "spit"
        elif move.owner is not None:
            verdict, fields["owner"] = "opponents_card", move.owner
        else:
            verdict = "several_cards" if move.carried > 1 else self._fit(move, pile)
        if verdict in ("spit", "play"):
            event = self._log.write(verdict, move.t, **fields)
        elif verdict == "late":
            event = self._log.write("late", move.t, **fields, **self._grounds(move, verdict, fields))
        elif self._sure(move):
            event = self._log.write("foul", move.t, **fields, reason=verdict, **self._grounds(move, verdict, fields))
        else:
            event = self._log.write("spit" if move.from_stock else "play", move.t, **fields, doubted=True)
            self._log.write("doubt", move.t, reason="may_not_fit", target=event["id"])
        if not move.under:  # players who cover a card have chosen to play on
            self.outstanding = [other for other in self.outstanding if other["pile"] != move.pile]
            if event["type"] in ("late", "foul"):
                self.outstanding.append(event)

    def _fit(self, move: Landed, pile: tuple[Event, ...]) -> str:
        def fitted(landing: Event) -> bool:
            return fits(self._rules, move.card, card_of(landing["card"]))

        if fitted(pile[-1]):
            return "play"
        window = self._rules.race_window + TIMING + move.hidden_for
        for over, under in pairwise(reversed(pile)):
            if over["type"] not in ("late", "foul") and not over.get("doubted"):
                break
            if fitted(under):  # a card that should not be there does not stand in anyone's way
                return "play"
        # Nobody loses a race to their own card.
        beaten_by = [(under, over) for under, over in pairwise(pile) if move.t - over["t"] < window]
        if any(fitted(under) and over.get("player") != move.player for under, over in beaten_by):
            return "late"
        recent = (
            b for b in self._taken_back if b.pile == move.pile and b.player != move.player and move.t - b.t < window
        )
        return "late" if any(fits(self._rules, move.card, back.card) for back in recent) else "rank"

    def _found(self, move: Found) -> None:
        """After a pause the pile is often as it was, or has only lost the card that was argued over."""
        pile = self._log.state.centre[move.pile]
        names = [landing["card"] for landing in pile]
        if names[-2:-1] == [str(move.card)] and "player" in pile[-1]:
            self._log.write("take_back", move.t, player=pile[-1]["player"], card=names[-1], pile=move.pile)
        elif names[-1:] != [str(move.card)]:
            self._log.write("found", move.t, card=str(move.card), pile=move.pile)

    def _take_back(self, move: TakenBack) -> None:
        pile = self._log.state.centre[move.pile]
        undone = pile[-1 - move.under] if len(pile) > move.under else None
        where = {"pile": move.pile} | ({"under": move.under} if move.under else {})
        player = undone.get("player") if undone and move.player is None else move.player
        self._log.write("take_back", move.t, player=player, card=str(move.card), **where)
        self._taken_back = [*self._taken_back[-3:], move]
        for event in [event for event in self.outstanding if undone and event["id"] == undone["id"]]:
            self.outstanding.remove(event)
            if event["type"] == "foul":
                self._log.write("play_on", target=event["id"])

    def _shift(self, move: Shifted) -> None:
        fields: Event = {"player": move.player, "card": str(move.card), "on": move.onto and str(move.onto)}
        if not move.sixth and (move.onto is None or builds(self._rules, move.card, move.onto)):
            self._log.write("move", move.t, **fields)
        elif move.t - self._called.pop(move.card, -99) < 2 * FOUL_STANDS:
            return  # it is going back, perhaps onto a card that has been turned up meanwhile
        elif self._sure(move):
            reason, self._called[move.card] = "sixth_pile" if move.sixth else "tableau", move.t
            grounds = self._grounds(move, reason, fields)
            self.outstanding.append(self._log.write("foul", move.t, **fields, pile=None, reason=reason, **grounds))
        else:
            self._log.write("doubt", move.t, reason="may_not_build", **fields)

    def _put_right(self, foul: Event) -> bool:
        piles = self._log.state.tableaus[foul["player"]]
        if foul["reason"] == "sixth_pile":
            return sum(map(bool, piles)) <= PLACES
        return not any((foul["on"], foul["card"]) in pairwise(pile) for pile in piles)

    def _sure(self, move: Landed | Shifted) -> bool:
        """Before the first spit the players may still be dealing, and during a check the deck itself is in doubt."""
        state = self._log.state
        able = state.phase != "dealt" and not state.checking and not state.small_cards
        return able and move.confidence >= SURE and move.player is not None

    def _grounds(self, move: Landed | Shifted, reason: str, fields: Event) -> Event:
        if reason == "rank" and fits(replace(self._rules, wrap=True), move.card, card_of(fields["on"])):
            reason = "wrap"
        return evidence(move.confidence, move.frames or (move.t,), _WHY[reason].format(**fields))
