"""The few moments that cost a player most cards, judged only by what could be seen at the time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.judge.events import Event, Play
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.review.advice.chances import Chance, Skill
from referee.review.advice.in_view import InView, Run, in_view, is_free_play, longest_run
from referee.review.advice.piles import stakes_of
from referee.rules.cards import Card
from referee.speech.written import shown

MOST = 3  # for each player


class TurningPoint(NamedTuple):
    player: int
    t: float
    cards: int  # by which the other choice was better
    text: str
    state: State  # in which the choice was made
    better: tuple[Card, ...] = ()  # the cards to have laid
    sizes: tuple[int, int] | None = None  # of the centre piles, where those were the choice

    @property
    def view(self) -> InView:
        return in_view(self.state, self.player)


def turning_points(log: Sequence[Event], chances: Sequence[Chance], player: int) -> list[TurningPoint]:
    """In the order in which they happened."""
    points = (*_slaps(log), *_shorter_runs(log), *_plays_let_go(chances))
    dearest = sorted((point for point in points if point.player == player), key=lambda point: -point.cards)
    return sorted(dearest[:MOST], key=lambda point: point.t)


def _slaps(log: Sequence[Event]) -> Iterator[TurningPoint]:
    states = {event.id: before for before, event, _ in with_states(log) if event.type == "slap"}
    for stakes in stakes_of(log):
        slap, extra = stakes.slap, stakes.extra_cards
        if slap.player is None or not stakes.differ_surely:
            continue
        fewer = f"{'about ' * bool(stakes.uncertainty)}{_cards(abs(extra))} fewer"
        if extra > 0:
            player, text = slap.player, f"Took the bigger pile. The other had {fewer}."
        elif not slap.picked:
            by = f" by {slap.margin:.2f} s" if slap.margin and not slap.corrected else ""
            player, text = 1 - slap.player, f"Was beaten{by} to the smaller pile, which had {fewer}."
        else:
            continue
        yield TurningPoint(player, slap.t, abs(extra), text, states[slap.id], sizes=stakes.sizes)


def _shorter_runs(log: Sequence[Event]) -> Iterator[TurningPoint]:
    """A play that spoiled a longer run of the player's face-up cards."""
    for before, event, _ in with_states(log):
        if not isinstance(event, Play) or event.player is None or event.inferred or not is_free_play(before):
            continue
        view, rules = in_view(before, event.player), before.rules
        if (event.card, event.pile) in view.plays(rules) and not event.under:
            best, made = longest_run(rules, view), 1 + len(longest_run(rules, view.after(event.card, event.pile)))
            if len(best) > made:
                laid = f"Laid {shown(event.card)} on {shown(event.on or event.card)}, with {_cards(made)} in that run."
                text = f"{laid} {_in_words(best, view)} would have shed {len(best) - made} more."
                yield TurningPoint(event.player, event.t, len(best) - made, text, before, _cards_of(best))


def _plays_let_go(chances: Sequence[Chance]) -> Iterator[TurningPoint]:
    for chance in chances:
        if chance.skill == Skill.SEEING and chance.lapsed and chance.state:
            view, seconds = in_view(chance.state, chance.player), chance.waited / chance.state.speed
            best = longest_run(chance.state.rules, view)
            text = f"Let a play go by for {seconds:.0f} s. {_in_words(best, view)} would have shed {_cards(len(best))}."
            yield TurningPoint(chance.player, chance.t, len(best), text, chance.state, _cards_of(best))


def _in_words(run: Run, view: InView) -> str:
    (first, pile), *rest = run
    top = view.tops[pile]
    assert top
    return ", then ".join([f"{shown(first)} on {shown(top)}", *(shown(card) for card, _ in rest)]) + "," * bool(rest)


def _cards_of(run: Run) -> tuple[Card, ...]:
    return tuple(card for card, _ in run)


def _cards(number: int) -> str:
    return f"{number} card{'s' * (number != 1)}"
