"""The call for each card that moves. When unsure, it notes a doubt and accuses nobody."""

from itertools import pairwise

from referee.judge.events import Event
from referee.judge.log import Log
from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.tracking.moves import Found, Landed, Lost, Move, Shifted, TakenBack

SURE = 0.9  # the confidence that a foul needs
TIMING = 0.2  # seconds by which a landing's time may be out; the player gets the benefit
LATE_STAYS = 2.0
FOUL_STANDS = 5.0


class Calls:
    def __init__(self, rules: Rules, log: Log) -> None:
        self.outstanding: list[Event] = []  # late and foul cards that should still go back
        self._rules, self._log = rules, log
        self._taken_back: list[TakenBack] = []
        self._reminded = -1

    def judge(self, move: Move) -> None:
        write = self._log.write
        match move:
            case Landed():
                self._landing(move)
            case TakenBack():
                pile = self._log.state.centre[move.pile]
                undone = pile[-1 - move.under] if len(pile) > move.under else None
                where = {"pile": move.pile} | ({"under": move.under} if move.under else {})
                write("take_back", move.t, player=move.player, card=str(move.card), **where)
                self._taken_back = [*self._taken_back[-3:], move]
                if undone in self.outstanding:
                    self.outstanding.remove(undone)
                    if undone["type"] == "foul":
                        write("play_on", target=undone["id"])
            case Shifted():
                self._shift(move)
            case Found():
                write("found", move.t, card=str(move.card), pile=move.pile)
            case Lost():
                write("doubt", move.t, reason="lost_card", player=move.player, card=str(move.card))

    def tick(self) -> None:
        """Follows up cards that have not gone back."""
        for event in list(self.outstanding):
            waited = self._log.now - event["t"]
            if waited > FOUL_STANDS:
                self.outstanding.remove(event)
                self._log.write("stands", target=event["id"])
            elif event["type"] == "late" and waited > LATE_STAYS + 0.5 and event["id"] > self._reminded:
                # The extra half second lets a card that is on its way back reach its tableau.
                self._reminded = event["id"]
                self._log.write("reminder", target=event["id"], player=event["player"], card=event["card"])

    def _landing(self, move: Landed) -> None:
        pile = self._log.state.centre[move.pile]
        pile = pile[: len(pile) - move.under]
        kind = "spit" if move.from_stock or not pile else self._kind(move, pile)
        fields: Event = {"player": move.player, "card": move.card and str(move.card), "pile": move.pile}
        fields |= {"on": pile[-1]["card"]} if pile and kind != "spit" else {}
        fields |= ({} if move.seen else {"inferred": True}) | ({"under": move.under} if move.under else {})
        doubted = kind == "foul" and move.confidence < SURE
        if kind == "foul" and not doubted:
            fields |= {"reason": "rank", "confidence": round(move.confidence, 3)}
        event = self._log.write("play" if doubted else kind, move.t, **fields, **({"doubted": True} if doubted else {}))
        if doubted:
            self._log.write("doubt", move.t, reason="may_not_fit", target=event["id"])
        if not move.under:  # players who cover a card have chosen to play on
            self.outstanding = [other for other in self.outstanding if other["pile"] != move.pile]
            if event["type"] in ("late", "foul"):
                self.outstanding.append(event)

    def _kind(self, move: Landed, pile: tuple[Event, ...]) -> str:
        def fitted(landing: Event) -> bool:
            return not move.card or not landing["card"] or fits(self._rules, move.card, Card.parse(landing["card"]))

        if fitted(pile[-1]):
            return "play"
        window = self._rules.race_window + TIMING
        for over, under in pairwise(reversed(pile)):
            if over["type"] not in ("late", "foul") and not over.get("doubted"):
                break
            if fitted(under):  # a card that should not be there does not stand in anyone's way
                return "play"
        if any(move.t - over["t"] < window and fitted(under) for under, over in pairwise(pile)):
            return "late"
        recent = (back for back in self._taken_back if back.pile == move.pile and move.t - back.t < window)
        return "late" if any(fitted({"card": str(back.card)}) for back in recent) else "foul"

    def _shift(self, move: Shifted) -> None:
        fields: Event = {"player": move.player, "card": str(move.card), "on": move.onto and str(move.onto)}
        if move.onto is None or builds(self._rules, move.card, move.onto):
            self._log.write("move", move.t, **fields)
        elif move.confidence >= SURE and self._log.state.phase == "playing":
            self._log.write("foul", move.t, **fields, pile=None, reason="tableau", confidence=round(move.confidence, 3))
        else:
            self._log.write("doubt", move.t, reason="may_not_build", **fields)
