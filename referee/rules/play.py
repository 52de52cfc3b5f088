"""Checks moves and makes them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from referee.rules.endings import Counts, Ending, ending
from referee.rules.fitting import builds, fits, moves_together
from referee.rules.house import Rules
from referee.rules.moves import (
    Draw,
    IllegalMove,
    Move,
    Play,
    PlayFromStock,
    Refusal,
    Shift,
    SoloMove,
    Spit,
    TurnStock,
    TurnUp,
)
from referee.rules.position import PLACES, Cards, Pile, Position
from referee.rules.speed import turned_over


def check(rules: Rules, position: Position, move: Move) -> Refusal | None:
    """Why the move is refused, or None when it is legal."""
    if round_ending(rules, position):
        return Refusal.ROUND_OVER
    if isinstance(move, Spit):
        return _check_spit(rules, position, move)
    if move.player not in (0, 1):
        return Refusal.NO_SUCH_PILE
    if isinstance(move, PlayFromStock | TurnStock):
        return _check_stock_move(rules, position, move)
    if move.place not in range(PLACES):
        return Refusal.NO_SUCH_PILE
    tableau = position.sides[move.player].tableau
    source = tableau[move.place]
    if isinstance(move, Draw):
        return None if rules.game == "speed" and not source and position.sides[move.player].stock else Refusal.NO_CARD
    if isinstance(move, TurnUp):
        return None if source.down and not source.up else Refusal.NO_CARD
    if isinstance(move, Play):
        return _check_play(rules, position, source.up, move.pile)
    if not 1 <= move.count <= len(source.up):
        return Refusal.NO_CARD
    if move.onto == move.place or rules.game == "speed":
        return Refusal.TABLEAU
    return _check_laying(rules, source.up[-move.count :], tableau, move.onto)


def apply(rules: Rules, position: Position, move: Move) -> Position:
    """The position after a legal move. Raises IllegalMove for any other."""
    if refusal := check(rules, position, move):
        raise IllegalMove(refusal)
    if isinstance(move, Spit) and rules.game == "speed":
        return _spit_from_reserves(position, move)
    return force(position, move)


def force(position: Position, move: Move) -> Position:
    """Moves the cards whether or not the rules allow it, as a player's hand does."""
    tableaus = [list(side.tableau) for side in position.sides]
    stocks, centre, lone_pile = [side.stock for side in position.sides], list(position.centre), position.lone_pile

    def lay(player: int, place: int, cards: Cards) -> None:
        tableaus[player][place] = replace(tableaus[player][place], up=tableaus[player][place].up + cards)

    if isinstance(move, Spit):
        spitters = _spitters(position)
        for player in spitters:
            stocks[player], card = stocks[player][:-1], stocks[player][-1:]
            if (place := move.places[player]) is not None:
                lay(player, place, card)
                continue
            centre[move.piles[player]] += card
            lone_pile = move.piles[player] if len(spitters) == 1 else None
    elif isinstance(move, Draw):
        lay(move.player, move.place, stocks[move.player][-1:])
        stocks[move.player] = stocks[move.player][:-1]
    elif isinstance(move, PlayFromStock):
        centre[move.pile] += stocks[move.player][-1:]
        stocks[move.player] = stocks[move.player][:-1]
    elif isinstance(move, TurnStock):
        stocks[move.player] = stocks[move.player][-1:] + stocks[move.player][:-1]
    else:
        source = tableaus[move.player][move.place]
        if isinstance(move, TurnUp):
            tableaus[move.player][move.place] = Pile(source.down[:-1], source.down[-1:])
        elif isinstance(move, Play):
            tableaus[move.player][move.place] = Pile(source.down, source.up[:-1])
            centre[move.pile] += source.up[-1:]
        else:
            tableaus[move.player][move.place] = Pile(source.down, source.up[: -move.count])
            lay(move.player, move.onto, source.up[-move.count :])
    first, second = (replace(position.sides[p], tableau=tuple(tableaus[p]), stock=stocks[p]) for p in (0, 1))
    return Position((first, second), (centre[0], centre[1]), lone_pile)


def legal_moves(rules: Rules, position: Position, player: int) -> Iterator[SoloMove]:
    """All that one player may do on their own, which leaves out spitting."""
    tries: list[SoloMove] = []
    for place, pile in enumerate(position.sides[player].tableau):
        tries += [TurnUp(player, place), Draw(player, place), Play(player, place, 0), Play(player, place, 1)]
        tries += [Shift(player, place, onto, count + 1) for onto, count in product(range(PLACES), range(len(pile.up)))]
    tries += [PlayFromStock(player, 0), PlayFromStock(player, 1), TurnStock(player)]
    yield from (move for move in tries if check(rules, position, move) is None)


def stuck(rules: Rules, position: Position) -> bool:
    """Every top card is face up and none can be played.

    Tableau moves do not count. Nor does a stock under `play_from_stock`: nobody has to search it.
    """
    if rules.game == "speed" and any(side.stock and not all(side.tableau) for side in position.sides):
        return False  # someone has still to draw
    tops = [pile[-1] for pile in position.centre if pile]
    piles = [pile for side in position.sides for pile in side.tableau if pile]
    return all(pile.up and not any(fits(rules, pile.up[-1], top) for top in tops) for pile in piles)


def counts(position: Position) -> Counts:
    first, second = position.sides
    return Counts(
        tableaus=(sum(map(len, first.tableau)), sum(map(len, second.tableau))),
        stocks=(len(first.stock), len(second.stock)),
        centre=(len(position.centre[0]), len(position.centre[1])),
        dealt=(first.dealt, second.dealt),
    )


def round_ending(rules: Rules, position: Position) -> Ending | None:
    return ending(rules, counts(position), stuck(rules, position))


def gather(position: Position, player: int, pile: int) -> tuple[Cards, Cards]:
    """Both players' cards for the next deal, once `player` has taken `pile` and the opponent the other."""
    taken = position.centre if player == pile else position.centre[::-1]
    first, second = (side.on_table + side.stock + cards for side, cards in zip(position.sides, taken, strict=True))
    return first, second


def _spitters(position: Position) -> list[int]:
    return [player for player in (0, 1) if position.sides[player].stock]


def _spit_from_reserves(position: Position, spit: Spit) -> Position:
    if not all(side.reserve for side in position.sides):
        position = turned_over(position)
    centre = list(position.centre)
    for side, pile in zip(position.sides, spit.piles, strict=True):
        centre[pile] += side.reserve[-1:]
    first, second = (replace(side, reserve=side.reserve[:-1]) for side in position.sides)
    return Position((first, second), (centre[0], centre[1]))


def _check_play(rules: Rules, position: Position, source: Cards, pile: int) -> Refusal | None:
    """For the top card of `source`."""
    if pile not in (0, 1) or not position.centre[pile]:
        return Refusal.NO_SUCH_PILE
    if not source:
        return Refusal.NO_CARD
    return None if fits(rules, source[-1], position.centre[pile][-1]) else Refusal.RANK


def _check_stock_move(rules: Rules, position: Position, move: PlayFromStock | TurnStock) -> Refusal | None:
    play_has_begun = any(position.centre)
    if not (rules.play_from_stock and rules.game == "spit" and play_has_begun):
        return Refusal.FROM_STOCK
    stock = position.sides[move.player].stock
    if isinstance(move, TurnStock):
        return None if stock else Refusal.NO_CARD
    return _check_play(rules, position, stock, move.pile)


def _check_spit(rules: Rules, position: Position, spit: Spit) -> Refusal | None:
    if not stuck(rules, position):
        return Refusal.NOT_STUCK
    if rules.game == "speed":
        if spit.places != (None, None):
            return Refusal.STOCK_TO_TABLEAU
        return None if sorted(spit.piles) == [0, 1] else Refusal.WRONG_PILE
    piles = []
    for player in _spitters(position):
        side, place = position.sides[player], spit.places[player]
        if place is None:
            piles.append(spit.piles[player])
        elif not rules.spit_to_tableau or not any(position.centre):
            return Refusal.STOCK_TO_TABLEAU
        elif refusal := _check_laying(rules, side.stock[-1:], side.tableau, place):
            return refusal
    if not set(piles) <= {0, 1}:
        return Refusal.NO_SUCH_PILE
    if len(set(piles)) < len(piles) or (position.lone_pile is not None and set(piles) - {position.lone_pile}):
        return Refusal.WRONG_PILE
    return None


def _check_laying(rules: Rules, cards: Cards, tableau: tuple[Pile, ...], onto: int) -> Refusal | None:
    if onto not in range(PLACES):
        return Refusal.SIXTH_PILE
    if not moves_together(rules, cards):
        return Refusal.NOT_A_RUN
    target = tableau[onto]
    return None if not target or (target.up and builds(rules, cards[0], target.up[-1])) else Refusal.TABLEAU
