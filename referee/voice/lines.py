"""The words for each event. A call never gives away a move or the size of a pile."""

from dataclasses import dataclass
from itertools import zip_longest

from referee.judge.events import Event
from referee.players import SEATS
from referee.rules.cards import RANKS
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
    return mode != "quiet" or event["type"] not in _HUSHED


def line_for(event: Event, mode: str = "normal") -> Line | None:
    """What to say about an event; most pass in silence."""
    say, player = _PHRASES, event.get("player")
    match event:
        case {"type": "play_on"} if mode == "strict":
            return Line((), urgent=True, count=RESTART)
        case {"type": "note", "reason": "both_hands", "player": int(player)} if mode == "strict":
            return Line((player, say["both_hands"]))
        case {"type": "early_slap", "player": int(player)} if mode == "strict" or not event["void"]:
            return Line((player, say["early_slap"]))
        case {"type": "count"}:
            return Line(() if event["alone"] is None else (event["alone"], say["alone"]), count=COUNT)
        case {"type": "count_dropped"}:
            return Line((say["play_on"],), urgent=True)
        case {"type": "foul", "player": int(player), "reason": "rank", "on": None}:
            return Line((say["stop"], player, say["tableau"]), urgent=True)
        case {"type": "foul", "player": int(player), "reason": "rank"}:
            card, top = (RANK_WORDS[RANKS.index(event[key][:-1])] for key in ("card", "on"))
            return Line((say["stop"], player, card, _on(top)), urgent=True)
        case {"type": "foul", "player": int(player)}:
            return Line((say["stop"], player, say[event["reason"]]), urgent=True)
        case {"type": "false_start", "player": int(player)}:
            return Line((player, say["false_start"]), urgent=True, count=(*COUNT[:3], GO))
        case {"type": "correction"}:
            return Line((say["overruled" if event["changes"].get("overruled") else "corrected"],), urgent=True)
        case {"type": "stands", "last_card": True}:
            return Line((say["last_card"],))
        case {"type": "camera_lost" | "camera_back" | "pause" | "restart" as kind}:
            return Line((say[kind],), urgent=True)
        case {"type": "unpause"}:
            return Line((say["play_on"],), urgent=True)
        case {"type": "sighted", "after": "blind"}:
            return Line((say["sighted"],))
        case {"type": "check"}:
            return Line((say[event["reason"]],))
        case {"type": "reminder", "player": int(player)}:
            return Line((player, say["late"]))
        case {"type": "play_on" | "stands" | "offer" | "deal" | "too_close" | "blind" as kind}:
            return Line((say[kind],))
        case {"type": "claim", "claim": "pick" | "take" as claim, "player": int(player)}:
            return Line((player, say[claim + "s"]))
        case {"type": "claim", "claim": "slap", "cleared": None}:
            return Line((say["jam"],), urgent=True)
        case {"type": "slap", "player": int(player)} if not event.get("picked"):
            return Line((player, say["first"]), urgent=True)
        case {"type": "doubt", "reason": "no_slap_seen"}:
            return Line((say["no_slap"],))
        case {"type": "round_end"}:
            return Line((say["round_over"],))
        case {"type": "next_deal"}:
            deal = say["shuffle" if event["shuffle"] else "no_shuffle"]
            return Line((say["count_cards"], deal) if event["confirm"] else (deal,))
        case {"type": "match_end"}:
            result: tuple[str | int, ...] = (say["draw"],) if player is None else (player, say["match"])
            return Line(result if event["sure"] else (*result, say["check_count"]))
    return None
