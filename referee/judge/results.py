"""The counts and the winner, from the state alone, so that a correction can work them out again."""

from referee.judge.events import Event
from referee.judge.state import State
from referee.rules.endings import Claim, holdings, match_ending
from referee.rules.position import FULL_TABLEAU


def round_result(state: State) -> Event:
    """The fields of a `round_end`."""
    claim, slap = state.claim or {}, state.slap or {}
    cleared = claim.get("cleared")
    counts = state.counts(cleared)
    smaller = counts.centre.index(min(counts.centre))
    slack = max(state.slack, sum(counts.centre) - sum(map(len, state.centre)))
    if claim.get("claim") in (Claim.TAKE, Claim.MATCH):
        cards = holdings(counts, claim["player"] or 0, 1 - smaller if claim["claim"] == Claim.TAKE else smaller)
    elif slap.get("player") is not None:
        cards = holdings(counts, slap["player"], slap["pile"])
    else:
        cards, slack = holdings(counts, cleared or 0, smaller), slack + max(counts.centre) - min(counts.centre) + 1
    return {"player": cleared} | counted(list(cards), 0 if 0 in cards else slack)  # an empty hand can be seen


def counted(cards: list[int], slack: int) -> Event:
    return {"cards": cards, "slack": slack, "range": [[max(held - slack, 0), min(held + slack, 52)] for held in cards]}


def what_follows(state: State) -> tuple[str, Event]:
    """The event after a `round_end`."""
    if state.claim and state.claim["claim"] == Claim.MATCH:
        return "match_end", {"player": state.claim["player"], "sure": state.exact}
    if final := match_ending(state.rules, state.held, state.rounds):
        return "match_end", {"player": final.player, "sure": state.exact}
    # Whether someone is short changes the next round, so a guess will not do.
    confirm = not state.exact and abs(min(state.held) - FULL_TABLEAU - 0.5) < state.slack
    return "next_deal", {"shuffle": state.rules.shuffle, "confirm": confirm}
