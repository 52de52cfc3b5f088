"""What a hand does at the centre piles, fair or foul."""

from enum import StrEnum

from referee.rules.cards import Card
from simulation import stowing
from simulation.moment import TICK, Grip
from simulation.motion import Script, ticks_in, wait
from simulation.own_cards import OwnCardActions
from simulation.seating import Lie
from simulation.stage import FACE_UP
from simulation.transfers import onto_centre, onto_place, onto_stock

FOLLOWING_HEIGHT = 0.4  # card widths, of a card that waits for the one before it to land
FOLLOWER_WAITS = 0.6  # seconds at most
POISED_HEIGHT = (0.08, 0.45)  # card widths, at least and at most
SPLAYED = (-0.6, -0.2)  # likewise, by which one card lies beside another that is carried with it
DRAGGED = (2.0, 4.5)  # likewise, from the middle of the table to where a pile is taken
PAT_REACH = (-0.1, 0.5)  # likewise, of the fingertips past the middle of a card that they press down


class Delivery(StrEnum):
    LAID = "laid"
    TOSSED = "tossed"
    SLID = "slid"


class Actions(OwnCardActions):
    def play(
        self,
        place: int,
        pile: int,
        *,
        owner: int | None = None,
        delivery: Delivery = Delivery.LAID,
        dither: float = 0.0,
        follows: Card | None = None,
    ) -> Script:
        """Takes the top card of a place to a centre pile. If it fitted and has been beaten, it may go back instead.

        Another `owner` makes it the opponent's card.
        `dither` is how many seconds it hangs in the air first. `follows` is a card on its way there, which this fits.
        """
        owner = self._player if owner is None else owner
        (card,) = self._top(owner, place)
        self._stage.came_from[card] = (owner, place)
        fitted = follows is not None or self._call(card, pile) == "play"
        yield from self.handling.take((card,), Grip.PRESS if delivery == Delivery.SLID else None)
        if dither:
            yield from self._dither(pile, dither)
        if follows:
            yield from self._wait_for(follows, pile)
        lie = stowing.on_centre(self._stage, self._player, pile)
        tossed = delivery == Delivery.TOSSED
        yield from self.handling.wind_up(lie) if tossed else self.handling.carry(lie, low=delivery == Delivery.SLID)
        if self._holds_back(card, pile, fitted, tossed):
            yield from self._put_back(owner, place)
            return
        if tossed:
            yield from self.handling.toss(lie)
        self.handling.let_go()
        self._land(card, pile, foul=None if owner == self._player else "opponents_card")
        yield from self._leave(card, touching=not tossed)

    def play_two(self, first: int, second: int, pile: int) -> Script:
        """Carries the top cards of two places in one hand, and lays one after the other. The second is uppermost."""
        (lower,), (upper,) = self._top(self._player, first), self._top(self._player, second)
        yield from self.handling.take((upper,))
        yield from self.handling.take((lower,))
        if self._stage.seating.speed:  # they come out of a fan side by side, not squared up
            self.handling.splay(self._stage.rng.uniform(*SPLAYED))
        places = {lower: first, upper: second}
        self._stage.came_from |= {card: (self._player, place) for card, place in places.items()}
        for card in (lower, upper):
            yield from self.handling.carry(stowing.on_centre(self._stage, self._player, pile))
            if self._holds_back(card, pile, fitted=True):
                break
            self.handling.let_go(1)
            if self._land(card, pile) != "play" or card == upper:
                break
            yield from self.handling.reach(self._hand.spot.goal, FOLLOWING_HEIGHT, hurry=1.5)
        for card in self.handling.cards:
            yield from self._return(self._player, places[card], 1)
        yield from self.handling.withdraw()

    def hover(self, place: int, pile: int, seconds: float = 0.5) -> Script:
        """Holds a card over or beside a pile, and puts it back."""
        yield from self.handling.take(self._top(self._player, place))
        yield from self._dither(pile, seconds)
        yield from self._put_back(self._player, place)

    def touch(self, place: int, pile: int, seconds: float = 0.2) -> Script:
        """Brings a card down on a pile, and pulls it away again without having let go."""
        yield from self.handling.take(self._top(self._player, place))
        yield from self.handling.carry(stowing.on_centre(self._stage, self._player, pile))
        yield from wait(seconds)
        yield from self._put_back(self._player, place)

    def take_back(self, place: int | None, pile: int, *, owner: int | None = None) -> Script:
        """Returns a pile's top card to a place, or with None to the stock, unless it is covered in the meantime."""
        stage, owner = self._stage, self._player if owner is None else owner
        cards = stage.position.centre[pile][-1:]
        self._hand.grip = Grip.PINCH
        yield from self.handling.come_to(cards[-1])
        if stage.position.centre[pile][-1:] == cards:
            self.handling.grasp(cards)
            stage.note("take_back", player=self._player, card=cards[0], pile=pile)
            if place is None:
                stage.position = onto_stock(stage.position, cards, owner)
                yield from self._return_to_stock()
            else:
                stage.position = onto_place(stage.position, cards, owner, place)
                yield from self._return(owner, place)
        yield from self.handling.withdraw()

    def spit(self, pile: int, word_in: float = 0.0, *, shown: bool = False, foul: bool = False) -> Script:
        """Takes the next card, waits for the word, and turns it onto a pile. A `shown` card is turned beforehand."""
        stage, side = self._stage, self._stage.position.sides[self._player]
        word_at = stage.t + word_in
        cards = (side.reserve if stage.seating.speed else side.stock)[-1:]
        yield from self.handling.take(cards)
        if shown:
            yield from self._hang(pile, aside=1.0)
        yield from wait(word_at - stage.t + stage.rng.uniform(0, 0.15))
        lie = stowing.on_centre(stage, self._player, pile)
        far_off = abs(stage.lie_of(cards[0]).spot - lie.spot) > 1
        tossed = self._manner.tosses > 0 and far_off and stage.chance(self._manner.tosses)
        yield from self.handling.wind_up(lie, FACE_UP) if tossed else self.handling.carry(lie, roll=FACE_UP)
        if tossed:
            yield from self.handling.toss(lie)
        self.handling.let_go()
        self._land(cards[0], pile, foul="lone_spit" if foul else None, spat=True)
        yield from self._leave(cards[0], touching=not tossed)

    def play_from_stock(self, pile: int) -> Script:
        """Lays the stock's top card, which may be in the hand already. If it has been beaten, it may go back."""
        card = self._stage.position.sides[self._player].stock[-1]
        fitted = self._call(card, pile) == "play"
        if not self.handling.cards:
            yield from self.handling.take((card,))
        yield from self.handling.carry(stowing.on_centre(self._stage, self._player, pile), roll=FACE_UP)
        if self._holds_back(card, pile, fitted):
            yield from self.put_under_stock()
            return
        self.handling.let_go()
        self._land(card, pile)
        yield from self._leave(card)

    def square(self, pile: int) -> Script:
        """Pushes a heap together."""
        stage = self._stage
        self._hand.grip = Grip.PRESS
        inwards = self._hand.person.forwards
        yield from self.handling.reach(stage.seating.pile(pile) - 0.6 * inwards)
        yield from self.handling.push(stowing.squared(stage, pile), 0.35 * inwards, stage.rng.uniform(0.3, 0.7))
        yield from self.handling.withdraw()

    def slap(self, pile: int) -> Script:
        """Ends as the hand comes down; `lift_hand` takes it away again."""
        yield from self.handling.slap(self._stage.seating.pile(pile))

    def lift_hand(self) -> Script:
        yield from wait(self._manner.slap_press)
        yield from self.handling.withdraw()

    def drag_home(self, pile: int) -> Script:
        """Pulls a whole pile to somewhere on the player's own side, perhaps onto their row."""
        stage, start = self._stage, self._stage.seating.pile(pile)
        yield from self.handling.reach(start, low=True, hurry=1.5)
        home = complex(stage.rng.uniform(-2, 2)) - stage.rng.uniform(*DRAGGED) * self._hand.person.forwards
        lies = {card: stage.lie_of(card) for card in stage.position.centre[pile]}
        goals = {card: Lie(lie.spot + home - start, lie.turn) for card, lie in lies.items()}
        for card, lie in lies.items():  # so that they slide over any others
            stage.put(card, lie)
        yield from self.handling.push(goals, home - start, stage.rng.uniform(0.3, 0.8))
        yield from self.handling.withdraw()

    def _call(self, card: Card, pile: int) -> str:
        return self._stage.truth.call(self._stage.rules, self._stage.t, card, pile)

    def _holds_back(self, card: Card, pile: int, fitted: bool, tossed: bool = False) -> bool:
        """Whether the player sees, at the last moment, that the card should not be let go."""
        call = self._call(card, pile)
        if self._stage.round_over:
            return True
        if not fitted or call == "play":
            return False
        return call == "foul" or tossed or self._stage.chance(self._manner.pulls_out)

    def _land(self, card: Card, pile: int, foul: str | None = None, spat: bool = False) -> str:
        """Logs a card that has come to lie on a pile, and says what it was. `foul` is a reason other than its rank."""
        stage = self._stage
        kind = "foul" if foul else "spit" if spat else self._call(card, pile)
        on = next(reversed(stage.position.centre[pile]), None)
        reason = {"reason": foul or "rank"} if kind == "foul" else {}
        stage.note(kind, player=self._player, card=card, pile=pile, on=on, **reason)
        stage.truth.landed_as[card] = kind
        stage.position = onto_centre(stage.position, (card,), pile)
        return kind

    def _leave(self, card: Card, touching: bool = True) -> Script:
        """Takes the hand off a card that it has laid."""
        stage = self._stage
        if touching:
            yield from self._press_on(card)
        yield from wait(stage.rng.uniform(0, 0.12) * self._manner.retreat)
        yield from self.handling.withdraw()

    def _press_on(self, card: Card) -> Script:
        """Fingers that linger nudge the card, and those that pat it hide it."""
        stage, dice = self._stage, self._stage.rng.random()
        if dice < self._manner.lingers:
            nudged = stowing.roughly(stage, stage.lie_of(card), 0.06)
            yield from self.handling.push({card: nudged}, nudged.spot - stage.lie_of(card).spot, 0.2)
            yield from wait(stage.rng.uniform(0.2, 1.0))
        elif dice > 1 - self._manner.pats:
            self._hand.grip = Grip.PRESS
            beyond = stage.lie_of(card).spot + stage.rng.uniform(*PAT_REACH) * self._hand.person.forwards
            yield from self.handling.reach(beyond, low=True, hurry=1.5)

    def _dither(self, pile: int, seconds: float) -> Script:
        stage, dice = self._stage, self._stage.rng.random()
        if dice < self._manner.poises:
            lie = stowing.on_centre(stage, self._player, pile)
            yield from self.handling.carry(lie, stage.rng.uniform(*POISED_HEIGHT))
        else:
            yield from self._hang(pile, aside=1.2 * dice)
        yield from wait(seconds)

    def _hang(self, pile: int, aside: float) -> Script:
        """Holds the card face up in the air, about so far on the player's side of a pile."""
        stage = self._stage
        spot = stage.seating.pile(pile) - aside * self._hand.person.forwards
        yield from self.handling.carry(
            stowing.roughly(stage, Lie(spot, 0.0), 0.2), stage.rng.uniform(0.2, 1.2), roll=FACE_UP
        )

    def _wait_for(self, card: Card, pile: int) -> Script:
        stage = self._stage
        spot = stage.seating.pile(pile) - 0.4 * self._hand.person.forwards
        yield from self.handling.carry(Lie(spot, 0.0), FOLLOWING_HEIGHT)
        for _ in range(ticks_in(FOLLOWER_WAITS)):
            if card in stage.position.centre[pile]:
                return
            yield from wait(TICK)
