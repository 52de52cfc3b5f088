"""How each player did: their pace, their reactions, and the plays they missed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from referee.judge.events import LANDINGS, Event, card_of
from referee.judge.state import State
from referee.report.story import Moment, with_states
from referee.rules.cards import NUMBERS
from referee.rules.fitting import fits
from referee.voice.transcript import shown

OVERLOOKED = 2.0  # seconds for which a play must have been there, with its player doing nothing else
BURST = 3.0
QUICKEST = 0.12  # anything quicker was on its way before the pile changed


@dataclass
class _Tally:
    plays: list[float] = field(default_factory=list)
    reactions: list[float] = field(default_factory=list)
    turned_up: dict[str, float] = field(default_factory=dict)  # when each card came to the top of a tableau pile
    acted: float = 0.0
    moves: list[float] = field(default_factory=list)  # in the whole story, in order


class Figures:
    """Times are as they passed at the table, also in a slow-motion video."""

    def __init__(self, story: Sequence[Event]) -> None:
        self.missed: list[Moment] = []
        self._story, self._speed = story, story[0].get("speed", 1)
        self._tallies, self._playing = (_Tally(), _Tally()), 0.0
        for player, tally in enumerate(self._tallies):
            own = (e for e in story if e["type"] in (*LANDINGS, "take_back", "move") and e["player"] == player)
            tally.moves = sorted(event["t"] for event in own)
        latest = 0.0
        for before, event, state in with_states(story):
            self._playing += (
                (event["decided"] - latest) / self._speed * (before.phase == "playing" and not before.blind)
            )
            latest = event["decided"]
            if event["type"] == "tableau":
                tally = self._tallies[event["player"]]
                for card in set(_tops(state, event["player"])) - set(_tops(before, event["player"])):
                    tally.turned_up[card] = event["t"]
                tally.acted = event["t"]
            elif event["type"] in LANDINGS and event["pile"] is not None and before.centre[event["pile"]]:
                self._landing(before, event)

    def table(self) -> dict[str, list[str]]:
        """Each figure's name, and its value for each player."""
        columns = [self._column(player) for player in (0, 1)]
        return {name: [column[name] for column in columns] for name in columns[0]}

    def _column(self, player: int) -> dict[str, str]:
        def counted(kind: str) -> str:
            own = (event for event in self._story if event["type"] == kind and event["player"] == player)
            return str(sum(not event.get("picked") for event in own))

        plays, reactions = sorted(self._tallies[player].plays), self._tallies[player].reactions
        burst = max((bisect_left(plays, t + BURST * self._speed) - n for n, t in enumerate(plays)), default=0)
        return {
            "Rounds gone out first": counted("round_end"),
            "First to the slap": counted("slap"),
            "Cards played": counted("play"),
            "Cards a minute": f"{60 * len(plays) / self._playing:.0f}" if self._playing > 1 else "none",
            f"Most cards in {BURST:g} seconds": str(burst),
            "Usual reaction": f"{median(reactions):.2f} s" if reactions else "none",
            "Quickest reaction": f"{min(reactions):.2f} s" if reactions else "none",
            "Races lost": counted("late"),
            "Plays missed": str(sum(moment.event["player"] == player for moment in self.missed)),
            "Fouls": counted("foul"),
        }

    def _landing(self, state: State, event: Event) -> None:
        top = state.centre[event["pile"]][-1]
        for player, tally in enumerate(self._tallies):
            if player == event["player"] and event["type"] == "play":
                tally.plays.append(event["t"])
                waited = (event["t"] - top["t"]) / self._speed
                ready = tally.turned_up.get(event["card"], event["t"]) < top["t"]
                prompted = top["type"] == "spit" or top.get("player") == 1 - player
                if ready and prompted and waited > QUICKEST and not (event.get("inferred") or top.get("inferred")):
                    tally.reactions.append(waited)
            elif event["type"] in ("spit", "play") and top["type"] in ("spit", "play") and not event.get("under"):
                self._overlooked(state, player, top, event)

    def _overlooked(self, state: State, player: int, top: Event, covering: Event) -> None:
        since = max(top["t"], self._tallies[player].acted)
        waited = (covering["t"] - since) / self._speed
        playable = [card for card in _tops(state, player) if fits(state.rules, card_of(card), card_of(top["card"]))]
        # A card that was slow to be read is logged after the one that covered the pile.
        moves = self._tallies[player].moves
        if playable and waited >= OVERLOOKED and bisect_right(moves, since) == bisect_left(moves, covering["t"]):
            text = f"{state.players[player]} could have played {shown(playable[0])} on {shown(top['card'])}"
            event = {"type": "missed", "t": since, "player": player}
            self.missed.append(Moment(event, "missed", f"{text}, for {waited:.0f} s."))


def _tops(state: State, player: int) -> list[str]:
    return [pile[-1] for pile in state.tableaus[player] if pile and pile[-1] in NUMBERS]
