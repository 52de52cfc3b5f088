"""What a simulated player chooses to do next."""

from itertools import permutations

from referee.rules.fitting import builds
from referee.rules.moves import Play, Shift, TurnUp
from referee.rules.play import legal_moves
from referee.rules.position import PLACES, Position
from referee.simulation.actions import Actions
from referee.simulation.chance import pick
from referee.simulation.stage import Script, Stage


class Player:
    def __init__(self, stage: Stage, number: int) -> None:
        self._stage, self._number, self._do = stage, number, Actions(stage, number)
        self._seen: tuple[Position | None, list[Play | Shift | TurnUp]] = (None, [])

    def options(self) -> list[Play | Shift | TurnUp]:
        """Only a shift that uncovers a card is worth making, so shifting cannot go on for ever."""
        position = self._stage.dealt
        if position is not self._seen[0]:
            piles, moves = position.sides[self._number].tableau, legal_moves(self._stage.rules, position, self._number)
            worth = [
                m
                for m in moves
                if not isinstance(m, Shift) or (piles[m.place].down and m.count == len(piles[m.place].up))
            ]
            self._seen = (position, worth)
        return self._seen[1]

    def act(self) -> Script:
        stage, habits = self._stage, self._stage.habits
        turn_ups, plays = ([move for move in self.options() if isinstance(move, kind)] for kind in (TurnUp, Play))
        if not self.options():
            return
        move = pick(stage.rng, turn_ups if turn_ups and stage.rng.random() < 0.5 else plays or self.options())
        face_up = [place for place, pile in enumerate(stage.dealt.sides[self._number].tableau) if pile.up]
        piles = [pile for pile in (0, 1) if stage.dealt.centre[pile]]
        dice = stage.rng.random() if piles and len(face_up) > 1 else 1
        if isinstance(move, TurnUp):
            yield from self._do.turn_up(move.place)
        elif dice < habits.fouls:
            yield from self._play(pick(stage.rng, face_up), pick(stage.rng, piles))
        elif dice < habits.fouls + habits.mischief:
            yield from self._mischief(face_up, piles)
        elif dice < habits.fouls + habits.mischief + habits.hovers:
            yield from self._do.hover(pick(stage.rng, face_up), pick(stage.rng, piles))
        elif isinstance(move, Play):
            yield from self._play(move.place, move.pile)
        else:
            yield from self._do.shift(move.place, move.onto, move.count)

    def _play(self, place: int, pile: int) -> Script:
        stage = self._stage
        card = stage.dealt.sides[self._number].tableau[place].up[-1]
        yield from self._do.play(place, pile)
        kind = stage.landings[card][1] if card in stage.dealt.centre[pile] else None
        last = not stage.dealt.sides[self._number].on_table
        if kind == "late" or (kind == "foul" and (last or stage.rng.random() < stage.habits.takes_back)):
            yield from stage.wait(0.2 if kind == "late" else stage.rng.uniform(1.5, 2.2))
            if stage.dealt.centre[pile][-1] == card:
                yield from self._do.take_back(place, pile)

    def _mischief(self, face_up: list[int], piles: list[int]) -> Script:
        stage, other = self._stage, 1 - self._number
        mine, theirs = stage.dealt.sides[self._number].tableau, stage.dealt.sides[other].tableau
        misfits = [
            (a, b) for a, b in permutations(face_up, 2) if not builds(stage.rules, mine[a].up[-1], mine[b].up[-1])
        ]
        choices = [self._do.shift(*pick(stage.rng, misfits))] if misfits else []
        if runs := [place for place in face_up if len(mine[place].up) > 1]:
            choices.append(self._do.play(pick(stage.rng, runs), pick(stage.rng, piles), count=2))
        if all(mine) and len(mine[PLACES - 1]) > 1 and mine[PLACES - 1].up:
            choices.append(self._do.sixth_pile(PLACES - 1))
        resting = (stage.hands[other].at == stage.hands[other].home).all() and not stage.aside
        innocent = all(stage.landings[stage.dealt.centre[pile][-1]][1] in ("play", "spit") for pile in piles)
        if resting and innocent and len(tops := [place for place, pile in enumerate(theirs) if pile.up]) > 1:
            choices.append(self._do.play(pick(stage.rng, tops), pick(stage.rng, piles), owner=other))
        yield from pick(stage.rng, choices) if choices else ()
