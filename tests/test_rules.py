"""The rules engine against a second opinion that shares no code with it, and its endings case by case."""

import random
from dataclasses import replace
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.rules.cards import DECK, Card
from referee.rules.endings import Claim, Counts, Ending, ending, holdings, match_ending
from referee.rules.house import PRESETS, Rules
from referee.rules.moves import IllegalMove, Play, Refusal, Shift, Spit, TurnUp
from referee.rules.play import apply, check, gather, legal_moves, round_ending
from referee.rules.position import Pile, Position, Side, deal, pile_depths

FAMILY = PRESETS["family"]
ORDER = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
SWITCHES = ("build_down", "stack_pairs", "spit_to_tableau", "out_wins", "wrap", "equal_ranks", "stuck_ends_match")
any_rules = st.builds(Rules, claim=st.sampled_from(["slap", "pick"]), **dict.fromkeys(SWITCHES, st.booleans()))
ALONE = [
    move
    for player, place in product((0, 1), range(6))
    for move in (
        TurnUp(player, place),
        *(Play(player, place, pile) for pile in range(3)),
        *(Shift(player, place, onto, count) for onto, count in product(range(6), range(4))),
    )
]
SPITS = [Spit(piles, places) for piles in product((0, 1), (0, 1)) for places in product((None, 0, 3, 5), repeat=2)]


def allowed(rules, position, move):
    """The rules written again from their description, on the cards' names."""

    def neighbours(a, b):
        pair = {str(a)[:-1], str(b)[:-1]}
        steps = [{x, y} for x, y in pairwise(ORDER)] + [{"K", "A"}] * rules.wrap
        return pair in steps or (len(pair) == 1 and rules.equal_ranks)

    def stacks(cards):
        ranks = [str(card)[:-1] for card in cards]
        colours = "".join("r" if str(card)[-1] in "HD" else "b" for card in cards)
        run = f" {' '.join(ranks[::-1])} " in f" {' '.join(ORDER)} " and "rr" not in colours and "bb" not in colours
        return len(cards) == 1 or (rules.build_down and run) or (rules.stack_pairs and len(set(ranks)) == 1)

    def goes_on(cards, side, place):
        if place > 4 or not stacks(cards):
            return False
        pile = side.tableau[place]
        return stacks([pile.up[-1], cards[0]]) if pile.up else not pile.down

    piles = [pile for side in position.sides for pile in side.tableau]
    tops = [cards[-1] for cards in position.centre if cards]
    jam = not any(p.down and not p.up for p in piles) and not any(
        neighbours(p.up[-1], t) for p in piles if p.up for t in tops
    )
    empty_stocks = [not side.stock for side in position.sides]
    if any(not side.on_table for side in position.sides):
        return False
    if jam and tops and (all(empty_stocks) or (any(empty_stocks) and rules.stuck_ends_match)):
        return False
    if isinstance(move, Spit):
        used = []
        for side, pile, place in zip(position.sides, move.piles, move.places, strict=True):
            if side.stock and place is None:
                used.append(pile)
            elif side.stock and not (rules.spit_to_tableau and tops and goes_on(side.stock[-1:], side, place)):
                return False
        return jam and used not in ([0, 0], [1, 1]) and all(position.lone_pile in (None, pile) for pile in used)
    side = position.sides[move.player]
    if move.place > 4:
        return False
    up = side.tableau[move.place].up
    if isinstance(move, TurnUp):
        return not up and bool(side.tableau[move.place].down)
    if isinstance(move, Play):
        return (
            move.pile < 2
            and bool(up and position.centre[move.pile])
            and neighbours(up[-1], position.centre[move.pile][-1])
        )
    return move.onto != move.place and 0 < move.count <= len(up) and goes_on(up[-move.count :], side, move.onto)


def random_round(rules, seed, split):
    """Every position of a round played at random. Shifts are rationed, since players may shift for ever."""
    rng = random.Random(seed)
    cards = rng.sample(DECK, 52)
    position, shifts = deal(cards[:split], cards[split:], by_rows=seed % 2 == 0), 25
    for _ in range(52 + 20 + shifts + 1):  # each card is played once, and twenty are turned up
        yield position
        if round_ending(rules, position):
            return
        moves = [
            m for player in (0, 1) for m in legal_moves(rules, position, player) if shifts or not isinstance(m, Shift)
        ]
        moves += [
            spit for spit in SPITS if check(rules, position, spit) is None and (shifts or spit.places == (None, None))
        ]
        move = rng.choice(moves)
        shifts -= isinstance(move, Shift) or (isinstance(move, Spit) and move.places != (None, None))
        position = apply(rules, position, move)
    raise AssertionError("the round did not end")


@given(any_rules, st.integers(0, 10**6), st.integers(1, 51))
def test_every_round_ends_with_52_distinct_cards_throughout(rules, seed, split):
    for position in random_round(rules, seed, split):
        cards = [c for side in position.sides for c in side.on_table + side.stock] + [
            *position.centre[0],
            *position.centre[1],
        ]
        assert sorted(cards) == sorted(DECK)
    assert sorted(sum(gather(position, seed % 2, 0), ())) == sorted(DECK)


@given(any_rules, st.integers(0, 10**6), st.integers(8, 44))
def test_the_engine_agrees_with_a_second_opinion(rules, seed, split):
    positions = list(random_round(rules, seed, split))
    for position in positions[::-4]:
        for move in ALONE + SPITS:
            assert (check(rules, position, move) is None) == allowed(rules, position, move), move


def cards(text):
    return tuple(map(Card.parse, text.split()))


def table(*piles, centre=("7C", "KD"), stock="5S"):
    mine = tuple(Pile(up=cards(pile)) for pile in [*piles, *[""] * 5][:5])
    theirs = (Pile(up=cards("3C")), *[Pile()] * 4)
    return Position((Side(mine, cards(stock), 26), Side(theirs, cards("10C"), 26)), tuple(map(cards, centre)))


@pytest.mark.parametrize(
    ("position", "move", "refusal"),
    [
        (table("9H"), Play(0, 0, 0), Refusal.RANK),
        (table("7H"), Play(0, 0, 0), Refusal.RANK),
        (table("9H"), Play(0, 1, 0), Refusal.NO_CARD),
        (table("9H", centre=("7C", "")), Play(0, 0, 1), Refusal.NO_SUCH_PILE),
        (table("9H", "10D"), Shift(0, 0, 1), Refusal.TABLEAU),
        (table("KS", "AH"), Shift(0, 0, 1), Refusal.TABLEAU),
        (table("9H 9S 8D"), Shift(0, 0, 1, 3), Refusal.NOT_A_RUN),
        (table("9H"), Shift(0, 0, 5), Refusal.SIXTH_PILE),
        (table("8H"), Spit(), Refusal.NOT_STUCK),
        (table("9H"), Spit((1, 1)), Refusal.WRONG_PILE),
        (replace(table("9H", stock=""), lone_pile=0), Spit((0, 1)), Refusal.WRONG_PILE),
        (table("9H"), Spit(places=(1, None)), Refusal.STOCK_TO_TABLEAU),
        (table(), Spit(), Refusal.ROUND_OVER),
    ],
)
def test_a_refusal_gives_its_reason(position, move, refusal):
    with pytest.raises(IllegalMove) as raised:
        apply(FAMILY, position, move)
    assert raised.value.refusal is refusal


def test_a_lone_spitter_keeps_to_the_pile_they_chose():
    assert apply(FAMILY, table("9H", stock=""), Spit((1, 0))).lone_pile == 0


@pytest.mark.parametrize(
    ("held", "by_rows", "depths"),
    [(26, True, [1, 2, 3, 4, 5]), (7, True, [1, 2, 2, 1, 1]), (7, False, [1, 2, 3, 1, 0]), (1, True, [1, 0, 0, 0, 0])],
)
def test_a_deal_goes_as_far_as_the_cards_do(held, by_rows, depths):
    assert pile_depths(held, by_rows) == depths


@pytest.mark.parametrize(
    ("rules", "tableaus", "stocks", "centre", "stuck", "expected"),
    [
        (FAMILY, (0, 4), (5, 5), (20, 18), False, Ending(0, Claim.SLAP)),
        (PRESETS["pairs"], (4, 0), (5, 5), (20, 18), False, Ending(1, Claim.PICK, 1)),
        (PRESETS["solitaire"], (0, 4), (0, 5), (20, 23), False, Ending(0, Claim.MATCH, 0)),
        (FAMILY, (0, 4), (0, 20), (28, 0), False, Ending(0, Claim.TAKE, 1)),
        (FAMILY, (3, 4), (0, 5), (20, 20), True, None),
        (Rules(stuck_ends_match=True), (3, 4), (0, 5), (20, 20), True, Ending(None, Claim.MATCH, 0)),
        (FAMILY, (3, 4), (0, 0), (20, 25), False, None),
        (FAMILY, (3, 4), (0, 0), (20, 25), True, Ending(None, Claim.SLAP)),
        (PRESETS["pairs"], (4, 3), (0, 0), (20, 25), True, Ending(None, Claim.PICK, 1)),
        (PRESETS["pairs"], (3, 3), (0, 0), (21, 25), True, Ending(None, Claim.SLAP)),
        (FAMILY, (4, 3), (0, 0), (45, 0), True, Ending(None, Claim.TAKE, 0)),
        (FAMILY, (3, 3), (0, 0), (46, 0), True, Ending(None, Claim.TAKE, 1)),
    ],
)
def test_how_rounds_end(rules, tableaus, stocks, centre, stuck, expected):
    assert ending(rules, Counts(tableaus, stocks, centre, (12, 40)), stuck) == expected


def test_each_player_adds_a_pile_to_what_they_have_left():
    assert holdings(Counts((0, 4), (5, 5), (20, 18), (26, 26)), player=1, pile=0) == (23, 29)


@pytest.mark.parametrize(
    ("held", "rounds", "expected"),
    [((52, 0), 3, [1]), ((20, 32), 49, []), ((20, 32), 50, [0]), ((26, 26), 50, [None])],
)
def test_how_matches_end(held, rounds, expected):
    end = match_ending(FAMILY, held, rounds)
    assert ([end.player] if end else []) == expected
