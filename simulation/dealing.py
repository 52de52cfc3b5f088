"""Getting the cards onto the table, and off it again between rounds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.base.arrays import Array
from referee.rules.position import PLACES, Cards, Position
from referee.rules.speed import turned_over
from simulation import stowing
from simulation.handling import Handling
from simulation.moment import Grip
from simulation.motion import Script, together, wait
from simulation.seating import Lie
from simulation.stage import FACE_DOWN, FACE_UP, Stage

DEALING_HURRY = 1.8  # times as quick as a reach in play
SWEEP_TAKES, SHUFFLE_TAKES = 0.7, 1.0  # seconds


class Dealt(NamedTuple):
    """When a deal was complete, and the middles of each player's piles by rising x. Speed has no places."""

    t: float
    near: Array
    far: Array


def lay_out(stage: Stage) -> None:
    """Puts every card and hand in its place at once, as they are when a recording begins."""
    for player, side in enumerate(stage.position.sides):
        person = stage.people[player]
        for hand in person.hands:
            hand.jump(*stage.seating.waiting(player, hand is person.main_hand))
        if stage.seating.speed or stowing.holds_stock(stage, player):
            person.off_hand.grip = Grip.PACKET
            person.off_hand.jump(stage.seating.packet(player).spot, stowing.PACKET_HEIGHT)
        stowing.put_in_stock(stage, side.stock, player)
        if stage.seating.speed:
            _lay_out_speed(stage, player)
            continue
        for place, pile in enumerate(side.tableau):
            for card in pile.down + pile.up:
                stage.put(card, stowing.on_place(stage, player, place), FACE_UP if card in pile.up else FACE_DOWN)


def dealt(stage: Stage) -> Dealt:
    """The layout as it lies now."""

    def places(player: int) -> Array:
        spots = [
            stage.lie_of(pile.up[-1]).spot if pile.up else stage.seating.place(player, place).spot
            for place, pile in enumerate(stage.position.sides[player].tableau)
        ]
        return np.array(sorted((spot.real, spot.imag) for spot in spots))

    if stage.seating.speed:
        return Dealt(stage.t, np.empty((0, 2)), np.empty((0, 2)))
    return Dealt(stage.t, places(0), places(1))


def deal_again(stage: Stage, position: Position) -> Script:
    """Each player sweeps up the cards that are theirs in the new position, and deals them."""
    yield from together(
        *(_gather(stage, player, side.on_table + side.stock) for player, side in enumerate(position.sides))
    )
    stage.position = position
    yield from together(_deal(stage, 0), _deal(stage, 1))


def turn_over_middle(stage: Stage) -> Script:
    """In Speed, each player turns a middle pile over to be their new outer pile."""

    def turn(player: int) -> Script:
        handling = Handling(stage, stage.people[player].main_hand)
        pile = stage.seating.own_pile(player)
        yield from handling.reach(stage.seating.pile(pile))
        yield from handling.push(stowing.squared(stage, pile), 0j, 0.4)
        yield from handling.take(stage.position.centre[pile], Grip.SIDE)
        yield from handling.carry(stage.seating.reserve(player), roll=FACE_DOWN, hurry=0.5)
        for card in reversed(handling.cards):
            stage.put(card, stage.lie_of(card), FACE_DOWN)
        yield from handling.withdraw()

    yield from together(turn(0), turn(1))
    first, second = (stage.position.centre[stage.seating.own_pile(player)] for player in (0, 1))
    stage.position = turned_over(replace(stage.position, centre=(first, second)))


def _lay_out_speed(stage: Stage, player: int) -> None:
    side, outer = stage.position.sides[player], stage.seating.reserve(player)
    for place, pile in enumerate(side.tableau):
        stowing.put_in_fan(stage, pile.up[0], player, place)
    for card in side.reserve[:-1]:
        stage.put(card, stowing.roughly(stage, outer), FACE_DOWN)
    middle = Lie(stage.seating.pile(stage.seating.own_pile(player)), outer.turn)
    stage.put(side.reserve[-1], stowing.roughly(stage, middle), FACE_DOWN)


def _gather(stage: Stage, player: int, cards: Cards) -> Script:
    person, heap = stage.people[player], stage.seating.heap(player)
    main, off = (Handling(stage, hand) for hand in person.hands)
    if off.cards:
        yield from off.carry(heap)
        off.let_go()
    yield from off.withdraw()
    for part in (*stage.position.centre, stage.position.sides[player].on_table, stage.position.sides[player].stock):
        if part and part[-1] in cards:
            start = stage.lie_of(part[-1]).spot
            yield from main.reach(start)
            yield from main.push(
                {card: stowing.roughly(stage, heap, 0.1) for card in part}, heap.spot - start, SWEEP_TAKES
            )
    yield from main.take(tuple(card for card in stage.lying if card in cards), Grip.SIDE)
    yield from main.carry(heap, 1.0, roll=FACE_DOWN)
    yield from wait(SHUFFLE_TAKES)
    yield from main.carry(heap)
    main.let_go()


def _deal(stage: Stage, player: int) -> Script:
    person, side, heap = stage.people[player], stage.position.sides[player], stage.seating.heap(player)
    handling = Handling(stage, person.main_hand)
    piles = [pile.down + pile.up for pile in side.tableau]
    by_rows = [(place, pile[row]) for row in range(PLACES) for place, pile in enumerate(piles) if row < len(pile)]
    for card in (*side.stock, *(card for _, card in reversed(by_rows))):
        stage.put(card, stowing.roughly(stage, heap), FACE_DOWN)
    for place, card in by_rows:
        yield from handling.take((card,), hurry=DEALING_HURRY)
        beneath = piles[place].index(card)
        lie = stage.seating.place(player, place).towards_owner(beneath * person.manner.down_fan)
        roll = FACE_UP if card == piles[place][-1] else FACE_DOWN
        yield from handling.carry(stowing.roughly(stage, lie), roll=roll, hurry=DEALING_HURRY)
        handling.let_go()
    if side.stock:
        yield from handling.withdraw()
        yield from _take_up_stock(stage, player)
    yield from handling.withdraw()


def _take_up_stock(stage: Stage, player: int) -> Script:
    hand, stock = stage.people[player].off_hand, stage.position.sides[player].stock
    handling = Handling(stage, hand)
    if stowing.holds_stock(stage, player):
        yield from handling.take(stock, Grip.PRESS)
        hand.grip = Grip.PACKET
        yield from handling.reach(stage.seating.packet(player).spot, stowing.PACKET_HEIGHT)
    else:
        yield from handling.take(stock, Grip.SIDE)
        yield from handling.carry(stage.seating.stock(player))
        handling.let_go()
        yield from handling.withdraw()
