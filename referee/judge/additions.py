"""The events that the referee missed, as the players describe them."""

from referee.judge import events, rulings
from referee.judge.changes import Changes
from referee.judge.events import Event, LoggedFault
from referee.judge.results import round_end
from referee.judge.state import State
from referee.rules.landings import Verdict


def added_event(state: State, said: Changes, t: float) -> Event:
    """`t` is when it happened. One that lacks what it needs, as only an edited log can, is `Void`."""
    match said:
        case Changes(add="round_end"):
            return round_end(said.player, state.held, 0).changed(t=t)  # its counts are worked out like any other's
        case Changes(add="match_end"):
            return events.MatchEnd(t=t, player=said.player, sure=True)
        case Changes(add="slap", pile=int(pile)):
            grounds = rulings.call_fields(rulings.PLAYERS_ARE_SURE, (t,), "The players saw this slap.")
            return events.Slap(
                t=t,
                player=said.player,
                pile=pile,
                contested=True,
                margin=None,
                underneath=None,
                picked=False,
                **grounds,
            )
        case Changes(add="take_back", pile=int(pile)) if top := state.top(pile):
            player = top.player if said.player is None else said.player
            return events.TakeBack(t=t, player=player, card=said.card or top.card, pile=pile)
        case Changes(add="move" | "foul", pile=None, player=int(player)) if said.card:
            move = events.TableauMove(t=t, player=player, card=said.card, on=said.on)
            return rulings.rule_on_shift(move, "tableau" if said.add == "foul" else None, rulings.Grounds((t,)))
        case Changes(pile=int(pile)) if said.card:
            return _landing(state, said, events.Landing(t=t, player=said.player, card=said.card, pile=pile))
    return events.Void(t=t)


def _landing(state: State, said: Changes, landing: events.Landing) -> Event:
    top = state.top(landing.pile)
    landing = landing.changed(on=top and top.card)
    verdict = {"spit": Verdict.SPIT, "late": Verdict.LATE}.get(said.add or "", Verdict.PLAY)
    fault: LoggedFault | None = "rank" if said.add == "foul" else None
    return rulings.rule_on_landing(state.rules, landing, verdict, fault, rulings.Grounds((landing.t,)))
