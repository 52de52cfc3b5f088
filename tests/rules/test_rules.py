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
from referee.rules.moves import Draw, IllegalMove, Play, PlayFromStock, Refusal, Shift, Spit, TurnStock, TurnUp
from referee.rules.play import apply, check, gather, legal_moves, round_ending
from referee.rules.position import Pile, Position, Side, deal, pile_depths
from referee.rules.speed import deal_speed

FAMILY, SPEED, FREE_STOCK = PRESETS["family"], PRESETS["speed"], Rules(play_from_stock=True)
ORDER = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
SWITCHES = (
    "build_down",
    "stack_pairs",
    "spit_to_tableau",
    "out_wins",
    "wrap",
    "equal_ranks",
    "stuck_ends_match",
    "play_from_stock",
)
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
ALONE += [TurnStock(0), TurnStock(1), *(PlayFromStock(player, pile) for player, pile in product((0, 1), range(3)))]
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
    if isinstance(move, TurnStock):
        return bool(rules.play_from_stock and tops and side.stock)
    if isinstance(move, PlayFromStock):
        there = rules.play_from_stock and side.stock and move.pile < 2 and position.centre[move.pile]
        return bool(there) and neighbours(side.stock[-1], position.centre[move.pile][-1])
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
    """Every position of a round played at random. Shifts and turns of the stock, which need never end, are rationed."""
    rng = random.Random(seed)
    cards = rng.sample(DECK, 52)
    position, shifts = deal(cards[:split], cards[split:], by_rows=seed % 2 == 0), 25
    for _ in range(52 + 20 + shifts + 1):  # each card is played once, and twenty are turned up
        yield position
        if round_ending(rules, position):
            return
        moves = [
            m
            for player in (0, 1)
            for m in legal_moves(rules, position, player)
            if shifts or not isinstance(m, Shift | TurnStock)
        ]
        moves += [
            spit for spit in SPITS if check(rules, position, spit) is None and (shifts or spit.places == (None, None))
        ]
        move = rng.choice(moves)
        shifts -= isinstance(move, Shift | TurnStock) or (isinstance(move, Spit) and move.places != (None, None))
        position = apply(rules, position, move)
    raise AssertionError("the round did not end")


@given(any_rules, st.integers(0, 10**6), st.integers(1, 51))
@pytest.mark.slow
def test_every_round_ends_with_52_distinct_cards_throughout(rules, seed, split):
    for position in random_round(rules, seed, split):
        cards = [c for side in position.sides for c in side.on_table + side.stock] + [
            *position.centre[0],
            *position.centre[1],
        ]
        assert sorted(cards) == sorted(DECK)
    assert sorted(sum(gather(position, seed % 2, 0), ())) == sorted(DECK)


@given(any_rules, st.integers(0, 10**6), st.integers(8, 44))
@pytest.mark.slow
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
        (table("9H", stock="8S"), PlayFromStock(0, 0), Refusal.FROM_STOCK),
        (table("9H"), TurnStock(0), Refusal.FROM_STOCK),
        (table("9H"), Draw(0, 1), Refusal.NO_CARD),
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


def test_a_stock_is_turned_until_a_card_fits():
    position = table("9H", stock="2C 8S 5S")
    assert check(FREE_STOCK, position, PlayFromStock(0, 0)) is Refusal.RANK
    position = apply(FREE_STOCK, position, TurnStock(0))
    assert PlayFromStock(0, 0) in legal_moves(FREE_STOCK, position, 0)
    position = apply(FREE_STOCK, position, PlayFromStock(0, 0))
    assert (position.sides[0].stock, position.centre[0]) == (cards("5S 2C"), cards("7C 8S"))


def test_a_stock_card_that_would_fit_does_not_delay_a_spit():
    assert check(FREE_STOCK, table("9H", stock="8S"), Spit()) is None


def test_a_stock_is_not_turned_before_the_first_spit():
    assert check(FREE_STOCK, deal(DECK[:26], DECK[26:]), TurnStock(0)) is Refusal.FROM_STOCK


def speed_table(hand, draw_pile="", outer=("2H 3H", "2S 3S"), centre=("4C 7C", "4D KD")):
    mine, theirs = table(*hand.split(), stock=draw_pile).sides
    sides = (replace(mine, reserve=cards(outer[0])), replace(theirs, stock=(), reserve=cards(outer[1])))
    return Position(sides, tuple(map(cards, centre)))


def test_speed_begins_with_hands_of_five_and_the_two_middle_cards():
    position = apply(SPEED, deal_speed(DECK), Spit())
    assert [(len(side.on_table), len(side.stock), len(side.reserve)) for side in position.sides] == [(5, 15, 5)] * 2
    assert [len(pile) for pile in position.centre] == [1, 1]


def test_in_speed_a_gap_is_filled_before_anyone_is_stuck():
    position = apply(SPEED, speed_table("8H 4H 4S 5H 5S", "JS JC"), Play(0, 0, 0))
    assert check(SPEED, position, Spit()) is Refusal.NOT_STUCK
    position = apply(SPEED, position, Draw(0, 0))
    assert (position.sides[0].tableau[0].up, position.sides[0].stock) == (cards("JC"), cards("JS"))
    assert check(SPEED, position, Spit()) is None


def test_in_speed_a_spit_comes_from_the_outer_piles():
    position = apply(SPEED, speed_table("9H 4H 4S 5H 5S", "JS"), Spit())
    assert position.centre == (cards("4C 7C 3H"), cards("4D KD 3S"))
    assert (position.sides[0].stock, position.sides[0].reserve) == (cards("JS"), cards("2H"))


def test_in_speed_the_middle_piles_are_turned_over_when_the_outer_ones_run_out():
    position = apply(SPEED, speed_table("9H", outer=("", "")), Spit())
    assert position.centre == (cards("4C"), cards("4D"))
    assert [side.reserve for side in position.sides] == [cards("7C"), cards("KD")]


def test_speed_is_won_with_the_last_card_and_not_with_an_empty_hand():
    assert round_ending(SPEED, apply(SPEED, speed_table("8H", "JS"), Play(0, 0, 0))) is None
    assert round_ending(SPEED, apply(SPEED, speed_table("8H"), Play(0, 0, 0))) == Ending(0, Claim.MATCH, 0)


@pytest.mark.parametrize(
    ("position", "move", "refusal"),
    [
        (speed_table("9H"), Play(0, 0, 0), Refusal.RANK),
        (speed_table("9H 10S"), Shift(0, 0, 1), Refusal.TABLEAU),
        (speed_table("9H", "JS"), Draw(0, 0), Refusal.NO_CARD),
        (speed_table("9H"), Draw(0, 1), Refusal.NO_CARD),
        (speed_table("9H", "8S"), PlayFromStock(0, 0), Refusal.FROM_STOCK),
        (speed_table("8H"), Spit(), Refusal.NOT_STUCK),
        (speed_table("9H"), Spit((0, 0)), Refusal.WRONG_PILE),
        (speed_table("9H"), Spit(places=(1, None)), Refusal.STOCK_TO_TABLEAU),
    ],
)
def test_a_refusal_in_speed_gives_its_reason(position, move, refusal):
    assert check(replace(SPEED, play_from_stock=True), position, move) is refusal


@given(st.integers(0, 10**6), st.booleans(), st.booleans())
@pytest.mark.slow
def test_speed_keeps_every_card_always_has_a_move_and_is_won_by_laying_twenty(seed, wrap, equal_ranks):
    rules, rng, laid = replace(SPEED, wrap=wrap, equal_ranks=equal_ranks), random.Random(seed), [0, 0]
    position = deal_speed(rng.sample(DECK, 52))
    for _ in range(200):  # with no card left that fits either hand, a game never ends
        held = [side.on_table + side.stock for side in position.sides]
        in_centre = [*position.centre, *(side.reserve for side in position.sides)]
        assert sorted(sum(held + in_centre, ())) == sorted(DECK)
        assert [len(own) for own in held] == [20 - count for count in laid]
        assert round_ending(rules, position) == next((Ending(n, Claim.MATCH, n) for n in (0, 1) if laid[n] == 20), None)
        if 20 in laid:
            break
        moves = [move for player in (0, 1) for move in legal_moves(rules, position, player)]
        assert (check(rules, position, Spit()) is None) == (not moves)
        move = rng.choice(moves or [Spit()])
        if isinstance(move, Play):
            assert allowed(rules, replace(position, sides=(position.sides[move.player],) * 2), move)
            laid[move.player] += 1
        position = apply(rules, position, move)
