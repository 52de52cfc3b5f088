"""Two simulated players racing each other: what each hand chooses to do next, until nothing is left to do."""

import math

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.moves import Draw, Play, Shift, TurnStock, TurnUp
from simulation.actions import Actions, Delivery
from simulation.bodies import Hand
from simulation.chance import pick
from simulation.mistakes import Mistakes
from simulation.motion import Script, together, wait
from simulation.options import STOCK, Option, centre_tops, free_tops, good_moves, may_turn_stock, wrong_plays
from simulation.stage import Stage

CALL_HEARD_AFTER = 0.8  # seconds from the hand leaving a foul card
THINKING_SPREAD = 0.6  # of the logarithm of a pause
DITHERING = (0.25, 1.6)  # seconds, at least and at most
TOUCHING = (0.03, 0.6)  # likewise, for which a card that is pulled away lies on the pile in the fingers
FEWEST_TO_TOSS = 3  # cards on each tableau: a card in flight cannot be held back when the round ends
OVERLOOKED_FOR = (3.0, 7.0)  # seconds, at least and at most
STOCK_TURNS = 3  # cards that a player tries between spits under `play_from_stock`, before giving up


class Race:
    """The free play between one spit and the next."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.passing = False  # both have overlooked whatever can still be played
        self.on_their_way: list[dict[Card, int]] = [{}, {}]  # each player's cards, and the piles they are bound for
        self.stock_turns_left = [STOCK_TURNS, STOCK_TURNS]
        self._busy: set[Hand] = set()
        self._looked_at: object = None
        self._options: list[list[Option]] = [[], []]
        self._noticed_at: dict[Option, float] = {}

    def run(self) -> Script:
        hands = [person.main_hand for person in self.stage.people[:2]]
        if not self.stage.seating.speed:
            hands += [person.off_hand for person in self.stage.people[:2] if person.manner.both_hands]
        yield from together(*(self._keep_playing(hand) for hand in hands))

    def is_stopped(self, player: int) -> bool:
        """By the referee's whistle, which only players with ears can hear."""
        return False

    def options(self, player: int) -> list[Option]:
        if self.is_stopped(player):
            return []
        table = (self.stage.position, frozenset(self.stage.in_use))
        if table != self._looked_at:
            self._looked_at, self._options = table, [good_moves(self.stage, n) or self._last_resort(n) for n in (0, 1)]
        return [move for move in self._options[player] if not self.passing or isinstance(move, TurnUp | Draw)]

    def noticed(self, player: int) -> list[Option]:
        """Those options that the player is not overlooking."""
        stage, options = self.stage, self.options(player)
        self._noticed_at = {move: t for move, t in self._noticed_at.items() if move.player != player or move in options}
        for move in (move for move in options if move not in self._noticed_at):
            chance = self._chance_of_overlooking(move)
            self._noticed_at[move] = (
                stage.t + stage.rng.uniform(*OVERLOOKED_FOR) if chance and stage.chance(chance) else 0
            )
        return [move for move in options if self._noticed_at[move] <= stage.t]

    def _chance_of_overlooking(self, move: Option) -> float:
        manner = self.stage.habits.players[move.player]
        if isinstance(move, Shift):
            return 0.0 if self.stage.position.sides[move.player].tableau[move.onto] else manner.leaves_gaps
        return manner.overlooks if isinstance(move, Play) else manner.leaves_face_down * isinstance(move, TurnUp)

    def _last_resort(self, player: int) -> list[Option]:
        return [TurnStock(player)] if self.stock_turns_left[player] and may_turn_stock(self.stage, player) else []

    def _keep_playing(self, hand: Hand) -> Script:
        stage, number, player = self.stage, hand.person.number, PlayingHand(self, hand)
        while self._busy or self.options(0) or self.options(1):
            if self.noticed(number) or (player.follow_ups() and not self.is_stopped(number)):
                self._busy.add(hand)
                yield from wait(hand.person.manner.thinking * math.exp(stage.rng.normal(0, THINKING_SPREAD)))
                if not self._frozen() and not self.is_stopped(number):
                    yield from player.act()
                self._busy.remove(hand)
            yield

    def _frozen(self) -> bool:
        stage = self.stage
        return stage.habits.stops_at_call and any(stage.t - made > CALL_HEARD_AFTER for made in stage.calls.values())


class PlayingHand:
    def __init__(self, race: Race, hand: Hand) -> None:
        self._race, self._stage = race, race.stage
        self._player, self._manner = hand.person.number, hand.person.manner
        self._do = Actions(race.stage, hand)
        self._mistakes = Mistakes(race.stage, self._player, self._do)

    def follow_ups(self) -> list[tuple[Play, Card]]:
        """Plays that fit a card which the player's other hand is still carrying, each with that card."""
        stage = self._stage
        return [
            (Play(self._player, place, pile), leader)
            for leader, pile in self._race.on_their_way[self._player].items()
            if leader not in stage.position.centre[pile]
            for place, card in free_tops(stage, self._player).items()
            if fits(stage.rules, card, leader)
        ]

    def act(self) -> Script:
        stage, options = self._stage, self._race.noticed(self._player)
        if follow_ups := self.follow_ups():
            yield from self._play(*pick(stage.rng, follow_ups))
        elif options:
            yield from self._make(self._choose(options))

    def _choose(self, options: list[Option]) -> Option:
        stage = self._stage
        plays = [move for move in options if isinstance(move, Play)]
        chores = [move for move in options if isinstance(move, TurnUp | Draw)]
        if chores and stage.chance(self._manner.draws_at_once):
            return pick(stage.rng, chores)
        return pick(stage.rng, plays or chores or options)

    def _make(self, move: Option) -> Script:
        stage = self._stage
        if isinstance(move, Play):
            yield from self._try_to_play(move)
        elif isinstance(move, Shift):
            with stage.using(self._player, move.place, move.onto):
                yield from self._do.shift(move.place, move.onto, move.count)
        elif isinstance(move, TurnStock):
            yield from self._try_stock()
        else:
            with stage.using(self._player, move.place):
                yield from self._do.draw(move.place) if isinstance(move, Draw) else self._do.turn_up(move.place)

    def _try_to_play(self, move: Play) -> Script:
        """Makes a good play, or whatever the player's habits put in its place."""
        stage, manner = self._stage, self._manner
        can_spit = stage.seating.speed or all(side.stock for side in stage.position.sides)
        if can_spit and stage.chance(stage.habits.passes):
            self._race.passing = True
        elif stage.chance(manner.wrong_rank) and (wrong := wrong_plays(stage, self._player)):
            yield from self._play(pick(stage.rng, wrong))
        elif stage.chance(manner.rare_fouls) and (fouls := self._mistakes.rare_fouls()):
            yield from pick(stage.rng, fouls)
        elif stage.chance(manner.hovers):
            yield from self._hover()
        elif stage.chance(manner.touches) and (wrong := wrong_plays(stage, self._player)):
            yield from self._touch(pick(stage.rng, wrong))
        elif stage.chance(manner.pairs_up) and (sequels := self._sequels(move)):
            yield from self._play_two(move, pick(stage.rng, sequels))
        else:
            yield from self._play(move)

    def _play(self, move: Play, follows: Card | None = None) -> Script:
        stage, card = self._stage, free_tops(self._stage, self._player)[move.place]
        dither = stage.rng.uniform(*DITHERING) if stage.chance(self._manner.dithers) else 0.0
        delivery = Delivery.LAID if dither or follows else self._any_delivery()
        with stage.using(self._player, move.place):
            self._race.on_their_way[self._player][card] = move.pile
            yield from self._do.play(move.place, move.pile, delivery=delivery, dither=dither, follows=follows)
            del self._race.on_their_way[self._player][card]
            yield from self._mistakes.put_right(card, move.place, move.pile)
        if not stage.round_over and stage.chance(self._manner.squares):
            yield from self._do.square(move.pile)

    def _play_two(self, move: Play, second: int) -> Script:
        tops = free_tops(self._stage, self._player)
        with self._stage.using(self._player, move.place, second):
            yield from self._do.play_two(move.place, second, move.pile)
            for place in (second, move.place):
                yield from self._mistakes.put_right(tops[place], place, move.pile)

    def _try_stock(self) -> Script:
        stage = self._stage
        card = stage.position.sides[self._player].stock[-1]
        self._race.stock_turns_left[self._player] -= 1
        with stage.using(self._player, STOCK):
            yield from self._do.show_stock_card()
            piles = [pile for pile, top in centre_tops(stage).items() if fits(stage.rules, card, top)]
            if piles:
                pile = pick(stage.rng, piles)
                yield from self._do.play_from_stock(pile)
                yield from self._mistakes.put_right(card, None, pile)
            else:
                yield from self._do.put_under_stock()

    def _hover(self) -> Script:
        stage = self._stage
        place, pile = pick(stage.rng, list(free_tops(stage, self._player))), pick(stage.rng, list(centre_tops(stage)))
        with stage.using(self._player, place):
            yield from self._do.hover(place, pile, stage.rng.uniform(*DITHERING))

    def _touch(self, move: Play) -> Script:
        with self._stage.using(self._player, move.place):
            yield from self._do.touch(move.place, move.pile, self._stage.rng.uniform(*TOUCHING))

    def _sequels(self, move: Play) -> list[int]:
        """The places whose cards would fit this play's card."""
        tops = free_tops(self._stage, self._player)
        first = tops.pop(move.place)
        return [place for place, card in tops.items() if fits(self._stage.rules, card, first)]

    def _any_delivery(self) -> Delivery:
        stage = self._stage
        fewest = min(len(side.on_table) + stage.seating.speed * len(side.stock) for side in stage.position.sides)
        if fewest >= FEWEST_TO_TOSS and stage.chance(self._manner.tosses):
            return Delivery.TOSSED
        return Delivery.SLID if not stage.seating.speed and stage.chance(self._manner.slides) else Delivery.LAID
