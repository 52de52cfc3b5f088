"""A sentence for every event of a log, for a reader who was not there."""

from collections.abc import Iterator

from referee.judge import events
from referee.judge.changes import Changes
from referee.judge.events import Event, player_of
from referee.record.logged_match import LoggedMatch
from referee.rules.cards import Card
from referee.rules.explained import preset_and_changes
from referee.rules.landings import FACE_DOWN, UNREAD, UNSEEN_SUIT
from referee.rules.names import RANK_WORDS
from referee.rules.position import Pile
from referee.voice.transcript import clock, described, doubt_about_a_card, shown

_BOOKKEEPING = {
    "live": "The match is played before a camera.",
    "layout": "I noted where the piles lie.",
    "count_dropped": "The count was dropped, because someone played.",
    "checked": "What I asked them to check has been put right.",
    "resume": "The round goes on after all.",
    "sighted": "I can follow the round again.",
    "reframed": "The picture changed, so I looked for the table again.",
    "void": "Nothing: this line no longer counts.",
}
_GUESSES = {
    "assumed": " (taken for the first deal of the match)",
    "unknown": " (a guess: the deal was not seen)",
}
_ENDS = {
    "finished": "The log ends.",
    "cut": "The video is cut short here.",
    "stopped": "The referee was stopped.",
    "abandoned": "The match was given up.",
}


def sentence(event: Event, match: LoggedMatch) -> str:
    players = match.players
    match event:
        case events.Start() | events.SettingsChanged():
            return "{} plays {}, under {}.".format(*event.players, preset_and_changes(event.rules))
        case events.Deal():
            return f"Round {event.round}: {_holdings(event.cards, players)}{_GUESSES.get(event.certainty, '')}"
        case events.Learned():
            return f"Play has shown that the card which I read as {shown(event.read_as)} is {shown(event.card)}."
        case events.Reweighed():
            return f"With the evidence in, my confidence in event {event.target} is {event.confidence:.2f}."
        case events.DealConfirmed():
            return f"The players gave the counts at the deal: {_holdings(event.cards, players)}."
        case events.Tableau():
            return f"{players[event.player]}'s tableau: {', '.join(map(_pile, event.piles)) or 'empty'}."
        case events.Play():
            inferred = " I inferred this card: it was not seen on the pile." if event.inferred else ""
            return f"{_name(event, players)} plays {card_words(event.card)} on {card_words(event.on)}.{inferred}"
        case events.Spit(inferred=True):
            return f"{_name(event, players)} spits {card_words(event.card)}. I inferred this card: it was not seen."
        case events.Doubt(reason="may_not_fit" | "may_not_build" | "lost_card"):
            return _doubt(event, match)
        case events.Claimed():
            return "The round ends in a jam." if event.cleared is None else f"{players[event.cleared]} goes out."
        case events.Correction():
            return _correction(event, match)
        case events.RecordingSwitched():
            return f"The recording was switched {'on' if event.on else 'off'}."
        case events.End():
            return _ENDS[event.reason]
    if event.type in _BOOKKEEPING:
        return _BOOKKEEPING[event.type]
    return described(event, players) or f"{event.type.replace('_', ' ').capitalize()}."


def card_words(card: Card | None) -> str:
    if card is None:
        return "a card that was not seen"
    if card.suit == UNSEEN_SUIT:
        rank = RANK_WORDS[card.rank - 1]
        return f"{'an' if rank in ('ace', 'eight') else 'a'} {rank} whose suit was not seen"
    return shown(card)


def _name(event: Event, players: tuple[str, str]) -> str:
    player = player_of(event)
    return "A player who was not seen" if player is None else players[player]


def _holdings(cards: tuple[int, int], players: tuple[str, str]) -> str:
    return f"{players[0]} {cards[0]}, {players[1]} {cards[1]}"


def _pile(pile: Pile) -> str:
    if pile in (FACE_DOWN, UNREAD):
        return "face down" if pile == FACE_DOWN else "not seen"
    return " ".join(map(shown, pile.up)) or "empty"


def _doubt(doubt: events.Doubt, match: LoggedMatch) -> str:
    subject = doubt if doubt.target is None else match.as_corrected.get(doubt.target)
    return doubt_about_a_card(subject if isinstance(subject, events.Doubt | events.Landing) else doubt, match.players)


def _correction(line: events.Correction, match: LoggedMatch) -> str:
    changes = line.changes
    if changes.undone:
        told = f"Correction {line.target} was undone."
    elif changes.add:
        details = ", ".join(_details(changes, match.players))
        told = f"A missed {changes.add.replace('_', ' ')} was added after event {line.target}"
        told += f": {details}." if details else "."
    else:
        target = match.as_written.get(line.target)
        about = "" if target is None or isinstance(target, events.Correction) else f" (“{sentence(target, match)}”)"
        told = f"Event {line.target}{about} was corrected: {', '.join(_details(changes, match.players))}."
    return f"{told} The reason given: {line.reason}" if line.reason else told


def _details(changes: Changes, players: tuple[str, str]) -> Iterator[str]:
    if changes.overruled is not None:
        yield "the call is overruled" if changes.overruled else "the call stands after all"
    if changes.removed:
        yield "it never happened"
    if changes.foul:
        yield "it was a foul"
    if changes.draw:
        yield "it was a draw"
    if changes.player is not None:
        yield f"it was {players[changes.player]}"
    if changes.card:
        yield f"the card was {shown(changes.card)}"
    if changes.on:
        yield f"it went on {shown(changes.on)}"
    if changes.pile is not None:
        yield f"the pile was the one on {players[0]}'s {('left', 'right')[changes.pile]}"
    if changes.cards:
        yield f"the counts were {_holdings(changes.cards, players)}"
    if changes.at is not None:
        yield f"it happened at {clock(changes.at)}"
