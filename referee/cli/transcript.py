"""Events as lines of text."""

from referee.errors import InputError
from referee.judge.events import Event
from referee.table.layout import LOOKED_FOR
from referee.voice.lines import line_for

_REMARKS = {
    "lost_card": "I lost sight of a card.",
    "may_not_fit": "A card may not have fitted, but I couldn't see well enough to call it.",
    "may_not_build": "A tableau move may not have been allowed, but I couldn't see well enough to call it.",
    "round_unfinished": "I didn't see how that round ended.",
    "mutual_pass": "Both spat although a play was there.",
    "both_hands": "{player} played with both hands.",
}


def transcribed(event: Event, players: tuple[str, str]) -> str | None:
    """What the referee said, with its doubts and, once a round is over, the counts."""
    line = line_for(event)
    if line:
        text = line.text(players)
    elif event["type"] in ("doubt", "note"):
        text = _REMARKS[event["reason"]].format(player=players[event.get("player") or 0])
    else:
        return None
    if event["type"] == "round_end":
        held = [str(low) if low == high else f"{low} to {high}" for low, high in event["range"]]
        text += f" Cards: {players[0]} {held[0]}, {players[1]} {held[1]}."
    minutes, seconds = divmod(int(event["t"]), 60)
    return f"{minutes:2}:{seconds:02}  {text}"


def no_table(source: object) -> InputError:
    return InputError(f"Found no Spit table in {source}: I looked for {LOOKED_FOR}, so film both tableaus from above.")
