"""Counts what became of everything that was in view: read, misread or missed, and for how long."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from referee.rules.cards import DECK, Card
from referee.table.sighting import SeenCard, SeenIndex
from simulation.moment import TICK, Moment
from simulation.noise import NEW_PLACE, SAME_LUCK
from simulation.sight import WHOLE_CARD, Shown

Seen = SeenCard | SeenIndex
Key = tuple[Card, int]  # a card, and a corner or WHOLE_CARD

SAME_CARD, SAME_INDEX = 0.35, 0.2  # card widths between a thing and a report of it
NEARBY = 1.2  # card widths within which a report that names a real card is about that card
FEWEST_LOOKS = 25  # for a condition to have rates of its own
LEAST_MISREAD = 0.002  # a few minutes of film cannot show that a rate is lower than this
SHORTEST_LIFE = 10  # plain looks at the top of a heap, for it to count as never read
RUNS = (0.05, 5.0)  # seconds, at least and at most
KEPT = 16  # examples of each kind


class Tally:
    """For cards, or for indices."""

    def __init__(self) -> None:
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)  # by condition
        self._changes: Counter[str] = Counter()  # of outcome, within a condition
        self._looks: dict[tuple[str, str], set[tuple[float, ...]]] = defaultdict(set)  # by condition and outcome
        self._lives: list[list[tuple[str, str]]] = []  # the conditions and outcomes of each thing at each place
        self._living: dict[Key, tuple[complex, list[tuple[str, str]]]] = {}
        self._reported: dict[Key, tuple[Seen, int]] = {}  # the last report of each, and frames since it left view
        self._lags: list[float] = []  # seconds for which a report outlived what it was of
        self._ghosts: dict[Seen, int] = Counter()  # reports of nothing, and the frames that each lasted
        self._frames = 0

    def add(self, moment: Moment, in_view: list[Shown], reports: Sequence[Seen]) -> None:
        self._frames += 1
        spots = {pose.card.number: complex(pose.x, pose.y) for pose in moment.cards}
        left = list(reports)
        matches = {(shown.card, shown.corner): _take_match(shown, left, by_name=True) for shown in in_view}
        outlived = self._outlived(set(matches), reports)
        # What is left of a report that names a card lying close by is no misreading of some other card.
        left = [seen for seen in left if seen not in outlived and not _names_a_neighbour(seen, spots)]
        for shown in sorted(in_view, key=lambda shown: shown.condition.startswith("covered")):
            key = (shown.card, shown.corner)
            seen = matches[key] or _take_match(shown, left, by_name=False)
            self._count(shown, seen)
            if seen:
                self._reported[key] = (seen, 0)
            else:
                self._reported.pop(key, None)
        for seen in left:
            self._ghosts[seen] += seen.chances is not None

    def end_clip(self) -> None:
        self._living, self._reported = {}, {}

    def summary(self) -> dict[str, Any]:
        """This kind's part of noise.json."""
        manners, levels = (sorted(set(words)) for words in zip(*map(str.split, self.outcomes), strict=True))
        conditions = [f"{manner} {level}" for manner in manners for level in levels]
        ghosts = {seen: frames for seen, frames in self._ghosts.items() if frames}
        return {
            "conditions": {condition: self._rates(condition) for condition in conditions},
            "never_read": round(self._never_read(), 3),
            "lags": _spread([round(lag, 2) for lag in sorted(self._lags)], 4 * KEPT),
            "ghosts": {
                "share": round(sum(ghosts.values()) / self._frames, 4),
                "lasts": round(max(sum(ghosts.values()) / max(len(ghosts), 1), 1) * TICK, 2),
                "looks": _spread(sorted(_ghost_look(seen) for seen in ghosts), KEPT),
            },
        }

    def described(self, condition: str) -> str:
        outcomes = self.outcomes[condition]
        looks, failures = max(outcomes.total(), 1), outcomes["missed"] + outcomes["misread"]
        run = failures * TICK / max(self._runs_of_failure(condition), 1)
        return f"{outcomes['missed'] / looks:6.1%} {outcomes['misread'] / looks:6.1%} {run:5.2f} s"

    def described_extras(self) -> str:
        ghosts = sum(self._ghosts.values()) / self._frames
        return f"unread {self._never_read():.0%}, lag {np.mean(self._lags):.2f} s, ghosts {ghosts:.2f}"

    def _outlived(self, in_view: set[Key], reports: Sequence[Seen]) -> list[Seen]:
        """The reports that still stand although what they were of has gone out of view."""
        standing = []
        for key, (seen, frames) in list(self._reported.items()):
            if key in in_view:
                continue
            if seen in reports:
                self._reported[key] = (seen, frames + 1)
                standing.append(seen)
            else:
                self._lags.append(frames * TICK)
                del self._reported[key]
        return standing

    def _count(self, shown: Shown, seen: Seen | None) -> None:
        outcome = "missed" if seen is None else "read" if _names(seen, shown) else "misread"
        self.outcomes[shown.condition][outcome] += 1
        if seen:
            self._looks[shown.condition, outcome].add(_look(seen, shown.card))
        spot, life = self._living.get((shown.card, shown.corner), (shown.middle, []))
        if not life or abs(spot - shown.middle) > NEW_PLACE:
            life = []
            self._lives.append(life)
            self._living[shown.card, shown.corner] = (shown.middle, life)
        if life and life[-1][0] == shown.condition and life[-1][1] != outcome:
            self._changes[shown.condition] += 1
        life.append((shown.condition, outcome))

    def _runs_of_failure(self, condition: str) -> int:
        return sum(
            look[0] == condition and look[1] != "read" and (n == 0 or life[n - 1] != look)
            for life in self._lives
            for n, look in enumerate(life)
        )

    def _heaped_lives(self) -> list[list[tuple[str, str]]]:
        return [life for life in self._lives if sum(look[0] == "heaped 0" for look in life) >= SHORTEST_LIFE]

    def _never_read(self) -> float:
        lives = self._heaped_lives()
        return sum(all(outcome == "missed" for _, outcome in life) for life in lives) / max(len(lives), 1)

    def _rates(self, condition: str) -> dict[str, Any]:
        """A condition that was seldom met borrows from all those that are as hidden."""
        enough = self.outcomes[condition].total() >= FEWEST_LOOKS
        like = [condition] if enough else [other for other in self.outcomes if other[-1] == condition[-1]]
        outcomes = sum((self.outcomes[other] for other in like), Counter[str]())
        missed, misread = (outcomes[outcome] / outcomes.total() for outcome in ("missed", "misread"))
        # How often a fresh look must be taken for the outcome to change as often as it did.
        chance_of_change = (1 - SAME_LUCK**2) * (1 - missed**2 - misread**2 - (1 - missed - misread) ** 2)
        changes_a_second = (sum(self._changes[other] for other in like) + 1) / (outcomes.total() * TICK)
        if condition.startswith("heaped"):  # the misses of cards that are never read are drawn apart
            missed = max(missed - self._never_read(), 0.0) / (1 - self._never_read())
        return {
            "missed": round(missed, 4),
            "misread": 0.0 if condition.startswith("back") else round(max(misread, LEAST_MISREAD * (1 - missed)), 4),
            "lasts": round(float(np.clip(chance_of_change / changes_a_second, *RUNS)), 2),
            "looks": {outcome: self._examples(condition, outcome) for outcome in ("read", "misread")},
        }

    def _examples(self, condition: str, outcome: str) -> list[tuple[float, ...]]:
        """From the surest down. With too few, those of every other face make up the number."""
        looks = self._looks[condition, outcome]
        if len(looks) < KEPT // 4:
            faces = (other for other in self.outcomes if not other.startswith("back"))
            looks = looks.union(*(self._looks[other, outcome] for other in faces))
        return _spread(sorted(looks, key=lambda look: (-look[0] * max(look[1:3]), look)), KEPT)


def _spread(ordered: list[Any], most: int) -> list[Any]:
    """Some of a list, from evenly along it."""
    count = min(most, len(ordered))
    return [ordered[int((n + 0.5) * len(ordered) / count)] for n in range(count)]


def _names(seen: Seen, shown: Shown) -> bool:
    if shown.condition.startswith("back") or seen.chances is None:
        return shown.condition.startswith("back") and seen.chances is None
    return int(seen.chances.argmax()) == shown.card.number


def _names_a_neighbour(seen: Seen, spots: dict[int, complex]) -> bool:
    return seen.chances is not None and abs(spots[int(seen.chances.argmax())] - seen.middle) < NEARBY


def _take_match(shown: Shown, reports: list[Seen], by_name: bool) -> Seen | None:
    """Removes and returns the report of this thing. A face that is taken for a back, or the reverse, is a miss."""
    reach = SAME_CARD if shown.corner == WHOLE_CARD else SAME_INDEX
    for seen in sorted(reports, key=lambda seen: abs(seen.middle - shown.middle)):
        if abs(seen.middle - shown.middle) > reach:
            break
        if _names(seen, shown) if by_name else seen.chances is not None and not shown.condition.startswith("back"):
            reports.remove(seen)
            return seen
    return None


def _look(seen: Seen, card: Card) -> tuple[float, ...]:
    """The score, the chances of the true card and of its best rival, and whether they share a suit and a rank."""
    if seen.chances is None:
        return (round(seen.score, 2), 1, 0, 1, 0)
    rival = int(np.where(np.arange(len(seen.chances)) == card.number, -1, seen.chances).argmax())
    right, wrong = (round(float(seen.chances[number]), 4) for number in (card.number, rival))
    return round(seen.score, 2), right, wrong, int(DECK[rival].suit == card.suit), int(DECK[rival].rank == card.rank)


def _ghost_look(seen: Seen) -> tuple[float, float]:
    """The score, and the chance of the likeliest card."""
    assert seen.chances is not None
    return round(seen.score, 2), round(float(seen.chances.max()), 3)
