"""Each player's record and rating, and each pair's score."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from referee.base.players import name_key
from referee.review.advice.chances import Skill
from referee.review.report.figures import BURST, Performance
from referee.review.standings.summaries import Result

FIRST_RATING, RATING_POINTS = 1000, 20  # a newcomer's rating, and the points for each of OpenSkill's units of skill
SETTLES_AFTER = 5  # finished matches, before which a rating is provisional
FEWEST_PLAYS = 10  # in a match, for its pace and its rate of fouls to mean anything
Outcome = Literal["won", "lost", "drew", "unfinished"]


class Appearance(NamedTuple):
    """One player's side of a match."""

    result: Result
    seat: int
    rating: int  # after it

    @property
    def opponent(self) -> str:
        return self.result.players[1 - self.seat]

    @property
    def performance(self) -> Performance:
        return self.result.performances[self.seat]

    @property
    def outcome(self) -> Outcome:
        if not self.result.finished:
            return "unfinished"
        return "drew" if self.result.winner is None else "won" if self.result.winner == self.seat else "lost"

    @property
    def rounds_to_win(self) -> int | None:
        return self.result.rounds if self.outcome == "won" and self.result.from_the_start else None

    @property
    def pace(self) -> float | None:
        """Cards a minute."""
        return self.performance.pace if self.performance.plays >= FEWEST_PLAYS else None

    @property
    def foul_rate(self) -> float | None:
        """Fouls for each hundred cards played."""
        own = self.performance
        return 100 * own.fouls / own.plays if own.plays >= FEWEST_PLAYS else None

    @property
    def reaction(self) -> float | None:
        """The usual one, in milliseconds."""
        return self.performance.usual_reaction and 1000 * self.performance.usual_reaction

    def taken(self, skill: Skill) -> float | None:
        """Of each hundred chances."""
        share = self.performance.skills[list(Skill).index(skill)]
        return 100 * share.taken / share.chances if share.chances else None


class Best(NamedTuple):
    title: str
    value: str
    appearance: Appearance


@dataclass
class Player:
    name: str  # as it was last spelt
    appearances: list[Appearance] = field(default_factory=list)  # the earliest first
    outcomes: Counter[Outcome] = field(default_factory=Counter)

    @property
    def rating(self) -> int:
        return self.appearances[-1].rating

    @property
    def finished(self) -> int:
        return len(self.appearances) - self.outcomes["unfinished"]

    @property
    def provisional(self) -> bool:
        return self.finished < SETTLES_AFTER

    @property
    def corrected(self) -> int:
        return sum(each.result.corrected for each in self.appearances)

    @property
    def unsure(self) -> int:
        return sum(each.result.unsure for each in self.appearances)

    def bests(self) -> list[Best]:
        def best(title: str, unit: str, value_of: Callable[[Appearance], float | None], sign: int = 1) -> Best | None:
            values = [(value, each) for each in self.appearances if (value := value_of(each))]
            found = max(values, key=lambda pair: sign * pair[0], default=None)
            return found and Best(title, unit.format(found[0]), found[1])

        streaks, run = {}, 0
        for each in self.appearances:
            run = run + 1 if each.outcome == "won" else run if each.outcome == "unfinished" else 0
            streaks[each] = run
        bests = (
            best("Fastest match", "{:.0f} cards a minute", lambda each: each.pace),
            best(f"Most cards in {BURST:g} seconds", "{}", lambda each: each.performance.burst),
            best("Quickest reaction", "{:.2f} s", lambda each: each.performance.quickest_reaction, -1),
            best("Fewest rounds to a win", "{}", lambda each: each.rounds_to_win, -1),
            best("Most wins in a row", "{}", streaks.get),
            best("Highest rating", "{}", lambda each: each.rating * (each.outcome == "won")),
        )
        return list(filter(None, bests))


class Rivalry(NamedTuple):
    """Two players' finished matches. Each pair of numbers is in the order of `players`."""

    players: tuple[str, str]
    wins: tuple[int, int]
    draws: int
    series: tuple[int, int]  # that each has won
    current: tuple[int, int]  # wins in the series that is not yet decided
    corrected: int
    unsure: int


class Standings:
    def __init__(self, results: Iterable[Result]) -> None:
        """`results` are in the order played. Names that differ only in case or spacing are one player's."""
        model = PlackettLuce()
        skills: dict[str, PlackettLuceRating] = defaultdict(model.rating)
        self._players: dict[str, Player] = {}
        self._meetings: dict[tuple[str, ...], list[Result]] = defaultdict(list)
        for result in results:
            keys = [name_key(name) for name in result.players]
            if result.finished:
                ranks: list[float] = [seat != result.winner for seat in (0, 1)]
                (skills[keys[0]],), (skills[keys[1]],) = model.rate([[skills[key]] for key in keys], ranks=ranks)
                self._meetings[tuple(sorted(keys))].append(result)
            for seat, (key, name) in enumerate(zip(keys, result.players, strict=True)):
                player = self._players.setdefault(key, Player(name))
                player.name = name
                rating = round(FIRST_RATING + RATING_POINTS * (skills[key].mu - model.mu))
                player.appearances.append(appearance := Appearance(result, seat, rating))
                player.outcomes[appearance.outcome] += 1

    @property
    def players(self) -> list[Player]:
        """The highest rated first, and last those who have finished no match."""
        return sorted(self._players.values(), key=lambda player: (not player.finished, -player.rating, player.name))

    def player(self, name: str) -> Player | None:
        return self._players.get(name_key(name))

    def rivalries(self, best_of: int) -> list[Rivalry]:
        """Those who have met most come first. A series ends when one has won most of `best_of`, and the next begins."""
        found = []
        for keys, results in sorted(self._meetings.items(), key=lambda meetings: -len(meetings[1])):
            wins, series, current = [0, 0], [0, 0], [0, 0]
            for result in results:
                if result.winner is not None:
                    winner = keys.index(name_key(result.players[result.winner]))
                    wins[winner] += 1
                    current[winner] += 1
                    if current[winner] > best_of // 2:
                        series[winner] += 1
                        current = [0, 0]
            rivalry = Rivalry(
                players=(self._players[keys[0]].name, self._players[keys[1]].name),
                wins=(wins[0], wins[1]),
                draws=len(results) - sum(wins),
                series=(series[0], series[1]),
                current=(current[0], current[1]),
                corrected=sum(result.corrected for result in results),
                unsure=sum(result.unsure for result in results),
            )
            found.append(rivalry)
        return found
