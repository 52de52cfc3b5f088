"""The words for each event. A call never gives away a move or the size of a pile."""

from dataclasses import dataclass
from itertools import zip_longest

from referee.judge import events
from referee.judge.events import Event
from referee.players import SEATS
from referee.rules.endings import Claim
from referee.rules.names import RANK_WORDS

MODES = ("quiet", "normal", "strict")
COUNT = ("One", "two", "three", "spit!")
GO = "go!"
RESTART = ("Three", "two", "one", GO)
_PHRASES = {
    "stop": "Stop.",
    "tableau": "that can't go there.",
    "sixth_pile": "that's a sixth pile.",
    "opponents_card": "that's not your card.",
    "several_cards": "one card at a time.",
    "lone_spit": "wait, and spit together.",
    "false_start": "too soon. Leave the cards.",
    "early_slap": "too soon to slap.",
    "joker": "I see a joker. Please take it out.",
    "duplicate": "I see the same card twice. Please check the deck.",
    "piles": "Please check that you each dealt five piles.",
    "check_count": "Please check the cards: I may have missed some.",
    "late": "too late. Take it back.",
    "play_on": "Play on.",
    "stands": "It stands. Play on.",
    "alone": "spits alone.",
    "offer": "Stuck? Press the space bar, and I'll count.",
    "deal": "I see the table.",
    "first": "was first.",
    "picks": "picks a pile.",
    "takes": "takes the pile.",
    "jam": "Nobody can play. Slap a pile!",
    "too_close": "Too close to call. Slap again!",
    "no_slap": "I couldn't see the slap.",
    "round_over": "The round is over.",
    "shuffle": "Shuffle and deal.",
    "no_shuffle": "Deal again, without shuffling.",
    "match": "wins the match!",
    "draw": "The match is a draw.",
    "blind": "I can't see the cards.",
    "sighted": "I can see again.",
    "camera_lost": "I've lost the camera.",
    "camera_back": "The camera is back.",
    "pause": "The game is paused.",
    "restart": "Let's carry on with the match.",
    "overruled": "No foul, then. Play on.",
    "corrected": "Thank you. I've put that right.",
    "last_card": "That last card didn't fit. Take it back, or slap to let it stand.",
    "count_cards": "Please count your cards.",
    "both_hands": "one hand only, please.",
}


def _on(rank: str) -> str:
    return f"on {'an' if rank in ('ace', 'eight') else 'a'} {rank}."


FIXED = (*SEATS, *COUNT, *RESTART, *RANK_WORDS, *map(_on, RANK_WORDS), *_PHRASES.values())
_REBUKES = "late tableau sixth_pile opponents_card several_cards lone_spit false_start early_slap both_hands".split()
_ADDRESSED = (*RANK_WORDS, *(_PHRASES[key] for key in _REBUKES))

_HUSHED = "foul false_start early_slap reminder play_on stands offer deal check correction".split()


@dataclass(frozen=True)
class Line:
    parts: tuple[str | int, ...]  # phrases from FIXED, and player numbers for their names
    urgent: bool = False  # cuts off whatever is being said
    count: tuple[str, ...] = ()  # words to end with, on the beat

    def text(self, players: tuple[str, str]) -> str:
        words = []
        for part, following in zip_longest(self.parts, self.parts[1:]):
            addressed = following in _ADDRESSED
            words.append(players[part] + "," * addressed if isinstance(part, int) else part)
        return " ".join(words + [", ".join(self.count)] * bool(self.count))


def is_aloud(event: Event, mode: str) -> bool:
    """A quiet referee shows its calls on the page, and says only what the game cannot go on without."""
    return mode != "quiet" or event.type not in _HUSHED


def line_for(event: Event, mode: str = "normal") -> Line | None:
    """What to say about an event; most pass in silence."""
    if event.waived:
        return None
    return _about_cards(event, mode) or _about_the_count(event) or _about_the_end(event, mode) or _about_breaks(event)


def _about_cards(event: Event, mode: str) -> Line | None:
    say = _PHRASES
    match event:
        case events.Foul(player=int(player), reason="rank") if event.on:
            card, top = RANK_WORDS[event.card.rank - 1], RANK_WORDS[event.on.rank - 1]
            return Line((say["stop"], player, card, _on(top)), urgent=True)
        case events.Foul(player=int(player)) | events.TableauFoul(player=player):
            return Line((say["stop"], player, say["tableau" if event.reason == "rank" else event.reason]), urgent=True)
        case events.PlayOn():
            return Line((), urgent=True, count=RESTART) if mode == "strict" else Line((say["play_on"],))
        case events.Stands():
            return Line((say["last_card" if event.last_card else "stands"],))
        case events.Reminder(player=int(player)):
            return Line((player, say["late"]))
        case events.Note(reason="both_hands", player=int(player)) if mode == "strict":
            return Line((player, say["both_hands"]))
        case events.Check():
            return Line((say[event.reason],))
        case events.Correction():
            return Line((say["overruled" if event.changes.overruled else "corrected"],), urgent=True)
    return None


def _about_the_count(event: Event) -> Line | None:
    say = _PHRASES
    match event:
        case events.Deal() | events.Offer():
            return Line((say[event.type],))
        case events.Count():
            return Line(() if event.alone is None else (event.alone, say["alone"]), count=COUNT)
        case events.CountDropped():
            return Line((say["play_on"],), urgent=True)
        case events.FalseStart(player=int(player)):
            return Line((player, say["false_start"]), urgent=True, count=(*COUNT[:3], GO))
    return None


def _about_the_end(event: Event, mode: str) -> Line | None:
    say = _PHRASES
    match event:
        case events.EarlySlap() if mode == "strict" or not event.void:
            return Line((event.player, say["early_slap"]))
        case events.Claimed(claim=Claim.PICK | Claim.TAKE, player=int(player)):
            return Line((player, say["picks" if event.claim == Claim.PICK else "takes"]))
        case events.Claimed(claim=Claim.SLAP, cleared=None):
            return Line((say["jam"],), urgent=True)
        case events.TooClose():
            return Line((say["too_close"],))
        case events.Slap(player=int(player), picked=False):
            return Line((player, say["first"]), urgent=True)
        case events.Doubt(reason="no_slap_seen"):
            return Line((say["no_slap"],))
        case events.RoundEnd():
            return Line((say["round_over"],))
        case events.NextDeal():
            deal = say["shuffle" if event.shuffle else "no_shuffle"]
            return Line((say["count_cards"], deal) if event.confirm else (deal,))
        case events.MatchEnd():
            result: tuple[str | int, ...] = (say["draw"],) if event.player is None else (event.player, say["match"])
            return Line(result if event.sure else (*result, say["check_count"]))
    return None


def _about_breaks(event: Event) -> Line | None:
    say = _PHRASES
    match event:
        case events.Break(type="restart", paused=True):
            return Line((say["pause"],), urgent=True)
        case events.Break(type="camera_lost" | "pause" | "restart") | events.BreakOver(type="camera_back"):
            return Line((say[event.type],), urgent=True)
        case events.BreakOver(type="unpause"):
            return Line((say["play_on"],), urgent=True)
        case events.Break(type="blind"):
            return Line((say["blind"],))
        case events.Sighted(after="blind"):
            return Line((say["sighted"],))
    return None
