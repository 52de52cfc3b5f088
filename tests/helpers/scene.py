"""A table set by hand, on which a test moves the players' hands."""

import numpy as np

from referee.rules.cards import Card
from referee.rules.house import PRESETS
from referee.rules.position import Pile, Position, Side
from simulation import motion
from simulation.actions import Actions
from simulation.dealing import dealt, lay_out
from simulation.game import Director, Game
from simulation.habits import Habits
from simulation.refereeing import refereed
from simulation.sightings import sightings
from simulation.stage import Stage
from simulation.viewpoint import Viewpoint

TIDY = Habits().for_both(mess=0.04, pulls_out=0)
STOCKS = ("KH KS KC 2S", "3H 3S KD 7D")
JAM = ("9S 4D QC 10C 5S", "10H 4H 5H JD JS")


def cards(text):
    return tuple(map(Card.parse, text.replace(",", " ").split()))


def pile(text):
    down, _, up = text.strip("-").rpartition("/")
    return Pile(cards(down), cards(up))


class Scene:
    """Piles are parted by spaces, and the cards of one pile by commas, from the bottom up.

    Cards before a slash are face down, as in "2C,3C/8H", and "-" is an empty place.
    `stocks` are what is left after the opening `spits`. A spit of None makes a round with one centre pile.
    `blue` and `red` are the players' main hands: see `Actions` for all that they can do.
    """

    def __init__(
        self,
        blue="8H 9S 4D QC 6S",
        red="6D 8C 10H AS 4H",
        spits=("7C", "2D"),
        stocks=STOCKS,
        rules=PRESETS["family"],
        habits=TIDY,
    ):
        sides = []
        for row, stock, spit in zip((blue, red), stocks, spits, strict=True):
            tableau = tuple(map(pile, row.split()))
            sides.append(
                Side(tableau, cards(f"{stock} {spit}"), 26) if spit else Side(tableau, (), sum(map(len, tableau)))
            )
        self.stage = stage = Stage(np.random.default_rng(0), rules, habits, Position(tuple(sides)))
        lay_out(stage)
        self.blue, self.red = self.players = [Actions(stage, person.main_hand) for person in stage.people]
        self.off_hands = [Actions(stage, person.off_hand) for person in stage.people]
        self.spit, self.moments, self.layouts = Director(stage).spit, [], [dealt(stage)]
        self.wait(0.5).run(self.spit()).wait(1.2)
        self.began = stage.t

    def run(self, *scripts):
        self.moments += [self.stage.tick() for _ in motion.together(*scripts)]
        return self

    def wait(self, seconds):
        return self.run(motion.wait(seconds))

    def after(self, seconds, script):
        return motion.after(seconds, script)

    def reach(self, player, spot, height=0.3):
        """Moves a player's main hand to x + yj."""
        return self.players[player].handling.reach(spot, height)

    def slap(self, player, pile, delay=0):
        yield from self.after(delay, self.players[player].slap(pile))
        yield from self.players[player].lift_hand()

    def sightings(self, mistakes=0.0, **options):
        """From nearly overhead, and unless `mistakes` is raised, with whatever is plainly in view read rightly."""
        game = Game(self.moments, self.stage.truth.events, self.layouts)
        return sightings(game, mistakes=mistakes, **{"viewpoint": Viewpoint(tilt=8, bearing=90)} | options)

    def log(self, wait=2.0, rules=None, spoil=lambda seen: seen, heard=False):
        """The whole log, except that the opening spit is left out of `calls`."""
        self.wait(wait)
        log = refereed(map(spoil, self.sightings()), rules or self.stage.rules, heard)
        return [event | {"opening": event["t"] < self.began - 1} for event in log]


def nearly_out(last="QS", **options):
    """Blue has one card left, at place 4, and pile 0 shows a jack."""
    scene = Scene(f"8H 9S 10D JC {last}", "6D 5C 5H 4S 4H", **options)
    for place in range(4):
        scene.run(scene.blue.play(place, 0))
    return scene


def calls(log, *kinds):
    kinds = kinds or ("spit", "play", "late", "foul", "take_back", "move", "play_on", "reminder", "stands")
    told = [event for event in log if event["type"] in kinds and not event.get("opening")]
    return [" ".join(str(event[key]) for key in ("type", "player", "card", "reason") if key in event) for event in told]
