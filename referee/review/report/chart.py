"""Each player's cards over time, laid out for an SVG."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.judge.events import Event
from referee.judge.state_changes import with_states

WIDTH, HEIGHT = 760, 230
LEFT, RIGHT, TOP, BOTTOM = 38, 30, 30, 32
A_GUESS = 5  # cards by which the counts may be out


@dataclass(frozen=True)
class Chart:
    start: float
    end: float
    most: int
    lines: list[list[tuple[float, int]]]
    guessed: list[tuple[float, float]]  # from when and until when the counts are little more than guesses

    def x(self, t: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (t - self.start) / max(self.end - self.start, 1), 1)

    def y(self, cards: int) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * cards / self.most, 1)

    def path(self, player: int) -> str:
        (t, cards), *rest = self.lines[player]
        steps = "".join(f"H{self.x(t)}V{self.y(cards)}" for t, cards in rest)
        return f"M{self.x(t)} {self.y(cards)}{steps}H{self.x(self.end)}"

    @property
    def times(self) -> range:
        step = next((step for step in (5, 10, 30, 60, 120, 300, 600) if (self.end - self.start) / step <= 10), 1800)
        return range(-int(-self.start // step) * step, int(self.end) + 1, step)


def chart_of(events: Sequence[Event]) -> Chart | None:
    """None if no cards were dealt."""
    lines: list[list[tuple[float, int]]] = [[], []]
    guessed: list[tuple[float, float]] = []
    for before, event, state in with_states(events):
        if before.count_uncertainty >= A_GUESS:
            guessed[-1] = (guessed[-1][0], event.decided)
        elif state.count_uncertainty >= A_GUESS:
            guessed.append((event.decided, event.decided))
        if not state.in_round and not state.rounds:
            continue
        counts = state.counts()
        for player, line in enumerate(lines):
            cards = counts.left(player) if state.in_round else state.held[player]
            if state.phase == "claiming" and state.claim:
                cards = state.counts(state.claim.cleared).left(player)
            if not line or cards != line[-1][1]:
                line.append((max(event.t, line[-1][0] if line else 0), cards))
    if not lines[0]:
        return None
    most = max(cards for line in lines for _, cards in line)
    return Chart(lines[0][0][0], events[-1].decided, max(30, -(-most // 10) * 10), lines, guessed)
