"""The moves that a simulated player can see."""

from itertools import permutations

from referee.rules.cards import Card
from referee.rules.fitting import builds, fits, moves_together
from referee.rules.moves import Draw, Play, Shift, TurnStock, TurnUp
from referee.rules.play import check
from referee.rules.position import Pile
from simulation.stage import Stage

Option = Play | Shift | TurnUp | Draw | TurnStock
STOCK = -1  # stands for a place, when a hand is busy with the stock


def free_piles(stage: Stage, player: int) -> dict[int, Pile]:
    """By place, those of a player's piles that no hand is busy with."""
    tableau = stage.position.sides[player].tableau
    return {place: pile for place, pile in enumerate(tableau) if (player, place) not in stage.in_use}


def free_tops(stage: Stage, player: int) -> dict[int, Card]:
    return {place: pile.up[-1] for place, pile in free_piles(stage, player).items() if pile.up}


def centre_tops(stage: Stage) -> dict[int, Card]:
    return {pile: cards[-1] for pile, cards in enumerate(stage.position.centre) if cards}


def good_moves(stage: Stage, player: int) -> list[Option]:
    """The legal moves that get the player somewhere. It is far quicker than sifting `legal_moves`."""
    if stage.round_over:
        return []
    piles = free_piles(stage, player)
    moves: list[Option] = [
        Play(player, place, pile)
        for place, card in free_tops(stage, player).items()
        for pile, top in centre_tops(stage).items()
        if fits(stage.rules, card, top)
    ]
    if stage.seating.speed:
        has_stock = bool(stage.position.sides[player].stock)
        return moves + [Draw(player, place) for place, pile in piles.items() if has_stock and not pile]
    moves += [TurnUp(player, place) for place, pile in piles.items() if pile.down and not pile.up]
    return moves + [
        Shift(player, place, onto, len(piles[place].up))
        for place, onto in permutations(piles, 2)
        if _worth_shifting(stage, piles[place], piles[onto])
    ]


def may_turn_stock(stage: Stage, player: int) -> bool:
    if not stage.rules.play_from_stock or (player, STOCK) in stage.in_use:
        return False
    return check(stage.rules, stage.position, TurnStock(player)) is None


def wrong_plays(stage: Stage, player: int) -> list[Play]:
    """Plays that do not fit. Most mistakes are near misses, so those are listed several times."""
    plays = []
    for place, card in free_tops(stage, player).items():
        for pile, top in centre_tops(stage).items():
            if stage.truth.call(stage.rules, stage.t, card, pile) == "foul":
                plays += [Play(player, place, pile)] * (4 if abs(card.rank - top.rank) <= 2 else 1)
    return plays


def _worth_shifting(stage: Stage, source: Pile, target: Pile) -> bool:
    """Only a shift that uncovers a card or frees a place is made, so shifting cannot go on for ever."""
    if not source.up or not moves_together(stage.rules, source.up):
        return False
    if not target:
        return bool(source.down)
    return bool(target.up) and builds(stage.rules, source.up[0], target.up[-1])
