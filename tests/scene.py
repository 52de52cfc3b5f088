"""A table set by hand, on which a test moves the players' hands."""

import numpy as np

from referee.rules.cards import Card
from referee.rules.house import PRESETS
from referee.rules.position import Pile, Position, Side
from referee.simulation.actions import Actions
from referee.simulation.game import Director, Game
from referee.simulation.habits import Habits
from referee.simulation.sightings import refereed, sightings
from referee.simulation.stage import TICK, Stage, together


def cards(text):
    return tuple(map(Card.parse, text.replace(",", " ").split()))


class Scene:
    """Piles are parted by spaces, and the cards of one pile by commas, from the bottom up."""

    def __init__(self, blue="8H 9S 4D QC 6S", red="6D 8C 10H AS 4H", spits=("7C", "2D")):
        self.stage = stage = Stage(np.random.default_rng(0), PRESETS["family"], Habits(mess=0.05, pulls_out=0))
        stocks = [cards(f"KH KS KC 2S {spits[0]}"), cards(f"3H 3S KD 7D {spits[1]}")]
        tableaus = [tuple(Pile(up=cards(pile)) for pile in row.split()) for row in (blue, red)]
        stage.position = Position(tuple(Side(*side, 26) for side in zip(tableaus, stocks, strict=True)))
        self.blue, self.red = self.players = Actions(stage, 0), Actions(stage, 1)
        self.spit, self.moments = Director(stage).spit, []
        self.wait(0.5).run(self.spit()).wait(1.2)
        self.began = stage.t

    def run(self, *scripts):
        for _ in together(*scripts):
            self.moments.append(self.stage.moment())
            self.stage.t += TICK
        return self

    def wait(self, seconds):
        return self.run(self.stage.wait(seconds))

    def after(self, seconds, script):
        yield from self.stage.wait(seconds)
        yield from script

    def slap(self, player, pile, delay=0):
        yield from self.after(delay, self.players[player].slap(pile))
        yield from self.players[player].lift_hand()

    def log(self, wait=2.0, rules=PRESETS["family"], spoil=lambda seen: seen, heard=False):
        """The whole log, except that the opening spit is left out of `calls`."""
        self.wait(wait)
        log = refereed(map(spoil, sightings(Game(self.moments, []))), rules, heard)
        return [event | {"opening": event["t"] < self.began - 1} for event in log]


def calls(log, *kinds):
    kinds = kinds or ("spit", "play", "late", "foul", "take_back", "move", "play_on", "reminder", "stands")
    told = [event for event in log if event["type"] in kinds and not event["opening"]]
    return [" ".join(str(event[key]) for key in ("type", "player", "card", "reason") if key in event) for event in told]
