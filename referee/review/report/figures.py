"""How each player did: their pace, their reactions, and the plays they missed."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from referee.judge.events import Event, Landing, Play, Slap, Spit, Tableau, player_of
from referee.judge.plain_events import LANDINGS
from referee.judge.state import CentreCardEvent, State
from referee.judge.state_changes import with_states
from referee.review.report.timeline import speed_of
from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.landings import UNSEEN_SUIT
from referee.speech.written import shown

OVERLOOKED = 2.0  # seconds for which a play must have been there, with its player doing nothing else
BURST = 3.0  # seconds
QUICKEST = 0.12  # seconds; anything quicker was on its way before the pile changed


class MissedPlay(NamedTuple):
    t: float
    player: int
    text: str


@dataclass(frozen=True)
class Performance:
    """One player's figures. None is for what was not seen."""

    rounds_out: int  # in which they went out first
    slaps: int  # to which they were first
    plays: int
    pace: float | None  # cards a minute
    burst: int  # the most cards in BURST seconds
    usual_reaction: float | None  # seconds
    quickest_reaction: float | None
    races_lost: int
    missed: int
    fouls: int


@dataclass
class _Tally:
    plays: list[float] = field(default_factory=list)
    reactions: list[float] = field(default_factory=list)
    turned_up: dict[Card, float] = field(default_factory=dict)  # when each card came to the top of a tableau pile
    acted: float = 0.0
    moves: list[float] = field(default_factory=list)  # in the whole log, in order


class Figures:
    """Times are as they passed at the table, also in a slow-motion video."""

    def __init__(self, log: Sequence[Event]) -> None:
        self.missed: list[MissedPlay] = []
        self._log, self._speed = log, speed_of(log)
        self._tallies, self._playing = (_Tally(), _Tally()), 0.0
        for player, tally in enumerate(self._tallies):
            own = (e for e in log if e.type in (*LANDINGS, "take_back", "move") and player_of(e) == player)
            tally.moves = sorted(event.t for event in own)
        latest = 0.0
        for before, event, state in with_states(log):
            if before.phase == "playing" and not before.break_reason:
                self._playing += (event.decided - latest) / self._speed
            latest = event.decided
            if isinstance(event, Tableau):
                tally = self._tallies[event.player]
                for card in set(_tops(state, event.player)) - set(_tops(before, event.player)):
                    tally.turned_up[card] = event.t
                tally.acted = event.t
            elif isinstance(event, Spit | Play) and (top := before.top(event.pile)):
                self._landing(before, top, event)

    def table(self) -> dict[str, list[str]]:
        """Each figure's name, and its value for each player."""
        columns = [_column(self.of(player)) for player in (0, 1)]
        return {name: [column[name] for column in columns] for name in columns[0]}

    def of(self, player: int) -> Performance:
        own = [event for event in self._log if player_of(event) == player]
        counted = Counter(event.type for event in own if not (isinstance(event, Slap) and event.picked))
        plays, reactions = sorted(self._tallies[player].plays), self._tallies[player].reactions
        return Performance(
            rounds_out=counted["round_end"],
            slaps=counted["slap"],
            plays=counted["play"],
            pace=60 * len(plays) / self._playing if self._playing > 1 else None,
            burst=max((bisect_left(plays, t + BURST * self._speed) - n for n, t in enumerate(plays)), default=0),
            usual_reaction=median(reactions) if reactions else None,
            quickest_reaction=min(reactions, default=None),
            races_lost=counted["late"],
            missed=sum(missed.player == player for missed in self.missed),
            fouls=counted["foul"],
        )

    def _landing(self, state: State, top: CentreCardEvent, event: Spit | Play) -> None:
        for player, tally in enumerate(self._tallies):
            if player == event.player and isinstance(event, Play):
                tally.plays.append(event.t)
                waited = (event.t - top.t) / self._speed
                ready = tally.turned_up.get(event.card, event.t) < top.t
                prompted = isinstance(top, Spit) or top.player == 1 - player
                timed = not event.inferred and not (isinstance(top, Landing) and top.inferred)
                if ready and prompted and timed and waited > QUICKEST:
                    tally.reactions.append(waited)
            elif isinstance(top, Spit | Play) and not event.under:
                self._overlooked(state, player, top, event)

    def _overlooked(self, state: State, player: int, top: CentreCardEvent, covering: Landing) -> None:
        since = max(top.t, self._tallies[player].acted)
        waited = (covering.t - since) / self._speed
        playable = [card for card in _tops(state, player) if fits(state.rules, card, top.card)]
        # A card that was slow to be read is logged after the one that covered the pile.
        moves = self._tallies[player].moves
        if playable and waited >= OVERLOOKED and bisect_right(moves, since) == bisect_left(moves, covering.t):
            text = f"{state.players[player]} could have played {shown(playable[0])} on {shown(top.card)}"
            self.missed.append(MissedPlay(since, player, f"{text}, for {waited:.0f} s."))


def _column(own: Performance) -> dict[str, str]:
    def seconds(value: float | None) -> str:
        return "not seen" if value is None else f"{value:.2f} s"

    return {
        "Rounds gone out first": str(own.rounds_out),
        "First to the slap": str(own.slaps),
        "Cards played": str(own.plays),
        "Cards a minute": "not seen" if own.pace is None else f"{own.pace:.0f}",
        f"Most cards in {BURST:g} seconds": str(own.burst),
        "Usual reaction": seconds(own.usual_reaction),
        "Quickest reaction": seconds(own.quickest_reaction),
        "Races lost": str(own.races_lost),
        "Plays missed": str(own.missed),
        "Fouls": str(own.fouls),
    }


def _tops(state: State, player: int) -> list[Card]:
    tops = (pile.up[-1] for pile in state.position.sides[player].tableau if pile.up)
    return [card for card in tops if card.suit != UNSEEN_SUIT]
