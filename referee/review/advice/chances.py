"""The chances that each player had to use one of the game's four skills, and whether they took them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from statistics import quantiles
from typing import NamedTuple

from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.review.advice.in_view import could_fill_a_gap, in_view, is_free_play
from referee.review.advice.piles import stakes_of
from referee.rules.cards import Card
from referee.rules.landings import FACE_DOWN

OVERLOOKED = 2.5  # seconds for which a chance must lie there with its player doing nothing, at the least
TIMES_AS_SLOW = 3  # as the player's quicker moves, so that nobody is faulted only for being slow
FEWEST_MOVES = 8  # from which their pace is told


class Skill(StrEnum):
    SEEING = "Seeing plays"
    UNCOVERING = "Uncovering cards"
    GAPS = "Using gaps"
    PILES = "Choosing the smaller pile"


class Chance(NamedTuple):
    skill: Skill
    player: int
    round: int
    taken: bool
    t: float
    waited: float = 0.0  # seconds on the log's clock, with the player doing nothing else
    state: State | None = None  # when it came
    lapsed: bool = False  # the cards were never laid


class _Opening(NamedTuple):
    skill: Skill
    player: int
    card: Card | None = None  # that could be played


def chances_in(log: Sequence[Event]) -> list[Chance]:
    """Those that passed while the player was busy elsewhere are neither taken nor missed, and are left out."""
    steps = list(with_states(log))
    acted = [_times_of_moves(steps, player) for player in (0, 1)]
    seen = list(_openings_closed(steps, acted))
    chances: dict[object, Chance] = {}
    for player in (0, 1):
        own = [chance for chance in seen if chance.player == player]
        waits = [chance.waited for chance in own if chance.taken]
        usual = quantiles(waits)[0] if len(waits) >= FEWEST_MOVES else 0
        too_long = max(OVERLOOKED * steps[-1][2].speed, TIMES_AS_SLOW * usual)
        for number, chance in enumerate(own):
            if chance.waited >= too_long:  # two plays that lie there together are one oversight
                chances[chance.skill, player, bisect_right(acted[player], chance.t)] = chance._replace(taken=False)
            elif chance.taken:
                chances[player, number] = chance
    return [*chances.values(), *_choices_of_pile(log)]


def _openings(state: State) -> set[_Opening]:
    found = set()
    for player in (0, 1) if is_free_play(state) else ():
        found |= {_Opening(Skill.SEEING, player, card) for card, _ in in_view(state, player).plays(state.rules)}
        if FACE_DOWN in state.tableaus[player]:
            found.add(_Opening(Skill.UNCOVERING, player))
        if could_fill_a_gap(state, player):
            found.add(_Opening(Skill.GAPS, player))
    return found


def _openings_closed(steps: Sequence[tuple[State, Event, State]], acted: list[list[float]]) -> Iterator[Chance]:
    opened: dict[_Opening, tuple[float, State]] = {}
    for before, event, state in steps:
        now = _openings(state)
        for opening in [opening for opening in opened if opening not in now]:
            since, then = opened.pop(opening)
            moves = acted[opening.player]
            between = moves[bisect_right(moves, since) : bisect_left(moves, event.t)]
            began, ended = max(pairwise([since, *between, event.t]), key=lambda idle: idle[1] - idle[0])
            taken = _takes(opening, before, event)
            yield Chance(opening.skill, opening.player, then.rounds + 1, taken, began, ended - began, then, not taken)
        opened |= dict.fromkeys(now - opened.keys(), (event.t, state))


def _takes(opening: _Opening, before: State, event: Event) -> bool:
    if opening.skill == Skill.SEEING:
        return isinstance(event, events.Landing) and event.card == opening.card
    if not isinstance(event, events.Tableau) or event.player != opening.player:
        return False
    gaps_before, gaps = (sum(not pile for pile in row) for row in (before.tableaus[event.player], event.piles))
    return opening.skill == Skill.UNCOVERING or gaps < gaps_before


def _times_of_moves(steps: Sequence[tuple[State, Event, State]], player: int) -> list[float]:
    """A spit is no move of the player's choosing."""
    moved = events.Play | events.Late | events.Foul | events.TakeBack | events.TableauMove | events.Tableau
    return sorted(event.t for _, event, _ in steps if isinstance(event, moved) and event.player == player)


def _choices_of_pile(log: Sequence[Event]) -> Iterator[Chance]:
    """When both went for one pile, both chose it."""
    for stakes in stakes_of(log):
        slap = stakes.slap
        if slap.player is not None and stakes.differ_surely:
            for player in (0, 1) if slap.contested and not slap.picked else (slap.player,):
                yield Chance(Skill.PILES, player, stakes.round, stakes.extra_cards < 0, slap.t)
