"""The match as a fold over its log. Nothing else is needed to know the position, the counts or the score."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

from referee.judge.events import LANDINGS, Event
from referee.players import SEATS
from referee.rules.endings import Counts, Pair
from referee.rules.house import Rules, rules_from
from referee.rules.position import FULL_TABLEAU

Phase = Literal["waiting", "dealt", "playing", "claiming", "over"]
Piles = tuple[tuple[str, ...], ...]
UNKNOWN_DEPTH = 10


@dataclass(frozen=True)
class State:
    rules: Rules = field(default_factory=Rules)
    players: tuple[str, str] = SEATS
    phase: Phase = "waiting"
    blind: str | None = None  # the type of the event since which this round has gone unseen
    paused: bool = False
    rounds: int = 0  # finished
    held: Pair = (26, 26)  # at the start of this round
    checking: bool = False  # the players have been asked to check the deck or the deal
    small_cards: bool = False  # too small in this round's picture to accuse anyone by
    slack: int = 0  # how many cards the counts may be out by, after what went unseen
    tableaus: tuple[Piles, Piles] = ((), ())
    centre: tuple[tuple[Event, ...], ...] = ((), ())  # the landings that still lie there
    lost_at: tuple[float, float] = (0.0, 0.0)  # when each player's last card that was lost from sight left
    claim: Event | None = None  # how this round ended
    slap: Event | None = None
    winner: int | None = None

    @property
    def in_round(self) -> bool:
        return self.phase not in ("waiting", "over")

    @property
    def begun(self) -> bool:
        """Whether any card has been played in this match."""
        return bool(self.rounds or any(self.centre))

    @property
    def exact(self) -> bool:
        return self.slack == 0

    @property
    def tally(self) -> Pair:
        """How many cards each player has laid in the centre, apart from spits."""
        players = [event.get("player") for pile in self.centre for event in pile if event["type"] != "spit"]
        return players.count(0), players.count(1)

    def counts(self, cleared: int | None = None) -> Counts:
        """The best estimate. A cleared tableau is known to be empty, which reveals any plays that were missed."""
        tableaus, stocks, centre = [], [], [len(pile) for pile in self.centre]
        for player, held in enumerate(self.held):
            laid = [
                event for pile in self.centre for event in pile if event.get("owner", event.get("player")) == player
            ]
            spits = sum(event["type"] == "spit" or event.get("reason") == "lone_spit" for event in laid)
            left = max(held - len(laid), 0)
            stock = min(max(held - FULL_TABLEAU - spits, 0), left)
            if player == cleared:
                stock = stock if spits else 0
                centre[centre.index(max(centre))] += left - stock
            tableaus.append(0 if player == cleared else max(left - stock, 1))
            stocks.append(stock)
        # Cards of unknown owner came from somebody's stock, or failing that their tableau.
        for hands in (stocks, tableaus):
            while sum(tableaus + stocks + centre) > 52 and max(hands) > (hands is tableaus):
                hands[hands.index(max(hands))] -= 1
        return Counts((tableaus[0], tableaus[1]), (stocks[0], stocks[1]), (centre[0], centre[1]), self.held)


def fold(events: Iterable[Event]) -> State:
    return reduce(after, events, State())


def after(state: State, event: Event) -> State:
    match event["type"]:
        case "start" | "settings":
            rules = rules_from(event["rules"])
            held = state.held if state.begun else rules.first_deal
            return replace(state, rules=rules, players=tuple(event["players"]), held=held)
        case "deal":
            slack = state.slack if event["round"] > 1 else 0
            fresh = State(state.rules, state.players, "dealt")
            return replace(fresh, rounds=event["round"] - 1, held=tuple(event["cards"]), slack=slack)
        case "tableau":
            piles = tuple(map(tuple, event["piles"]))
            return replace(
                state, tableaus=(state.tableaus[0], piles) if event["player"] else (piles, state.tableaus[1])
            )
        case "take_back":
            return _stacked(state, event, ())
        case kind if kind in (*LANDINGS, "found") and event["pile"] is not None:
            # What lies under a card that was found is anyone's guess.
            unseen = (
                (1 if state.centre[event["pile"]] else UNKNOWN_DEPTH) if kind == "found" else event["player"] is None
            )
            phase = "playing" if state.phase == "dealt" else state.phase
            return replace(_stacked(state, event, (event,)), phase=phase, slack=state.slack + unseen)
        case "doubt" if event["reason"] == "lost_card":
            first, second = (event["t"] if player == event["player"] else state.lost_at[player] for player in (0, 1))
            return replace(state, slack=state.slack + 1, lost_at=(first, second))
        case "note" if event["reason"] == "small_cards":
            return replace(state, small_cards=True, slack=state.slack + 2)
        case "check" | "checked":
            return replace(state, checking=event["type"] == "check")
        case "blind" | "gap" | "camera_lost" | "pause" | "restart" | "reframed" as kind:
            paused = kind == "pause" or (state.paused and kind != "restart")
            return replace(state, blind=(state.blind or kind) if state.in_round else None, paused=paused)
        case "unpause":
            return replace(state, paused=False)
        case "sighted":
            unseen = not event["unchanged"] and state.blind != "pause" and state.phase != "dealt"
            return replace(state, blind=None, slack=state.slack + 2 * unseen)
        case "claim":
            return replace(state, phase="claiming", claim=event)
        case "resume":
            return replace(state, phase="playing", claim=None)
        case "slap":
            return replace(state, slap=event)
        case "round_end":
            held, rounds = tuple(event["cards"]), state.rounds + 1
            state = replace(state, claim=None) if event.get("counted") else state  # the players' counts decide
            return replace(state, phase="waiting", blind=None, rounds=rounds, held=held, slack=event["slack"])
        case "match_end":
            return replace(state, phase="over", winner=event["player"])
    return state


def _stacked(state: State, event: Event, added: tuple[Event, ...]) -> State:
    """Adds a card to a centre pile or, with nothing to add, takes one out; in both cases below `under` others."""
    centre = list(state.centre)
    pile = centre[event["pile"]]
    height = max(len(pile) - event.get("under", 0), 0)
    centre[event["pile"]] = pile[: height if added else max(height - 1, 0)] + added + pile[height:]
    return replace(state, centre=tuple(centre))
