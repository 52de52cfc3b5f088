"""Tries the referee on the family's own table. It asks for moves, and compares them with what the judge then logs.

Nothing here reaches the tracker or the judge, who take it all for an ordinary round.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.judge import events
from referee.judge.events import Event
from referee.judge.plain_events import PlainEvent
from referee.judge.slaps import first_slap
from referee.judge.state import State
from referee.live.host.aiming import Advise
from referee.live.host.marks import Marks
from referee.live.host.room import Room, Scene, Script, Voice
from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.landings import FACE_DOWN, UNKNOWN
from referee.speech.lines import Line, to
from referee.speech.phrases import COUNT, RESTART, Rehearse, Say, lay_your, on_a, rank_of, then_your
from referee.vision.advice import Advice

KIND = "rehearsal"
MOST_SPITS = 8  # which leaves both players a stock
SPITS_FOR_A_STEP = 2
SHORTEST_RUN, LONGEST_RUN = 2, 4  # cards
FIRST_TO_SLAP = (0, 1, 0)

# All in seconds.
LOOKS_FOR_THE_TABLE, TIME_TO_DEAL = 15.0, 120.0
TIME_FOR_A_MOVE = 5.0
TIME_TO_HOVER = 3.0
SETTLES = 0.8  # after a card is seen, in which its call may still come
LAST_WORD = 0.5  # of a count, which the players act on before it has ended


class Asked(NamedTuple):
    player: int
    cards: tuple[Card, ...]  # in the order in which they are to be laid
    pile: int


class Rehearsal:
    def __init__(self, voice: Voice, advise: Advise) -> None:
        self.marks = Marks()
        self.truth: list[PlainEvent] = []  # what the players were asked to do with their cards
        self.verdict: Line | None = None  # once it is over
        self._room, self._advise = Room(voice), advise
        self._heard: list[Event] = []
        self._asked_for: set[int] = set()  # the ids of the fouls that were meant
        self._spits = 0
        self._script = self._run()

    def hear(self, news: Sequence[Event]) -> None:
        self._heard += news

    def watch(self, scene: Scene) -> None:
        self._room.scene = scene
        if not scene.busy and not scene.state.paused:
            next(self._script, None)

    def _run(self) -> Script[None]:
        room = self._room
        yield from room.until(lambda: room.voice.has_names)
        yield from room.say(KIND, Rehearse.WELCOME)
        advice = yield from self._find_the_table()
        if room.state.in_round:
            yield from self._spit()
            yield from room.say(KIND, Rehearse.TURN_UP)
            for step in (self._fair_card, self._wrong_card, self._hover, self._quick_run, self._wrong_card):
                for player in (0, 1):
                    yield from step(player)
            yield from room.say(KIND, Rehearse.SLAPS)
            for player in FIRST_TO_SLAP:
                yield from self._slap(player)
        self.marks.accused = sum(event.type == "foul" and event.id not in self._asked_for for event in self._heard)
        verdict = self.marks.verdict(advice)
        yield from room.say(KIND, *verdict.parts)
        self.verdict = verdict

    def _find_the_table(self) -> Script[Sequence[Advice]]:
        """Returns the advice on the picture. It gives up early on one that no deal could put right."""
        room, deadline = self._room, self._room.now + TIME_TO_DEAL
        while True:
            found = yield from room.until(lambda: all(room.state.tableaus), LOOKS_FOR_THE_TABLE)
            looking = self._advise()
            yield from room.until(looking.done)
            advice = looking.result()
            if found or room.now > deadline or any(not tip.good and tip.topic != "piles" for tip in advice):
                return advice

    def _spit(self) -> Script[None]:
        room, start = self._room, len(self._heard)
        self._spits += 1
        yield from self._count(Line((), count=COUNT))
        yield from room.until(lambda: len(self._landings(start)) >= 2, TIME_FOR_A_MOVE)
        yield from room.wait(SETTLES)
        for spit in self._landings(start):  # nobody knew beforehand which cards they would be
            self.truth.append({"t": spit.t, "type": "spit", "player": spit.player, "card": None, "pile": spit.pile})

    def _fair_card(self, player: int) -> Script[None]:
        if asked := (yield from self._run_for(player, fewest=1)):
            yield from self._lay(asked._replace(cards=asked.cards[:1]), "play")

    def _quick_run(self, player: int) -> Script[None]:
        if asked := (yield from self._run_for(player, SHORTEST_RUN)):
            yield from self._lay(asked, "play", Rehearse.QUICK)

    def _wrong_card(self, player: int) -> Script[None]:
        room = self._room
        yield from self._until_turned_up()
        if asked := next(_misfits(room.state, player), None):
            yield from self._lay(asked, "foul", Rehearse.WRONG)
            start = len(self._heard)
            yield from room.say(KIND, Say.TAKE_BACK)
            yield from room.until(lambda: any(e.type == "take_back" for e in self._heard[start:]), TIME_FOR_A_MOVE)
            t = next((event.t for event in self._heard[start:] if event.type == "take_back"), self._now)
            self.truth.append({"t": t, "type": "take_back", "player": player, "pile": asked.pile})

    def _hover(self, player: int) -> Script[None]:
        """There is nothing to catch, so it can only fail by an accusation."""
        yield from self._room.say(KIND, *to(player, Rehearse.HOVER))
        yield from self._room.wait(TIME_TO_HOVER)

    def _slap(self, player: int) -> Script[None]:
        room = self._room
        yield from self._count(Line((player, Rehearse.GOES_FIRST), count=RESTART))
        since = self._now - LAST_WORD

        def called() -> events.SlapCall | None:
            return first_slap(room.scene.update, since, None) if room.scene.update else None

        yield from room.until(called, TIME_FOR_A_MOVE)
        slap = called()
        self.marks.slaps.append(slap is not None and slap.player == player)
        yield from room.say(KIND, Rehearse.SEEN if self.marks.slaps[-1] else Rehearse.MISSED)

    def _lay(self, asked: Asked, kind: str, *preface: str) -> Script[None]:
        room, start, (first, *rest) = self._room, len(self._heard), asked.cards
        top = room.state.top(asked.pile)
        assert top
        words = (lay_your(rank_of(first)), on_a(rank_of(top.card)), *(then_your(rank_of(card)) for card in rest))
        yield from room.say(KIND, *preface, *to(asked.player, *words))
        yield from room.until(lambda: len(self._landings(start)) >= len(asked.cards), TIME_FOR_A_MOVE)
        yield from room.wait(SETTLES)
        landings, marks = self._landings(start), []
        for card in asked.cards:
            seen = next((landing for landing in landings if landing.card.rank == card.rank), None)
            marks.append(seen is not None and (seen.type, seen.player) == (kind, asked.player))
            true = {"type": kind, "player": asked.player, "card": f"{str(card)[:-1]}?"}
            self.truth.append({"t": seen.t if seen else self._now, **true, "pile": seen.pile if seen else asked.pile})
        if kind == "foul":
            self._asked_for |= {landing.id for landing in landings if landing.player == asked.player}
        (self.marks.wrong_cards if kind == "foul" else self.marks.fair_cards).extend(marks)
        yield from room.say(KIND, Rehearse.SEEN if all(marks) else Rehearse.MISSED)

    def _run_for(self, player: int, fewest: int) -> Script[Asked | None]:
        """They spit again while the player has nothing to lay."""
        for spits in range(SPITS_FOR_A_STEP + 1):
            yield from self._until_turned_up()
            best = max(_runs(self._room.state, player), key=lambda run: len(run.cards), default=None)
            if best and len(best.cards) >= fewest:
                return best
            if spits < SPITS_FOR_A_STEP and self._spits < MOST_SPITS:
                yield from self._spit()
        return None

    def _until_turned_up(self) -> Script[None]:
        room = self._room
        yield from room.until(lambda: all(FACE_DOWN not in row for row in room.state.tableaus), TIME_FOR_A_MOVE)

    def _count(self, line: Line) -> Script[None]:
        room = self._room
        room.voice.say(line, KIND, room.state.players)
        yield from room.until(lambda: not room.voice.speaking)

    def _landings(self, start: int) -> list[events.AnyLanding]:
        return [event for event in self._heard[start:] if isinstance(event, events.AnyLanding)]

    @property
    def _now(self) -> float:
        """On the log's clock."""
        return self._room.scene.update.t if self._room.scene.update else 0.0


def _tops(state: State, player: int) -> list[Card]:
    return [pile.up[-1] for pile in state.tableaus[player] if pile.up and pile.up[-1] != UNKNOWN]


def _runs(state: State, player: int) -> Iterator[Asked]:
    def after(top: Card, laid: tuple[Card, ...]) -> Iterator[tuple[Card, ...]]:
        for card in _tops(state, player) if len(laid) < LONGEST_RUN else ():
            if card not in laid and fits(state.rules, card, top):
                yield (*laid, card)
                yield from after(card, (*laid, card))

    for pile in (0, 1):
        if top := state.top(pile):
            yield from (Asked(player, cards, pile) for cards in after(top.card, ()))


def _misfits(state: State, player: int) -> Iterator[Asked]:
    """Cards that fit neither pile, so that laying one on the other pile by mistake is still a foul."""
    tops = {pile: top.card for pile in (0, 1) if (top := state.top(pile))}
    for card in _tops(state, player):
        if not any(fits(state.rules, card, top) or card.rank == top.rank for top in tops.values()):
            yield from (Asked(player, (card,), pile) for pile in sorted(tops, key=lambda pile: pile != player))
