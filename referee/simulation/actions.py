"""What one simulated player can do with a hand, fair or foul."""

from dataclasses import replace

from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.moves import Play, Shift, TurnUp
from referee.rules.play import force
from referee.rules.position import PLACES, Pile, Position
from referee.simulation.stage import Script, Stage, facing, pile_point, place_point


class Actions:
    def __init__(self, stage: Stage, player: int) -> None:
        self._stage, self._player, self._hand = stage, player, stage.hands[player]

    def turn_up(self, place: int) -> Script:
        stage = self._stage
        yield from stage.reach(self._player, place_point(self._player, place))
        yield from stage.wait(0.15)
        stage.position = force(stage.dealt, TurnUp(self._player, place))
        yield from stage.wait(0.1)
        yield from stage.withdraw(self._player)

    def shift(self, place: int, onto: int, count: int = 1) -> Script:
        stage, tableau = self._stage, self._stage.dealt.sides[self._player].tableau
        yield from self._pick_up(self._player, place, count)
        yield from stage.carry(self._player, place_point(self._player, onto))
        card, self._hand.holds = self._hand.holds[0], ()
        stage.position = force(stage.dealt, Shift(self._player, place, onto, count))
        if not tableau[onto] or builds(stage.rules, card, tableau[onto].up[-1]):
            stage.note("move", player=self._player, card=card)
        else:
            stage.note("foul", player=self._player, card=card, pile=None, reason="tableau")
        yield from stage.withdraw(self._player)

    def play(self, place: int, pile: int, *, owner: int | None = None, count: int = 1) -> Script:
        """Another `owner` makes it the opponent's card, and a greater `count` several at once."""
        stage, owner = self._stage, self._player if owner is None else owner
        aimed_at = stage.dealt.centre[pile][-1]
        stage.hands[owner].kept_waiting = owner != self._player
        yield from self._pick_up(owner, place, count)
        yield from stage.carry(self._player, pile_point(pile), stage.habits.mess)
        card = self._hand.holds[-1]
        kind = self._kind(card, pile)
        beaten = stage.dealt.centre[pile][-1] != aimed_at and kind != "play"
        over = not all(side.on_table for side in stage.dealt.sides)
        if over or (beaten and (kind == "foul" or stage.rng.random() < stage.habits.pulls_out)):
            yield from self._put_back(owner, place)
        else:
            reason = "opponents_card" if owner != self._player else "several_cards" if count > 1 else "rank"
            kind = kind if reason == "rank" else "foul"
            for under in self._hand.holds[:-1]:
                stage.note_landing("play", self._player, under, pile)
            stage.note_landing(kind, self._player, card, pile, **({"reason": reason} if kind == "foul" else {}))
            stage.position, self._hand.holds = _played(stage.dealt, Play(owner, place, pile), count), ()
            lingers = stage.rng.random() < stage.habits.lingers
            yield from stage.wait(stage.rng.uniform(0.4, 1) if lingers else stage.rng.uniform(0, 0.15))
            yield from stage.withdraw(self._player)
        stage.hands[owner].kept_waiting = False

    def take_back(self, place: int, pile: int) -> Script:
        """Unless the card has been covered by the time the hand gets there."""
        stage, card = self._stage, self._stage.dealt.centre[pile][-1]
        yield from stage.reach(self._player, pile_point(pile))
        yield from stage.wait(0.1)
        if stage.dealt.centre[pile][-1] != card:
            yield from stage.withdraw(self._player)
            return
        stage.position, self._hand.holds = _undone(stage.dealt, Play(self._player, place, pile)), (card,)
        stage.note("take_back", player=self._player, card=card, pile=pile)
        yield from self._put_back(self._player, place)

    def hover(self, place: int, pile: int) -> Script:
        yield from self._pick_up(self._player, place)
        yield from self._stage.carry(self._player, pile_point(pile) - (0, -0.4 * facing(self._player)), 0.15)
        yield from self._stage.wait(self._stage.rng.uniform(0.1, 0.8))
        yield from self._put_back(self._player, place)

    def sixth_pile(self, place: int) -> Script:
        stage, spot = self._stage, place_point(self._player, PLACES)
        yield from self._pick_up(self._player, place)
        yield from stage.reach(self._player, spot)
        card, self._hand.holds = self._hand.holds[0], ()
        stage.aside[card] = self._player
        stage.note("foul", player=self._player, card=card, pile=None, reason="sixth_pile")
        yield from stage.withdraw(self._player)
        yield from stage.wait(3)
        yield from stage.reach(self._player, spot)
        del stage.aside[card]
        self._hand.holds = (card,)
        yield from self._put_back(self._player, place)

    def slap(self, pile: int) -> Script:
        self._hand.flat = True
        yield from self._stage.reach(self._player, pile_point(pile) - (0, 0.8 * facing(self._player)), 20)

    def lift_hand(self) -> Script:
        yield from self._stage.wait(1)
        yield from self._stage.withdraw(self._player)
        self._hand.flat = False

    def _pick_up(self, owner: int, place: int, count: int = 1) -> Script:
        yield from self._stage.reach(self._player, place_point(owner, place))
        yield from self._stage.wait(0.1)
        self._hand.holds = self._stage.dealt.sides[owner].tableau[place].up[-count:]

    def _put_back(self, owner: int, place: int) -> Script:
        yield from self._stage.carry(self._player, place_point(owner, place))
        self._hand.holds = ()
        yield from self._stage.withdraw(self._player)

    def _kind(self, card: Card, pile: int) -> str:
        """What the rules call this landing, worked out from the true times."""
        stage, cards = self._stage, self._stage.dealt.centre[pile]
        innocent = True
        for depth, under in enumerate(reversed(cards)):
            if fits(stage.rules, card, under):
                covered = stage.t - stage.landings.get(cards[-depth], (0, ""))[0]
                return "play" if innocent else "late" if covered < stage.rules.race_window else "foul"
            innocent = innocent and stage.landings.get(under, (0, ""))[1] in ("late", "foul")
        return "foul"


def _played(position: Position, move: Play, count: int) -> Position:
    """Several cards keep their order when they are laid together."""
    for _ in range(count):
        position = force(position, move)
    first, second = (p[:-count] + p[: -count - 1 : -1] if n == move.pile else p for n, p in enumerate(position.centre))
    return replace(position, centre=(first, second))


def _undone(position: Position, move: Play) -> Position:
    sides, centre = list(position.sides), list(position.centre)
    tableau = list(sides[move.player].tableau)
    tableau[move.place] = Pile(tableau[move.place].down, tableau[move.place].up + centre[move.pile][-1:])
    sides[move.player] = replace(sides[move.player], tableau=tuple(tableau))
    centre[move.pile] = centre[move.pile][:-1]
    return replace(position, sides=(sides[0], sides[1]), centre=(centre[0], centre[1]))
