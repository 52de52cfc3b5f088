"""Events as lines of text."""

from referee.judge.events import Event
from referee.voice.lines import line_for

_SUITS = str.maketrans("CDHS", "♣♦♥♠")
REMARKS = {
    "lost_card": "I lost sight of a card.",
    "may_not_fit": "A card may not have fitted, but I couldn't see well enough to call it.",
    "may_not_build": "A tableau move may not have been allowed, but I couldn't see well enough to call it.",
    "round_unfinished": "I didn't see how that round ended.",
    "mutual_pass": "Both spat although a play was there.",
    "both_hands": "{player} played with both hands.",
    "small_cards": "The cards are too small to read safely, so I call no fouls: film from closer, or more sharply.",
    "centre_alone": "I can't see the tableaus, so I am following the centre piles alone.",
    "overruled": "A call was overruled.",
}
_MOVES = {
    "spit": "{player} spits {card}.",
    "play": "{player} plays {card} on {on}.",
    "late": "{player} loses the race with {card}.",
    "take_back": "{player} takes {card} back.",
    "move": "{player} moves {card} to {on}.",
    "found": "{card} lies in the centre; I didn't see it come.",
    "early_slap": "{player} slaps in mid-round, which counts for nothing.",
    "gap": "Part of the video is damaged or missing here.",
}


def clock(t: float) -> str:
    minutes, seconds = divmod(int(t), 60)
    return f"{minutes}:{seconds:02}"


def shown(card: str) -> str:
    return card.translate(_SUITS)


def said(event: Event, players: tuple[str, str]) -> str | None:
    """What the referee said, with its doubts and, once a round is over, the counts."""
    if line := line_for(event):
        text = line.text(players)
    elif event["type"] in ("doubt", "note"):
        text = REMARKS.get(event["reason"], "").format(player=players[event.get("player") or 0])
    else:
        return None
    if event["type"] == "round_end":
        held = [str(low) if low == high else f"{low} to {high}" for low, high in event["range"]]
        text += "" if event["player"] is None else f" {players[event['player']]} went out."
        text += f" Cards: {players[0]} {held[0]}, {players[1]} {held[1]}."
    return text


def described(event: Event, players: tuple[str, str]) -> str | None:
    """As `said`, and also the moves that pass in silence."""
    name = "Someone" if event.get("player") is None else players[event["player"]]
    if event["type"] == "slap":
        if event["player"] is None:
            return "The slap is too close to call."
        verb = "picks a pile" if event.get("picked") else "was first to the slap"
        timed = event.get("margin") and not event.get("picked") and not event.get("corrected")
        return f"{name} {verb}" + (f", by {event['margin']:.2f} s." if timed else ".")
    if (text := said(event, players)) or event["type"] not in _MOVES:
        return text
    card, on = shown(event.get("card") or "a card"), shown(event.get("on") or "an empty place")
    return _MOVES[event["type"]].format(player=name, card=card, on=on)


def reason_for(event: Event) -> str:
    """A call's `why`, with its cards as people write them."""
    why = str(event.get("why", ""))
    for card in filter(None, (event.get("card"), event.get("on"))):
        why = why.replace(card, shown(card))
    return why


def evidence_frames(call: Event) -> list[tuple[float, str]]:
    """The frames to look at, and what each shows."""
    frames = call.get("frames") or [call["t"]]
    if call["type"] in ("slap", "too_close"):
        second = (frames[-1], "The second hand arrives") if len(frames) > 1 else (frames[0] + 0.2, "A moment later")
        return [(frames[0], "The first hand arrives"), second]
    if len(frames) == 1:
        return [(frames[0], "As it happened")]
    return [(frames[0], "Before"), (call["t"], "As it happened"), (frames[-1], "After")]
