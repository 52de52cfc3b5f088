"""The players have the last word. This checks what they ask for, and makes the line that records it."""

from collections.abc import Sequence

from referee.base.clock import clock
from referee.base.errors import InputError
from referee.judge import events
from referee.judge.amendments import corrections_in_force
from referee.judge.changes import Changes
from referee.judge.events import Correction, Event
from referee.judge.holdings import whole_deck
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.rules.cards import DECK

_OF_A_CARD = {"card", "player", "removed"}
_CHANGEABLE: dict[type[Event], set[str]] = {
    events.Start: {"players"},
    events.Spit: _OF_A_CARD | {"pile", "foul"},
    events.Play: _OF_A_CARD | {"pile", "foul"},
    events.Late: _OF_A_CARD | {"pile", "foul", "overruled"},
    events.Foul: _OF_A_CARD | {"pile", "overruled"},
    events.Found: _OF_A_CARD | {"pile", "foul"},
    events.TakeBack: _OF_A_CARD | {"pile"},
    events.TableauMove: _OF_A_CARD | {"foul"},
    events.TableauFoul: _OF_A_CARD | {"overruled"},
    events.Doubt: {"foul", "removed"},
    events.Note: {"removed"},
    events.Check: {"overruled"},
    events.FalseStart: {"overruled", "player", "removed"},
    events.EarlySlap: {"overruled", "player", "pile", "removed"},
    events.Slap: {"player", "pile", "removed"},
    events.Deal: {"cards"},
    events.RoundEnd: {"cards", "player", "removed"},
    events.MatchEnd: {"player", "draw"},
}
_WORDS = {
    "overruled": "overrule it",
    "card": "change its card",
    "player": "change its player",
    "pile": "change its pile",
    "cards": "give the counts",
    "players": "change the names",
    "draw": "make it a draw",
    "foul": "make it a foul",
    "removed": "remove it",
}
# What must be said of an event that is added, and what else may be.
_TO_ADD = {
    "spit": ({"card", "pile"}, {"player"}),
    "play": ({"card", "pile"}, {"player"}),
    "late": ({"card", "pile", "player"}, set()),
    "foul": ({"card", "player"}, {"pile", "on"}),
    "take_back": ({"pile"}, {"card", "player"}),
    "move": ({"card", "player"}, {"on"}),
    "slap": ({"player", "pile"}, set()),
    "round_end": (set(), {"player", "cards"}),
    "match_end": (set(), {"player", "draw"}),
}


def correction(
    lines: Sequence[Event], corrected_events: Sequence[Event], target: int, changes: Changes, now: float
) -> Correction:
    """The line to write. It may have another target, where the change really belongs to another event."""
    event = event_with_id(corrected_events, target)
    if changes.cards and sum(changes.cards) != len(DECK):
        raise InputError("{} and {} do not make a deck: give two counts that add up to 52.".format(*changes.cards))
    if changes.cards and isinstance(event, events.Deal):
        whole_deck(changes.cards)
    if changes.at is not None and not 0 <= changes.at <= now:
        raise InputError(f"The log runs only to {clock(now)}: give a time within it.")
    if changes.undone:
        return Correction(target=_to_undo(lines, target), changes=Changes(undone=True))
    if changes.add:
        return _addition(corrected_events, target, changes)
    match event:
        case events.Slap(player=int(player)) if changes.overruled:
            changes = Changes(player=1 - player)
        case _ if event.waived and changes.overruled is not None:
            if changes.overruled:
                raise InputError("That call is already overruled: reinstate it, if it was right after all.")
            return Correction(target=target, changes=changes)
        case _ if changes.overruled is False:
            raise InputError("That call has not been overruled, so there is nothing to reinstate.")
        case events.Doubt(reason="may_not_fit", target=int(landing)) if changes.foul:
            return correction(lines, corrected_events, landing, changes, now)
        case events.Doubt() if changes.foul and event.reason != "may_not_build":
            raise InputError("That doubt does not say what landed where: add the foul, with its card and pile.")
        case events.CentreCard(player=None) if changes.foul and changes.player is None:
            raise InputError("Nobody was seen to lay that card: name the player too.")
        case events.Deal(round=number) if number > 1 and changes.cards:
            ends = [other for other in corrected_events[: corrected_events.index(event)] if other.type == "round_end"]
            event = ends[-1] if ends else event  # a deal is of the cards that the last round left
    _check_allowed(event, changes)
    reinstating = Changes(overruled=False) if event.waived and changes.foul else Changes()
    return Correction(target=event.id, changes=changes.then(reinstating))


def event_with_id(log: Sequence[Event], number: int) -> Event:
    event = next((event for event in log if event.id == number), None)
    if event is None:
        raise InputError(f"There is no event {number}: give an id from the report or events.csv.")
    return event


def changeable(event: Event) -> set[str]:
    """The fields of `Changes` that apply to an event."""
    if isinstance(event, events.MatchEnd) and event.laid:  # Speed has no round's end to remove instead
        return _CHANGEABLE[events.MatchEnd] | {"removed"}
    if isinstance(event, events.Doubt) and event.reason not in ("may_not_fit", "may_not_build"):
        return {"removed"}
    return _CHANGEABLE.get(type(event), set())


def _check_allowed(event: Event, changes: Changes) -> None:
    allowed = changeable(event)
    if changes.given and changes.given <= allowed:
        return
    cure = " or ".join(words for name, words in _WORDS.items() if name in allowed)
    cure = cure or "choose a card, a call, a slap, a deal or a round's end"
    raise InputError(f"That event ({event.type.replace('_', ' ')}) cannot be corrected that way: {cure}.")


def _to_undo(lines: Sequence[Event], target: int) -> int:
    """A correction is undone by its own id, or by that of the event which it was the last to change."""
    in_force = [
        line.id
        for line in corrections_in_force(lines)
        if line.id == target or (line.target == target and not line.changes.add)
    ]
    if not in_force:
        raise InputError("That has no correction to undo: choose one that is still in force.")
    return target if target in in_force else in_force[-1]  # an added event has the id of its correction


def _addition(log: Sequence[Event], target: int, changes: Changes) -> Correction:
    assert changes.add
    needed, optional = _TO_ADD[changes.add]
    kind, given = changes.add.replace("_", " "), changes.given - {"add", "at"}
    if changes.add == "foul" and "on" not in given:
        needed = needed | {"pile"}
    if changes.add == "match_end" and not changes.draw:
        needed = {"player"}
    if missing := sorted(needed - given):
        raise InputError(f"A {kind} cannot be added without its {' and '.join(missing)}: give that too.")
    if extra := sorted(given - needed - optional):
        raise InputError(f"A {kind} has no {extra[0]}: leave that out.")
    states = {event.id: (event, state) for _, event, state in with_states(log)}
    ids = list(states)
    earlier = [states[number] for number in ids[: ids.index(target) + 1]][::-1]
    if changes.add == "match_end":
        ended = next((event for event, _ in earlier if isinstance(event, events.MatchEnd)), None)
        if ended and states[target][1].phase == "over":
            return Correction(target=ended.id, changes=Changes(player=changes.player, draw=changes.draw))
        return Correction(target=target, changes=changes)
    if changes.add == "round_end" and not states[target][1].in_round:
        raise InputError("No round is being played then: choose the round's last event.")
    # Anything else belongs to a round, so it goes in before that round's end.
    anchor = next((event for event, state in earlier if state.in_round and not _is_part_of_an_ending(event)), None)
    if anchor is None:
        raise InputError(f"No cards had been dealt by then: choose the event that the {kind} came after.")
    if changes.add == "slap" and (slap := _slap_of_round(log, anchor)):
        raise InputError(f"That round already has a slap, at {clock(slap.t)}: name its winner instead.")
    if changes.add in ("play", "foul") and (found := _found_in_round(log, anchor, changes)):
        return Correction(target=found.id, changes=Changes(player=changes.player, foul=changes.add == "foul" or None))
    return Correction(target=anchor.id, changes=changes)


def _is_part_of_an_ending(event: Event) -> bool:
    return isinstance(event, events.Doubt) and event.reason in ("no_slap_seen", "round_unfinished")


def _slap_of_round(log: Sequence[Event], anchor: Event) -> events.Slap | None:
    return _at_the_end_of_round(log, anchor).slap


def _found_in_round(log: Sequence[Event], anchor: Event, said: Changes) -> events.Found | None:
    """The card that is to be added, if it was found lying on that pile."""
    found = (card for card in _at_the_end_of_round(log, anchor).centre_cards if isinstance(card, events.Found))
    same = (card for card in found if (card.card, card.pile) == (said.card, said.pile) and said.player is not None)
    return next(same, None)


def _at_the_end_of_round(log: Sequence[Event], anchor: Event) -> State:
    passed, last = False, State()
    for _, event, state in with_states(log):
        if passed and not state.in_round:
            break
        passed, last = passed or event is anchor, state
    return last
