"""What really happened in a simulated game, called from the true cards and times."""

from referee.judge.events import Event
from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.position import Cards


class Truth:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.landed_as: dict[Card, str] = {}  # each card's latest landing: spit, play, late or foul
        self._targets: list[Cards] = [(), ()]  # for each pile, the cards that an innocent card may fit
        self._lost_at: list[dict[Card, float]] = [{}, {}]  # and when earlier ones ceased to be so

    def note(self, t: float, kind: str, **fields: object) -> None:
        written = {key: str(value) if isinstance(value, Card) else value for key, value in fields.items()}
        self.events.append({"t": round(t, 3), "type": kind, **written})

    def call(self, rules: Rules, t: float, card: Card, pile: int) -> str:
        """Whether a card that landed now would be a play, late, or a foul."""
        if any(fits(rules, card, target) for target in self._targets[pile]):
            return "play"
        recent = [target for target, lost_at in self._lost_at[pile].items() if t - lost_at < rules.race_window]
        return "late" if any(fits(rules, card, target) for target in recent) else "foul"

    def follow(self, t: float, centre: tuple[Cards, Cards]) -> None:
        """Keeps up with the centre piles, whenever they may have changed."""
        for pile, cards in enumerate(centre):
            targets = self._targets_in(cards)
            self._lost_at[pile] |= {card: t for card in self._targets[pile] if card not in targets}
            self._targets[pile] = targets

    def _targets_in(self, pile: Cards) -> Cards:
        """The top card and, for as long as that one should not be there, the card beneath."""
        depth = 1
        while depth < len(pile) and self.landed_as.get(pile[-depth]) in ("late", "foul"):
            depth += 1
        return pile[-depth:]
