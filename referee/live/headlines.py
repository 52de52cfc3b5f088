"""The few words that the page and the phone show largest: the state of play, and who is ahead."""

from typing import NamedTuple

from referee.judge.state import State
from referee.live.snapshot import Snapshot
from referee.media.opening import cure_for
from referee.vision.advice import SLOWEST


class Headline(NamedTuple):
    name: str
    title: str
    hint: str = ""
    alarm: bool = False


class Standing(NamedTuple):
    title: str
    detail: str
    leader: int | None = None


def headline(snapshot: Snapshot) -> Headline:
    state = snapshot.state
    if snapshot.phone and snapshot.frame is None:
        return Headline("no_camera", "Waiting for the phone", "Scan the code with it")
    if snapshot.camera_lost and snapshot.frame is None:
        return Headline("no_camera", "Choose a camera", "A phone will do")
    if state.paused:
        return Headline("paused", "Paused", "Cards moved now are not judged")
    if snapshot.camera_lost:
        return Headline("lost", "Camera lost", f"{cure(snapshot)} I'll carry on when it is back.", alarm=True)
    if snapshot.film_ended and not state.rounds and not state.in_round:
        return Headline("no_table", "No table in this video", "Film both rows of piles, from above", alarm=True)
    if snapshot.film_ended:
        return Headline("finished", "The video has ended", "Replay a call, or close this page")
    if snapshot.offer and not state.begun:
        return Headline("offer", "Carry on?", "Take up the last match, or start a new one")
    if snapshot.rehearsal:
        return Headline("rehearsal", "Rehearsal", "Deal again to play" if snapshot.rehearsal.verdict else "")
    if state.break_reason == "set_up":
        return Headline("set_up", "Setting up", "Cards moved now are not judged")
    if state.break_reason:
        return Headline("blind", "Can't see", "I'm not ruling. Counts and replays still work.", alarm=True)
    if state.checking and state.in_round:
        return Headline("checking", "Check the cards", "No fouls are called until it is put right", alarm=True)
    return _of_the_phase(state, snapshot.settings.own_count or state.own_count)


def cure(snapshot: Snapshot) -> str:
    """For a camera that gives no pictures."""
    if snapshot.phone:
        return next(iter(snapshot.phone.advice), "Unlock the phone, and check its Wi-Fi.")
    if not snapshot.device.source:
        return ""
    words = cure_for(snapshot.device)
    return f"{words[0].upper()}{words[1:]}."


def _of_the_phase(state: State, own_count: bool) -> Headline:
    speed = state.rules.game == "speed"
    match state.phase:
        case "waiting":
            how = "A row of four piles between you" if speed else "Five piles each, top cards face up"
            return Headline("waiting", f"Deal round {state.rounds + 1}" if state.rounds else "Deal the cards", how)
        case "dealt":
            return Headline(
                "dealt", "Ready", "Count, and spit" if own_count else "Leave the cards still, and I'll count"
            )
        case "playing":
            return Headline("playing", "Playing", "" if speed else f"Round {state.rounds + 1}")
        case "claiming":
            return Headline("claiming", "Take a pile", "Leave your hand on it for a moment")
    return Headline("over", "Match over", "Deal again for a rematch")


def standing(state: State) -> Standing:
    """It goes by the last round's end: in a round, the piles' sizes are the players' to guess."""
    players, held = state.players, state.held
    if state.phase == "over":
        if state.winner is None:
            return Standing("A draw", "")
        return Standing(f"{players[state.winner]} wins!", "", state.winner)
    if not state.rounds:
        return Standing(f"{players[0]} v {players[1]}", "The first to get rid of all their cards wins")
    about = "" if state.exact else "about "
    detail = f"Cards to get rid of: {players[0]} {about}{held[0]}, {players[1]} {about}{held[1]}"
    if held[0] == held[1]:
        return Standing("All level" if state.exact else "About level", detail)
    if state.score_is_unknown:
        return Standing("The score is not known", "Give the counts with Correct")
    leader = held.index(min(held))
    beyond_doubt = held[leader] + state.count_uncertainty < held[1 - leader] - state.count_uncertainty
    return Standing(f"{players[leader]} {'leads' if beyond_doubt else 'seems to lead'}", detail, leader)


def slowness(snapshot: Snapshot) -> str:
    """Why cards may go unseen, when too few frames are being watched. Otherwise it is empty."""
    delivered, watched = snapshot.frame_rate, snapshot.watched_rate
    if not snapshot.from_camera or delivered is None or watched is None:
        return ""
    if delivered < SLOWEST:
        link = "plug it straight into the computer" if snapshot.device.is_webcam else "move it nearer the Wi-Fi"
        return f"Slow camera: {delivered:.0f} pictures a second, so I may miss cards. Add light, or {link}."
    if watched < SLOWEST:
        return f"Busy computer: I watch {watched:.0f} pictures a second, so I may miss cards. Close other programs."
    return ""
