"""Replays a simulated game's true events through the rules engine, which refuses any that is illegal."""

from referee.rules import Card, Play, PlayFromStock, Shift, Spit, TurnStock, TurnUp, apply
from referee.rules.fitting import fits
from referee.rules.moves import Draw
from referee.rules.play import force
from simulation.transfers import onto_place, onto_stock


class Replay:
    """Makes the moves of a log through the rules engine. Turning and drawing are not logged, so it adds them."""

    def __init__(self, rules, position):
        self.rules, self.position, self.came_from, self.spat = rules, position, {}, set()
        self.taken_back = [[], []]  # the last card to leave each pile, which a late one may have been aimed at

    def make(self, move):
        self.position = apply(self.rules, self.position, move)

    def refill(self, player):
        for place, pile in enumerate(self.position.sides[player].tableau):
            if self.rules.game == "speed" and not pile and self.position.sides[player].stock:
                self.position = force(self.position, Draw(player, place))
            elif pile.down and not pile.up:
                self.position = force(self.position, TurnUp(player, place))

    def place_of(self, player, card):
        if not any(card in pile.up for pile in self.position.sides[player].tableau):
            self.refill(player)
        return next(n for n, pile in enumerate(self.position.sides[player].tableau) if card in pile.up)

    def turn_stock_to(self, player, card):
        while self.position.sides[player].stock[-1] != card:
            self.make(TurnStock(player))

    def follow(self, event, together=()):
        """`together` has the spits that were made on the same count as this event."""
        player, card = event["player"], Card.parse(event["card"])
        if event["type"] == "spit":
            if card not in self.spat:
                self.refill(0), self.refill(1)
                if self.rules.play_from_stock:
                    for spit in together:
                        self.turn_stock_to(spit["player"], Card.parse(spit["card"]))
                self.make(Spit())
                self.spat = {pile[-1] for pile in self.position.centre if pile}
            assert self.position.centre[event["pile"]][-1] == card
            self.spat.discard(card)
        elif event["type"] == "take_back":
            assert self.position.centre[event["pile"]][-1] == card
            self.taken_back[event["pile"]] = [card]
            if self.came_from[card] is None:
                self.position = onto_stock(self.position, (card,), player)
            else:
                self.position = onto_place(self.position, (card,), player, self.came_from[card])
        elif event["type"] == "move":
            place = self.place_of(player, card)
            onto = event["on"] and self.place_of(player, Card.parse(event["on"]))
            tableau = self.position.sides[player].tableau
            onto = [len(pile) for pile in tableau].index(0) if onto is None else onto
            self.make(Shift(player, place, onto, len(tableau[place].up) - tableau[place].up.index(card)))
        elif self.rules.play_from_stock and card in self.position.sides[player].stock:
            self.turn_stock_to(player, card)
            self.land(event, PlayFromStock(player, event["pile"]), card)
        else:
            self.land(event, Play(player, self.place_of(player, card), event["pile"]), card)

    def land(self, event, move, card):
        on = self.position.centre[move.pile][-1]
        assert event["on"] == str(on)
        if event["type"] == "late" or (on in self.came_from and not fits(self.rules, card, on)):
            assert not fits(self.rules, card, on)
            aimed_at = [*self.position.centre[move.pile][-5:], *self.taken_back[move.pile]]
            assert any(fits(self.rules, card, under) for under in aimed_at)
            self.position = force(self.position, move)
        else:
            self.make(move)
        assert self.position.centre[move.pile][-1] == card
        if event["type"] == "late":
            self.came_from[card] = getattr(move, "place", None)
