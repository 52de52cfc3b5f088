"""Every number that the tracker weighs explanations by.

A cost is minus the natural logarithm of a probability, so an explanation that costs 2.3 more is ten times less likely.
`python -m tools.count_costs` counts those of `Counted` in simulated games. Those of `Chosen` stand for what people and
cameras do that the simulator does not, and are set wider than anything it shows.
"""

from dataclasses import dataclass
from itertools import pairwise

Curve = tuple[tuple[float, float], ...]  # seconds and a cost, joined by straight lines and level beyond the ends


@dataclass(frozen=True)
class Counted:
    # What players do with a card, measured against a fair play.
    late: float = 2.9
    foul: float = 3.1
    opponents_card: float = 6.9
    several_cards: float = 5.1
    shift: float = 1.1
    forbidden_shift: float = 4.6
    lone_spit: float = 3.5  # against a spit that both make
    take_back_unfair: float = 0.3  # against leaving a late or foul card

    # A card is read at a centre pile, where an explanation does not have it.
    first_look: float = 0.7
    let_go_card: float = 11.2  # per second: the hands have plainly left it
    perhaps_let_go_card: float = 4.0  # per second: a hand seems to be off it, but its fingers may only be unmarked

    # The evidence of whose hand brought a card.
    nearer_hand: float = 2.7  # for each card width by which one hand is nearer to the card when it is first read
    seen_coming: float = 4.0  # the card was read on that player's side just before
    laid_short: float = 1.4  # for each card width that it is first read on their side of the pile


@dataclass(frozen=True)
class Chosen:
    # What is seen.
    held_card: float = 1.4  # per second, while a hand is on it
    held_in_centre: float = 2.3  # at most: less than any foul, because it may never be let go
    held_on_tableau: float = 0.9  # likewise, less than any move
    still_on_tableau: float = 5.0  # per second: hands wait over a tableau, but seldom hold a card still there
    long_held_card: float = 1.0  # per second, without limit, once it has lain still under a hand for a while
    handless_card: float = 1.8  # per second, when no hand has been seen near it
    buried_card: float = 4.0  # per second, when the explanation has it in that pile, but not on top
    buried_in_part_view: float = 1.5  # per second, when a hand may be hiding the card on top of it
    index: float = 5.0  # per second, for the corner index of a card that the explanation has not laid
    one_index: float = 4.0  # at most, since a sliver of a card can be misread for as long as it shows
    held_index: float = 0.8  # at most
    bare_place: float = 4.0  # per second, after a hand has been there
    long_bare_place: float = 1.5  # per second, after the first few: a card can go unfound for as long as it lies
    untouched_bare_place: float = 0.4  # per second: more likely, the card is being missed
    wrong_hand: float = 3.0  # at most, for the other player's hand having brought a card
    wrong_hand_on_tableau: float = 10.0  # only the other player's hand came to where it lay

    # A card that is read as another, however clearly.
    same_rank_and_colour: float = 5.3
    same_rank: float = 6.5
    other_rank: float = 10.5

    # Moves.
    move: float = 0.3  # a fair play, or lifting or turning up a card
    idle_lift: float = 2.5  # lifting a card that has nowhere to go
    take_back_fair: float = 4.5
    take_back_from_unfair: float = 2.0  # a fair card that lies on a late or foul one
    take_back_spit: float = 0.7  # one that had no partner
    take_back_at_once: Curve = ((0.15, 4.0), (0.5, 0.0))  # on top of those, by how long the card lay there
    stock_to_tableau: float = 2.0
    face_from_bare_place: float = 4.0  # a card turned up where there seemed to be none
    face_onto_back: float = 2.5  # a card moved to where there seemed to be a face-down one
    face_onto_unseen_place: float = 1.2  # or to where there may well be one
    misread_on_arrival: float = 2.0  # beyond what its being read as another costs
    twin: float = 6.0  # a card that the explanation already has elsewhere
    card_from_a_hand: float = 0.4  # no tableau bears it out, so one blurred look is not enough
    play_after_lull: Curve = ((1.5, 0.0), (3.0, 1.2))  # likewise, when by then they are probably stuck
    twin_in_centre_alone: float = 2.5  # Speed's piles are turned over, and a card can leave for a hand unseen
    glimpsed_card: float = 1.0  # one that was read on a player's side, but too briefly to be placed
    guessed_rank: float = 2.8  # an unseen card having just the rank that is needed
    spit_past_a_play: float = 3.0  # against a spit when nobody can play
    other_players_pile: float = 1.5  # a spit where the other player spat last time
    spit_without_lull: Curve = ((0.6, 4.0), (2.0, 0.3))  # by the time since the last card landed
    spit_that_fits: float = 1.6  # a stock card fits two times in thirteen, and a played card nearly always
    unseen_partner: float = 2.0  # the other card of a spit, on a pile that has not been read since
    lone_spit_in_centre_alone: float = 7.0  # where any card could be taken for a spit
    lone_spit_from_unknown_stock: float = 1.0
    # A card laid and covered unread, by how long the pile went unread.
    unseen_landing: Curve = ((0.1, 5.0), (0.25, 2.8), (0.5, 1.8), (1.0, 1.2))
    second_hand_at_pile: float = -1.0  # an unseen landing is likelier when its player's hand was there
    carried_beneath: float = 2.0  # at most, for a card that its player brought with the next
    unseen_race_winner: float = 1.2  # the loser's card comes so soon that it hides the winner's
    unseen_turn_up: Curve = ((0.3, 5.0), (0.8, 2.5), (1.5, 1.0))  # by how long the place has gone unread
    unseen_swap: Curve = ((0.4, 7.0), (1.0, 4.0), (2.0, 1.0))  # one card lifted and another put down, likewise
    unseen_return: float = 2.5  # a lifted card having gone back to a place that has not been seen since
    missing_card: float = 2.5  # per second, for a lifted card that is read nowhere
    missing_while_playing_on: float = 4.0  # likewise once its player has laid another
    lost_card: float = 2.0

    # "Something I don't understand": a pile is read afresh, with no move to account for it.
    mystery: Curve = ((0.4, 9.5), (1.2, 7.0), (3.0, 3.5))  # by how long the pile has gone unread
    mystery_on_doubtful_top: float = 2.5  # the card beneath was never read there, or may not be the top one
    mystery_on_disturbed_top: float = 6.0  # at most, if none of the cards that may be on top would explain it
    mystery_on_tableau: Curve = ((0.8, 9.5), (2.5, 7.0), (5.0, 3.0))


@dataclass(frozen=True)
class Costs(Counted, Chosen):
    pass


def along(curve: Curve, seconds: float) -> float:
    for (start, first), (end, second) in pairwise(curve):
        if seconds < end:
            return first + (second - first) * max(seconds - start, 0) / (end - start)
    return curve[-1][1]
