"""Where a card belongs when it goes to a pile, a stock or a hand of cards."""

from referee.rules.cards import Card
from referee.rules.position import PLACES, Cards
from simulation.motion import nearest_turn, turned
from simulation.seating import FAN_STEP, Lie
from simulation.stage import FACE_DOWN, FACE_UP, Stage

PACKET_HEIGHT = 0.8  # card widths, of a stock or a fan in the hand
FAN_GRIP, STOCK_GRIP = 0.6j, 0.15j  # from a card's middle to the fingers that hold it
MOST_FANNED = 4  # a longer run is not spread any further
HEAP_WANDER = 0.5  # how much a card is aimed at the top card, and not at the middle of its pile
MOST_ASTRAY = 0.33  # from the middle of a pile, as a share of the way to the other


def roughly(stage: Stage, lie: Lie, by: float = 0.02) -> Lie:
    x, y, turn = stage.rng.normal(0, by, 3).tolist()
    return Lie(lie.spot + complex(x, y), lie.turn + turn)


def on_centre(stage: Stage, player: int, pile: int) -> Lie:
    """Where this player's next card lands. Each is aimed partly at the last, so heaps wander and sprawl."""
    manner, middle = stage.habits.players[player], stage.seating.pile(pile)
    cards = stage.position.centre[pile]
    aim = (stage.lie_of(cards[-1]).spot - middle) * HEAP_WANDER if cards else 0j
    x, y, turn = stage.rng.normal(0, 1, 3).tolist()
    astray = aim + complex(x, y) * manner.mess
    most = MOST_ASTRAY * min(stage.seating.pile_gap, 2.0)
    if abs(astray) > most:
        astray *= most / abs(astray)
    return Lie(middle + astray, turn * manner.askew)


def on_place(stage: Stage, player: int, place: int) -> Lie:
    """Where the next card goes on a tableau pile, going by the cards that are really lying there."""
    manner, pile = stage.habits.players[player], stage.position.sides[player].tableau[place]
    down, up = (sum(card in stage.lying for card in cards) for cards in (pile.down, pile.up))
    fanned = down * manner.down_fan + min(up, MOST_FANNED) * manner.fan
    return roughly(stage, stage.seating.place(player, place).towards_owner(fanned), manner.crooked / 2 + 0.01)


def in_fan(stage: Stage, player: int, place: int) -> Lie:
    turn = stage.seating.packet(player).turn + (place - PLACES // 2) * FAN_STEP
    return Lie(stage.seating.packet(player).spot - FAN_GRIP * turned(turn), turn)


def holds_stock(stage: Stage, player: int) -> bool:
    return not stage.seating.speed and not stage.habits.players[player].stock_on_table


def put_in_fan(stage: Stage, card: Card, player: int, place: int) -> None:
    hand = stage.people[player].off_hand
    stage.remove(card)
    hand.receive(card, FAN_GRIP, in_fan(stage, player, place).turn, FACE_UP)
    hand.holds.sort(key=lambda held: held.turn.value)


def put_in_stock(stage: Stage, cards: Cards, player: int) -> None:
    for card in cards:
        if holds_stock(stage, player):
            stage.remove(card)
            turn = roughly(stage, stage.seating.packet(player), 0.03).turn
            stage.people[player].off_hand.receive(card, STOCK_GRIP, turn, FACE_DOWN)
        else:
            stage.put(card, roughly(stage, stage.seating.stock(player)), FACE_DOWN)


def squared(stage: Stage, pile: int) -> dict[Card, Lie]:
    """Where the cards of a heap end up when it is pushed together."""
    middle, goals = stage.seating.pile(pile), {}
    for card in stage.position.centre[pile]:
        spot, turn = stage.lie_of(card)
        goals[card] = Lie(middle + (spot - middle) * 0.2, nearest_turn(turn, 0.0) * 0.2)
    return goals
