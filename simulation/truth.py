"""What really happened in a simulated game, called by the rules from the true cards and times."""

from referee.judge.plain_events import PlainEvent
from referee.rules.cards import Card
from referee.rules.house import Rules
from referee.rules.landings import Laid, Verdict, verdict
from referee.rules.position import Cards


class Truth:
    def __init__(self) -> None:
        self.events: list[PlainEvent] = []
        self.landed_as: dict[Card, str] = {}  # each card's latest landing: spit, play, late or foul
        self._piles: list[list[Laid]] = [[], []]
        self._taken_back: list[Laid | None] = [None, None]  # the card that last left each pile, and when it did

    def note(self, t: float, kind: str, **fields: object) -> None:
        written = {key: str(value) if isinstance(value, Card) else value for key, value in fields.items()}
        self.events.append({"t": round(t, 3), "type": kind, **written})

    def call(self, rules: Rules, t: float, card: Card, pile: int) -> str:
        """Whether a card that landed now would be a play, late, or a foul."""
        return verdict(rules, self._piles[pile], Laid(card, None, t), self._taken_back[pile]).value

    def follow(self, t: float, centre: tuple[Cards, Cards]) -> None:
        """Notes when each card came to a centre pile or left it. Call it whenever the piles may have changed."""
        for pile, cards in enumerate(centre):
            before = {laid.card: laid for laid in self._piles[pile]}
            if before and (top := self._piles[pile][-1].card) not in cards:
                self._taken_back[pile] = Laid(top, None, t)
            self._piles[pile] = [before.get(card) or Laid(card, None, t, self._is_fair(card)) for card in cards]

    def _is_fair(self, card: Card) -> bool:
        return self.landed_as.get(card) not in (Verdict.LATE, Verdict.FOUL)
