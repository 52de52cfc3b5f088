"""The rules of Spit. These names are public: see docs/api.md."""

from referee.rules.cards import DECK, Card
from referee.rules.endings import Claim, Ending
from referee.rules.house import Rules
from referee.rules.loading import load_rules
from referee.rules.moves import Draw, IllegalMove, Move, Play, PlayFromStock, Refusal, Shift, Spit, TurnStock, TurnUp
from referee.rules.play import apply, check, gather, legal_moves, round_ending
from referee.rules.position import Position, deal
from referee.rules.speed import deal_speed

__all__ = [
    "DECK", "Card", "Claim", "Draw", "Ending", "IllegalMove", "Move", "Play", "PlayFromStock", "Position", "Refusal",
    "Rules", "Shift", "Spit", "TurnStock", "TurnUp", "apply", "check", "deal", "deal_speed", "gather", "legal_moves",
    "load_rules", "round_ending",
]  # fmt: skip
