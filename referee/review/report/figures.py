"""How each player did: their pace, their reactions, and the chances they took."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from referee.judge.events import Event, Landing, Play, Slap, Spit, Tableau, player_of
from referee.judge.state import CentreCardEvent, State
from referee.judge.state_changes import with_states
from referee.review.advice.chances import chances_in
from referee.review.advice.skills import Share, shares_of
from referee.review.report.timeline import speed_of
from referee.rules.cards import Card
from referee.rules.landings import UNSEEN_SUIT

BURST = 3.0  # seconds
QUICKEST = 0.12  # seconds; anything quicker was on its way before the pile changed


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
    fouls: int
    skills: tuple[Share, ...]  # in the order of `Skill`


@dataclass
class _Tally:
    plays: list[float] = field(default_factory=list)
    reactions: list[float] = field(default_factory=list)
    turned_up: dict[Card, float] = field(default_factory=dict)  # when each card came to the top of a tableau pile


class Figures:
    """Times are as they passed at the table, also in a slow-motion video."""

    def __init__(self, log: Sequence[Event]) -> None:
        self.chances = chances_in(log)
        self._log, self._speed = log, speed_of(log)
        self._tallies, self._playing = (_Tally(), _Tally()), 0.0
        latest = 0.0
        for before, event, state in with_states(log):
            if before.phase == "playing" and not before.break_reason:
                self._playing += (event.decided - latest) / self._speed
            latest = event.decided
            if isinstance(event, Tableau):
                tally = self._tallies[event.player]
                for card in set(_tops(state, event.player)) - set(_tops(before, event.player)):
                    tally.turned_up[card] = event.t
            elif isinstance(event, Play) and event.player is not None and (top := before.top(event.pile)):
                self._play(self._tallies[event.player], top, event)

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
            fouls=counted["foul"],
            skills=tuple(shares_of(self.chances, player).values()),
        )

    def _play(self, tally: _Tally, top: CentreCardEvent, play: Play) -> None:
        tally.plays.append(play.t)
        waited = (play.t - top.t) / self._speed
        ready = tally.turned_up.get(play.card, play.t) < top.t
        prompted = isinstance(top, Spit) or top.player not in (None, play.player)
        timed = not play.inferred and not (isinstance(top, Landing) and top.inferred)
        if ready and prompted and timed and waited > QUICKEST:
            tally.reactions.append(waited)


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
        "Fouls": str(own.fouls),
    }


def _tops(state: State, player: int) -> list[Card]:
    tops = (pile.up[-1] for pile in state.position.sides[player].tableau if pile.up)
    return [card for card in tops if card.suit != UNSEEN_SUIT]
