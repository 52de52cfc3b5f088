"""The words for each event. A call never gives away a move or the size of a pile."""

import re
from dataclasses import dataclass, replace

from referee.judge import events
from referee.judge.events import Event
from referee.rules.endings import Claim
from referee.voice.phrases import COUNT, GO, RESTART, Say, on_a, rank_of

MODES = ("quiet", "normal", "strict")
PAUSES = (",", ".")  # parts that are written, and not spoken
_HUSHED = "foul false_start early_slap reminder play_on stands offer deal check correction".split()

Words = tuple[str | int, ...]  # phrases, pauses, and player numbers for their names


@dataclass(frozen=True)
class Line:
    parts: Words
    urgent: bool = False  # cuts off whatever is being said
    count: tuple[str, ...] = ()  # words to end with, on the beat

    @classmethod
    def reading(cls, text: str) -> "Line":
        """Plain sentences, cut into phrases around their numbers. What is in brackets is left out."""
        pieces = re.split(r"(?<=[.?!])\s|(\d+)", re.sub(r"\s*\(.*?\)", "", text))
        return cls(tuple(piece.strip() for piece in pieces if piece and piece.strip()))

    def then(self, *words: str | int) -> "Line":
        return replace(self, parts=(*self.parts, *words))

    def text(self, players: tuple[str, str]) -> str:
        return "".join(_written(part, players) for part in (*self.parts, ", ".join(self.count))).strip()


def _written(part: str | int, players: tuple[str, str]) -> str:
    if isinstance(part, int):
        return f" {players[part]}"
    return part if part in PAUSES else f" {part}"


def to(player: int, *words: str | int) -> Words:
    """Words that are addressed to one player."""
    return (player, ",", *words)


def is_aloud(event: Event, mode: str) -> bool:
    """A quiet referee shows its calls on the page, and says only what the game cannot go on without."""
    return mode != "quiet" or event.type not in _HUSHED


def line_for(event: Event, mode: str = "normal") -> Line | None:
    """What to say about an event, knowing nothing else of the match. Most pass in silence."""
    if event.waived:
        return None
    return _about_cards(event, mode) or _about_the_count(event) or _about_the_end(event, mode) or _about_breaks(event)


def _about_cards(event: Event, mode: str) -> Line | None:
    match event:
        case events.Foul(player=int(player), reason="rank") if event.on:
            return _stop(player, rank_of(event.card), on_a(rank_of(event.on)))
        case events.Foul(player=int(player)) | events.TableauFoul(player=player):
            return _stop(player, Say.TABLEAU if event.reason == "rank" else Say[event.reason.upper()])
        case events.PlayOn():
            return Line((), urgent=True, count=RESTART) if mode == "strict" else Line((Say.PLAY_ON,))
        case events.Stands():
            return Line((Say.LAST_CARD,) if event.last_card else (Say.STANDS, Say.PLAY_ON))
        case events.Reminder(player=int(player)):
            return Line(to(player, Say.LATE, Say.TAKE_BACK))
        case events.Note(reason="both_hands", player=int(player)) if mode == "strict":
            return Line(to(player, Say.BOTH_HANDS))
        case events.Note(reason="wrong_pile") if mode == "strict":
            return Line((Say.WRONG_PILE,))
        case events.Check():
            return Line((Say[event.reason.upper()],))
        case events.Correction():
            return Line((Say.OVERRULED, Say.PLAY_ON) if event.changes.overruled else (Say.CORRECTED,), urgent=True)
    return None


def _stop(player: int, *fault: str) -> Line:
    return Line((Say.STOP, *to(player, *fault), Say.TAKE_BACK), urgent=True)


def _about_the_count(event: Event) -> Line | None:
    match event:
        case events.Deal():
            return Line((Say.SEE_THE_TABLE,))
        case events.Offer():
            return Line((Say.OFFER,))
        case events.Count():
            return Line(() if event.alone is None else (event.alone, Say.ALONE), urgent=True, count=COUNT)
        case events.CountDropped():
            return Line((Say.PLAY_ON,), urgent=True)
        case events.FalseStart(player=int(player)):
            return Line(to(player, Say.FALSE_START), urgent=True, count=(*COUNT[:3], GO))
    return None


def _about_the_end(event: Event, mode: str) -> Line | None:
    match event:
        case events.EarlySlap() if mode == "strict" or not event.void:
            return Line(to(event.player, Say.EARLY_SLAP))
        case events.Claimed(claim=Claim.PICK | Claim.TAKE, player=int(player)):
            return Line((player, Say.PICKS if event.claim == Claim.PICK else Say.TAKES))
        case events.Claimed(claim=Claim.SLAP, cleared=None):
            return Line((Say.JAM,), urgent=True)
        case events.TooClose():
            return Line((Say.TOO_CLOSE,), urgent=True)
        case events.Slap(player=int(player), picked=False):
            return Line((player, Say.FIRST), urgent=True)
        case events.Doubt(reason="no_slap_seen"):
            return Line((Say.NO_SLAP,))
        case events.RoundEnd():
            return Line((Say.ROUND_OVER,))
        case events.NextDeal():
            deal = Say.SHUFFLE if event.shuffle else Say.NO_SHUFFLE
            return Line((deal, Say.IF_SHORT) if event.confirm else (deal,))
        case events.MatchEnd():
            result = Line((Say.DRAW,) if event.player is None else (event.player, Say.WINS))
            return result if event.sure else result.then(Say.NOT_SURE)
    return None


def _about_breaks(event: Event) -> Line | None:
    match event:
        case events.Break(type="restart", paused=True):
            return Line((Say.PAUSE,), urgent=True)
        case events.Break(type="camera_lost" | "pause" | "restart") | events.BreakOver(type="camera_back"):
            return Line((Say[event.type.upper()],), urgent=True)
        case events.BreakOver(type="unpause"):
            return Line((Say.PLAY_ON,), urgent=True)
        case events.Break(type="blind"):
            return Line((Say.BLIND,))
        case events.Sighted(after="blind"):
            return Line((Say.SIGHTED,))
    return None
