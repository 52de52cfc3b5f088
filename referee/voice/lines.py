"""The words for each event. A call never gives away a move or the size of a pile."""

from dataclasses import dataclass
from itertools import zip_longest

from referee.judge.events import Event
from referee.rules.cards import RANKS
from referee.rules.names import RANK_WORDS

COLOURS = ("Blue", "Red")  # each seat's name when there is no engine to say the player's own
COUNT = ("One", "two", "three", "spit!")
GO = "play!"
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
    "round": "went out first.",
    "round_over": "The round is over.",
    "shuffle": "Shuffle and deal.",
    "no_shuffle": "Deal again, without shuffling.",
    "match": "wins the match!",
    "draw": "The match is a draw.",
    "blind": "I can't see the cards.",
    "sighted": "I can see again.",
}


def _on(rank: str) -> str:
    return f"on {'an' if rank in ('ace', 'eight') else 'a'} {rank}."


FIXED = (*COLOURS, *COUNT, GO, *RANK_WORDS, *map(_on, RANK_WORDS), *_PHRASES.values())
_REBUKES = "late tableau sixth_pile opponents_card several_cards lone_spit false_start early_slap".split()
_ADDRESSED = (*RANK_WORDS, *(_PHRASES[key] for key in _REBUKES))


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


def line_for(event: Event) -> Line | None:
    """What to say about an event; most pass in silence."""
    say, player = _PHRASES, event.get("player")
    match event:
        case {"type": "count"}:
            return Line(() if event["alone"] is None else (event["alone"], say["alone"]), count=COUNT)
        case {"type": "count_dropped"}:
            return Line((say["play_on"],), urgent=True)
        case {"type": "foul", "player": int(player), "reason": "rank"}:
            card, top = (RANK_WORDS[RANKS.index(event[key][:-1])] for key in ("card", "on"))
            return Line((say["stop"], player, card, _on(top)), urgent=True)
        case {"type": "foul", "player": int(player)}:
            return Line((say["stop"], player, say[event["reason"]]), urgent=True)
        case {"type": "false_start", "player": int(player)}:
            return Line((player, say["false_start"]), urgent=True, count=(*COUNT[:3], GO))
        case {"type": "early_slap", "player": int(player), "void": False}:
            return Line((player, say["early_slap"]))
        case {"type": "check"}:
            return Line((say[event["reason"]],))
        case {"type": "reminder", "player": int(player)}:
            return Line((player, say["late"]))
        case {"type": "play_on" | "stands" | "offer" | "deal" | "too_close" | "blind" | "sighted" as kind}:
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
            return Line((say["round_over"],) if player is None else (player, say["round"]))
        case {"type": "next_deal"}:
            return Line((say["shuffle" if event["shuffle"] else "no_shuffle"],))
        case {"type": "match_end"}:
            result: tuple[str | int, ...] = (say["draw"],) if player is None else (player, say["match"])
            return Line(result if event["sure"] else (*result, say["check_count"]))
    return None
