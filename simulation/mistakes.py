"""A simulated player's fouls, and the putting right of fouls and lost races."""

from itertools import permutations

from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.position import PLACES
from simulation.actions import Actions
from simulation.chance import pick
from simulation.motion import Script, wait
from simulation.options import centre_tops, free_piles, free_tops
from simulation.stage import Stage

NOTICING_A_LOST_RACE = (0.1, 0.8)  # seconds, at least and at most
HEEDING_A_CALL = (1.3, 2.4)


class Mistakes:
    def __init__(self, stage: Stage, player: int, do: Actions) -> None:
        self._stage, self._player, self._do = stage, player, do

    def put_right(self, card: Card, place: int | None, pile: int, owner: int | None = None) -> Script:
        """Takes back a card that has just been played, if it was late or foul and the player is so minded."""
        stage = self._stage
        kind = stage.truth.landed_as[card] if card in stage.position.centre[pile] else None

        def take_back() -> Script:
            if stage.position.centre[pile][-1] == card:
                yield from self._do.take_back(place, pile, owner=owner)

        if kind == "late":
            yield from wait(stage.rng.uniform(*NOTICING_A_LOST_RACE))
            yield from take_back()
        elif kind == "foul":
            yield from self._heed_call(card, take_back())

    def rare_fouls(self) -> list[Script]:
        """One of each kind that the table allows just now."""
        stage, rng, player = self._stage, self._stage.rng, self._player
        piles, tops = free_piles(stage, player), free_tops(stage, player)
        if stage.seating.speed:
            return []
        fouls = []
        if misfits := [(a, b) for a, b in permutations(tops, 2) if not builds(stage.rules, tops[a], tops[b])]:
            fouls.append(self._bad_shift(*pick(rng, misfits)))
        row_is_full = len(piles) == PLACES and all(piles.values())
        if row_is_full and (deep := [place for place in tops if len(piles[place]) > 1]):
            fouls.append(self._sixth_pile(pick(rng, deep)))
        theirs = free_tops(stage, 1 - player)
        if len(theirs) > 2 and (tempting := self._fitting(theirs)):
            fouls.append(self._opponents_card(*pick(rng, tempting)))
        return fouls

    def _fitting(self, cards: dict[int, Card]) -> list[tuple[int, int]]:
        """Each place and centre pile such that the place's card fits the pile."""
        rules, tops = self._stage.rules, centre_tops(self._stage)
        return [(place, pile) for place in cards for pile in tops if fits(rules, cards[place], tops[pile])]

    def _bad_shift(self, place: int, onto: int) -> Script:
        stage = self._stage
        card = stage.position.sides[self._player].tableau[place].up[-1]
        with stage.using(self._player, place, onto):
            yield from self._do.shift(place, onto)
            if card in stage.position.sides[self._player].tableau[onto].up:
                yield from self._heed_call(card, self._do.undo_shift(place, onto))

    def _sixth_pile(self, place: int) -> Script:
        with self._stage.using(self._player, *range(PLACES)):  # or the other hand might make room for it
            yield from self._do.sixth_pile(place)

    def _opponents_card(self, place: int, pile: int) -> Script:
        owner = 1 - self._player
        card = self._stage.position.sides[owner].tableau[place].up[-1]
        with self._stage.using(owner, place):
            yield from self._do.play(place, pile, owner=owner)
            yield from self.put_right(card, place, pile, owner)

    def _heed_call(self, card: Card, undoing: Script) -> Script:
        """Waits for the call and undoes the foul, or plays on. Nobody wins a round with a foul card."""
        stage = self._stage
        willing = stage.habits.stops_at_call or stage.chance(stage.habits.players[self._player].takes_back)
        if (willing or stage.round_over) and not stage.takes_orders:
            stage.calls[card] = stage.t
            yield from wait(stage.rng.uniform(*HEEDING_A_CALL))
            yield from undoing
            del stage.calls[card]
