"""Events as lines of text."""

import re

from referee.judge.events import (
    Call,
    Check,
    Doubt,
    EarlySlap,
    Event,
    FalseStart,
    Landing,
    Note,
    RoundEnd,
    Slap,
    SlapCall,
    Unreadable,
    player_of,
)
from referee.rules.cards import Card
from referee.voice.lines import line_for

A_MOMENT = 0.2  # seconds
_CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")
_SUITS = str.maketrans("CDHS", "♣♦♥♠")
REMARKS = {
    "lost_card": "I lost sight of a card.",
    "may_not_fit": "A card may not have fitted, but I couldn't see well enough to call it.",
    "may_not_build": "A tableau move may not have been allowed, but I couldn't see well enough to call it.",
    "round_unfinished": "I didn't see how that round ended.",
    "mutual_pass": "Both spat although a play was there.",
    "both_hands": "{player} played with both hands.",
    "wrong_pile": "A card was spat on the wrong pile.",
    "small_cards": "The cards are too small to read safely, so I call no fouls: film from closer, or more sharply.",
    "strange_deck": "I can't read this deck, so I call no fouls: use a plainer one, or teach it with learn-deck.",
    "centre_alone": "I can't see the tableaus, so I am following the centre piles alone.",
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


def shown(card: Card | str) -> str:
    return str(card).translate(_SUITS)


def with_suits(text: str) -> str:
    """With each card in it as people write it."""
    return _CARD.sub(lambda card: shown(card[0]), text)


def said(event: Event, players: tuple[str, str]) -> str | None:
    """What the referee said, with its doubts and, once a round is over, the counts."""
    if line := line_for(event):
        text = line.text(players)
    elif isinstance(event, Doubt) and event.card and event.player is not None:
        text = doubt_about_a_card(event, players)
    elif isinstance(event, Doubt | Note):
        text = REMARKS[event.reason].format(player=players[event.player or 0])
    else:
        return None
    if isinstance(event, RoundEnd):
        held = [str(low) if low == high else f"{low} to {high}" for low, high in event.range]
        text += "" if event.player is None else f" {players[event.player]} went out."
        text += f" Cards: {players[0]} {held[0]}, {players[1]} {held[1]}."
    return text


def doubt_about_a_card(subject: Doubt | Landing, players: tuple[str, str]) -> str:
    """Names the card, its player and its pile, as far as they are known. A landing stands for the doubt about it."""
    reason = subject.reason if isinstance(subject, Doubt) else "may_not_fit"
    whose = "" if subject.player is None else f"{players[subject.player]}'s "
    card = f"{whose}{shown(subject.card)}" if subject.card else f"{whose or 'a '}card"
    pile = "" if subject.pile is None else f" at the pile on {players[0]}'s {('left', 'right')[subject.pile]}"
    if reason == "lost_card":
        return f"I lost sight of {card}{pile}."
    trouble = "fitted" if reason == "may_not_fit" else "been allowed"
    where = f" on {shown(subject.on)}" if subject.on else ""
    return f"I couldn't see well enough to call it, but {card} may not have {trouble}{where}{pile}."


def described(event: Event, players: tuple[str, str]) -> str | None:
    """As `said`, and also the moves that pass in silence."""
    player = player_of(event)
    name = "Someone" if player is None else players[player]
    match event:
        case Slap(player=None):
            return "The slap is too close to call."
        case Slap(picked=True):
            return f"{name} picks a pile."
        case Slap():
            timed = event.margin and not event.corrected
            return f"{name} was first to the slap" + (f", by {event.margin:.2f} s." if timed else ".")
        case FalseStart(waived=True) | EarlySlap(waived=True) | Check(waived=True):
            return "A call was overruled."
        case Unreadable():
            return event.why
    if (text := said(event, players)) or event.type not in _MOVES:
        return text
    card, on = getattr(event, "card", None) or "a card", getattr(event, "on", None) or "an empty place"
    return _MOVES[event.type].format(player=name, card=shown(card), on=shown(on))


def reason_for(event: Event) -> str:
    """A call's `why`, with its cards as people write them."""
    return with_suits(event.why) if isinstance(event, Call) else ""


def evidence_frames(call: Event) -> list[tuple[float, str]]:
    """The frames to look at, and what each shows."""
    frames = (call.frames if isinstance(call, Call) else ()) or (call.t,)
    if isinstance(call, SlapCall):
        second = (frames[-1], "The second hand arrives") if frames[1:] else (frames[0] + A_MOMENT, "A moment later")
        return [(frames[0], "The first hand arrives"), second]
    if len(frames) == 1:
        return [(frames[0], "As it happened")]
    return [(frames[0], "Before"), (call.t, "As it happened"), (frames[-1], "After")]
