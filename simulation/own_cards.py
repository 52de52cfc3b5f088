"""What a hand does among its player's own cards: the tableau, the stock, and Speed's fan."""

from referee.rules.fitting import builds
from referee.rules.moves import TurnStock
from referee.rules.play import force
from referee.rules.position import PLACES, Cards
from simulation import stowing
from simulation.bodies import Hand
from simulation.handling import Handling
from simulation.motion import Script, wait
from simulation.seating import Lie
from simulation.stage import FACE_DOWN, FACE_UP, Stage
from simulation.transfers import onto_place

SIXTH_PILE_STAYS = 3.0  # seconds
SHOWN_AHEAD, SHOWN_HEIGHT = 0.6, 1.1  # card widths, of a stock card that is being looked at


class OwnCardActions:
    def __init__(self, stage: Stage, hand: Hand) -> None:
        self._stage, self._player, self._manner = stage, hand.person.number, hand.person.manner
        self._hand = hand
        self.handling = Handling(stage, hand)

    def turn_up(self, place: int) -> Script:
        cards = self._stage.position.sides[self._player].tableau[place].down[-1:]
        yield from self._bring(cards, place)

    def draw(self, place: int) -> Script:
        """Puts the top card of the stock face up on a place: a refill in Speed, and in Spit a spit to the tableau."""
        yield from self._bring(self._stage.position.sides[self._player].stock[-1:], place)

    def show_stock_card(self) -> Script:
        """Turns the stock's top card up in the hand, and looks at it."""
        cards = self._stage.position.sides[self._player].stock[-1:]
        lie = self._stage.lie_of(cards[0])
        ahead = Lie(lie.spot + SHOWN_AHEAD * self._hand.person.forwards, lie.turn)
        yield from self.handling.take(cards)
        yield from self.handling.carry(ahead, SHOWN_HEIGHT, roll=FACE_UP)
        yield from wait(self._manner.thinking)

    def put_under_stock(self) -> Script:
        """For the card that `show_stock_card` left in the hand."""
        stage = self._stage
        yield from self._return_to_stock()
        stage.position = force(stage.position, TurnStock(self._player))
        stowing.put_in_stock(stage, stage.position.sides[self._player].stock, self._player)
        yield from self.handling.withdraw()

    def shift(self, place: int, onto: int, count: int = 1) -> Script:
        stage, tableau = self._stage, self._stage.position.sides[self._player].tableau
        cards, on = self._top(self._player, place, count), next(reversed(tableau[onto].up), None)
        yield from self.handling.take(cards)
        yield from self.handling.carry(stowing.on_place(stage, self._player, onto))
        if stage.round_over:
            yield from self._put_back(self._player, place)
            return
        self.handling.let_go()
        stage.position = onto_place(stage.position, cards, self._player, onto)
        if not tableau[onto] or (on and builds(stage.rules, cards[0], on)):
            stage.note("move", player=self._player, card=cards[0], on=on)
        else:
            stage.note("foul", player=self._player, card=cards[0], pile=None, reason="tableau", on=on)
        yield from self.handling.withdraw()

    def undo_shift(self, place: int, onto: int, count: int = 1) -> Script:
        """Takes back `shift(place, onto, count)`, which is no move of its own."""
        yield from self._bring(self._top(self._player, onto, count), place)

    def sixth_pile(self, place: int) -> Script:
        """Lays a card beside the row, and after a while puts it back."""
        cards = self._top(self._player, place)
        yield from self.handling.take(cards)
        yield from self.handling.carry(self._stage.seating.place(self._player, PLACES))
        self.handling.let_go()
        self._stage.note("foul", player=self._player, card=cards[0], pile=None, reason="sixth_pile", on=None)
        yield from self.handling.withdraw()
        yield from wait(SIXTH_PILE_STAYS)
        yield from self._bring(cards, place)

    def _top(self, owner: int, place: int, count: int = 1) -> Cards:
        return self._stage.position.sides[owner].tableau[place].up[-count:]

    def _bring(self, cards: Cards, place: int) -> Script:
        yield from self.handling.take(cards)
        yield from self._return(self._player, place)
        self._stage.position = onto_place(self._stage.position, cards, self._player, place)
        yield from self.handling.withdraw()

    def _put_back(self, owner: int, place: int) -> Script:
        yield from self._return(owner, place)
        yield from self.handling.withdraw()

    def _return(self, owner: int, place: int, count: int | None = None) -> Script:
        """Leaves the lowest cards in the hand, or all of them, face up on a place."""
        stage = self._stage
        if stage.seating.speed:
            yield from self.handling.carry(stowing.in_fan(stage, owner, place), stowing.PACKET_HEIGHT, roll=FACE_UP)
            stowing.put_in_fan(stage, self.handling.cards[0], owner, place)
        else:
            yield from self.handling.carry(stowing.on_place(stage, owner, place), roll=FACE_UP)
            self.handling.let_go(count)

    def _return_to_stock(self) -> Script:
        stage, player = self._stage, self._player
        if stowing.holds_stock(stage, player):
            yield from self.handling.carry(stage.seating.packet(player), stowing.PACKET_HEIGHT, roll=FACE_DOWN)
        else:
            yield from self.handling.carry(stage.seating.stock(player), roll=FACE_DOWN)
        stowing.put_in_stock(stage, self.handling.cards, player)
