"""Moves cards in a Position to wherever a hand has put them, whatever the rules say."""

from dataclasses import replace

from referee.rules.position import Cards, Pile, Position, Side


def onto_centre(position: Position, cards: Cards, pile: int) -> Position:
    position = _without(position, cards)
    centre = list(position.centre)
    centre[pile] += cards
    return replace(position, centre=(centre[0], centre[1]))


def onto_place(position: Position, cards: Cards, player: int, place: int) -> Position:
    """Face up."""
    position = _without(position, cards)
    tableau = list(position.sides[player].tableau)
    tableau[place] = Pile(tableau[place].down, tableau[place].up + cards)
    return _with_side(position, player, replace(position.sides[player], tableau=tuple(tableau)))


def onto_stock(position: Position, cards: Cards, player: int) -> Position:
    position = _without(position, cards)
    side = position.sides[player]
    return _with_side(position, player, replace(side, stock=side.stock + cards))


def _with_side(position: Position, player: int, side: Side) -> Position:
    sides = list(position.sides)
    sides[player] = side
    return replace(position, sides=(sides[0], sides[1]))


def _without(position: Position, cards: Cards) -> Position:
    def rest(pile: Cards) -> Cards:
        return tuple(card for card in pile if card not in cards)

    def rest_of(side: Side) -> Side:
        tableau = tuple(Pile(rest(pile.down), rest(pile.up)) for pile in side.tableau)
        return replace(side, tableau=tableau, stock=rest(side.stock), reserve=rest(side.reserve))

    (first, second), (left, right) = position.sides, position.centre
    return replace(position, sides=(rest_of(first), rest_of(second)), centre=(rest(left), rest(right)))
