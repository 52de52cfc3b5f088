"""A simulated player, who notices things late, loses races and now and then fouls."""

from dataclasses import replace

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.moves import Play, Shift, TurnUp
from referee.rules.play import force, legal_moves
from referee.rules.position import Pile, Position
from referee.simulation.stage import Script, Stage, pile_point, place_point, rest_point


class Player:
    def __init__(self, stage: Stage, number: int, landings: dict[Card, tuple[float, str]]) -> None:
        self._stage, self._number = stage, number
        self._landings = landings  # when each card in the centre landed, and as what

    @property
    def _position(self) -> Position:
        assert self._stage.position is not None
        return self._stage.position

    def choose(self) -> Script | None:
        """The next thing to do, if there is anything."""
        stage, tableau = self._stage, self._position.sides[self._number].tableau
        moves = list(legal_moves(stage.rules, self._position, self._number))
        turn_ups = [move for move in moves if isinstance(move, TurnUp)]
        plays = [move for move in moves if isinstance(move, Play)]
        # Only a shift that uncovers a card is worth making, so shifting cannot go on for ever.
        shifts = [m for m in moves if isinstance(m, Shift) and tableau[m.place].down and m.count == len(tableau[m.place].up)]
        if turn_ups and (not plays or stage.rng.random() < 0.5):
            return self._turn_up(turn_ups[0])
        started = [pile for pile in (0, 1) if self._position.centre[pile]]
        face_up = [place for place, pile in enumerate(tableau) if pile.up]
        if started and len(face_up) > 1 and (plays or shifts) and stage.rng.random() < stage.habits.fouls:
            return self._play(Play(self._number, int(stage.rng.choice(face_up)), int(stage.rng.choice(started))))
        if plays:
            return self._play(plays[stage.rng.integers(len(plays))])
        return self._shift(shifts[stage.rng.integers(len(shifts))]) if shifts and started else None

    def _turn_up(self, move: TurnUp) -> Script:
        stage = self._stage
        yield from stage.reach(self._number, place_point(self._number, move.place))
        yield from stage.wait(0.15)
        stage.position = force(self._position, move)
        yield from stage.wait(0.1)
        yield from self._withdraw()

    def _pick_up(self, place: int, count: int = 1) -> Script:
        stage = self._stage
        yield from stage.reach(self._number, place_point(self._number, place))
        yield from stage.wait(0.1)
        stage.hands[self._number].holds = self._position.sides[self._number].tableau[place].up[-count:]

    def _put_down(self, place: int) -> Script:
        stage, hand = self._stage, self._stage.hands[self._number]
        yield from stage.reach(self._number, stage.grip(self._number, hand.holds[0], place_point(self._number, place)))
        hand.holds = ()

    def _withdraw(self) -> Script:
        yield from self._stage.wait(0.07)
        yield from self._stage.reach(self._number, rest_point(self._number))

    def _shift(self, move: Shift) -> Script:
        stage, tableau = self._stage, self._position.sides[self._number].tableau
        yield from self._pick_up(move.place, move.count)
        yield from self._put_down(move.onto)
        stage.position = force(self._position, move)
        stage.note("move", player=self._number, card=tableau[move.place].up[-move.count])
        yield from self._withdraw()

    def _play(self, move: Play) -> Script:
        stage, hand = self._stage, self._stage.hands[self._number]
        aimed_at = self._position.centre[move.pile][-1]
        yield from self._pick_up(move.place)
        card = hand.holds[0]
        yield from stage.reach(self._number, stage.grip(self._number, card, pile_point(move.pile), stage.habits.mess))
        kind = self._kind(card, move.pile)
        beaten = self._position.centre[move.pile][-1] != aimed_at and kind != "play"
        over = not all(side.on_table for side in self._position.sides)
        if over or (beaten and (kind == "foul" or stage.rng.random() < stage.habits.pulls_out)):
            yield from self._put_down(move.place)
            yield from self._withdraw()
            return
        stage.note(kind, player=self._number, card=card, pile=move.pile)
        self._landings[card] = (stage.t, kind)
        stage.position, hand.holds = force(self._position, move), ()
        yield from stage.wait(stage.rng.uniform(0, 0.15))
        yield from self._withdraw()
        last = not self._position.sides[self._number].on_table
        if kind == "late" or (kind == "foul" and (last or stage.rng.random() < stage.habits.takes_back)):
            yield from stage.wait(0.2 if kind == "late" else stage.rng.uniform(1.5, 2.2))
            yield from self._take_back(card, move)

    def _take_back(self, card: Card, move: Play) -> Script:
        stage = self._stage
        if self._position.centre[move.pile][-1] == card:
            yield from stage.reach(self._number, pile_point(move.pile))
            yield from stage.wait(0.1)
        if self._position.centre[move.pile][-1] == card:
            stage.position = undone(self._position, move)
            stage.hands[self._number].holds = (card,)
            stage.note("take_back", player=self._number, card=card, pile=move.pile)
            yield from self._put_down(move.place)
        yield from self._withdraw()

    def _kind(self, card: Card, pile: int) -> str:
        """What the rules call this landing, worked out from the true times."""
        rules, cards = self._stage.rules, self._position.centre[pile]
        innocent = True
        for depth, under in enumerate(reversed(cards)):
            if fits(rules, card, under):
                covered = self._stage.t - self._landings[cards[-depth]][0]
                return "play" if innocent else "late" if covered < rules.race_window else "foul"
            innocent = innocent and self._landings[under][1] in ("late", "foul")
        return "foul"


def undone(position: Position, move: Play) -> Position:
    sides, centre = list(position.sides), list(position.centre)
    tableau = list(sides[move.player].tableau)
    tableau[move.place] = Pile(tableau[move.place].down, tableau[move.place].up + centre[move.pile][-1:])
    sides[move.player] = replace(sides[move.player], tableau=tuple(tableau))
    centre[move.pile] = centre[move.pile][:-1]
    return replace(position, sides=(sides[0], sides[1]), centre=(centre[0], centre[1]))
