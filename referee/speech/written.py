"""The written wording of each event: on the page, in the report and in the terminal."""

import re
from collections.abc import Iterator, Mapping

from referee.base.clock import clock
from referee.judge import events
from referee.judge.changes import Changes
from referee.judge.events import Event, player_of
from referee.rules.cards import Card
from referee.rules.endings import Pair
from referee.rules.explained import preset_and_changes
from referee.rules.landings import FACE_DOWN, UNREAD, UNSEEN_SUIT
from referee.rules.position import Pile
from referee.speech.phrases import Say, a_rank, rank_of

Players = tuple[str, str]

_CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")
_SUITS = str.maketrans("CDHS", "♣♦♥♠")
# By an event's reason, or else by its type.
SENTENCES = {
    "spit": "{player} spits {card}.",
    "play": "{player} plays {card} on {on}.",
    "late": "{player} loses the race with {card}.",
    "take_back": "{player} takes {card} back.",
    "move": "{player} moves {card} to {on}.",
    "found": "{card} lies in the centre; I didn't see it come.",
    "rank": "Foul by {player}: {card} where there is no pile.",
    "tableau": "Foul by {player}: {card} may not go on {on}.",
    "sixth_pile": "Foul by {player}: a sixth pile.",
    "opponents_card": "Foul by {player}: {card} is the other player's.",
    "several_cards": "Foul by {player}: several cards at once.",
    "lone_spit": "Foul by {player}: spitting alone.",
    "false_start": "{player} spat before the word.",
    "early_slap": "{player} slapped too soon.",
    "too_close": "The slap is too close to call, so they slap again.",
    "reminder": "{player} was just too late with {card}, and must take it back.",
    "ruling": "I said which cards go back.",
    "own_count": "The players count for themselves, so I stopped counting.",
    "set_up": "Set up was open.",
    "play_on": "The foul has been put right.",
    "stands": "The card stands.",
    "count": "One, two, three, spit!",
    "count_dropped": "The count was dropped, because someone played.",
    "offer": "I offered a count.",
    "next_deal": "The cards are to be dealt again.",
    "resume": "The round goes on after all.",
    "joker": Say.JOKER,
    "duplicate": Say.DUPLICATE,
    "piles": Say.PILES,
    "checked": "What I asked them to check has been put right.",
    "no_slap_seen": Say.NO_SLAP,
    "round_unfinished": "I didn't see how that round ended.",
    "mutual_pass": "Both spat although a play was there.",
    "both_hands": "{player} played with both hands.",
    "wrong_pile": "A card was spat on the wrong pile.",
    "small_cards": "The cards are too small to read safely, so I call no fouls: film from closer, or more sharply.",
    "strange_deck": "I can't read this deck, so I call no fouls: use a plainer one, or teach it with learn-deck.",
    "centre_alone": "I can't see the tableaus, so I am following the centre piles alone.",
    "blind": "I couldn't see the cards.",
    "gap": "The video is damaged or missing.",
    "camera_lost": "The camera was lost.",
    "camera_back": "The camera came back.",
    "pause": "The game was paused.",
    "unpause": "The game went on.",
    "restart": "The referee was not running.",
    "reframed": "The picture changed.",
    "sighted": "I can follow the round again.",
    "live": "The match is played before a camera.",
    "layout": "I noted where the piles lie.",
    "finished": "The log ends.",
    "cut": "The video is cut short here.",
    "stopped": "The referee was stopped.",
    "abandoned": "The match was given up.",
    "void": "Nothing: this line no longer counts.",
}
_GUESSES = {"assumed": " (taken for the first deal of the match)", "unknown": " (a guess: the deal was not seen)"}


def shown(card: Card) -> str:
    return f"{a_rank(rank_of(card))} whose suit was not seen" if card.suit == UNSEEN_SUIT else with_suits(str(card))


def with_suits(text: str) -> str:
    """With each card in it as people write it."""
    return _CARD.sub(lambda card: card[0].translate(_SUITS), text)


def pile_name(pile: int, players: Players) -> str:
    return f"the pile on {players[0]}'s {('left', 'right')[pile]}"


def reason_for(event: Event) -> str:
    """A call's `why`, with its cards as people write them."""
    return with_suits(event.why) if isinstance(event, events.Call) else ""


def sentence(event: Event, players: Players, others: Mapping[int, Event] | None = None) -> str:
    """`others` are the events of its log, by id, from which a doubt or a correction tells what it is about."""
    target = (others or {}).get(getattr(event, "target", -1))
    match event:
        case events.Doubt(reason="may_not_fit" | "may_not_build" | "lost_card"):
            return _doubt(target if isinstance(target, events.Landing) else event, players)
        case events.Correction():
            return _correction(event, target, players)
        case events.FalseStart() | events.EarlySlap() | events.Check() if event.waived:
            return "A call was overruled."
        case events.Unreadable():
            return event.why
    return _of_the_match(event, players) or _of_the_round(event, players) or _from_the_table(event, players)


def _of_the_match(event: Event, players: Players) -> str | None:
    match event:
        case events.Start() | events.SettingsChanged():
            return "{} plays {}, under {}.".format(*event.players, preset_and_changes(event.rules))
        case events.RecordingSwitched():
            return f"The recording was switched {'on' if event.on else 'off'}."
        case events.Deal():
            return f"Round {event.round}: {_holdings(event.cards, players)}{_GUESSES.get(event.certainty, '')}"
        case events.DealConfirmed():
            return f"The players gave the counts at the deal: {_holdings(event.cards, players)}."
        case events.RoundEnd():
            out = "" if event.player is None else f" {players[event.player]} went out."
            first, second = (str(low) if low == high else f"{low} to {high}" for low, high in event.range)
            return f"The round is over.{out} Cards: {players[0]} {first}, {players[1]} {second}."
        case events.MatchEnd():
            result = Say.DRAW if event.player is None else f"{players[event.player]} {Say.WINS}"
            return result if event.sure else f"{result} {Say.NOT_SURE}"
    return None


def _of_the_round(event: Event, players: Players) -> str | None:
    name = _name(event, players)
    match event:
        case events.Tableau():
            return f"{name}'s tableau: {', '.join(map(_tableau_pile, event.piles)) or 'empty'}."
        case events.Foul(reason="rank") if event.on:
            return f"Foul by {name}: {rank_of(event.card)} on {a_rank(rank_of(event.on))}."
        case events.Learned():
            return f"Play has shown that the card which I read as {shown(event.read_as)} is {shown(event.card)}."
        case events.Reweighed():
            return f"With the evidence in, my confidence in event {event.target} is {event.confidence:.2f}."
        case events.EarlySlap(void=True):
            return f"{name} slaps in mid-round, which counts for nothing."
        case events.Claimed():
            return "The round ends in a jam." if event.cleared is None else f"{players[event.cleared]} goes out."
        case events.Slap(player=None):
            return "The slap is too close to call."
        case events.Slap(picked=True):
            return f"{name} picks a pile."
        case events.Slap():
            timed = event.margin and not event.corrected
            return f"{name} was first to the slap" + (f", by {event.margin:.2f} s." if timed else ".")
    return None


def _from_the_table(event: Event, players: Players) -> str:
    card, on = getattr(event, "card", None), getattr(event, "on", None)
    nothing = "a card that was not seen" if isinstance(event, events.Landing) else "an empty place"
    text = SENTENCES.get(getattr(event, "reason", "")) or SENTENCES[event.type]
    text = text.format(player=_name(event, players), card=card and shown(card), on=shown(on) if on else nothing)
    inferred = isinstance(event, events.Landing) and event.inferred
    return f"{text} I inferred this card: it was not seen on the pile." if inferred else text


def _name(event: Event, players: Players) -> str:
    player = player_of(event)
    return "A player who was not seen" if player is None else players[player]


def _holdings(cards: Pair, players: Players) -> str:
    return f"{players[0]} {cards[0]}, {players[1]} {cards[1]}"


def _tableau_pile(pile: Pile) -> str:
    if pile in (FACE_DOWN, UNREAD):
        return "face down" if pile == FACE_DOWN else "not seen"
    return " ".join(map(shown, pile.up)) or "empty"


def _doubt(subject: events.Doubt | events.Landing, players: Players) -> str:
    """Names the card, its player and its pile, as far as they are known. A landing stands for the doubt about it."""
    reason = subject.reason if isinstance(subject, events.Doubt) else "may_not_fit"
    whose = "" if subject.player is None else f"{players[subject.player]}'s "
    card = f"{whose}{shown(subject.card)}" if subject.card else f"{whose or 'a '}card"
    pile = "" if subject.pile is None else f" at {pile_name(subject.pile, players)}"
    if reason == "lost_card":
        return f"I lost sight of {card}{pile}."
    trouble = "fitted" if reason == "may_not_fit" else "been allowed"
    where = f" on {shown(subject.on)}" if subject.on else ""
    return f"I couldn't see well enough to call it, but {card} may not have {trouble}{where}{pile}."


def _correction(line: events.Correction, target: Event | None, players: Players) -> str:
    changes, details = line.changes, ", ".join(_details(line.changes, players))
    if changes.undone:
        told = "A correction was undone."
    elif changes.add:
        told = f"A missed {changes.add.replace('_', ' ')} was added"
        told += f": {details}." if details else "."
    else:
        is_told = target is not None and not isinstance(target, events.Correction | events.Start)
        about = f"“{sentence(target, players)}”" if target and is_told else "The log"
        told = f"{about} was corrected: {details}."
    return f"{told} The reason given: {line.reason}" if line.reason else told


def _details(changes: Changes, players: Players) -> Iterator[str]:
    if changes.overruled is not None:
        yield "the call is overruled" if changes.overruled else "the call stands after all"
    if changes.removed:
        yield "it never happened"
    if changes.foul:
        yield "it was a foul"
    if changes.players:
        yield "the players were {} and {}".format(*changes.players)
    if changes.draw:
        yield "it was a draw"
    if changes.player is not None:
        yield f"it was {players[changes.player]}"
    if changes.card:
        yield f"the card was {shown(changes.card)}"
    if changes.on:
        yield f"it went on {shown(changes.on)}"
    if changes.pile is not None:
        yield f"it was {pile_name(changes.pile, players)}"
    if changes.cards:
        yield f"the counts were {_holdings(changes.cards, players)}"
    if changes.at is not None:
        yield f"it happened at {clock(changes.at)}"
